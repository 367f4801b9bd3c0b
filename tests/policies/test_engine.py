import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.judging.judge import Judge
from classifiers.assessment import Assessment
from classifiers.taxonomy import DANGEROUS, Category
from policies.durations import DAY, HOUR, MINUTE
from policies.history import Ledger
from policies.loading import build_policy
from policies.message import Message, Parent, Person
from policies.schema import Preset


def abuse(*categories, sure=True):
    return Assessment(0.99 if sure else 0.6, True, sure, tuple(map(Category, categories)))


HARMLESS = Assessment(0.01)
MILD, INSULT, THREAT = abuse("general"), abuse("animal"), abuse("threat")
UNSURE = abuse("animal", sure=False)


class Scene:
    """A group under one policy, a minute passing before each message unless told otherwise."""

    def __init__(self, **document):
        self.policy = build_policy(document)
        self.ledger, self.judge, self.now = Ledger(), Judge(self), 0
        self.ids = itertools.count()

    def say(self, author, assessment, at=None, *, after=MINUTE, text=None, edit_of=None):
        self.now += after
        id_ = str(next(self.ids) if edit_of is None else edit_of)
        parent = at and Parent("", Person(at))
        message = Message("chat", "chat", id_, Person(author), self.now, text or id_, parent=parent)
        self.assessment, self.text = assessment, message.text
        (screened,) = self.judge.screen([(message, self.policy)])
        return self.judge.decide(screened, self.ledger).decision

    def assess(self, texts):
        """Stand in for the classifier."""
        return [self.assessment if text == self.text else HARMLESS for text in texts]

    def signals(self, texts):
        return [frozenset() for _ in texts]


@pytest.mark.parametrize(
    ("preset", "assessment", "actions", "strike", "urgent"),
    [
        ("balanced", HARMLESS, "", False, False),
        ("balanced", UNSURE, "escalate", False, False),
        ("balanced", MILD, "warn", False, False),
        ("balanced", INSULT, "delete warn", True, False),
        ("balanced", abuse("racism"), "delete warn escalate", True, False),
        ("balanced", abuse("sexual"), "delete warn escalate", True, False),
        ("balanced", THREAT, "delete escalate", True, True),
        ("balanced", abuse("self_harm", sure=False), "escalate", False, True),
        ("friends", INSULT, "", False, False),
        ("friends", UNSURE, "", False, False),
        ("friends", abuse("sectarian"), "delete warn escalate", True, False),
        ("friends", THREAT, "delete escalate", True, True),
        ("strict", MILD, "delete warn", False, False),
    ],
)
def test_a_first_message_draws_what_its_preset_says(preset, assessment, actions, strike, urgent):
    decision = Scene(extends=preset).say("ali", assessment)
    assert (list(decision.actions), decision.strike, decision.urgent) == (
        actions.split(),
        strike,
        urgent,
    )


def test_the_ladder_repeats_the_last_step_reached():
    chat = Scene()
    decisions = [chat.say("ali", INSULT, after=2 * DAY) for _ in range(6)]
    assert [each.mute_seconds for each in decisions] == [0, 0, HOUR, HOUR, DAY, DAY]
    assert ["escalate" in each.actions for each in decisions] == [False] * 4 + [True] * 2


def test_strikes_expire():
    chat = Scene()
    assert [chat.say("ali", INSULT, after=16 * DAY).strikes for _ in range(4)] == [1, 2, 2, 2]


def test_the_third_warning_in_a_day_is_a_strike():
    quick, slow = Scene(), Scene()
    assert [quick.say("ali", MILD, after=HOUR).strike for _ in range(3)] == [False, False, True]
    assert not any(slow.say("ali", MILD, after=13 * HOUR).strike for _ in range(5))


def test_a_burst_earns_one_strike_and_one_notice_and_does_not_slide():
    chat = Scene(rapid_abuse={"count": 50})
    decisions = [chat.say("ali", INSULT, after=7) for _ in range(11)]
    assert all("delete" in each.actions for each in decisions)
    assert [index for index, each in enumerate(decisions) if each.strike] == [0, 5, 10]
    assert [index for index, each in enumerate(decisions) if "warn" in each.actions] == [0, 5]
    assert "mute" in decisions[10].actions


def test_a_muted_member_earns_no_strike():
    chat = Scene()
    *_, during = (chat.say("ali", INSULT) for _ in range(4))
    assert (during.while_muted, during.strike, during.actions) == (True, False, ("delete",))


def test_an_edit_draws_only_what_is_new():
    chat = Scene()
    assert chat.say("ali", MILD).actions == ("warn",)
    assert chat.say("ali", MILD, edit_of=0).offence is None
    worse = chat.say("ali", INSULT, edit_of=0)
    assert (worse.actions, worse.strike) == (("delete",), True)
    worst = chat.say("ali", abuse("threat", "animal"), edit_of=0)
    assert (worst.actions, worst.strike, worst.strikes) == (("escalate",), False, 1)


def test_a_blocked_word_is_a_rule_whatever_the_model_thinks():
    decision = Scene(blocked_words=["بطيخ"]).say("ali", HARMLESS, text="جيب والبطيخ معك")
    assert (decision.rule, decision.actions) == ("blocked_word", ("delete", "warn"))


