"""From messages to verdicts, for the live bot, /check, reports, `check`, `simulate` and tuning."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.judging import settling
from bot.judging.display_names import NameScreener
from bot.judging.scoring import Scorer
from bot.judging.screened import ScreenedMessage
from bot.judging.screening import Batch, Screener
from bot.judging.signals import SignalReader
from bot.judging.verdict import Verdict
from classifiers.classifier import Classifier
from policies import care, engine
from policies.allowed_texts import Digest
from policies.context import Context
from policies.decision import Decision, Offence
from policies.history import Ledger
from policies.message import Message, pair_of
from policies.schema import Policy


class Judge:
    """Judges in two steps, so that a harmless message costs no query.

    `screen` needs only what the judge holds in memory. `decide` needs the group's ledger, which the
    live bot loads only for a suspect. Both take the time from the message, so a replay needs no
    clock.
    """

    def __init__(self, classifier: Classifier, digest: Digest | None = None) -> None:
        """`digest` is the store's keyed hash, which recognises the texts that admins allowed."""
        self._classifier = classifier
        self._scorer = Scorer(classifier, digest)
        self._screener = Screener(self._scorer, SignalReader(classifier))
        self._names = NameScreener(self._scorer)

    def screen(self, batch: Batch) -> list[ScreenedMessage]:
        """Score a batch of new messages in their conversations. Give them in the order sent."""
        return self._screener.screen(batch)

    def screen_apart(self, batch: Batch) -> list[ScreenedMessage]:
        """Score a batch as a conversation of its own, and remember nothing of it."""
        return Screener(self._scorer, SignalReader(self._classifier)).screen(batch)

    def screen_names(self, batch: Batch) -> list[ScreenedMessage]:
        """Return the suspect names and tags of the authors, unless they were returned before."""
        return self._names.suspects(batch)

    def decide(
        self,
        screened: ScreenedMessage,
        ledger: Ledger,
        *,
        friends: Collection[tuple[str, str]] = (),
        protected: Collection[str] = (),
        afresh: bool = False,
    ) -> Verdict:
        """Apply the policy, and enter any offence in the group's ledger.

        `friends` holds the pairs of friends, as `pair_of` makes them, and `protected` holds member
        ids. An edit normally counts only if it is worse than before; `afresh` treats it as new.
        """
        message, policy = screened.message, screened.policy
        context = _context(screened, friends)
        if protected and message.target and message.target.id in protected:
            context = replace(context, protected=True)
        if not screened.suspect:
            return _passed(screened, context)

        settled = settling.on_reception(message, screened.reception, ledger, policy)
        decision = _decide(screened, context, ledger, afresh=afresh)
        if decision.offence and (ended := settling.on_offence(decision.offence, ledger, policy)):
            settled += ended
            # Decide again, since the released insults count towards this one's patterns.
            if decision.offence.hold is None:
                decision = _decide(screened, _carrying_on(context, ended), ledger, afresh=afresh)
        if decision.offence:
            ledger.remember(decision.offence)
        return Verdict(
            screened.words, screened.assessment, screened.terms, decision, context, tuple(settled)
        )

    def hear_report(
        self, key: str, reporter: str, ledger: Ledger, policy: Policy, now: float
    ) -> list[Decision]:
        """Act on the held insults against a member who reports one that was aimed at them."""
        return settling.on_report(key, reporter, ledger, policy, now)

    def judge_alone(self, messages: Sequence[Message], policy: Policy) -> list[Verdict]:
        """Judge each message as a member's first offence, and remember nothing of it."""
        screened = self._screener.screen_alone(messages, policy)
        return [
            self.decide(each, Ledger()) if each.suspect else _passed(each, _context(each))
            for each in screened
        ]

    def shows_distress(self, text: str) -> bool:
        """Say whether a text from outside any group, such as a private one, shows distress."""
        return care.shows_distress(self._classifier.assess([text])[0])

    def own_words(self, message: Message) -> str:
        return self._screener.own_words(message)

    def resume(self, chat: str, held: Offence) -> None:
        """After a restart, watch again for the target's response to a held insult."""
        self._screener.resume(chat, held)

    def forget_old(self, now: float) -> None:
        self._screener.forget_old(now)


def _passed(screened: ScreenedMessage, context: Context) -> Verdict:
    return Verdict(screened.words, screened.assessment, context=context)


def _context(screened: ScreenedMessage, friends: Collection[tuple[str, str]] = ()) -> Context:
    if screened.reading is None:
        return engine.NO_CONTEXT
    message, context = screened.message, screened.reading.context
    if friends and message.target and pair_of(message.author.id, message.target.id) in friends:
        return replace(context, friends=True)
    return context


def _decide(
    screened: ScreenedMessage, context: Context, ledger: Ledger, *, afresh: bool
) -> Decision:
    message = screened.message
    history = ledger.history(message, screened.repeats)
    if afresh:
        history = replace(history, earlier=None)
    return engine.decide(
        message, screened.judged_as, screened.policy, history, screened.blocked, context=context
    )


def _carrying_on(context: Context, released: Sequence[Decision]) -> Context:
    """Add to an attack's context the reason why it released the held insults."""
    outcomes = [each.offence.circumstances[-1] for each in released if each.offence]
    circumstances = (*context.circumstances, *outcomes[:1])
    return replace(context, circumstances=circumstances, playful=False, teasing=False)
