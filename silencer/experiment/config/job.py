"""One job: a checked config, with the objects that it describes."""

import copy
import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, cast

from omegaconf import DictConfig, OmegaConf

from silencer.compute.hashing import code_hash
from silencer.core.graph import Graph
from silencer.core.protocol import Method, check_task
from silencer.experiment import scoring
from silencer.experiment.config.build import Builder, construct
from silencer.experiment.config.schema import Config, Tracking, Tuning, locate, parameters
from silencer.experiment.tracking.identity import data_hash
from silencer.noise.changes import Noise
from silencer.paper.models import DeepNMF
from silencer.paper.schedulers import Scheduler


@dataclass(frozen=True)
class Context:
    """How Hydra launched a job."""

    folder: Path
    #: The sweep's id, or empty for a single run.
    sweep: str
    #: The keys that were set on the command line or by the sweep.
    overridden: list[str]


@lru_cache(maxsize=4)
def _load(loader: Callable[..., Graph], arguments: str) -> Graph:
    return loader(**json.loads(arguments))


class Job:
    def __init__(self, source: DictConfig) -> None:
        self._source = source
        resolved = OmegaConf.to_container(source, resolve=True, throw_on_missing=True)
        self.raw = cast(dict[str, Any], resolved)
        self.config: Config = construct(Config, self.raw, "")
        config, builder = self.config, Builder()
        construct(DeepNMF, config.model, "model.")
        construct(Scheduler, config.scheduler, "scheduler.")
        self.tracking: Tracking = construct(Tracking, config.tracking, "tracking.")
        tuning = construct(Tuning, config.tuning, "tuning.")
        self.tuning: Tuning | None = None if config.tuning["name"] == "none" else tuning

        builder.params["dataset"] = config.dataset["name"]
        target = locate(config.dataset["_target_"])
        self._load = builder.bind(target, config.dataset, "dataset", spare=("model", "k"))
        #: Whether each seed draws a graph of its own.
        self._generated = "seed" in parameters(target)
        self.noise: Noise = builder.build(config.noise, "noise", config.noise.get("first", ()))
        self.method: Method = builder.build(config.method, "method")
        builder.params["method"] = getattr(self.method, "label", builder.params["method"])
        builder.params["k_from"] = {"classes": "classes", None: "method"}.get(config.k, "setting")
        self.params, self._modules, self._parts = builder.params, builder.modules, builder.parts

    def name(self, settings: Iterable[str] = ()) -> str:
        """What runs, in a few words, with the value of each of these `settings` that it uses."""
        noise = self.config.noise
        level = "".join(f"({noise[key]:g})" for key in ("p", "share") if key in noise)
        dataset = Path(self.params.get("dataset.path", self.params["dataset"])).name
        words = [self.params["method"], dataset, self.params["noise"] + level]
        said = {"method", "model", "dataset", "dataset.path", "noise", "noise.p", "noise.share"}
        for key in dict.fromkeys(settings):
            if key in self.params.keys() - said:
                value = self.params[key]
                text = f"{value:.3g}" if isinstance(value, float) else value
                words.append(f"{key.rpartition('.')[2]}={text}")
        return " ".join(words)

    def changed(self, values: Mapping[str, Any]) -> "Job":
        """This job with other values for some dotted keys."""
        if not values:
            return self
        config = copy.deepcopy(self._source)
        for key, value in values.items():
            OmegaConf.update(config, key, value)
        return Job(config)

    def provenance(self, clean: Graph) -> dict[str, str]:
        """Hashes of the code and the data that decide the result, beside the settings."""
        code = code_hash(self._modules | {scoring.__name__})
        return {"code": code, "data": "generated" if self._generated else data_hash(clean)}

    def load(self, seed: int) -> Graph:
        arguments = self._load.keywords | ({"seed": seed} if self._generated else {})
        return _load(self._load.func, json.dumps(arguments, default=str))

    def k_for(self, graph: Graph) -> int | None:
        """The number of communities, once it and the layers are known to suit `graph`."""
        k = graph.n_classes if self.config.k == "classes" else self.config.k
        check_task(graph, k)
        for part in self._parts:
            if isinstance(part, DeepNMF) and k is not None:
                part.sizes(graph.n_nodes, k)
        return k
