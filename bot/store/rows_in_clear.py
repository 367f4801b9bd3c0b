"""Encrypting or hashing what version 0.1.0 stored in clear.

It works on the JSON that version wrote, which today's classes may no longer match.
"""

from typing import Any

import orjson
from sqlalchemy import RowMapping

from bot.store.cipher import Cipher
from bot.store.groups import without_names
from bot.store.tables import cases, changes, groups
from policies.allowed_texts import all_hashed

Values = dict[str, Any]


def _sealed_group(row: RowMapping, cipher: Cipher) -> Values:
    group = orjson.loads(row["body"])
    settings = group["settings"]
    _hash_allowed_texts(settings, cipher)
    names = cipher.encrypt(orjson.dumps(settings["exemptions"]))
    settings["exemptions"] = without_names(settings["exemptions"])
    return {"body": orjson.dumps(group).decode(), "names": names}


def _sealed_change(row: RowMapping, cipher: Cipher) -> Values:
    change = orjson.loads(row["sealed"])
    _hash_allowed_texts(change["before"], cipher)
    _hash_allowed_texts(change["after"], cipher)
    return {"sealed": cipher.encrypt(orjson.dumps(change))}


def _sealed_case(row: RowMapping, cipher: Cipher) -> Values:
    case = orjson.loads(row["body"])
    handle = case.pop("author_handle", "")
    target = case["offence"]["target"] = row["target"] and cipher.storable_id(row["target"])
    evidence = cipher.read(row["evidence"])
    if evidence:
        evidence = cipher.encrypt(orjson.dumps(orjson.loads(evidence) | {"author_handle": handle}))
    return {
        "body": orjson.dumps(case).decode(),
        "target": target,
        "handle_id": cipher.handle_id(handle) if handle and evidence else "",
        "evidence": evidence,
    }


def _hash_allowed_texts(settings: Values, cipher: Cipher) -> None:
    document = settings["document"]
    if entries := document.get("allowed_texts"):
        document["allowed_texts"] = all_hashed(entries, cipher.digest)


SEALERS = {groups: _sealed_group, changes: _sealed_change, cases: _sealed_case}
