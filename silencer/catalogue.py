"""The methods that `detect` and the command know by name. None is imported until it is chosen."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from silencer.core.errors import require, require_choice

if TYPE_CHECKING:
    from silencer.method import Method

METHODS = {
    "auto": "auto.Auto",
    "silencer": "paper.loop.Silencing",
    "silencer_nmf": "paper.loop.ShallowSilencing",
    "nmf": "baselines.nmf.NMF",
    "dnmf": "baselines.dnmf.DNMF",
    "danmf": "baselines.danmf.DANMF",
    "dranmf": "baselines.dranmf.DRANMF",
    "nd": "baselines.nd.ND",
    "ne": "baselines.ne.NE",
    "edmot": "baselines.edmot.EdMot",
    "rcd_ga": "baselines.rcd_ga.RCDGA",
    "rcd_se": "baselines.rcd_se.RCDSE",
    "leiden": "baselines.leiden.Leiden",
    "infomap": "baselines.infomap.Infomap",
    "spectral": "baselines.spectral.Spectral",
    "kmeans": "baselines.kmeans.KMeans",
    "smoothed_kmeans": "baselines.smoothed_kmeans.SmoothedKMeans",
}
#: The methods that cannot do without node attributes, and all that use them.
NEED_ATTRIBUTES = ("kmeans", "smoothed_kmeans")
USE_ATTRIBUTES = ("auto", *NEED_ATTRIBUTES)
MEASURERS = ("loss", "decoys")


def load_method(
    name: str, level: int | str | None = None, measurer: str | None = None, attributes: bool = False
) -> "Method":
    """The method of this name with its default settings, at this level or behind this measurer."""
    require_choice("method", name, METHODS)
    if measurer is not None:
        require_choice("measurer", measurer, MEASURERS)
    require(level is None or name == "auto", f"only auto has levels to choose from, and not {name}")
    require(
        measurer != "decoys" or name != "auto",
        "auto already measures noise with decoys; leave the measurer out, or choose another method",
    )
    require(attributes or name not in NEED_ATTRIBUTES, f"{name} needs node attributes")
    require(
        not attributes or name in USE_ATTRIBUTES or measurer == "decoys",
        f"{name} cannot use attributes; choose auto, or put the measurer decoys before it",
    )
    kind = resolve_name(f"silencer.{METHODS[name]}")
    method = kind() if level is None else kind(level=level)
    if measurer == "decoys":
        from silencer.silenced import Silenced

        return Silenced(method)
    return method
