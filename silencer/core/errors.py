"""The errors that reach a user as one line, with no traceback."""

from collections.abc import Collection


class SilencerError(Exception):
    """A failure whose message says all that a user needs."""


class InputError(SilencerError, ValueError):
    """A file, graph or setting that cannot be used. It is also a ValueError.

    Parameters
    ----------
    message : str
        One line that names the cause.

    Examples
    --------
    >>> import silencer
    >>> try:
    ...     silencer.Silencer(lam=-1).fit([[0, 1], [1, 0]])
    ... except silencer.InputError as error:
    ...     print(error)
    lam must be 0 or more, not -1
    """


class FitError(SilencerError, RuntimeError):
    """A fit that collapsed or stopped being finite. It is also a RuntimeError.

    Parameters
    ----------
    message : str
        One line that names the cause.

    Examples
    --------
    >>> import networkx, silencer
    >>> try:
    ...     silencer.Silencer(2).fit(networkx.star_graph(200))
    ... except silencer.FitError as error:
    ...     print(error)
    the fit collapsed into one community or none; try a smaller lam or k
    """


def require(condition: object, message: str) -> None:
    if not condition:
        raise InputError(message)


def require_choice(name: str, value: object, choices: Collection[str]) -> None:
    require(value in choices, f"{name} must be one of {', '.join(choices)}, not {value!r}")
