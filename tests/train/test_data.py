from functools import partial
from hashlib import sha256
from http.server import HTTPServer, SimpleHTTPRequestHandler
from threading import Thread

import pytest

from classifiers.errors import InputError
from classifiers.normaliser import normalise
from classifiers.taxonomy import Category
from train.corpora import TATOEBA
from train.dataset import Example, distinct, split
from train.model_labels import model_labels
from train.project_data import chat


def test_repeats_are_dropped_and_so_is_a_text_labelled_both_ways():
    rows = [Example("أهلاً", False), Example("اهلا!", False), Example("يا وحش", True)]
    assert distinct([*rows, Example("يا وحش", False), Example("...", False)]) == rows[:1]


def test_a_split_ignores_order_and_keeps_respellings_out_of_training():
    rows = [Example(f"{word} {n}", False) for n in range(200) for word in ("رسالة", "رساله")]
    rest, held_out = split(rows, 0.2)
    assert 50 < len(held_out) < 110
    assert set(split(rows[::-1], 0.2)[1]) == set(held_out)
    assert not {normalise(row.text) for row in rest} & {normalise(row.text) for row in held_out}


def test_the_chat_corpus_has_every_category_in_both_parts_and_no_text_in_both():
    train, validation = chat()
    for part in (train, validation):
        assert {row.categories[0] for row in part if row.abusive} == set(Category)
    assert not {row.text for row in train} & {row.text for row in validation}


def test_model_labels_hold_fingerprints_and_no_text():
    assert model_labels()
    assert all(len(bytes.fromhex(key)) == 6 for key in model_labels())


def test_a_missing_or_altered_corpus_is_refused_with_its_address(tmp_path):
    with pytest.raises(InputError, match=r"ara\.txt is missing; download it from https://"):
        TATOEBA.read(tmp_path)
    (tmp_path / "tatoeba").mkdir()
    (tmp_path / "tatoeba" / "ara.txt").write_text("Hi.\tمرحبا\tcredit\n", "utf-8")
    with pytest.raises(InputError, match="wrong checksum"):
        TATOEBA.read(tmp_path)


def test_a_corpus_is_downloaded_once_and_only_if_its_checksum_is_right(tmp_path, monkeypatch):
    content = "Hi.\tمرحبا\tcredit\n".encode()
    served = tmp_path / "served.txt"
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/served.txt"
        pin = {"url": url, "sha256": sha256(content).hexdigest()}
        monkeypatch.setattr("train.sources._pinned", lambda: {"tatoeba/ara.txt": pin})
        monkeypatch.setattr("pooch.os_cache", lambda name: tmp_path / name)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        served.write_bytes(b"altered")
        with pytest.raises(InputError, match="cannot download"):
            TATOEBA.read()
        served.write_bytes(content)
        assert [row.text for row in TATOEBA.read()] == ["مرحبا"]
        server.shutdown()
    assert [row.text for row in TATOEBA.read()] == ["مرحبا"]
