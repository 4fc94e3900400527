"""Importing or calling the library changes nothing in the caller's process.

The test runs this file as a program, which plays a user with settings of their own.
"""

import gc
import logging
import os
import random
import subprocess
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module


def test_the_callers_process_is_left_alone(tmp_path):
    # Nothing is inherited that the library might set, or setting it again would go unseen.
    kept = ("PATH", "HOME", "TMPDIR", "LD_LIBRARY_PATH", "NUMBA_CACHE_DIR")
    environment = {name: os.environ[name] for name in kept if name in os.environ}
    environment |= {"PYTHONPATH": os.pathsep.join(sys.path), "SILENCER_CACHE": str(tmp_path)}
    command = [sys.executable, "-P", __file__]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def calls():
    import networkx

    import silencer
    from silencer.baselines.edmot import EdMot
    from silencer.baselines.leiden import Leiden
    from silencer.baselines.spectral import Spectral
    from silencer.datasets.generators import lfr
    from silencer.method import run_method
    from silencer.noise.dice import Dice
    from silencer.noise.qattack import QAttack

    networkx.write_gml(networkx.karate_club_graph(), "karate.gml")
    networkx.write_edgelist(networkx.karate_club_graph(), "karate.csv", delimiter=",", data=False)
    graph = silencer.load_dataset("karate")
    return [
        lambda: silencer.detect("karate.csv", random_state=None).edges,
        lambda: silencer.read_graph("karate.gml"),
        lambda: silencer.Silencer(measurer="decoys", rounds=2, random_state=None).fit(graph),
        lambda: run_method(Leiden(), graph, 2, 0),
        lambda: run_method(Spectral(restarts=1), graph, 2, 0),
        lambda: run_method(EdMot(Spectral(restarts=1), modules="louvain"), graph, 2, 0),
        lambda: Dice().apply(graph, 0),
        lambda: QAttack(generations=1).apply(graph, 0),
        lambda: lfr(100, degree=5, max_degree=10, max_size=40),
    ]


def play_the_user():
    # Some libraries change the process as they load, which is not Silencer's doing.
    import igraph
    import matplotlib
    import networkit
    import numpy as np
    import optuna
    import pooch
    import sklearn.cluster  # noqa: F401
    from threadpoolctl import threadpool_info, threadpool_limits

    from tests.support.modules import SOURCES

    def draws():
        return igraph.Graph.Erdos_Renyi(9, 0.5).get_edgelist(), [
            *networkit.generators.ErdosRenyiGenerator(9, 0.5).generate().iterEdges()
        ]

    def seed():
        igraph.set_random_number_generator(random.Random(1))
        networkit.setSeed(1, False)

    def state():
        blas = [info for info in threadpool_info() if info["user_api"] == "blas"]
        return {
            "gc": (gc.get_threshold(), gc.isenabled(), gc.get_freeze_count()),
            "environment": dict(os.environ),
            "matplotlib": matplotlib.get_backend(),
            "optuna": optuna.logging.get_verbosity(),
            "pooch": pooch.get_logger().level,
            "logging": (logging.root.level, logging.getLogger("silencer").level),
            "random": random.getstate(),
            "numpy": repr(np.random.get_state(legacy=False)),  # noqa: NPY002
            "blas": {info["num_threads"] for info in blas},
            "networkit": networkit.getMaxNumberOfThreads(),
        }

    def check(after):
        now = state()
        changed = [name for name in before if now[name] != before[name]]
        assert not changed, f"{after} changed {changed}"

    matplotlib.use("svg")
    threadpool_limits(2, "blas")
    networkit.setNumberOfThreads(1)
    seed()
    expected = draws()
    seed()
    before = state()

    for name in SOURCES:
        import_module(name)
    check("importing")
    work = calls()
    for call in work:
        call()
    check("calling")
    # By now every library is loaded, and has added the filters that it adds.
    filters = list(warnings.filters)
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda call: call(), [call for call in work for _ in range(4)]))
    check("calling in threads")
    assert warnings.filters == filters
    assert draws() == expected, "igraph's or NetworKit's generator was replaced or advanced"


if __name__ == "__main__":
    play_the_user()
