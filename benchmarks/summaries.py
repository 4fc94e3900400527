"""The manual's tables and phrases on accuracy, from the saved results."""

import pandas as pd
from stored import load

from silencer.experiment.report.statistics import signed_rank

NOISES = {
    "none": "none",
    "add share=0.25": "`add` 25%",
    "add share=0.5": "`add` 50%",
    "add share=1": "`add` 100%",
    "rewire share=0.25": "`rewire` 25%",
}
CELL = ["dataset", "noise"]


def digits(table: pd.DataFrame) -> pd.DataFrame:
    return table.map(lambda x: "–" if pd.isna(x) else f"{x:.3f}")


def means(name: str, metric: str, by: str, k_given: bool = True) -> pd.DataFrame:
    """The mean over the other cells, with a row for each value of `by` and a column per method."""
    cells = load(name).query("k_given == @k_given")
    return cells.pivot_table(metric, by, "method", sort=False)


def saved(name: str) -> pd.DataFrame:
    """A table of tables.py."""
    return load(f"tables/{name}", str)


def accuracy() -> pd.DataFrame:
    suites = {
        "Real suite, without k": ("real", False),
        "Named, without k": ("robustness", False),
        "Named, k given": ("robustness", True),
    }
    methods = ["auto", "auto_unsilenced", "leiden", "infomap", "spectral", "silencer"]
    blocks = {}
    for title, (name, k_given) in suites.items():
        ari, ami = (means(name, metric, "noise", k_given) for metric in ("ari", "ami"))
        for table in ari, ami:
            table.loc["all"] = table.mean()
        texts = (digits(ari) + " / " + digits(ami)).rename(index=NOISES)
        blocks[title] = texts.reindex(columns=methods, fill_value="–")
    return pd.concat(blocks, names=["Networks", "Noise"]).reset_index()


def networks() -> pd.DataFrame:
    """The ARI on each network without k."""
    cells = pd.concat([load("real"), load("robustness")]).query("not k_given")
    ari = cells.pivot_table("ari", "dataset", ["noise", "method"], sort=False)
    columns = {
        f"{title}: `{method}`": ari[noise, method]
        for noise, title in {"none": "Clean", "add share=1": "`add` 100%"}.items()
        for method in ("auto", "leiden", "infomap")
    }
    return digits(pd.DataFrame(columns)).reset_index(names="Network")


def edge_auc(name: str, method: str) -> str:
    """The AUC for the injected edges under each noise."""
    areas = means(name, "edge_auc", "noise")[method.replace("_", "+")].dropna()
    return ", ".join(f"{area:.2f} under {NOISES[noise]}" for noise, area in areas.items())


def attributed_edges() -> str:
    cells = load("attributed").query("k_given and dataset != 'blogcatalog'")
    areas = cells.pivot_table("edge_auc", "method", "noise")["rewire share=0.25"]
    return f"from {areas['auto']:.2f} to {areas['auto+attributes']:.2f}"


def attributed() -> pd.DataFrame:
    given, free = (means("attributed", "ari", "dataset", k_given) for k_given in (True, False))
    columns = {
        "`auto`, edges alone": given["auto"],
        "`kmeans`": given["kmeans"],
        "`smoothed_kmeans`": given["smoothed_kmeans"],
        "`auto` with attributes": given["auto+attributes"],
        "Without k: edges alone": free["auto"],
        "With attributes": free["auto+attributes"],
    }
    table = pd.DataFrame(columns)
    table.loc["Mean"] = table.mean()
    return digits(table).reset_index(names="Network")


