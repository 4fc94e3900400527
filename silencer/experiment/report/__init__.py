"""Tables, figures and one page for an experiment, from what MLflow holds of it."""

from pathlib import Path
from typing import Any

import matplotlib

from silencer.core.errors import InputError
from silencer.experiment.report import curves, documents, pictures, tables
from silencer.experiment.report.runs import choose_reference, load_runs
from silencer.io.write import atomic, write_text

_STYLE: Any = {
    "text.parse_math": False,  # names are the user's text, dollar signs included
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "pdf.fonttype": 42,
}


def write_report(experiment: str, folder: Path, reference: str) -> Path:
    """Write the report into `folder`, and return the path of its page."""
    runs = load_runs(experiment)
    reference = choose_reference(runs, reference)
    cells = tables.summarise(runs, reference)
    shown = list(tables.all_tables(runs, cells, reference))
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made a folder: {error.strerror}") from error

    finished = runs[runs.status == "FINISHED"]
    figures = []
    with matplotlib.rc_context(_STYLE):
        for draw in (*curves.FIGURES, *pictures.FIGURES):
            for figure in draw(finished, reference):
                with atomic(folder / f"{figure.name}.pdf") as path:
                    figures.append((figure.name, figure.caption, figure.save(path)))

    legend = tables.legend(runs, reference)
    write_text([documents.markdown(experiment, legend, shown)], folder / "tables.md")
    write_text([documents.latex(legend, shown)], folder / "tables.tex")
    write_text([documents.csv(cells)], folder / "tables.csv")
    write_text([documents.page(experiment, legend, shown, figures)], folder / "index.html")
    return folder / "index.html"
