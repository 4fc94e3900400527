"""One job: a checked config, with the objects that it describes."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

from omegaconf import DictConfig, OmegaConf

from silencer.compute.hashing import code_hash
from silencer.core.errors import require
from silencer.core.graph import Graph
from silencer.experiment import scoring
from silencer.experiment.config.build import Builder, check_shared, construct, label_of, target_of
from silencer.experiment.config.defaults import SHARED, register_resolver
from silencer.experiment.config.graphs import Source
from silencer.experiment.config.schema import Config, Tracking, Tuning
from silencer.experiment.credentials import redact
from silencer.experiment.tracking.identity import data_hash
from silencer.method import Method, abilities_of, check_task
from silencer.noise.changes import Noise
from silencer.noise.outside import apply_noise
from silencer.paper.loop import Silencing
from silencer.paper.models import DeepNMF

# Settings that are not logged at these values, so that a run matches stored runs without them.
_OPTIONAL = {
    "dataset.attributes": None,
    "dataset.attribute_columns": None,
    "dataset.attribute_sheet": None,
    "noise.of": "edges",
}


@dataclass(frozen=True)
class Context:
    """How Hydra launched a job."""

    folder: Path
    #: The sweep's id, or empty for a single run.
    sweep: str
    #: The keys that were set on the command line or by the sweep.
    overridden: list[str]


class Job:
    def __init__(self, source: DictConfig | dict[str, Any]) -> None:
        """`source` is Hydra's config, or one that is resolved already."""
        self._source = source
        if isinstance(source, DictConfig):
            register_resolver()
            resolved = OmegaConf.to_container(source, resolve=True, throw_on_missing=True)
            source = cast(dict[str, Any], resolved)
        self.raw = source
        self.config: Config = construct(Config, self.raw, "")
        config = self.config
        for group in SHARED:
            check_shared(self.raw[group], group)
        self.tracking: Tracking = construct(Tracking, config.tracking, "tracking.")
        tuning = construct(Tuning, config.tuning, "tuning.")
        self.tuning: Tuning | None = None if config.tuning["name"] == "none" else tuning

        task, solver = Builder(), Builder()
        loader = target_of(config.dataset, "dataset")
        task.params["dataset"] = label_of(config.dataset)
        self._dataset = Source(task.bind(loader, config.dataset, "dataset", spare=("model", "k")))
        if self._dataset.generated and "seed" not in config.dataset:
            task.params.pop("dataset.seed", None)  # it equals the run's seed, which is logged
        self.noise: Noise = task.build(config.noise, "noise", config.noise.get("first", ()))
        self.method = _build_method(config, solver)
        can, label = abilities_of(self.method), solver.params["method"]
        require(config.attributes or not can.needs_attributes, f"{label} needs attributes=true")
        #: Whether the method gets the attributes. If it cannot use them, they are no part of a run.
        self.attributes = config.attributes and can.takes_attributes
        if self.attributes:
            solver.params["attributes"] = True
            solver.params["method"] += "+attributes" * (not can.needs_attributes)
        for key, unused in _OPTIONAL.items():
            if task.params.get(key, "") == unused:
                del task.params[key]
        k_from = {"classes": "classes", None: "method"}.get(config.k, "setting")
        self.params = task.params | solver.params | {"k_from": k_from}
        self._task, self._solver = task, solver

    def name(self, settings: Iterable[str] = ()) -> str:
        """What runs, in a few words, with the value of each of these `settings` that it uses."""
        noise = self.config.noise
        level = "".join(f"({_text(noise[key], 'g')})" for key in ("p", "share") if key in noise)
        dataset = Path(redact(str(self.params.get("dataset.path", self.params["dataset"])))).name
        words = [self.params["method"], dataset, self.params["noise"] + level]
        said = {"method", "model", "measurer", "attributes", "dataset", "dataset.path"}
        said |= {"noise", "noise.p", "noise.share"}
        for key in dict.fromkeys(settings):
            if key not in said and self.params.get(key) is not None:
                words.append(f"{key.rpartition('.')[2]}={_text(self.params[key], '.3g')}")
        return " ".join(words)

    def changed(self, values: Mapping[str, Any]) -> "Job":
        """This job with other values for some dotted keys."""
        if not values:
            return self
        config = cast(DictConfig, copy.deepcopy(self._source))
        for key, value in values.items():
            OmegaConf.update(config, key, value, force_add=key in self.params)
        return Job(config)

    @property
    def unset(self) -> list[str]:
        """The method's settings that are None. A measure of the same name says what it chose."""
        return [key for key, value in self._solver.params.items() if value is None]

    @property
    def method_code(self) -> str:
        """A hash of the method's sources, which is the same on every data set and noise."""
        return code_hash(self._solver.modules)

    def provenance(self, clean: Graph) -> dict[str, str]:
        """Hashes of the code and the data that decide the result, beside the settings."""
        code = code_hash(self._task.modules | self._solver.modules | {scoring.__name__})
        data = "generated" if self._dataset.generated else data_hash(clean, self.attributes)
        return {"code": code, "data": data}

    def load(self, seed: int) -> Graph:
        graph = self._dataset.load(seed)
        # If a table of nodes has no usable column, the reader says that the edges alone are used.
        offered = graph.attributes is not None or self.params.get("dataset.attributes")
        require(
            not self.attributes or offered,
            f"attributes=true, but the data set {self.params['dataset']} has none; cora, citeseer, "
            "pubmed and blogcatalog do, and dataset=file with dataset.attributes=nodes.csv "
            "(or true, for those in the graph's own file)",
        )
        return graph

    def case(self, seed: int) -> scoring.Case:
        clean = self.load(seed)
        noisy = apply_noise(self.noise, clean, seed)
        usable = self.attributes and clean.attributes is not None
        return scoring.Case(clean, noisy, self.k_for(clean), seed, usable)

    def k_for(self, graph: Graph) -> int | None:
        """The number of communities, once it and the layers are known to suit `graph`."""
        k = graph.n_classes if self.config.k == "classes" else self.config.k
        check_task(graph, k)
        for part in self._solver.parts:
            if isinstance(part, DeepNMF) and k is not None:
                part.sizes(graph.n_nodes, k)
        return k


def _text(value: Any, number_format: str) -> str:
    return format(value, number_format) if isinstance(value, float) else redact(str(value))


def _build_method(config: Config, builder: Builder) -> Method:
    """The method under its measurer, labelled by what really runs."""
    method, params = builder.build(config.method, "method"), builder.params
    # The groups in which the method uses a user's class.
    outside = [
        group
        for group in SHARED
        if group in params
        and not target_of(getattr(config, group), group).__module__.startswith("silencer.")
    ]
    if isinstance(method, Silencing) and params["method"] in ("silencer", "silencer_nmf"):
        params["method"] = method.label
        if "model" in outside:  # the label names the model, as silencer_nmf and nmf do
            outside.remove("model")
            params["method"] = "silencer_" * (method.scheduler is not None) + params["model"]
    params["method"] += "".join(f"+{params[group]}" for group in outside)
    if config.measurer == {"name": "loss"}:
        return method
    from silencer.silenced import Silenced

    silenced = Silenced(method, builder.build(config.measurer, "measurer"))
    builder.modules.add(Silenced.__module__)
    params["method"] += f"+{params['measurer']}"
    return silenced