def measurers() -> pd.DataFrame:
    """Each method with decoys against a method without, over the networks."""
    ami = load("measurers").pivot_table("ami", CELL, "method")
    clean = ami.xs("none", level="noise")
    noisy = ami.drop("none", level="noise").groupby("dataset").mean()
    rows = []
    pairs = [("silencer", "danmf"), *((m, m) for m in ("silencer", "danmf", "leiden", "infomap"))]
    for method, plain in pairs:
        ours, theirs = noisy[f"{method}+decoys"], noisy[plain]
        p = signed_rank((ours - theirs).to_numpy()).p
        rows.append(
            {
                "With decoys": f"`{method}`",
                "Against plain": f"`{plain}`",
                "Clean": f"{clean[f'{method}+decoys'].mean():.3f} / {clean[plain].mean():.3f}",
                "Noisy": f"{ours.mean():.3f} / {theirs.mean():.3f}",
                "Ratio": f"{ours.mean() / theirs.mean():.3f}",
                "Ahead on": f"{(ours > theirs).sum()} of {len(ours)}",
                "p": f"{p:.4f}" if p >= 1e-4 else "< 0.0001",
            }
        )
    return pd.DataFrame(rows)


def by_network(name: str, metric: str, noise: str) -> pd.DataFrame:
    """A row per network and a column per method, under the noise of this name."""
    cells = load(name)
    cells = cells[cells.noise.str.split().str[0] == noise]
    return cells.pivot_table(metric, "dataset", "method", sort=False).rename(columns="`{}`".format)


def missing() -> pd.DataFrame:
    def scores(noise: str) -> pd.DataFrame:
        table = by_network("missing", "missing_precision", noise)
        table.loc["Mean"] = table.mean()
        table.loc["Mean AUC"] = by_network("missing", "missing_auc", noise).mean()
        return digits(table)

    return (scores("remove") + " / " + scores("remove_add")).reset_index(names="Network")


def overlap() -> pd.DataFrame:
    def scores(noise: str) -> pd.DataFrame:
        table = by_network("overlap", "cover_f1", noise)
        table["Partition of `auto`"] = by_network("overlap", "partition_cover_f1", noise)["`auto`"]
        planted = table.index.str.startswith("overlapping")
        table = pd.concat([table[planted], table[~planted]])
        table.loc["Mean of the real ones"] = table[sum(planted) :].mean()
        return digits(table)

    return (scores("none") + " / " + scores("add")).reset_index(names="Network")


def kinds() -> pd.DataFrame:
    """Each method's ARI on the two-mode, directed and attacked graphs."""
    attacked = load("attacks").assign(noise="Metattack")
    ari = pd.concat([load("kinds"), attacked]).pivot_table("ari", CELL, "method", sort=False)
    table = digits(ari).rename(index=NOISES, columns="`{}`".format)
    return table.reset_index(names=["Network", "Noise"])


def _false_nodes(k_given: bool = False) -> pd.DataFrame:
    cells = load("nodes").query("k_given == @k_given")
    by_degree = cells.noise.str.contains("targets=degree")
    names = cells.noise.str.split().str[0].mask(by_degree, "spam_degree")
    return cells.assign(noise="`" + names + "`", method="`" + cells.method + "`")


def node_scores(metric: str) -> pd.DataFrame:
    return _false_nodes().pivot_table(metric, "noise", "method", sort=False)


def node_precision() -> pd.DataFrame:
    return digits(node_scores("node_ap")).reset_index(names="Noise")


def node_networks() -> pd.DataFrame:
    """The average precision and the ARI of auto."""
    cells = _false_nodes().query("method == '`auto`'").set_index(CELL)
    texts = digits(cells[["node_ap", "ari"]]).agg(" / ".join, axis=1).str.removeprefix("– / ")
    return texts.unstack("noise", sort=False).reset_index(names="Network")


def node_effects() -> pd.DataFrame:
    means = _false_nodes().groupby(["method", "noise"], sort=False).mean(numeric_only=True)
    titles = {
        "ari": "ARI",
        "nodes_flagged": "Nodes flagged",
        "node_edges_flagged": "False nodes' edges flagged",
        "node_edges_share": "Their share of the edges",
        "noise_share": "Estimated share",
    }
    table = means.loc["`auto`", list(titles)].rename(columns=titles)
    table.insert(1, "Leiden's ARI", means.loc["`degree`", "ari"])
    return digits(table).reset_index(names="Noise")


