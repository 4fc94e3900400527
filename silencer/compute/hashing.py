"""The hashes that key every cache and identify every run: of values, graphs and source code."""

import ast
import hashlib
import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, resolve_name
from pathlib import Path
from typing import Any

import numpy as np

from silencer.core.adjacency import Adjacency, parts

_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


def _hash(pieces: Iterable[bytes | memoryview]) -> str:
    state = hashlib.sha256()
    for piece in pieces:
        state.update(piece)
    return state.hexdigest()[:16]


def digest(*values: Any) -> str:
    """A hash of plain values, whatever the order of their dictionaries."""
    return _hash([json.dumps(values, sort_keys=True, default=str).encode()])


def fingerprint(A: Adjacency) -> str:
    """A hash of the entries."""
    arrays = (array for part in parts(A) for array in (part.indptr, part.indices, part.data))
    return _hash(np.ascontiguousarray(array, dtype=np.float64).data for array in arrays)


def code_hash(modules: Iterable[str]) -> str:
    """A hash of these modules' sources and of all that they import, other libraries apart."""
    pending = list(modules)
    packages = frozenset(name.partition(".")[0] for name in pending) | {"silencer"}
    sources: dict[str, str] = {}
    while pending:
        name = pending.pop()
        if name not in sources:
            sources[name], imports = _read(name, packages)
            pending.extend(imports)
    return digest({name: source for name, source in sources.items() if source})


@cache
def _read(name: str, packages: frozenset[str]) -> tuple[str, list[str]]:
    """The hash of a module's source, and the modules that it may import."""
    top = name.partition(".")[0]
    spec = _spec(name) if top in packages or _is_local(top) else None
    if spec is None or not (spec.origin or "").endswith(".py"):
        return "", []
    source = Path(str(spec.origin)).read_text(encoding="utf-8")
    imports = list(_imports(source, spec.parent))
    if name == "silencer":  # it also exports a reader of runs, on which no result depends
        imports = [module for module in imports if not module.startswith("silencer.experiment")]
    if name == "silencer.results.result":  # what its methods import only presents a result
        imports = [module for module in imports if module.startswith("silencer.core")]
    return digest(source), imports


def _spec(name: str) -> ModuleSpec | None:
    """Where a module lies, found without importing it or its parents."""
    parent = name.rpartition(".")[0]
    with suppress(KeyError, ValueError):
        if not parent:
            return find_spec(name)
        folders = getattr(sys.modules.get(parent), "__path__", None)
        folders = folders or getattr(_spec(parent), "submodule_search_locations", None)
        if folders:  # in `from a import b`, a need not be a package
            return PathFinder.find_spec(name, folders)
    return None


@cache
def _is_local(top: str) -> bool:
    spec = None if top in sys.stdlib_module_names else _spec(top)
    places = spec and (spec.submodule_search_locations or [spec.origin or ""])
    return any(_LIBRARY_FOLDERS.isdisjoint(Path(place).parts) for place in places or [])


def _imports(source: str, package: str | None) -> Iterator[str]:
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield module
            yield from (f"{module}.{alias.name}" for alias in node.names)
