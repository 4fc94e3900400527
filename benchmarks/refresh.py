"""Run some methods again, and replace only their saved cells.

python benchmarks/refresh.py auto,auto_unsilenced robustness

The other cells keep their tests against the reference, even if that is among the methods.
"""

import subprocess
import sys

from experiments import SWEEPS, cells
from stored import KEY, RESULTS, load


def refresh(methods: str, name: str) -> None:
    common = f"-m silencer.main -m hydra/launcher=joblib experiment={name} method={methods}"
    for overrides in SWEEPS[name]:
        words = overrides.split()
        others = [word for word in words if not word.startswith("method=")]
        if words == others or f"method={methods}" in words:
            subprocess.run([sys.executable, *common.split(), *others], check=True)
    saved, new = load(name).set_index(KEY), cells(name).round(4)
    scores = [column for column in new if column in saved and not column.endswith("_test")]
    saved.loc[new.index, scores] = new[scores].astype(float)
    saved.convert_dtypes().to_csv(RESULTS / f"{name}.csv")


if __name__ == "__main__":
    for name in sys.argv[2:]:
        refresh(sys.argv[1], name)
