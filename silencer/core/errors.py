"""The errors that reach a user as one line, with no traceback."""

from collections.abc import Collection


class SilencerError(Exception):
    """A failure whose message says all that a user needs."""


class InputError(SilencerError, ValueError):
    """A file, graph or setting that cannot be used."""


class FitError(SilencerError, RuntimeError):
    """A fit that collapsed or stopped being finite."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise InputError(message)


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    require(value in choices, f"{name} must be one of {', '.join(choices)}, not {value!r}")
