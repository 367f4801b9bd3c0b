"""What a conversation adds to a text, as `rifq simulate` reports it."""

import json

import pytest

from bot.judging import conversation
from bot.judging.conversation import Conversations
from bot.judging.readings.names import named_in
from bot.judging.words.wording import plain_words
from policies.durations import DAY
from policies.message import Message, Person
from tests.bot.stage import HARMLESS, HATE, INSULT, MILD, THREAT

AT_YOU = f"انت {INSULT} +at_listener"
AT_COACH = "المدرب حمار +at_third_party"
OBJECTION = "عيب +objection"
MAYBE = f"{AT_YOU} p=0.6"
LIKELY = f"{AT_YOU} p=0.7"
FAINT = f"{AT_YOU} p=0.26"
GAME_TALK = [("Huda", "جولة ثانية +game"), ("Ali", "جاهز +game")]


@pytest.fixture
def simulate(rifq, fake_model, tmp_path):
    """Replay (author, text) or (author, text, parent) lines, and give the decisions by number.

    A number among the lines is a silence of that many seconds.
    """

    def replay(*lines, gap=40, policy="balanced", options=()):
        rows, time = [], 1_700_000_000
        for line in lines:
            if isinstance(line, int):
                time += line
                continue
            (author, text, *parent), time = line, time + gap
            row = {"id": len(rows) + 1, "author": author, "time": time, "text": text}
            rows.append(row | {"reply_to": parent[0] if parent else None})
        chat = tmp_path / "chat.jsonl"
        chat.write_text("\n".join(map(json.dumps, rows)))
        printed = rifq("simulate", chat, "--json", "--policy", policy, *options).out
        decisions = json.loads(printed)["decisions"]
        by_number = {int(each["message_id"]): each for each in decisions}
        assert len(by_number) == len(decisions)
        return by_number

    return replay


def actions(decisions):
    return {number: " ".join(each["actions"]) for number, each in decisions.items()}


