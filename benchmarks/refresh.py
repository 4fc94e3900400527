"""Run some methods again, and replace only their saved cells.

python benchmarks/refresh.py auto,auto_unsilenced robustness

The other cells keep their tests against the reference, even if that is among the methods.
"""

import subprocess
import sys
from io import StringIO

import pandas as pd
from experiments import REFERENCES, SWEEPS, cells
from stored import KEY, RESULTS, load


def refresh(methods: str, name: str) -> None:
    common = f"-m silencer.main -m hydra/launcher=joblib experiment={name} method={methods}"
    for overrides in SWEEPS[name]:
        words = overrides.split()
        others = [word for word in words if not word.startswith("method=")]
        if words == others or f"method={methods}" in words:
            subprocess.run([sys.executable, *common.split(), *others], check=True)
    REFERENCES[name] = methods.split(",")[0]  # the usual one may have no runs in this store
    saved = load(name, str).set_index(KEY)
    new = pd.read_csv(StringIO(cells(name).round(4).to_csv()), dtype=str).set_index(KEY)
    scores = [column for column in new if column in saved and not column.endswith("_test")]
    saved.loc[new.index, scores] = new[scores]
    saved.to_csv(RESULTS / f"{name}.csv")


if __name__ == "__main__":
    for name in sys.argv[2:]:
        refresh(sys.argv[1], name)
