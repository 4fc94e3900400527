"""Work that was shared between threads holds no memory once it is done."""

import threading
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from silencer.compute import threads


def test_arrays_are_freed_while_the_pool_is_busy(monkeypatch):
    monkeypatch.setattr(threads, "_THREADS", 2)
    release = threading.Event()
    with ThreadPoolExecutor(1) as pool:
        monkeypatch.setattr(threads, "_pool", lambda process: pool)
        pool.submit(release.wait)
        array = np.arange(4)
        given, made = weakref.ref(array), weakref.ref(threads.in_threads(array.__add__, [1, 2])[0])
        del array
        alive = given() is not None, made() is not None
        release.set()
    assert alive == (False, False)
