"""Tables, figures and one page for an experiment, from what MLflow holds of it."""

import logging
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import matplotlib

from silencer.experiment.named_runs import named_runs
from silencer.experiment.report import curves, documents, pictures, ranks
from silencer.experiment.report.cells import summarise
from silencer.experiment.report.folder import publish
from silencer.experiment.report.legend import legend
from silencer.experiment.report.selection import select
from silencer.experiment.report.tables import all_tables
from silencer.io.write import encoded

_STYLE: Any = {
    "text.parse_math": False,  # names are the user's text, dollar signs included
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "pdf.fonttype": 42,
}

log = logging.getLogger("silencer")


def write_report(
    experiment: str,
    folder: Path,
    reference: str = "silencer",
    *,
    methods: Sequence[str] = (),
    metrics: Sequence[str] = (),
    test: str | None = None,
    all_code: bool = False,
) -> Path:
    """Write the report into `folder`, and return the path of its page."""
    runs, left_out = named_runs(experiment, methods, all_code)
    selection = select(runs, experiment, reference, metrics, test)
    cells = summarise(runs, selection)
    tables, notes = list(all_tables(cells, selection)), legend(runs, cells, selection)
    if left_out:
        notes.insert(1, f"{left_out} --all-code shows them.")
        log.warning("%s", notes[1])

    finished = runs[runs.status == "FINISHED"]
    drawn = (draw(finished, selection) for draw in (*curves.FIGURES, *pictures.FIGURES))
    files, figures = {}, []
    with matplotlib.rc_context(_STYLE):
        for plate in chain(ranks.diagrams(cells, selection), *drawn):
            files[f"{plate.name}.pdf"], png = plate.render()
            figures.append((plate.name, plate.title, plate.caption, png))
    texts = {
        "tables.md": documents.markdown(experiment, notes, tables),
        "tables.tex": documents.latex(experiment, notes, tables),
        "tables.csv": documents.csv(cells),
        "index.html": documents.page(experiment, notes, tables, figures),
    }
    files |= {name: encoded(text) for name, text in texts.items()}
    publish(files, folder)
    return folder / "index.html"
