"""Refusing work that cannot fit or would run for hours, before it starts."""

import psutil

from silencer.core.errors import require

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
    require(
        seconds <= 3600 * _MOST_HOURS,
        f"{user} would need about {seconds / 3600:,.1f} hours on this graph and the limit is "
        f"{_MOST_HOURS}; {instead}",
    )
