"""What holds for any run of teasing, laughter, objections and abuse."""

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.judging.judge import Judge
from policies.history import Ledger
from policies.loading import load_policy
from policies.message import Message, Parent, Person
from tests.bot.stage import HARMLESS, HATE, INSULT, MILD, THREAT, FakeClassifier

TEASE, LAUGH, OBJECTION = f"{INSULT} 😂", "ههههه", "عيب +objection"
GRAVE = (HATE, THREAT, f"{HATE} 😂", f"{THREAT} 😂")
BALANCED = load_policy("balanced")
MEMBERS = st.sampled_from("abc")
GAPS = st.sampled_from([13, 40, 900, 90_000])


def turns(*texts):
    return st.lists(st.tuples(MEMBERS, MEMBERS, st.sampled_from(texts), GAPS), max_size=25)


def judged(chat):
    """Yield each message with its verdict, and the ledger as it then stands."""
    judge, ledger, now = Judge(FakeClassifier()), Ledger(), 0
    for number, (author, target, text, gap) in enumerate(chat):
        now += gap
        parent = Parent("", Person(target))
        message = Message("", "", str(number), Person(author), now, text, parent=parent)
        (screened,) = judge.screen([(message, BALANCED)])
        verdict = judge.decide(screened, ledger)
        assert not judge.decide(screened, ledger).decision.actions, "delivered again"
        yield message, verdict, ledger


@settings(derandomize=True, deadline=None, max_examples=150)
@given(turns(HARMLESS, TEASE, TEASE, LAUGH, OBJECTION, INSULT, MILD, "🐷", *GRAVE))
def test_grave_abuse_never_waits_and_no_message_is_punished_twice(chat):
    punished = []
    for message, verdict, _ in judged(chat):
        decision = verdict.decision
        if message.text in GRAVE:
            assert "delete" in decision.actions
        if message.text in (HARMLESS, LAUGH, OBJECTION):
            assert decision.offence is None
        if message.text == "🐷":
            assert set(decision.actions) <= {"delete", "escalate"}
        for each in (*verdict.settled, decision):
            if each.actions:
                assert each.offence.hold not in ("waiting", "lapsed")
                punished.append(each.offence.key)
    assert len(punished) == len(set(punished))


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(GAPS, min_size=3, max_size=6))
def test_however_a_bully_spaces_unanswered_teases_all_are_deleted_by_the_third(gaps):
    *_, (_, _, ledger) = judged([("bully", "victim", TEASE, gap) for gap in gaps])
    assert all("delete" in offence.actions for offence in ledger.concerning("victim"))


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.tuples(st.permutations("abc"), GAPS), max_size=15))
def test_teasing_that_always_gets_its_laugh_never_draws_anything(rounds):
    chat = [
        turn
        for (teaser, teased, _), gap in rounds
        for turn in ((teaser, teased, TEASE, gap), (teased, teaser, LAUGH, 20))
    ]
    for _, verdict, _ in judged(chat):
        assert not any(each.actions for each in (*verdict.settled, verdict.decision))
