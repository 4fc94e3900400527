"""Refusing work that cannot fit or would run for hours, before it starts."""

import os

import psutil

from silencer.core.errors import InputError, require

_MOST_HOURS = 2


def require_memory(needed: float, user: str) -> None:
    """Refuse when `user` would need more bytes than the machine has free."""
    free = psutil.virtual_memory().available
    require(
        needed <= free,
        f"{user} would need about {needed / 1e9:.1f} GB on this graph and {free / 1e9:.1f} GB "
        "are free; auto and leiden need far less",
    )


def require_time(seconds: float, user: str, instead: str = "auto and leiden need far less") -> None:
    """Refuse when `user` would need too many `seconds`, a rough estimate for one core."""
    text = os.environ.get("SILENCER_MAX_HOURS") or _MOST_HOURS
    try:
        hours = float(text)
    except ValueError:
        raise InputError(f"SILENCER_MAX_HOURS must be a number, not {text!r}") from None
    require(
        seconds <= 3600 * hours,
        f"{user} would need about {seconds / 3600:,.1f} hours on this graph and the limit is "
        f"{hours:g} (SILENCER_MAX_HOURS sets it); {instead}",
    )
