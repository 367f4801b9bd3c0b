"""Recording that the bot has joined or left a group, or that a group has a new id."""

from dataclasses import replace

from bot import clock
from bot.casework.concerns import resend_concerns
from bot.casework.context import PlatformContext
from bot.casework.review_chats import guests_of, unlink
from bot.domain.groups import Group, Settings
from bot.domain.tasks import Kind, Task
from bot.platforms.events import Joined, Left, Migrated
from bot.store.database import Transaction

_NEWS_SECONDS = 60  # how long an introduction waits for news of a migration
# Every other task is kept, in case the bot is added again.
_POINTLESS_AFTER_LEAVING = (Kind.GREET, Kind.CHECK_RIGHTS, Kind.ADVISE, Kind.AWAY)


async def join(context: PlatformContext, event: Joined) -> None:
    """Add a group or update it. A known group with no change or problem costs no query."""
    known = context.find_group(event.chat)
    allowed = context.config.allowed_groups
    if known is None and allowed and event.chat not in allowed:
        return
    title = event.title.replace("\0", "")
    if known and event.chat == known.former_chat:
        return
    unchanged = known and (known.title, known.home, known.left_at) == (title, event.channel, None)
    if known and unchanged and not known.advised:
        return
    awaits_news = known is None and _may_be_migration(context, event.chat, title)
    due = clock.now() + _NEWS_SECONDS if awaits_news else 0

    async def enter(store: Transaction) -> None:
        if known is None:
            settings = Settings(document=context.config.policy, language=context.config.language)
            new = Group(0, context.platform.name, event.chat, title, settings, event.channel)
            group, kind = await store.groups.add(new), Kind.GREET
        else:
            group = await store.groups.get(known.id)
            kind = Kind.CHECK_RIGHTS if group.left_at is None else Kind.GREET
            await store.groups.save(
                replace(group, title=title or group.title, home=event.channel, left_at=None)
            )
        if kind is Kind.GREET and group.is_among(allowed):
            await store.tasks.resume(group.id)
        await store.tasks.add(Task(group.id, kind, once=kind, due=due))

    await context.database.transact(enter)
    if known and known.left_at is not None:
        context.admins.forget(event.chat)  # a look-up made from outside found none


def _may_be_migration(context: PlatformContext, chat: str, title: str) -> bool:
    """Say whether a new chat may be a known group whose migration is yet to be announced."""
    may_migrate = context.platform.may_migrate
    return not may_migrate(chat) and any(
        group.title == title and group.platform == context.platform.name and may_migrate(group.chat)
        for group in context.groups
    )


async def leave(context: PlatformContext, event: Left) -> None:
    if guests := guests_of(context, event.chat):
        await context.database.transact(lambda store: unlink(store, guests))
    known = context.find_group(event.chat)
    if known is None or known.left_at is not None or event.chat == known.former_chat:
        return

    async def mark(store: Transaction) -> None:
        group = await store.groups.get(known.id)
        await store.groups.save(replace(group, left_at=clock.now(), advised=frozenset()))
        await store.tasks.cancel(group.id, _POINTLESS_AFTER_LEAVING)
        await store.tasks.suspend(group.id)

    await context.database.transact(mark)


async def migrate(context: PlatformContext, event: Migrated) -> None:
    """Move a group to its new id, once. Its messages keep the chat id that they came with."""
    await _move_guests(context, event)
    known = context.find_group(event.chat)
    if known is None or known.chat != event.chat:
        return
    # Messages from the new chat may have come before the news of the move.
    newcomer = context.find_group(event.new_chat)

    async def move(store: Transaction) -> None:
        if newcomer:
            await _absorb(store, newcomer, known.id)
        group = await store.groups.get(known.id)
        await store.groups.save(
            replace(
                group,
                chat=event.new_chat,
                home=event.new_chat,
                former_chat=event.chat,
                absorbed=newcomer.id if newcomer else None,
                left_at=None,
            )
        )
        if group.left_at is not None:
            await store.tasks.resume(group.id)

    await context.database.transact(move)


async def _absorb(store: Transaction, newcomer: Group, group: int) -> None:
    """Give a group what was recorded in its new chat before the move was known."""
    await store.tasks.cancel(newcomer.id, [Kind.GREET])
    await store.tasks.drop_shared(newcomer.id, group)
    await store.cases.move(newcomer.id, group)
    await store.tasks.move(newcomer.id, group)
    await store.tallies.move(newcomer.id, group)
    await store.concerns.move(newcomer.id, group)
    await resend_concerns(store, group)
    for admin in await store.subscribers.of_group(newcomer.id):
        await store.subscribers.add(group, admin)
    await store.groups.remove(newcomer)


async def _move_guests(context: PlatformContext, event: Migrated) -> None:
    """Follow a review chat to its new id. It need not be a group that the bot serves."""
    guests = context.groups.reviewed_in(context.platform.name, event.chat)

    async def move(store: Transaction) -> None:
        for guest in guests:
            current = await store.groups.get(guest.id)
            review = current.review and replace(current.review, channel=event.new_chat)
            await store.groups.save(replace(current, review=review))

    if guests:
        await context.database.transact(move)
