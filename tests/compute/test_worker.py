import os
import random
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import igraph
import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array

from silencer import FitError, Graph, InputError
from silencer.baselines.leiden import Leiden
from silencer.compute.igraph_bridge import louvain
from silencer.compute.worker import call_in_worker, owning_process
from silencer.core.errors import require
from silencer.method import run_method

A = csr_array(nx.to_numpy_array(nx.gnp_random_graph(200, 0.05, seed=0)))
GRAPH = Graph(np.arange(200), A)


def test_one_worker_serves_call_after_call_and_a_command_needs_none():
    assert call_in_worker(os.getpid) == call_in_worker(os.getpid) != os.getpid()
    with owning_process():
        assert call_in_worker(os.getpid) == os.getpid()


def test_errors_come_back_and_printing_does_no_harm():
    with pytest.raises(InputError, match="not so"):
        call_in_worker(require, False, "not so")
    assert call_in_worker(os.write, 1, b"\n") == 1


def test_a_worker_that_dies_is_reported_and_replaced():
    with pytest.raises(FitError, match="died"):
        call_in_worker(os._exit, 3)
    assert call_in_worker(abs, -2) == 2


def test_ctrl_c_ends_a_long_call_at_once(request):
    # A shell starts its background jobs with SIGINT ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, before))
    worker, start = call_in_worker(os.getpid), time.monotonic()
    threading.Timer(0.2, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        call_in_worker(time.sleep, 100)
    assert call_in_worker(os.getpid) != worker and time.monotonic() < start + 50


def test_progress_arrives_and_an_interrupted_call_leaves_no_stale_answer():
    def interrupt(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_method(Leiden(), GRAPH, 3, 0, interrupt)
    seen = []
    run_method(Leiden(), GRAPH, 3, 0, seen.append)
    assert [step.done for step in seen] == list(range(1, seen[0].total + 1))


def test_threads_and_commands_get_the_same_communities_and_the_users_generator_stays():
    with owning_process():
        expected = [louvain(A, seed).tolist() for seed in range(8)]
    assert expected[0] != expected[1]
    generator = random.Random(5)
    igraph.set_random_number_generator(generator)
    try:
        with ThreadPoolExecutor(2) as pool:
            assert [labels.tolist() for labels in pool.map(louvain, [A] * 8, range(8))] == expected
        assert generator.getstate() == random.Random(5).getstate()
        igraph.Graph.Erdos_Renyi(10, 0.5)
        assert generator.getstate() != random.Random(5).getstate()
    finally:
        igraph.set_random_number_generator(random)
