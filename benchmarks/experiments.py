"""Run the published experiments, and save their cells: python benchmarks/experiments.py [NAME ...]

A sweep does only what the store in the current folder lacks, so this can be stopped and resumed.
"""

import subprocess
import sys

import pandas as pd
from stored import KEY, RESULTS

from silencer.experiment.named_runs import K_NOT_GIVEN, named_runs
from silencer.experiment.report.cells import summarise
from silencer.experiment.report.selection import select

#: The scores that keep their spread and their test, and those that keep only their mean.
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
REFERENCES = {"real": "auto", "robustness": "auto", "attributed": "auto", "measurers": "danmf"}
REFERENCES |= {"missing": "auto", "overlap": "auto"}
REFERENCES |= {"kinds": "auto", "attacks": "auto", "nodes": "auto"}


def run(name: str) -> None:
    common = f"experiment={name.removesuffix('_paper')} tracking.experiment={name}"
    for overrides in SWEEPS[name]:
        arguments = f"-m silencer.main -m hydra/launcher=joblib {common} {overrides}".split()
        subprocess.run([sys.executable, *arguments], check=True)


def cells(name: str) -> pd.DataFrame:
    """A row for each data set, noise and method, and a column for each figure."""
    runs, _ = named_runs(name)
    found = summarise(runs, select(runs, name, REFERENCES.get(name, "silencer")))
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
            table[f"{metric}_test"] = scores.verdict.astype("Int64")
    return table.dropna(axis=1, how="all")


def save(name: str) -> None:
    cells(name).round(4).to_csv(RESULTS / f"{name}.csv")


if __name__ == "__main__":
    for name in sys.argv[1:] or SWEEPS:
        run(name)
        save(name)
