"""The README's figures, from the saved results."""

import pandas as pd
from summaries import by_network, means, node_scores
from timings import against, by_subject


def headlines() -> pd.DataFrame:
    real = means("real", "ari", "noise", k_given=False)
    named = means("robustness", "ari", "noise").drop(columns="auto_unsilenced")
    words = means("attributed", "ari", "noise").drop(columns="auto")
    words = words.rename(columns={"auto+attributes": "auto"})
    edges = means("robustness", "edge_auc", "noise").loc["add share=0.25", ["auto"]]
    nodes = node_scores("node_ap")
    missing = by_network("missing", "missing_precision", "remove")
    rows = [
        ("[Communities](docs/robustness.md) of 14 real networks", "ARI", real.loc["none"]),
        ("The same with 50% false edges added", "ARI", real.loc["add share=0.5"]),
        ("Of 9 classic networks, clean and noisy, their number given", "ARI", named.mean()),
        ("Of 4 networks with [attributes](docs/attributes.md), likewise", "ARI", words.mean()),
        ("[False edges](docs/robustness.md#false-edges), 25% added", "AUC", edges),
        ("[False nodes](docs/nodes.md): spam", "Average precision", nodes.loc["`spam`"]),
        ("False nodes: sticky proteins", "Average precision", nodes.loc["`sticky`"]),
        ("[Missing edges](docs/missing.md), 10% removed", "Precision", missing.mean()),
    ]
    cells = [(task, score, *_beside_the_best(scores)) for task, score, scores in rows]
    return pd.DataFrame(cells, columns=["Task", "Score", "`auto`", "The best rival here"])


def _beside_the_best(scores: pd.Series) -> tuple[str, str]:
    scores = scores.rename(lambda method: method.strip("`"))
    ours = f"{scores.pop('auto'):.2f}"
    return ours, f"{scores.max():.2f}, `{scores.idxmax()}`" if len(scores) else "–"


def real_times() -> str:
    seconds = by_subject("real")["auto"]
    return f"{seconds.min():.1f} to {seconds.max():.1f} s"


def real_ratio(peer: str) -> str:
    name = {"leiden": "igraph's Leiden", "networkit": "ParallelLeiden"}.get(peer, peer)
    return f"{against(name):.1f}"


def ten_million() -> str:
    seconds, peak = (
        by_subject("read", figure=figure).loc["10,000,000 edges", "from file to CSV"]
        for figure in ("Wall s", "Peak MB")
    )
    return f"{seconds:.0f} s and {peak / 1000:.1f} GB"


def decoy_gain(method: str, plain: str) -> str:
    """By how much decoys raise the AMI under added edges, over that of a method without them."""
    ami = means("measurers", "ami", "noise").drop("none").mean()
    return f"{ami[f'{method}+decoys'] / ami[plain] - 1:.0%}"
