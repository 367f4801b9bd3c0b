import tomllib

import pytest

from tests.bot.simulation.formats import INSULT, write_rows


def labelled(folder, *groups):
    """Write 60 different rows for each pair of a text and a label."""
    rows = [[f"{text} #{number}", label] for text, label in groups for number in range(60)]
    return write_rows(folder / "labelled.csv", [["text", "label"], *rows])


def test_labels_show_what_each_preset_catches_and_wrongly_punishes(simulate, rifq, tmp_path):
    table = labelled(
        tmp_path,
        (INSULT, "نعم"),
        ("سأقتلك", 1),
        ("خفي", "yes"),
        ("ركبت حمار p=0.85", 0),
        ("هلا", ""),
    )
    result = simulate(table)
    totals = {"abusive": 180, "harmless": 60}
    assert result["accuracy"]["balanced"] == {"caught": 120, "false_alarms": 60, **totals}
    assert result["accuracy"]["friends"] == {"caught": 60, "false_alarms": 0, **totals}
    curve = {point["threshold"]: point["false_alarms"] for point in result["curve"]}
    assert (curve[0.5], curve[0.85], curve[0.9]) == (60, 60, 0)
    assert "120 of 180 (66.7%)" in rifq("simulate", table).out


def test_other_labels_can_be_mapped(simulate, tmp_path):
    table = labelled(tmp_path, (INSULT, "Rude"), ("هلا", "fine"))
    result = simulate(table, "--label", "rude=1", "--label", "fine=0")
    assert result["accuracy"]["strict"]["caught"] == 60


@pytest.mark.parametrize(
    ("harmless", "abusive", "caught_before"), [(0.55, 0.65, False), (0.85, 0.95, True)]
)
def test_tuning_catches_most_within_the_budget(
    simulate, tmp_path, harmless, abusive, caught_before
):
    table = labelled(tmp_path, (f"{INSULT} p={abusive}", 1), (f"ركبت حمار p={harmless}", 0))
    tuned = tmp_path / "tuned.toml"
    tuning = simulate(table, "--policy", "strict", "--tune", tuned, "--budget", "2%")["tuning"]
    document = tomllib.loads(tuned.read_text())
    assert document == {"extends": "strict", "sure_at": tuning["threshold"]}
    assert harmless < tuning["threshold"] <= abusive
    held_out = tuning["held_out"]
    assert held_out["abusive"] + tuning["tuned_on"]["abusive"] == 60
    assert (held_out["caught"], held_out["false_alarms"]) == (held_out["abusive"], 0)
    assert bool(tuning["held_out_before"]["caught"]) is caught_before

    replayed = simulate(table, "--policy", tuned)["decisions"]
    assert [each["actions"] for each in replayed] == [["delete", "warn"]] * 60 + [["escalate"]] * 60


def test_tuning_says_when_it_cannot(refusal, tmp_path):
    tune = ("--tune", tmp_path / "tuned.toml")
    assert "label column" in refusal(write_rows(tmp_path / "t.csv", [["text"], ["هلا"]]), *tune)
    assert "too few" in refusal(labelled(tmp_path, (INSULT, 1)), *tune)
    table = labelled(tmp_path, (INSULT, 1), ("ركبت حمار p=1", 0))
    assert "even the highest threshold" in refusal(table, *tune)
    assert "such as 1%" in refusal(table, *tune, "--budget", "few")
    assert not (tmp_path / "tuned.toml").exists()


def test_the_rows_that_disagree_with_their_labels_are_listed(simulate, rifq, tmp_path):
    rows = [[INSULT, 1], ["خفي", 1], ["ركبت حمار", 0], ["هلا", 0], [f"{INSULT} p=0.6", 1]]
    table = write_rows(tmp_path / "t.csv", [["text", "label"], *rows])
    mistakes = [(each["message_id"], each["mistake"]) for each in simulate(table)["mistakes"]]
    assert mistakes == [("2", "missed"), ("3", "false_alarm"), ("5", "missed")]
    assert "Labelled harmless, but punished" in rifq("simulate", table).out
