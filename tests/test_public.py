"""What a user sees of the package: its examples run, and its names have types."""

import doctest
import os
import re
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

import silencer
from silencer.io.options import Options, ReaderOptions
from tests.support.modules import SOURCES


@pytest.mark.parametrize(
    "name", [name for name, path in SOURCES.items() if ">>>" in path.read_text("utf-8")]
)
def test_the_examples_run(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    failed, attempted = doctest.testmod(import_module(name), optionflags=flags)
    assert attempted and not failed


@pytest.mark.parametrize("name", sorted(set(silencer.__all__)))
def test_a_top_level_name_has_an_example(name):
    assert ">>>" in getattr(silencer, name).__doc__


@pytest.mark.system
def test_a_type_checker_sees_the_types_of_the_top_level_names(tmp_path, unavailable):
    try:
        import mypy  # noqa: F401
    except ImportError:
        unavailable("mypy is not installed")
    lines = [f"reveal_type(silencer.{name})" for name in silencer.__all__]
    (tmp_path / "use.py").write_text("\n".join(["import silencer", *lines, "silencer.missing"]))
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "use.py"]
    environment = os.environ | {"MYPYPATH": str(Path(silencer.__file__).parent.parent)}
    shown = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    types = re.findall(r'Revealed type is "(.*)"', shown.stdout)
    assert len(types) == len(silencer.__all__), shown.stdout
    # pandas ships no types, so a DataFrame is Any until the user installs pandas-stubs.
    for name, found in zip(silencer.__all__, types, strict=True):
        assert re.fullmatch(r"def \(.*\) -> .+", found), name
        assert not found.endswith("-> Any") or name == "load_runs", name
    assert 'has no attribute "missing"' in shown.stdout


def test_type_checkers_know_every_reader_option():
    options = dict(Options.__annotations__)
    del options["path"], options["attributes"]
    assert ReaderOptions.__annotations__ == options