class TestAim:
    def test_a_rant_at_an_outsider_draws_nothing_unless_the_policy_is_strict(self, simulate):
        match = [("Ali", HARMLESS), ("Omar", AT_COACH, 1), ("Ali", AT_COACH), ("Huda", AT_YOU)]
        assert simulate(*match) == {}
        assert set(simulate(*match, policy="strict")) == {2, 3, 4}

    @pytest.mark.parametrize("text", [HATE, THREAT])
    def test_hate_and_threats_are_acted_on_whoever_the_target(self, simulate, text):
        (decision,) = simulate(("Omar", f"{text} +at_third_party")).values()
        assert ("delete" in decision["actions"], decision["aimed_at"]) == (True, "outsider")

    def test_check_keeps_abusive_a_fact_about_the_text(self, rifq, fake_model):
        verdict = json.loads(rifq("check", "--json", AT_COACH).out)
        assert (verdict["abusive"], verdict["actions"]) == (True, [])
        assert (verdict["aimed_at"], verdict["circumstances"]) == ("outsider", ["outsider"])
        assert "aimed at someone outside the group" in rifq("check", AT_COACH).out

    @pytest.mark.parametrize("aimed_at", ['"outsider"', '["outsider", "identity"]'])
    def test_a_rule_can_ask_whom_abuse_is_aimed_at(self, simulate, tmp_path, aimed_at):
        policy = tmp_path / "policy.toml"
        policy.write_text(f'[[rules]]\nname = "rants"\naimed_at = {aimed_at}\nactions = ["warn"]')
        decisions = simulate(("Ali", AT_YOU), ("Omar", AT_COACH), gap=900, policy=policy)
        assert actions(decisions) == {2: "warn"}

    def test_a_categorys_own_response_still_spares_rants(self, simulate, tmp_path):
        policy = tmp_path / "policy.toml"
        policy.write_text('responses.animal = "warn"')
        decisions = simulate(("Ali", AT_YOU), ("Omar", AT_COACH), gap=900, policy=policy)
        assert actions(decisions) == {1: "warn"}

    @pytest.mark.parametrize(
        ("line", "target"),
        [
            ((AT_YOU,), "Ali"),
            ((AT_YOU, 1), "Sara"),
            ((f"يا سارة {AT_YOU}",), "Sara"),
            (("سارة هذي حمارة +at_third_party",), "Sara"),
            (("حمارة +at_third_party @Sara",), "Sara"),
        ],
    )
    def test_a_member_is_found_by_turn_reply_name_or_mention(self, simulate, line, target):
        decision = simulate(("Sara", HARMLESS), ("Ali", HARMLESS), ("Omar", *line))[3]
        assert (decision["target"], decision["actions"]) == (target, ["delete", "warn"])

    def test_insults_that_reply_to_nobody_still_make_an_incident(self, simulate):
        decisions = simulate(*[("Sara", HARMLESS), ("Omar", AT_YOU)] * 3)
        assert decisions[6]["patterns"] == ["repeated_targeting"]

    def test_a_reply_that_may_be_about_its_parents_author_is_referred(self, simulate):
        decisions = simulate(("Sara", HARMLESS), ("Omar", "هذه حمارة +at_third_party", 1))
        assert actions(decisions) == {2: "escalate"}

    def test_a_line_that_passed_is_referred_if_the_member_before_it_objects(self, simulate):
        decisions = simulate(("Sara", HARMLESS), ("Omar", AT_COACH), ("Sara", OBJECTION))
        assert actions(decisions) == {2: "escalate"}
        assert (decisions[2]["target"], decisions[2]["circumstances"]) == ("Sara", ["resented"])

    def test_or_if_a_member_whom_it_named_speaks_up(self, simulate):
        gossip = [("Omar", "سارة حمارة +at_third_party"), ("Ali", HARMLESS)]
        assert actions(simulate(*gossip, ("Sara", OBJECTION))) == {1: "escalate"}
        assert simulate(*gossip, ("Huda", OBJECTION)) == {}

    def test_or_if_anyone_objects_in_reply_to_it(self, simulate):
        decisions = simulate(("Omar", AT_COACH), ("Ali", HARMLESS), ("Huda", OBJECTION, 1))
        assert actions(decisions) == {1: "escalate"}

    def test_a_you_in_reply_to_a_rant_is_only_referred(self, simulate):
        rant = [("Ali", AT_COACH), ("Omar", AT_YOU, 1)]
        assert actions(simulate(*rant)) == {2: "escalate"}
        assert "delete" in simulate(*rant, policy="strict")[2]["actions"]

    def test_a_lone_rant_is_no_cover_for_a_you(self, simulate):
        decisions = simulate(("Sara", HARMLESS), ("Omar", AT_COACH), ("Omar", AT_YOU))
        assert actions(decisions) == {3: "escalate"}

    def test_an_exclamation_is_only_referred_unless_it_is_a_reply(self, simulate):
        news, idiot = ("Ali", HARMLESS), ("Omar", "حمار +at_listener~ +at_third_party~")
        assert simulate(news, idiot)[2]["circumstances"] == ["unclear"]
        assert actions(simulate(news, idiot, idiot)) == {2: "escalate", 3: "escalate"}
        assert actions(simulate(news, (*idiot, 1))) == {2: "delete warn"}

    def test_a_doubtful_you_joins_a_rant_even_in_reply(self, simulate):
        assert simulate(("Ali", AT_COACH), ("Omar", f"{AT_YOU}~", 1)) == {}

    def test_a_held_shout_is_not_released_by_the_rant_that_explains_it(self, simulate):
        assert simulate(("Ali", "بدأت +game"), ("Omar", AT_YOU), ("Omar", AT_COACH)) == {}

    def test_abuse_of_her_just_after_something_personal_is_referred(self, simulate):
        decisions = simulate(("Sara", "صورتي +personal"), *[("Omar", AT_COACH)] * 2)
        assert actions(decisions) == {2: "escalate"}

    @pytest.mark.parametrize(
        ("line", "expected"),
        [
            (("Ali", AT_COACH), "escalate"),
            (("Ali", "هذه حمارة +at_third_party"), "delete warn"),
            (("Ali", "البنت حمارة +at_third_party", 2), "delete warn"),
        ],
    )
    def test_a_bystander_s_rant_is_not_punished_for_following_an_attack(
        self, simulate, line, expected
    ):
        assert actions(simulate(("Sara", HARMLESS), ("Omar", AT_YOU, 1), line))[3] == expected

    def test_a_member_who_joins_a_rant_is_not_retorting(self, simulate):
        assert set(simulate(("Ali", HARMLESS), ("Omar", AT_YOU), ("Ali", AT_COACH))) == {2}

    def test_a_worried_reply_is_not_referred_when_distress_goes_on(self, simulate):
        lines = [("Sara", AT_COACH), ("Omar", "ما بك", 1), ("Sara", "تعبت +distress")]
        assert 2 not in simulate(*lines)

    def test_whoever_answers_an_unaimed_insult_is_retorting_and_its_author_is_not(self, simulate):
        decisions = simulate(("Omar", AT_YOU), ("Sara", AT_YOU, 1), ("Omar", AT_YOU, 2))
        assert [each["strike"] for each in decisions.values()] == [True, False, True]


