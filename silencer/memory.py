"""Refusing work that cannot fit, before it starts."""

import psutil

from silencer.errors import require


def require_memory(needed: float, user: str) -> None:
    """Refuse when `user` would need more bytes than the machine has free."""
    free = psutil.virtual_memory().available
    require(
        needed <= free,
        f"{user} would need about {needed / 1e9:.1f} GB on this graph and {free / 1e9:.1f} GB "
        "are free; auto and leiden need far less",
    )
