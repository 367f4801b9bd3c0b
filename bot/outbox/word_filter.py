"""Keeping a platform's own word filter in step with a group's blocked words."""

from bot import clock
from bot.domain.groups import Group
from bot.domain.tasks import Kind, Task
from bot.outbox.batch import TaskBatch
from bot.platforms.base import WordFilter
from classifiers.words import problem_with
from policies.decision import Action


async def update(batch: TaskBatch) -> None:
    group = await batch.context.database.transact(lambda store: store.groups.get(batch.group.id))
    await batch.platform.set_word_filter(group.chat, _wanted(group))
    if (pause_end := group.settings.paused_until) > clock.now():
        batch.then(Task(group.id, Kind.WORD_FILTER, due=pause_end))


def _wanted(group: Group) -> WordFilter | None:
    """The platform blocks a word only while the bot itself would delete it."""
    policy, settings = group.policy, group.settings
    deletes = group.enforces_at(clock.now()) and Action.DELETE in policy.blocked.actions
    if not (settings.automod and deletes):
        return None
    review_chat = [f"channel:{group.review.channel}"] if group.review else []
    return WordFilter(
        words=[word for word in policy.blocked_words if not problem_with(word)],
        exempt=[*settings.exemptions, *review_chat],
        explanation=group.catalogue("automod.blocked"),
    )
