"""A handler's signature declares its command's arguments, as a Typer command's does.

    async def mute(call: Call, member: Member, duration: MuteLength = HOUR, reason: str = ""): ...

`int` is a number, a `Literal` is one of some keywords, and `str` is the rest of the text. The other
types are in `arguments.py`. A parameter with no default is required.
"""

import inspect
from dataclasses import dataclass
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from bot.commands.arguments import NOT_IN_MENU, ArgumentType, KeywordType, NumberType, RestType
from bot.commands.call import Call, Handler

_PLAIN_TYPES = {int: NumberType(), str: RestType()}


@dataclass(frozen=True, slots=True)
class Parameter:
    """One argument that a command takes."""

    name: str
    type: ArgumentType
    required: bool
    in_menu: bool


@cache
def parameters_of(handler: Handler) -> tuple[Parameter, ...]:
    _call, *declared = inspect.signature(handler).parameters.values()
    return tuple(map(_parameter, declared))


async def read_arguments(call: Call, handler: Handler) -> dict[str, Any]:
    """Read each argument from the option of its name, or else from the typed text, in order."""
    text, options = call.request.text, call.request.options
    arguments = {}
    for parameter in parameters_of(handler):
        if parameter.name in options:
            value = await parameter.type.read(call, options[parameter.name])
        else:
            value, text = await parameter.type.take(call, text)
        if value is not None:
            arguments[parameter.name] = value
        elif parameter.required:
            raise parameter.type.objection(call)
    return arguments


def _parameter(declared: inspect.Parameter) -> Parameter:
    annotation, marks = _without_none(declared.annotation), []
    if get_origin(annotation) is Annotated:
        annotation, *marks = get_args(annotation)
    stated = next((mark for mark in marks if isinstance(mark, ArgumentType)), None)
    return Parameter(
        declared.name,
        stated or _implied_type(annotation),
        required=declared.default is declared.empty,
        in_menu=NOT_IN_MENU not in marks,
    )


def _without_none(annotation: Any) -> Any:
    if get_origin(annotation) in (Union, UnionType):
        (annotation,) = set(get_args(annotation)) - {NoneType}
    return annotation


def _implied_type(annotation: Any) -> ArgumentType:
    if get_origin(annotation) is Literal:
        return KeywordType(get_args(annotation))
    return _PLAIN_TYPES[annotation]
