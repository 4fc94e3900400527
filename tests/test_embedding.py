"""The library inside other programs: forked, after the main thread, and without the JIT."""

import json
import os
import subprocess
import sys
import tomllib
from pathlib import Path

import networkx as nx
import pytest
from packaging.requirements import Requirement

import silencer
from silencer.datasets.generators import lfr

PROGRAM = """
import json, multiprocessing, threading
import networkx, silencer

def labels(method):
    return silencer.detect(networkx.ring_of_cliques(3, 6), 3, method=method).labels.tolist()
"""


def assert_cliques_are_found(code, **variables):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)} | variables
    command = [sys.executable, "-c", PROGRAM + code]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=200)
    assert not done.returncode and not done.stderr, done.stderr
    found = json.loads(done.stdout)
    assert found
    for labels in found:
        groups = nx.utils.groups(dict(enumerate(labels))).values()
        assert sorted(map(sorted, groups)) == [list(range(i, i + 6)) for i in (0, 6, 12)]


@pytest.mark.skipif(sys.platform != "linux", reason="forking is only safe on Linux")
def test_in_a_forked_pool_after_a_call_in_the_parent():
    code = """
methods = ["auto", "spectral", "edmot", "leiden", "infomap"]
found = list(map(labels, methods))
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(json.dumps(found + pool.map_async(labels, methods).get(100)))
"""
    assert_cliques_are_found(code, OMP_NUM_THREADS="2", PYTHONWARNINGS="ignore::DeprecationWarning")


@pytest.mark.parametrize("before", ["", "labels('auto'), labels('leiden')"])
def test_in_a_thread_that_outlives_the_main_one(before):
    code = f"""
def late():
    threading.main_thread().join()
    print(json.dumps([labels(method) for method in ("auto", "leiden", "spectral")]))
{before}
threading.Thread(target=late).start()
"""
    assert_cliques_are_found(code, NUMBA_NUM_THREADS="2")


def test_where_the_user_has_turned_off_compiling():
    code = """
print(json.dumps([labels(method) for method in ("auto", "nmf")]))
import numba
assert numba.njit(labels) is labels
"""
    assert_cliques_are_found(code, NUMBA_DISABLE_JIT="1")


@pytest.mark.parametrize(
    ("system", "machine", "version", "has_wheel"),
    [
        ("linux", "x86_64", "#1 SMP", True),
        ("linux", "aarch64", "#1 SMP", False),
        ("win32", "AMD64", "10.0.26100", True),
        ("darwin", "x86_64", "Darwin Kernel Version 25.0.0: Mon", False),
        ("darwin", "arm64", "Darwin Kernel Version 24.6.0: Mon", False),
        ("darwin", "arm64", "Darwin Kernel Version 25.0.0: Mon", True),
    ],
)
def test_networkit_is_required_only_where_it_has_a_wheel(system, machine, version, has_wheel):
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    (wanted,) = (r for r in map(Requirement, project["dependencies"]) if r.name == "networkit")
    there = {"sys_platform": system, "platform_machine": machine, "platform_version": version}
    assert wanted.marker.evaluate(there) == has_wheel


def test_lfr_says_how_to_get_networkit(monkeypatch):
    monkeypatch.setitem(sys.modules, "networkit", None)
    with pytest.raises(silencer.InputError, match="pip install networkit"):
        lfr()
