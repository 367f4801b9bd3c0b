"""The form that asks for the reason of a report or an appeal."""

from typing import get_args

from discord import ComponentType, InteractionResponseType, TextStyle

from bot.config import Language
from bot.platforms.discord.internals import Payload
from bot.text.catalogues import load_catalogue

ASK_FOR_REASON = frozenset({"report", "plead"})
REASON, LONGEST_REASON = "reason", 500


def modal(command: str, custom_id: str) -> Payload:
    """Build the response that opens it. Its submission comes back under `custom_id`."""

    def wording(part: str) -> str:
        # Arabic is not one of Discord's locales, so it shows every language.
        languages = map(load_catalogue, get_args(Language))
        return " | ".join(catalogue(f"modal.{command}.{part}") for catalogue in languages)

    box = {
        "type": ComponentType.text_input.value,
        "custom_id": REASON,
        "style": TextStyle.paragraph.value,
        "required": False,
        "max_length": LONGEST_REASON,
    }
    field = {
        "type": ComponentType.label.value,
        "label": wording("label"),
        "description": wording("hint"),
        "component": box,
    }
    form = {"custom_id": custom_id, "title": wording("title"), "components": [field]}
    return {"type": InteractionResponseType.modal.value, "data": form}


def filled_in(submission: Payload) -> dict[str, str]:
    """Return what was typed, as a request's options."""
    boxes = (field["component"] for field in submission["components"])
    typed = {box["custom_id"]: (box.get("value") or "").strip() for box in boxes}
    return {name: text for name, text in typed.items() if text}
