"""Rewrite the tables in docs/ from the runs in MLflow: python benchmarks/publish.py

A table stands between ``<!-- EXPERIMENT METRIC -->`` and ``<!-- end -->``. published.csv holds the
means that the paper prints.
"""

import re
from functools import cache
from pathlib import Path

import pandas as pd

from silencer.datasets import NAMES, REAL_SUITE
from silencer.experiment.report.cells import summarise
from silencer.experiment.report.focus import choose_focus
from silencer.experiment.report.runs import named_runs
from silencer.experiment.report.statistics import TOLERANCE
from silencer.experiment.tracking import store

HERE = Path(__file__).parent
PAGES = [HERE.parent / "docs" / name for name in ("reproduction.md", "robustness.md")]
KEY = ["dataset", "noise", "method"]
METHODS = (
    *("nmf", "dnmf", "dranmf", "danmf", "ne", "nd", "edmot", "rcd_ga", "rcd_se", "silencer"),
    *("silencer_nmf", "spectral", "leiden", "infomap", "auto_unsilenced", "auto"),
)


@cache
def cells(experiment: str) -> pd.DataFrame:
    runs, left_out = named_runs(experiment)
    if left_out:
        print(f"{experiment}: {left_out}")
    focus = choose_focus(
        runs, experiment, "auto" if experiment in ("robustness", "real") else "silencer"
    )
    found = summarise(runs, focus).rename(columns={"variant": "method"})
    found = found[found.seeds > 0].astype(dict.fromkeys(KEY, str))
    return found.assign(dataset=found.dataset.str.replace(r" \(k=\d+\)", "", regex=True))


def with_paper(experiment: str, metric: str, ours: pd.DataFrame) -> pd.DataFrame:
    paper = pd.read_csv(HERE / "published.csv")
    printed = experiment.removesuffix("_paper")
    paper = paper[(paper.experiment == printed) & (paper.metric == metric)][[*KEY, "paper"]]
    unrun = paper[~paper.set_index(KEY).index.isin(ours.set_index(KEY).index)]
    return pd.concat([ours.merge(paper, "left", KEY), unrun], ignore_index=True)


def markdown(table: pd.DataFrame) -> str:
    rows = [table.columns, ["---"] * table.shape[1], *table.fillna("–").to_numpy()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def in_order(table: pd.DataFrame) -> pd.DataFrame:
    """The methods in one order, and the graphs from the smallest and cleanest up."""
    sizes = {name: i for i, name in enumerate(("er", "ws", "ba", *NAMES, *REAL_SUITE))}

    def rank(row: tuple[str, str]) -> tuple:
        name, _, k = row[0].partition(" ")
        return k, sizes.get(name, -1), name, row[1] == "all", row[1] != "none", row[1]

    known = [name for method in METHODS for name in (method, f"{method}+decoys") if name in table]
    columns = known + [column for column in table if column not in known]
    short = {"regex": True, "repl": "", "pat": r"published |mixed_random | share=0.05|share="}
    table = table.loc[sorted(table.index, key=rank), columns].reset_index()
    return table.assign(noise=table.noise.str.replace(**short))


def scores(experiment: str, metric: str) -> str:
    ours = cells(experiment)[lambda frame: frame.metric == metric]
    frame = with_paper(experiment, metric, ours)
    sense = -1 if metric.endswith("error") else 1
    best = (sense * frame["mean"]).groupby([frame.dataset, frame.noise]).transform("max")
    texts = []
    for cell, top in zip(frame.itertuples(), best, strict=True):
        text = "not run"
        if pd.notna(cell.mean):
            is_best = sense * cell.mean >= top - TOLERANCE
            text = f"**{cell.mean:.3f}**" if is_best else f"{cell.mean:.3f}"
            text += f" ±{cell.std:.3f}" + {1: "↑", 0: "", -1: "↓"}[cell.verdict]
            text += "†" * bool(cell.seeds < ours.seeds.max())
            text += "‡" * bool(cell.trials < ours.trials.max())
        texts.append(text + (f" ({cell.paper:.3f})" if pd.notna(cell.paper) else ""))
    return markdown(
        in_order(frame.assign(t=texts).pivot(index=KEY[:2], columns="method", values="t"))
    )


def grid(experiment: str, metric: str) -> pd.DataFrame:
    ours = cells(experiment)[lambda frame: frame.metric == metric]
    return ours.pivot(index=KEY[:2], columns="method", values="mean")


def gain(experiment: str) -> str:
    """Table V."""
    means = grid(experiment, "modularity")
    frame = with_paper(experiment, "gain", means.reset_index().assign(method="silencer"))
    table = frame[KEY[:2]].assign(
        **{f"Q, {method}": frame[method].map("{:.4f}".format) for method in means},
        gain=(frame.silencer / frame.danmf - 1).map("{:+.1%}".format),
        paper=frame.paper.map("{:+.1%}".format),
    )
    return markdown(in_order(table.set_index(KEY[:2])))


def summary(experiment: str, metric: str) -> str:
    """Means over the data sets, for each noise and for all."""
    means = grid(experiment, metric).reset_index()
    chosen = means.pop("dataset").str.endswith("(k not given)")
    means.insert(0, "k", chosen.map({False: "given", True: "not given"}))
    both = pd.concat([means, means.assign(noise="all")])
    table = both.groupby(["k", "noise"]).mean()
    return markdown(in_order(table.map("{:.3f}".format, na_action="ignore")))


def weights(experiment: str) -> str:
    table = grid(experiment, "weight_auc").assign(degree=grid(experiment, "degree_auc").silencer)
    return markdown(in_order(table.map("{:.3f}".format)))


def table(found: re.Match[str]) -> str:
    experiment, metric, *kind = found[1].split()
    stored = store.open_existing().get_experiment_by_name(experiment)
    if not (stored and next(store.find_runs(stored.experiment_id, role="evaluation"), None)):
        print(f"{found[1]}: left as it is, since the store has no such runs")
        return found[0]
    if metric in ("gain", "weights"):
        body = (gain if metric == "gain" else weights)(experiment)
    else:
        body = (summary if kind == ["summary"] else scores)(experiment, metric)
    return f"<!-- {found[1]} -->\n{body}\n<!-- end -->"


if __name__ == "__main__":
    for page in PAGES:
        text = re.sub(r"(?s)<!-- ([\w ]+) -->.*?<!-- end -->", table, page.read_text("utf-8"))
        page.write_text(text, "utf-8")
