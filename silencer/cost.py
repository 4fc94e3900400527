"""Refusing work that would run for hours, before it starts."""

from silencer.errors import require

_MOST_HOURS = 2


def require_time(seconds: float, user: str, instead: str = "auto and leiden need far less") -> None:
    """Refuse when `user` would need too many `seconds`, a rough estimate for one core."""
    require(
        seconds <= 3600 * _MOST_HOURS,
        f"{user} would need about {seconds / 3600:,.1f} hours on this graph and the limit is "
        f"{_MOST_HOURS}; {instead}",
    )
