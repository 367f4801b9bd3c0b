"""Ending the marks that let two members tease each other."""

from collections.abc import Set
from dataclasses import replace

from bot.domain.groups import Group
from bot.store.database import Transaction


async def end_friendships(store: Transaction, group: Group, members: Set[str]) -> bool:
    """End one member's marks, or the one between two. Return whether there were any."""
    ending = {pair for pair in group.friends if members <= set(pair)}
    if ending:
        current = await store.groups.get(group.id)
        await store.groups.save(replace(current, friends=current.friends - ending))
    return bool(ending)
