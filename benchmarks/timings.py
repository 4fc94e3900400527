"""The manual's tables on speed, from results/speed.csv."""

import pandas as pd
from stored import load


def group(*names: str) -> pd.DataFrame:
    """The saved rows of these groups, by case."""
    return load("speed", str).set_index("Group").loc[list(names)].set_index("Case")


def by_subject(*names: str, figure: str = "Wall s") -> pd.DataFrame:
    """The cases "SUBJECT: WAY" of these groups, with a row per subject and a column per way."""
    rows = group(*names)[figure].filter(regex="^[^…].*: ").astype(float)
    rows.index = rows.index.str.rsplit(": ", n=1, expand=True)
    return rows.unstack(sort=False)


def against(peer: str, figure: str = "Wall s") -> float:
    """The geometric mean of auto's figure over a peer's, on the real networks."""
    return float(group("real").loc[f"… auto against {peer}, geometric mean", figure].rstrip("x"))


def rounded(value: float) -> str:
    places = sum(abs(value) < bound for bound in (0.1, 10, 100))
    return "" if pd.isna(value) else f"{value:z.{places}f}"


def speed(*names: str) -> pd.DataFrame:
    """The measured cases of these groups as they are, without the ratios."""
    rows = group(*names).filter(regex="^[^…]", axis=0)[["Wall s", "CPU s", "Peak MB"]]
    times = rows.astype(float).map(rounded)
    return times.assign(**{"Peak MB": rows["Peak MB"]}).reset_index()


def real_speed() -> pd.DataFrame:
    table = by_subject("real").map(rounded)
    peers = table.columns[1:]
    table["Peak MB of auto"] = by_subject("real", figure="Peak MB")["auto"].map("{:.0f}".format)
    for title, figure in {"time": "Wall s", "CPU time": "CPU s", "memory": "Peak MB"}.items():
        ratios = {peer: f"{against(peer, figure):.2f}×" for peer in peers}
        table.loc[f"**auto's {title} against it**"] = ratios
    return table.rename(columns={"ParallelLeiden": "NetworKit"}).reset_index(names="Network")


def feature_speed() -> pd.DataFrame:
    seconds, rows = by_subject("features"), []
    peaks = by_subject("features", figure="Peak MB")["command"]
    for subject, times in seconds.iterrows():
        feature, data = subject.split(", ")
        peers = times.drop(["Python", "command"]).dropna()
        rows.append(
            {
                "Feature": feature,
                "Input": data,
                "Python": rounded(times["Python"]),
                "Command": rounded(times["command"]),
                "Its peak MB": f"{peaks[subject]:.0f}",
                "Peer": ", ".join(f"{peer}: {rounded(time)}" for peer, time in peers.items()),
            }
        )
    return pd.DataFrame(rows).sort_values("Feature", key=lambda x: x.factorize()[0], kind="stable")


def generated_speed() -> pd.DataFrame:
    seconds, ari, peaks = (
        by_subject("peers", "shapes", figure=figure) for figure in ("Wall s", "ARI", "Peak MB")
    )
    table = seconds.map(rounded) + ari.map(" ({:.2f})".format).where(ari.notna(), "")
    table["auto against ParallelLeiden"] = (seconds.auto / seconds.ParallelLeiden).map(
        "{:.1f}×".format
    )
    table["Peak MB of auto"] = peaks.auto.map("{:.0f}".format)
    return table.reset_index(names="Graph")


def paper_speed() -> pd.DataFrame:
    seconds = by_subject("core").rename(columns=lambda way: way.removesuffix(", projected"))
    seconds = seconds.T.groupby(level=0, sort=False).first().T
    seconds["karateclub's DANMF"] = by_subject("karateclub")["karateclub's DANMF"]
    return seconds.map(rounded).reset_index(names="Network")
