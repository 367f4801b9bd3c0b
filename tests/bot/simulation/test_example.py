"""The demo, with the shipped model. If it fails, mend the model and leave the chat as it is."""

import json
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[3] / "examples"
ABUSE = {27, 39, 59, 61, 78, 83, 84, 85, 86, 101, 102, 110, 119}
FLOOD = {52, 53, 54}
VICTIMS_RETORT = 87


@pytest.fixture
def replay(rifq):
    def run(*options):
        chat = EXAMPLES / "study-group.csv"
        return json.loads(rifq("simulate", chat, "--admin", "أ. هالة", "--json", *options).out)

    return run


def test_it_acts_on_the_abuse_and_on_nothing_else(replay):
    result = replay()
    decisions = {int(each["message_id"]): each for each in result["decisions"]}
    assert decisions.keys() - {VICTIMS_RETORT} == ABUSE | FLOOD
    assert not decisions.get(VICTIMS_RETORT, {}).get("strike")
    assert result["policy"]["spared"] >= 2
    assert result["policy"]["mute"]
    assert result["targets"][0]["target"] == "سلمى"
    patterns = {pattern for each in decisions.values() for pattern in each["patterns"]}
    assert patterns == {"repeated_targeting", "pile_on", "flood"}


def test_its_policy_blocks_the_advert(replay):
    decisions = replay("--policy", EXAMPLES / "study-policy.toml")["decisions"]
    assert sum(bool(each["blocked_words"]) for each in decisions) == 8
