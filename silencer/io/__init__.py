"""Users' files and objects in, result files out."""

from silencer.io.read import read_graph

__all__ = ["read_graph"]
