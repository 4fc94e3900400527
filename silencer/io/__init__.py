"""Users' files and objects in, result files out."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from silencer.io.read import read_graph

__all__ = ["read_graph"]


def __getattr__(name: str) -> Any:
    """Import the reader on first use, so that `silencer --help` needs no NumPy."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from silencer.io.read import read_graph

    return read_graph
