"""Every module of the package, found without importing it."""

from pathlib import Path

import silencer.baselines

_ROOTS = {"silencer": silencer.__path__[0], "silencer.baselines": silencer.baselines.__path__[0]}
SOURCES = {
    ".".join([package, *path.relative_to(root).with_suffix("").parts]).removesuffix(
        ".__init__"
    ): path
    for package, root in _ROOTS.items()
    for path in sorted(Path(root).rglob("*.py"))
}