def node_silencing() -> pd.DataFrame:
    cells = _false_nodes(k_given=True)
    cells["method"] += cells.noise.map({"`none`": " on the clean graph", "`spam`": ""})
    table = cells.pivot_table("ami", "dataset", "method", sort=False)
    table.loc["Mean"] = table.mean()
    table.loc["Against `danmf`"] = table.loc["Mean"] / table.loc["Mean", "`danmf`"]
    return digits(table).reset_index(names="Network")


def paper_scores(*experiments: str) -> pd.DataFrame:
    """Each NMI that the paper prints in these tables, with ours as `faithful` and as `tuned`."""
    key, parts = [*CELL, "method"], []
    for name in experiments:
        printed = load("published").query("experiment == @name and metric == 'nmi'")
        columns = {
            "paper": printed.set_index(key).paper,
            "faithful": load(f"{name}_paper").set_index(key).nmi,
            "tuned": load(name).set_index(key).nmi,
        }
        parts.append(pd.DataFrame(columns).reindex(columns["tuned"].index))
    return pd.concat(parts)


def reproduction() -> pd.DataFrame:
    scores = paper_scores("table2", "table4")
    paper, faithful, tuned = (scores[column].unstack("method", sort=False) for column in scores)
    columns = {
        "Silencer: paper": paper["silencer"],
        "Silencer: faithful": faithful["silencer"],
        "Silencer: tuned": tuned["silencer"],
        "Silencer: with decoys": tuned["silencer+decoys"],
        "DANMF: paper": paper["danmf"],
        "DANMF: faithful": faithful["danmf"],
        "DANMF: tuned": tuned["danmf"],
        "Leiden": tuned["leiden"],
        "`auto`": tuned["auto"],
    }
    table = digits(pd.DataFrame(columns)).reset_index(names=["Network", "Noise"])
    short = {"published p=": "p = ", "qattack.*": "Q-attack"}
    return table.assign(Noise=table.Noise.replace(short, regex=True))


def claims() -> pd.DataFrame:
    """The figures behind the paper's claims: faithful, and tuned with decoys."""

    def span(values: pd.Series, sign: str = "") -> str:
        return f"{values.min():{sign}z.3f} to {values.max():{sign}z.3f}"

    def figures(suffix: str, ours: str) -> dict[str, str]:
        cells = pd.concat([load(f"table{number}{suffix}") for number in (2, 4)])
        nmi = cells.pivot_table("nmi", CELL, "method")
        random = load(f"table5{suffix}").pivot_table("modularity", "dataset", "method")
        varied = load(f"sensitivity{suffix}")
        varied = varied[varied.method.str.startswith(f"{ours} lam=0.01 ")].groupby(CELL).nmi
        moves = (varied.max() - varied.min()).groupby("dataset").max()
        found = {"NMI less DANMF's, in Tables II and IV": span(nmi[ours] - nmi["danmf"], "+")}
        for name, move in moves.items():
            found[f"The most that η moves NMI on `{name}`"] = f"{move:.3f}"
        weights = cells[cells.method == ours].weight_auc
        found["AUC of a node's lowest weight for touching noise"] = span(weights)
        for name, gain in (random[ours] - random["danmf"]).items():
            found[f"Modularity less DANMF's on `{name}`"] = f"{gain:+z.3f}"
        return found

    columns = {
        "As published": figures("_paper", "silencer"),
        "With decoys": figures("", "silencer+decoys"),
    }
    return pd.DataFrame(columns).fillna("–").reset_index(names="Figure")


def significant(method: str, *experiments: str) -> str:
    """In how many cells a method's NMI differs significantly from Silencer's."""
    tests = pd.concat(map(load, experiments)).query("method == @method").nmi_test
    return f"{tests.abs().sum():.0f} of {len(tests)}"
