"""What suggestions and memberships cost beside `detect`: python benchmarks/on_request.py [NAME ...]

Without names, it rewrites results/on_request.csv. Each network has a process of its own. Times are
CPU seconds after a warm-up, and memory is the peak of the whole process until then.
"""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import pandas as pd
from stored import RESULTS, markdown

import silencer
from silencer.datasets.generators import overlapping

NETWORKS = ["football", "cora", "collins", "email", "cstr", "github", "dblp"]


def costs(name: str) -> dict[str, str]:
    small = silencer.detect(overlapping())
    small.missing_edges(), small.memberships
    graph, row = silencer.load_dataset(name), {"Network": name}

    def measured(step: str, work):
        start = time.process_time()
        outcome = work()
        row[f"{step}: s"] = f"{time.process_time() - start:.3f}"
        row[f"{step}: MB"] = f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000:.0f}"
        return outcome

    result = measured("`detect`", lambda: silencer.detect(graph))
    measured("Memberships", lambda: result.memberships)
    measured("1,000 suggestions", lambda: result.missing_edges(1000))
    return row


if __name__ == "__main__":
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        table = pd.DataFrame(pool.map(costs, sys.argv[1:] or NETWORKS))
    print(markdown(table))
    if not sys.argv[1:]:
        table.to_csv(RESULTS / "on_request.csv", index=False)
