"""A classifier that also reads distress and doxxing, from fixed words."""

from dataclasses import replace

from classifiers.taxonomy import Signal
from tests.bot.stage import FakeClassifier, shown

DESPAIR = "بلعت علبة حبوب"
NUMBER = "0551234567"
DOXXING = f"هذا رقم ليلى {NUMBER} أزعجوها"
ADDRESS = "تسكن في حي الورود خلف المخبز"  # the model is unsure of this one


class CaringClassifier(FakeClassifier):
    def assess(self, texts):
        return list(map(self._with_signals, texts, super().assess(texts)))

    def _with_signals(self, text, assessment):
        cues = {DESPAIR: Signal.DISTRESS, "أزعجوها": Signal.EXPOSURE, ADDRESS: Signal.EXPOSURE}
        found = {signal for cue, signal in cues.items() if cue in text}
        sure = set() if ADDRESS in text else found
        return replace(
            assessment,
            signals=assessment.signals | found,
            sure_signals=assessment.sure_signals | sure,
        )


def posts_with(words, server, user):
    return [post for post in server.posts_to(user) if words in shown(post)]