@pytest.mark.parametrize(
    ("name", "text", "found"),
    [
        ("Sara Ali", "سارة هنا", True),
        ("سارة", "sara hena", True),
        ("Mohammed", "شفت محمد", True),
        ("خالد", "5aled w Khalid", True),
        ("أبو فهد", "ابو فهد وصل", True),
        ("أبو فهد", "ابو سعد وصل", False),
        ("علي", "زعلان على الحكم", False),
        ("علي", "يا علي", True),
        ("Sara", "هذا سر", False),
    ],
)
def test_a_name_is_found_in_either_script(name, text, found):
    assert any(named_in(plain_words(text), [Person("1", name)])) == found


class TestHolding:
    def test_one_acted_on_later_has_its_own_id_and_one_that_lapses_has_none(self, simulate):
        decisions = simulate(
            ("Sara", HARMLESS),
            ("Ali", f"{AT_YOU} +playful"),
            ("Sara", "حلوة +amusement"),
            ("Huda", HARMLESS),
            ("Omar", f"{AT_YOU} 😂", 4),
            ("Huda", OBJECTION),
        )
        assert actions(decisions) == {5: "delete warn"}
        assert decisions[5]["circumstances"] == ["playful", "objected"]

    def test_one_outlasts_thousands_of_other_decisions(self, simulate):
        others = [(f"Member {number}", f"{number} {HATE}") for number in range(2_500)]
        tease = [("Sara", HARMLESS), ("Omar", f"{INSULT} 😂", 1)]
        assert 2 in simulate(*tease, *others, ("Sara", OBJECTION, 2), gap=10)

    def test_a_sad_face_is_an_objection(self, simulate):
        tease = [("Sara", HARMLESS), ("Omar", f"{AT_YOU} 😂")]
        assert set(simulate(*tease, ("Sara", "😢"))) == {2}
        assert simulate(*tease, ("Sara", "فاتني القطار 😢")) == {}

    @pytest.mark.parametrize(
        ("response", "acted_on"),
        [("+amusement", set()), ("+amusement~", {2, 4}), ("+game", {2, 4})],
    )
    def test_a_meek_reply_or_playing_on_is_no_laugh(self, simulate, response, acted_on):
        lines = [("Sara", "نلعب +game"), ("Omar", AT_YOU), ("Sara", f"طيب {response}")]
        assert set(simulate(*lines, ("Omar", AT_YOU))) == acted_on

    @pytest.mark.parametrize(
        ("teasers", "days", "acted_on"),
        [(["Omar", "Sara"], 1, False), (["Omar", "Omar"], 1, True), (["Omar", "Sara"], 8, True)],
        ids=["both ways", "one way", "long ago"],
    )
    def test_members_who_tease_each_other_get_one_wait(self, teasers, days, acted_on, simulate):
        lines = []
        for teaser in teasers:
            (target,) = {"Omar", "Sara"} - {teaser}
            lines += [(target, HARMLESS), (teaser, f"{AT_YOU} 😂"), (target, "ههههه")]
        lines += [days * DAY, ("Sara", HARMLESS), ("Omar", AT_YOU)]
        assert bool(simulate(*lines)) == acted_on
        assert set(simulate(*lines, ("Omar", AT_YOU))) == {8, 9}

    def test_laughing_about_a_member_with_another_abuser_buys_no_wait(self, simulate):
        gossip = f"Sara {INSULT} 😂 +at_third_party"
        assert set(simulate(("Sara", HARMLESS), ("Ali", AT_COACH), ("Omar", gossip, 2))) == {3}
        assert simulate(("Sara", HARMLESS), ("Ali", HARMLESS), ("Omar", gossip, 2)) == {}

    def test_a_heart_buys_no_wait(self, simulate):
        assert set(simulate(("Sara", HARMLESS), ("Omar", f"{AT_YOU} ❤️"))) == {2}

    @pytest.mark.parametrize("cue", ["🤦", "😂", "+playful", "+game"])
    def test_joking_or_playing_invites_one_tease(self, simulate, cue):
        lines = [("Sara", f"نسيت المفتاح {cue}"), ("Omar", AT_YOU)]
        assert set(simulate(*lines, ("Sara", HARMLESS), ("Omar", AT_YOU))) == {2, 4}
        assert simulate(*lines) == {}
        assert set(simulate(*lines, ("Sara", OBJECTION))) == {2}

    @pytest.mark.parametrize(
        ("probability", "drawn"), [(0.7, "delete warn escalate"), (0.6, "escalate")]
    )
    def test_an_objection_settles_a_slight_doubt(self, simulate, probability, drawn):
        lines = [("Sara", HARMLESS), ("Omar", f"{AT_YOU} p={probability}"), ("Sara", OBJECTION)]
        assert actions(simulate(*lines)) == {2: drawn}

    def test_a_target_who_answers_without_laughing_gives_no_second_wait(self, simulate):
        assert set(simulate(*[("Sara", HARMLESS), ("Omar", f"{AT_YOU} 😂")] * 2)) == {2, 4}

    def test_an_admins_objection_counts(self, simulate):
        lines = [("Sara", HARMLESS), ("Omar", f"{AT_YOU} 😂"), ("Sara", OBJECTION)]
        assert set(simulate(*lines, options=("--admin", "Sara"))) == {2}


