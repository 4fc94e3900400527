"""The methods that `detect` and the command know by name. None is imported until it is chosen."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from silencer.core.errors import require, require_choice

if TYPE_CHECKING:
    from silencer.method import Method

METHODS = {
    "auto": "auto:Auto",
    "silencer": "paper.loop:Silencing",
    "silencer_nmf": "paper.loop:ShallowSilencing",
    "nmf": "baselines.nmf:NMF",
    "dnmf": "baselines.dnmf:DNMF",
    "danmf": "baselines.danmf:DANMF",
    "dranmf": "baselines.dranmf:DRANMF",
    "nd": "baselines.nd:ND",
    "ne": "baselines.ne:NE",
    "edmot": "baselines.edmot:EdMot",
    "rcd_ga": "baselines.rcd_ga:RCDGA",
    "rcd_se": "baselines.rcd_se:RCDSE",
    "leiden": "baselines.leiden:Leiden",
    "infomap": "baselines.infomap:Infomap",
    "infomap_directed": "baselines.infomap:DirectedInfomap",
    "slpa": "baselines.slpa:SLPA",
    "spectral": "baselines.spectral:Spectral",
    "kmeans": "baselines.kmeans:KMeans",
    "smoothed_kmeans": "baselines.smoothed_kmeans:SmoothedKMeans",
}
MEASURERS = ("loss", "decoys")


def load_method(
    name: str, level: int | str | None = None, measurer: str | None = None, attributes: bool = False
) -> "Method":
    """The method of this name with its default settings, at this level or behind this measurer."""
    from silencer.method import abilities_of

    require_choice("method", name, METHODS)
    if measurer is not None:
        require_choice("measurer", measurer, MEASURERS)
    kind = resolve_name(f"silencer.{METHODS[name]}")
    method = kind()
    if level is not None:
        require(abilities_of(method).has_levels, f"{name} has no levels to choose from; auto has")
        method = kind(level=level)
    if measurer == "decoys":
        from silencer.silenced import Silenced

        require(
            not abilities_of(method).scores_edges,
            f"{name} already measures noise; leave the measurer out, or choose another method",
        )
        method = Silenced(method)
    can = abilities_of(method)
    require(attributes or not can.needs_attributes, f"{name} needs node attributes")
    require(
        not attributes or can.takes_attributes,
        f"{name} cannot use attributes; choose auto, or put the measurer decoys before it",
    )
    return method
