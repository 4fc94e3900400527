"""Tables, figures and one page for an experiment, from what MLflow holds of it."""

import logging
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import matplotlib

from silencer.core.errors import InputError
from silencer.experiment.report import curves, documents, pictures, ranks
from silencer.experiment.report.cells import summarise
from silencer.experiment.report.legend import legend
from silencer.experiment.report.runs import named_runs
from silencer.experiment.report.selection import select
from silencer.experiment.report.tables import all_tables
from silencer.io.drafts import atomic
from silencer.io.write import write_text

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
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made a folder: {error.strerror}") from error

    finished, earlier = runs[runs.status == "FINISHED"], _figures_in(folder)
    drawn = (draw(finished, selection) for draw in (*curves.FIGURES, *pictures.FIGURES))
    figures = []
    with matplotlib.rc_context(_STYLE):
        for plate in chain(ranks.diagrams(cells, selection), *drawn):
            with atomic(folder / f"{plate.name}.pdf") as path:
                figures.append((plate.name, plate.title, plate.caption, plate.save(path)))

    write_text([documents.markdown(experiment, notes, tables)], folder / "tables.md")
    write_text([documents.latex(experiment, notes, tables)], folder / "tables.tex")
    write_text([documents.csv(cells)], folder / "tables.csv")
    write_text([documents.page(experiment, notes, tables, figures)], folder / "index.html")
    for path in earlier - _figures_in(folder):
        path.unlink()
    return folder / "index.html"


def _figures_in(folder: Path) -> set[Path]:
    """The figures that the folder's page lists. Any other PDF there is the user's own."""
    path = folder / "index.html"
    page = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    if ": Silencer report</title>" not in page:
        return set()
    return {pdf for pdf in folder.glob("*.pdf") if f'<h2 id="{pdf.stem}">' in page}