class TestUnsureAbuse:
    @pytest.mark.parametrize("text", [AT_YOU, f"{THREAT} +at_listener"])
    def test_twice_at_a_member_who_does_not_play_along_is_sure(self, simulate, text):
        hello = ("Sara", HARMLESS)
        decisions = simulate(hello, ("Omar", f"{text} p=0.6"), hello, ("Omar", f"{text} p=0.7"))
        assert ["delete" in each["actions"] for each in decisions.values()] == [True, True]
        assert sum(each["strike"] for each in decisions.values()) == 1

    @pytest.mark.parametrize(
        ("lines", "gap"),
        [
            ([("Sara", HARMLESS), ("Omar", MAYBE, 1), ("Omar", LIKELY, 1)], 900),
            ([("Sara", HARMLESS), ("Omar", MAYBE), ("Huda", HARMLESS), ("Omar", LIKELY, 3)], 40),
            ([("Sara", HARMLESS), ("Omar", MAYBE), ("Sara", "ههههه"), ("Omar", LIKELY)], 40),
            ([("Sara", HARMLESS), ("Omar", f"{AT_YOU} p=0.4")] * 2, 40),
            ([("Sara", HARMLESS), ("Omar", MAYBE)] * 2, 40),
            (
                [
                    ("Sara", HARMLESS),
                    ("Omar", "هي حمارة +at_third_party~", 1),
                    ("Omar", f"{AT_YOU} p=0.5", 1),
                ],
                40,
            ),
        ],
        ids=["far apart", "two targets", "laughed at", "too faint", "repeated", "unclear"],
    )
    def test_otherwise_it_is_never_punished(self, simulate, lines, gap):
        assert set(actions(simulate(*lines, gap=gap)).values()) <= {"escalate"}

    def test_a_laugh_keeps_threats_unsure_but_the_target_may_still_object(self, simulate):
        first, second = (("Omar", f"{THREAT} +at_listener p={p}") for p in (0.7, 0.6))
        laughed_at = [("Sara", HARMLESS), first, ("Sara", "ههههه")]
        assert actions(simulate(*laughed_at, second)) == {2: "escalate", 4: "escalate"}
        assert "delete" in simulate(*laughed_at, ("Sara", OBJECTION))[2]["actions"]

    @pytest.mark.parametrize("authors", [("Omar",) * 3, ("Ali", "Huda", "Omar")])
    def test_faint_messages_build_no_incident(self, simulate, authors):
        faint = [(author, FAINT, 1) for author in authors]
        decisions = simulate(("Sara", HARMLESS), *faint, ("Omar", MILD, 1))
        assert not any(each["patterns"] for each in decisions.values())
        assert (decisions[5]["actions"], decisions[5]["strike"]) == (["warn"], False)

    def test_a_faint_message_does_not_complete_an_incident(self, simulate):
        decisions = simulate(("Sara", HARMLESS), *[("Omar", MILD, 1)] * 2, ("Omar", FAINT, 1))
        assert not decisions[4]["patterns"]

    @pytest.mark.parametrize(
        "turn",
        [
            [("Omar", FAINT, 1), ("Sara", OBJECTION)],
            [("Omar", "مثل وجهك +barbed", 1)],
            [("Omar", f"{FAINT} +barbed", 1)],
        ],
    )
    def test_what_is_objected_to_or_barbed_counts_however_low_its_score(self, simulate, turn):
        decisions = simulate(("Sara", "رسمتي +personal"), *turn * 2, ("Omar", MILD, 1))
        assert decisions[max(decisions)]["patterns"] == ["repeated_targeting"]

    def test_a_faint_message_uses_up_neither_a_joke_nor_a_retort(self, simulate):
        assert simulate(("Sara", HARMLESS), ("Omar", f"{FAINT} 😂"), ("Omar", f"{AT_YOU} 😂")) == {}
        earlier = [("Ali", HARMLESS), ("Sara", FAINT, 1), 900]
        assert 4 not in simulate(*earlier, ("Omar", AT_YOU, 2), ("Sara", AT_YOU, 3))

    @pytest.mark.parametrize(
        ("silence", "line", "released"),
        [
            (0, ("Ali", f"{AT_YOU} p=0.3", 1), False),
            (DAY, ("Omar", f"{AT_YOU} p=0.3", 1), False),
            (0, ("Ali", "سارة حمارة +at_third_party"), True),
            (0, ("Ali", "هي حمارة +at_third_party~", 1), False),
            (0, ("Omar", f"{AT_YOU} p=0.3", 1), True),
            (0, ("Ali", MAYBE, 1), True),
        ],
    )
    def test_weak_evidence_does_not_end_a_hold(self, simulate, silence, line, released):
        decisions = simulate(("Sara", HARMLESS), ("Omar", f"{AT_YOU} 😂"), silence, line)
        assert (2 in decisions) == released

    def test_a_groups_own_bar_is_kept(self, simulate, tmp_path):
        policy = tmp_path / "policy.toml"
        policy.write_text("sure_at = 0.9")
        hello = ("Sara", HARMLESS)
        decisions = simulate(hello, ("Omar", MAYBE), hello, ("Omar", LIKELY), policy=policy)
        assert actions(decisions) == {2: "escalate", 4: "escalate"}

    def test_a_cutting_remark_carries_on_an_attack_but_is_only_referred(self, simulate):
        tease, barb = ("Omar", f"{AT_YOU} 😂"), ("Omar", "غطي وجهك +barbed")
        decisions = simulate(("Sara", HARMLESS), tease, barb)
        assert actions(decisions) == {2: "delete warn", 3: "escalate"}
        assert simulate(("Sara", HARMLESS), tease, ("Sara", "ههههه"), barb) == {}

    def test_an_objection_settles_a_likely_threat_and_a_laugh_does_not_excuse_it(self, simulate):
        threat = [("Sara", HARMLESS), ("Omar", f"{THREAT} +at_listener p=0.7")]
        assert "delete" in simulate(*threat, ("Sara", OBJECTION))[2]["actions"]
        assert actions(simulate(*threat, ("Sara", "ههههه"))) == {2: "escalate"}

    def test_a_victim_may_give_back_what_they_got_once(self, simulate):
        quarrel = [("Sara", HARMLESS), *[("Omar", AT_YOU), ("Sara", AT_YOU)] * 2]
        assert set(simulate(*quarrel)) == {2, 4, 5}
        assert 3 in simulate(*quarrel, policy="strict")
        assert 3 in simulate(("Sara", HARMLESS), ("Omar", "تفو +at_listener"), ("Sara", AT_YOU))

    def test_it_stays_referred_if_its_target_only_insults_back(self, simulate):
        assert 2 in simulate(("Sara", HARMLESS), ("Omar", MAYBE), ("Sara", AT_YOU))

    def test_a_victims_unsure_retort_is_not_referred(self, simulate):
        assert set(simulate(("Sara", HARMLESS), ("Omar", AT_YOU), ("Sara", MAYBE))) == {2}