def test_the_severest_sanction_wins():
    rule = {"name": "out", "categories": ["animal"], "actions": ["ban", "mute"]}
    decision = Scene(extends="balanced", rules=[rule]).say("ali", INSULT)
    assert (decision.rule, decision.actions) == ("out", ("delete", "ban"))


@pytest.mark.parametrize(
    ("response", "actions"),
    [("ignore", ""), ("review", "escalate"), ("warn", "warn"), ("mute", "delete mute")],
)
def test_a_category_can_have_its_own_response(response, actions):
    chat = Scene(responses={"animal": response})
    assert list(chat.say("ali", INSULT).actions) == actions.split()
    assert chat.say("badr", abuse("appearance")).actions == ("delete", "warn")


def test_weights_and_the_sure_threshold_can_be_overridden():
    assert Scene(weights={"animal": 0.1}).say("ali", INSULT).actions == ("warn",)
    assert Scene(sure_at=0.5).say("ali", UNSURE).actions == ("delete", "warn")


def test_repeated_threats_call_the_moderators_once_for_each_target():
    chat = Scene()
    urgent = [chat.say("ali", THREAT, at, after=2).urgent for at in ("sara", "sara", "huda")]
    assert urgent == [True, False, True]


def test_three_mild_jabs_at_one_member_alert_once():
    chat = Scene(extends="friends")
    decisions = [chat.say("ali", MILD, "sara", after=DAY) for _ in range(4)]
    assert [each.urgent for each in decisions] == [False, False, True, False]
    assert [each.strike for each in decisions] == [False, False, True, True]
    assert decisions[3].patterns == ("repeated_targeting",)


def test_unsure_messages_far_apart_open_an_incident_but_never_punish():
    chat = Scene()
    decisions = [chat.say("ali", UNSURE, "sara", after=HOUR) for _ in range(5)]
    assert decisions[2].urgent
    assert {each.actions for each in decisions} == {("escalate",)}


def test_a_victims_retort_earns_no_strike_unless_it_is_a_threat():
    chat = Scene()
    for _ in range(3):
        chat.say("ali", MILD, "sara")
    assert not chat.say("sara", INSULT, "ali").strike
    assert not chat.say("sara", INSULT).strike
    assert chat.say("sara", INSULT, "huda").strike
    assert chat.say("sara", THREAT, "ali").strike


def test_a_mutual_exchange_is_no_incident():
    chat = Scene(extends="friends")
    turns = [("ali", "sara"), ("sara", "ali")] * 10
    assert not any(chat.say(author, INSULT, target).actions for author, target in turns)


def test_one_retort_does_not_make_hounding_mutual():
    chat = Scene(extends="friends")
    turns = [("ali", "sara"), ("sara", "ali"), ("ali", "sara"), ("ali", "sara")]
    assert [chat.say(author, INSULT, target).urgent for author, target in turns][-1]


@pytest.mark.parametrize(("gap", "patterns"), [(5 * MINUTE, ("pile_on",)), (20 * MINUTE, ())])
def test_three_members_against_one_are_a_pile_on(gap, patterns):
    chat = Scene()
    *_, last = (chat.say(author, MILD, "sara", after=gap) for author in ("a", "b", "c"))
    assert last.patterns == patterns


def test_a_flood_is_warned_once_and_its_repeats_deleted():
    chat = Scene()
    decisions = [chat.say("ali", HARMLESS, after=5, text="اشتركوا") for _ in range(20)]
    assert [each.actions for each in decisions] == [()] * 5 + [("delete", "warn")] + [
        ("delete",)
    ] * 14
    assert not any(each.strike for each in decisions)


def test_a_fast_typist_or_a_row_of_congratulations_is_no_flood():
    chat = Scene()
    decisions = [
        *(chat.say("ali", HARMLESS, after=1) for _ in range(10)),
        *(chat.say(f"member{n}", HARMLESS, after=1, text="مبروك") for n in range(10)),
        *(chat.say("ali", HARMLESS, f"member{n}", after=1, text="شكرا") for n in range(10)),
    ]
    assert not any(each.actions for each in decisions)


MEMBERS = st.sampled_from(["a", "b", "c", "d"])
ASSESSMENTS = st.just(HARMLESS) | st.builds(abuse, st.sampled_from(Category), sure=st.booleans())
TURNS = st.lists(
    st.tuples(MEMBERS, ASSESSMENTS, st.none() | MEMBERS, st.sampled_from([1, 9, 40, HOUR, DAY])),
    max_size=40,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.sampled_from(Preset), TURNS)
def test_what_holds_for_any_chat(preset, turns):
    chat = Scene(extends=preset)
    for index, (author, assessment, target, gap) in enumerate(turns):
        decision = chat.say(author, assessment, target, after=gap)
        assert "ban" not in decision.actions
        assert bool(decision.actions) <= bool(decision.rule)
        assert ("mute" in decision.actions) <= decision.strike
        if not assessment.sure:
            assert set(decision.actions) <= {"escalate"}
            assert not decision.strike
        if not assessment.abusive:
            assert decision.offence is None
        if DANGEROUS.intersection(assessment.categories):
            assert "escalate" in decision.actions
        again = chat.say(author, assessment, target, after=0, edit_of=index)
        assert (again.actions, again.strike) == ((), False)
