import pytest

from classifiers.classifier import Classifier
from classifiers.errors import InputError
from train.dataset import Example
from train.export import export
from train.recipe import Job
from train.recipes import build_recipes

transformers = pytest.importorskip("transformers")
torch = pytest.importorskip("torch")

OPENINGS = ["يا", "أنت", "والله", "اسكت", "روح", "هذا", "شوف", "صاحبك"]
ROWS = [
    Example(f"{opening} {word}", abusive)
    for opening in OPENINGS
    for word, abusive in [("زعبوطة", True), ("شنكوح", True), ("بطل", False), ("غالي", False)]
]
JOB = Job(ROWS[:24], ROWS[24:])


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    """A BERT folder as the hub gives one, small enough to train in a second."""
    folder = tmp_path_factory.mktemp("base")
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "a", *OPENINGS]
    tokens += ["زعبوط", "##ة", "شنكوح", "بطل", "غالي"]
    vocabulary = {token: number for number, token in enumerate(tokens)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(tokens),
        hidden_size=32,
        num_hidden_layers=2,
        num_attention_heads=2,
        intermediate_size=32,
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def model(base):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("train.recipes.encoder.chat", lambda: ([], []))
        options = {"base": base, "layers": 1, "epochs": 80}
        return build_recipes(["encoder"], options)["encoder"](JOB)


def test_any_encoder_becomes_a_model_folder_that_reads_normalised_text(model, tmp_path):
    export(model, tmp_path)
    texts = ["شوف زعبوطة", "شوف زعبـــوطه", "شوف بطل", ""]
    plain, respelt, kind, _ = Classifier.load(tmp_path).assess(texts)
    assert plain.abusive
    assert respelt == plain
    assert not kind.abusive


def test_an_encoder_that_cannot_be_loaded_is_named(tmp_path):
    recipe = build_recipes(["encoder"], {"base": str(tmp_path)})["encoder"]
    with pytest.raises(InputError, match="cannot load the encoder"):
        recipe(JOB)


def test_a_stopped_run_goes_on_from_its_checkpoint(base, tmp_path, monkeypatch):
    from train.recipes.encoder.fitting import Schedule, fit
    from train.recipes.encoder.network import Encoder

    monkeypatch.setattr("train.recipes.encoder.fitting._STEPS_BETWEEN_REPORTS", 1)
    steps = []

    def stop_at_the_third(step):
        steps.append(step)
        if len(steps) == 3:
            raise KeyboardInterrupt

    def run():
        encoder = Encoder(base, 1, [row.text for row in ROWS], outputs=1)
        schedule = Schedule(4, checkpoint=tmp_path / "run.pt")
        fit(encoder, ROWS, schedule, stop_at_the_third)

    with pytest.raises(KeyboardInterrupt):
        run()
    run()
    assert [step.split()[-3] for step in steps] == ["1", "2", "3", "3", "4"]
