"""Run the published experiments, and save their cells: python benchmarks/experiments.py [NAME ...]

A sweep does only what the store in the current folder lacks, so this can be stopped and resumed.
"""

import argparse
import subprocess
import sys
from io import StringIO

import pandas as pd
from stored import KEY, RESULTS, load

from silencer.experiment.named_runs import K_NOT_GIVEN, named_runs
from silencer.experiment.report.cells import summarise
from silencer.experiment.report.selection import select

#: The scores that keep their spread, and those that keep only their mean.
TESTED = ["nmi", "ami", "ari", "f1", "missing_precision", "cover_f1"]
OTHERS = [
    *("modularity", "n_communities", "decoder_error", "encoder_error"),
    *("edge_auc", "weight_auc", "degree_auc"),
    *("missing_auc", "onmi", "partition_cover_f1"),
    *("node_auc", "node_ap", "nodes_flagged", "node_edges_flagged", "node_edges_share"),
    "noise_share",
]

_WITH_DECOYS = "method=silencer measurer=decoys"
#: Each experiment's sweeps, as overrides of its config. With _paper, the methods are faithful.
SWEEPS = {
    "real": [""],
    "robustness": [""],
    "attributed": ["", "k=null method=auto"],
    "measurers": [""],
    "missing": [""],
    "overlap": [""],
    "kinds": [""],
    "attacks": [""],
    "nodes": [
        "",
        "k=classes noise=spam method=silencer,danmf measurer=loss,decoys",
        "k=classes noise=none method=silencer",
    ],
    "table2": ["", _WITH_DECOYS],
    "table3": [""],
    "table4": ["", _WITH_DECOYS],
    "table5": ["", _WITH_DECOYS],
    "table6": [""],
    "table7": [""],
    "sensitivity": ["", "measurer=decoys dataset=email,cora noise.p=0.01"],
    **{f"table{number}_paper": ["tuning=paper"] for number in range(2, 8)},
    "sensitivity_paper": [
        "dataset=email model.pretraining=autoencoder",
        "dataset=cora,pubmed model.pretraining=plain",
    ],
}
_AUTO = "method=auto"
_OF_KINDS = [f"{_AUTO} measurer=loss", "method=leiden measurer=decoys"]
#: The parts of those sweeps that depend on auto or on the measurer. The slowest come last.
OF_AUTO = {
    "real": [_AUTO],
    "robustness": ["method=auto_unsilenced,auto"],
    "nodes": [_AUTO, "k=classes noise=spam method=silencer,danmf measurer=decoys"],
    "missing": [_AUTO],
    "attributed": [_AUTO, f"k=null {_AUTO}"],
    "overlap": [_AUTO],
    "kinds": _OF_KINDS,
    "attacks": _OF_KINDS,
    "sensitivity": SWEEPS["sensitivity"][1:],
    "table2_paper": [f"tuning=paper {_AUTO}"],
    "table4_paper": [f"tuning=paper {_AUTO}"],
    "table4": [_AUTO, _WITH_DECOYS],
    "table5": [_WITH_DECOYS],
    "table2": [_AUTO, _WITH_DECOYS],
    "measurers": ["measurer=decoys"],
}


def run(name: str, sweeps: list[str]) -> None:
    common = f"experiment={name.removesuffix('_paper')} tracking.experiment={name}"
    for overrides in sweeps:
        arguments = f"-m silencer.main -m hydra/launcher=joblib {common} {overrides}".split()
        subprocess.run([sys.executable, *arguments], check=True)


def cells(name: str) -> pd.DataFrame:
    """A row for each data set, noise and method, and a column for each figure."""
    runs, _ = named_runs(name)
    found = summarise(runs, select(runs, name))
    found = found[found.seeds > 0].astype({"dataset": str, "noise": str, "variant": str})
    found = found.assign(
        dataset=found.dataset.str.split().str[0],
        k_given=~found.dataset.str.endswith(K_NOT_GIVEN),
        method=found.variant,
    ).set_index(KEY)
    table = found.groupby(KEY, sort=False)[["seeds", "failed", "trials"]].max().astype("Int64")
    for metric in TESTED + OTHERS:
        scores = found[found.metric == metric]
        table[metric] = scores["mean"]
        if metric in TESTED:
            table[f"{metric}_sd"] = scores["std"]
        # The other experiments have too few seeds for a test to show a difference.
        if metric in TESTED and name.startswith("table"):
            table[f"{metric}_test"] = scores.verdict.astype("Int64")
    return table.dropna(axis=1, how="all").round(4)


def among_saved(name: str, new: pd.DataFrame) -> pd.DataFrame:
    """The saved cells, with the new ones in their places.

    Those have no tests, which would need the runs of the method that they are tested against.
    """
    saved = load(name, str).set_index(KEY)
    texts = pd.read_csv(StringIO(new.to_csv()), dtype=str).set_index(KEY)
    saved.loc[texts.index] = (
        texts.filter(regex="(?<!_test)$").reindex(columns=saved.columns).astype(str)
    )
    return saved


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SWEEPS))
    parser.add_argument("--auto", action="store_true", help="only the cells of auto and of decoys")
    options = parser.parse_args()
    sweeps = OF_AUTO if options.auto else SWEEPS
    for name in options.names or sweeps:
        run(name, sweeps[name])
        table = among_saved(name, cells(name)) if options.auto else cells(name)
        table.to_csv(RESULTS / f"{name}.csv")
