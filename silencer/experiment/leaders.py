"""The best methods of an experiment, as its description in MLflow.

MLflow's own group means cover only the runs that its page has loaded so far. These cover all.
"""

import re

import pandas as pd

from silencer.experiment.named_runs import ROW, metric, named_runs, own_metrics
from silencer.experiment.tracking.store import open_store

_DESCRIPTION = "mlflow.note.content"
_LONGEST = 4500  # of the 5,000 characters that a tag may have
_CLOSING = (
    "Silencer wrote this when the last sweep ended; `silencer report` tests the differences. "
    "If the table loses its score columns, choose Views > Scores, then Override saved view."
)


def markdown_text(text: str) -> str:
    """`text` on one line, with nothing that Markdown would take for markup."""
    return re.sub(r"[\\`*\[\]<>|&$~]|\b_|_\b", r"\\\g<0>", " ".join(text.split()))


def describe_leaders(experiment: str) -> str:
    """Write the description, unless it is the user's own. Returns its first line, or nothing."""
    runs = named_runs(experiment)[0]
    name, title = ("nmi", "NMI") if metric(runs, "nmi").count() else ("modularity", "modularity")
    if own := own_metrics(runs, experiment):
        name = title = own[0]
    scored = runs.assign(value=metric(runs, name))
    means = scored.pivot_table("value", ROW, "variant", observed=True)
    if means.shape[1] < 2:
        return ""
    # Methods are compared only on the graphs that all of them ran on.
    shared = means.dropna()
    headline = f"Best mean {title}: {_top(shared.mean().dropna()) or 'none overall'}"
    if len(shared) < len(means):
        headline += f" (all methods ran on {len(shared)} of the {len(means)} graphs)"
    lines = [f"{', '.join(names)}: {_top(row.dropna())}" for names, row in means.iterrows()]
    listed = "".join(f"- {markdown_text(line)}\n" for line in lines)
    if len(text := f"{markdown_text(headline)}\n\n{listed}") > _LONGEST:
        text = text[:_LONGEST].rpartition("\n")[0] + "\n- …\n"
    stored = open_store().get_experiment_by_name(experiment)
    if stored and stored.tags.get(_DESCRIPTION, _CLOSING).endswith(_CLOSING):
        open_store().set_experiment_tag(stored.experiment_id, _DESCRIPTION, f"{text}\n{_CLOSING}")
    return f"{headline}\n"


def _top(means: pd.Series) -> str:
    """The three best methods, and any that tie with the third."""
    best = means.round(10).nlargest(3, keep="all")
    return ", ".join(f"{method} {mean:.3f}" for method, mean in best.items())