class TestReading:
    def test_a_bare_animal_after_what_may_be_a_question_is_only_referred(self, simulate):
        asked = ("Sara", "من خرب لكم الحديقة")
        answer = ("Omar", "حمار", 1)
        assert actions(simulate(asked, answer, asked, answer)) == {2: "escalate", 4: "escalate"}
        assert "delete" in simulate(asked, answer, ("Sara", OBJECTION))[2]["actions"]

    def test_anothers_message_does_not_break_a_word_sent_in_pieces(self, simulate):
        decisions = simulate(("Omar", "ع"), ("Ali", HARMLESS), ("Omar", "بد"), gap=2)
        assert actions(decisions) == {1: "delete", 3: "delete warn escalate"}

    def test_the_last_pieces_of_an_insult_keep_its_aim(self, simulate):
        pieces = [("Omar", "انت +at_listener"), ("Omar", "ح"), ("Omar", "مار")]
        assert simulate(("Sara", HARMLESS), *pieces, gap=2)[4]["target"] == "Sara"

    @pytest.mark.parametrize(
        ("text", "referred"),
        [
            ("+distress~ +playful 😂", False),
            ("+distress~ 😂", True),
            ("+distress +playful 😂", True),
        ],
    )
    def test_only_unsure_distress_can_be_taken_for_a_joke(self, simulate, text, referred):
        assert bool(simulate(("Sara", f"سأموت {text}"))) == referred

    def test_play_is_no_threat(self, simulate):
        assert simulate(("Ali", f"{THREAT} +game")) == {}
        assert simulate(*GAME_TALK, ("Omar", THREAT)) == {}

    @pytest.mark.parametrize(
        "lines",
        [
            [*[("Omar", text) for _, text in GAME_TALK], ("Omar", THREAT)],
            [GAME_TALK[0], ("Ali", HARMLESS), ("Omar", THREAT)],
            [*GAME_TALK, ("Omar", f"{THREAT} غدا أمام باب بيتك في الحي القديم")],
            [*GAME_TALK, ("Omar", THREAT), ("Ali", OBJECTION)],
        ],
    )
    def test_a_game_is_no_cover_for_a_real_threat(self, simulate, lines):
        assert simulate(*lines)[3]["urgent"]

    def test_a_bare_word_that_answers_a_question_is_no_insult(self, simulate):
        question = ("Sara", "ما اسم هذا الحيوان +question")
        assert simulate(question, ("Omar", "حمار"), ("Ali", "حمار", 1)) == {}
        assert set(simulate(question, ("Omar", INSULT))) == {2}
        assert set(simulate(("Sara", HARMLESS), ("Omar", "حمار", 1))) == {2}

    def test_a_quiz_goes_on_but_a_personal_question_is_no_quiz(self, simulate):
        quiz = [("Sara", "ما هذا +question"), ("Omar", "حمار"), ("Sara", "والثاني")]
        assert simulate(*quiz, ("Ali", "حمار", 3)) == {}
        assert simulate(("Sara", "من يجر العربة؟"), ("Omar", "حمار", 1)) == {}
        assert set(simulate(("Sara", "+personal كيف شكلي؟"), ("Omar", "حمار", 1))) == {2}

    def test_a_harmless_reply_to_a_rude_remark_is_referred_only_if_it_is_resented(self, simulate):
        lines = [("Sara", AT_COACH), ("Omar", "مثلك", 1)]
        assert simulate(*lines, ("Sara", HARMLESS)) == {}
        assert actions(simulate(*lines, ("Sara", OBJECTION))) == {2: "escalate"}

    def test_a_reply_is_read_with_its_parent(self, simulate):
        barb = ("Omar", "مثل وجهك +barbed", 1)
        assert actions(simulate(("Sara", "رسمتي +personal"), barb)) == {2: "escalate"}
        assert simulate(("Sara", HARMLESS), barb) == {}

    def test_each_piece_of_an_insult_is_listed_as_deleted(self, simulate):
        pieces = [("Omar", piece) for piece in (HARMLESS, "ع", "ب", "د")]
        assert actions(simulate(*pieces, gap=2)) == {
            2: "delete",
            3: "delete",
            4: "delete warn escalate",
        }


class TestMemory:
    @staticmethod
    def filled(count):
        chats = Conversations()
        for number in range(count):
            line = chats.add(Message("", "", str(number), Person("a"), number, "text"), "text")
        return chats, line

    def test_nothing_is_kept_past_half_an_hour(self):
        chats, latest = self.filled(10)
        chats.forget_old(30 * 60 + 5)
        assert [line.message.id for line in latest.before()] == ["8", "7", "6", "5"]
        chats.forget_old(30 * 60 + 10)
        assert len(chats) == 0

    @pytest.mark.parametrize(("limit", "size"), [("MOST_LINES", 3), ("MOST_CHARACTERS", 12)])
    def test_the_total_is_bounded(self, monkeypatch, limit, size):
        monkeypatch.setattr(conversation, limit, size)
        chats, _ = self.filled(10)
        chats.forget_old(0)
        assert len(chats) == 3
