"""What the figures share: a grid of panels, and the choice of runs to show."""

import base64
import io
from dataclasses import dataclass
from math import ceil

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from silencer.experiment.report.selection import Selection


@dataclass(frozen=True)
class Plate:
    name: str
    title: str
    caption: str
    canvas: Figure

    def render(self) -> tuple[bytes, str]:
        """The figure as a PDF, and as a PNG in base 64."""
        pdf, png = io.BytesIO(), io.BytesIO()
        self.canvas.suptitle(self.title, fontweight="bold", wrap=True)
        self.canvas.savefig(png, format="png", dpi=110)
        self.canvas.set_layout_engine(None)  # a second layout would cost more than the drawing
        self.canvas.savefig(pdf, format="pdf", metadata={"Title": self.title})
        return pdf.getvalue(), base64.b64encode(png.getvalue()).decode()


def panels(count: int, columns: int = 3, height: float = 2.9) -> tuple[Figure, list[Axes]]:
    columns = min(columns, count)
    rows = ceil(count / columns)
    figure = Figure(figsize=(max(3.9 * columns, 6), height * rows + 0.8), layout="constrained")
    return figure, [figure.add_subplot(rows, columns, i + 1) for i in range(count)]


def by_dataset(runs: pd.DataFrame, most: int = 24) -> list[tuple[str, pd.DataFrame]]:
    """The first data sets, as many as one figure can show."""
    return list(runs.groupby("dataset", observed=True))[:most]


def leading(runs: pd.DataFrame, selection: Selection, having: str) -> pd.DataFrame:
    """The runs that logged the metric `having`: the reference's, if it has any."""
    runs = runs.loc[[having in metrics for metrics in runs.metrics]]
    ours = runs[selection.is_reference(runs)]
    return ours if len(ours) else runs
