"""Time and memory of every feature: python benchmarks/speed.py [GROUP ...]"""

import argparse
import tempfile
from pathlib import Path

import commands
import features
import fits
import pandas as pd
import peers
import reading
import writing
from measuring import Trial, medians
from stored import RESULTS, markdown

GROUPS = {
    group.__name__: group
    for module in (peers, features, fits, reading, writing, commands)
    for group in module.GROUPS
}
COLUMNS = ["Case", "Wall s", "CPU s", "Peak MB", "ARI"]


def save(group: str, table: pd.DataFrame, repeats: int) -> None:
    """Put the table in the place of that group's rows in speed.csv."""
    path = RESULTS / "speed.csv"
    others = pd.read_csv(path, dtype=str).query("Group != @group")
    rows = pd.concat([others, table.assign(Group=group, Runs=repeats)])
    rows.sort_values("Group", kind="stable").to_csv(path, index=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", default=list(GROUPS), help=", ".join(GROUPS))
    parser.add_argument("--repeats", type=int, default=3, help="the runs to take the median of")
    parser.add_argument("--save", action="store_true", help="update results/speed.csv")
    cache = Path(tempfile.gettempdir(), "silencer-benchmarks")
    parser.add_argument("--data", type=Path, default=cache, help="where generated inputs are kept")
    options = parser.parse_args()
    options.data.mkdir(parents=True, exist_ok=True)
    for name in options.groups:
        trials = [Trial(options.data.absolute()) for _ in range(options.repeats)]
        for trial in trials:
            GROUPS[name](trial)
        if not trials[0].rows:  # the group was skipped, and its saved rows stay
            continue
        table = pd.DataFrame(medians(trials), columns=COLUMNS)
        print(f"\n### {name}\n\n{markdown(table)}", flush=True)
        if options.save:
            save(name, table, options.repeats)


if __name__ == "__main__":
    main()
