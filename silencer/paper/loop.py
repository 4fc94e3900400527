"""The silencing loop of the paper's Figure 1, and the method built on it."""

from dataclasses import dataclass, field
from math import isfinite
from typing import Any

import numpy as np

from silencer.compute.threads import serial_blas
from silencer.core.adjacency import Adjacency
from silencer.core.errors import FitError
from silencer.core.graph import Graph
from silencer.core.progress import Callback, Progress
from silencer.method import Abilities
from silencer.paper.models import DeepNMF, ShallowNMF
from silencer.paper.models.base import BaseModel, Model
from silencer.paper.models.readout import read_labels
from silencer.paper.schedulers import Scheduler, Soft
from silencer.results.result import Result


def train(
    graph: Graph,
    model: BaseModel,
    scheduler: Scheduler | None,
    training: Model,
    callback: Callback,
) -> Result:
    """Each round measures the pixels' losses, turns them into W, and sweeps under that W."""
    total = training.rounds * training.sweeps
    gamma, convergence = model.first_gamma(), training.convergence()
    with serial_blas(), np.errstate(over="ignore", invalid="ignore"):
        for start in range(0, total, training.sweeps):
            penalty = {}
            if scheduler is not None:
                weights = scheduler.weights(model.pixel_loss(scheduler.easy_loss(gamma)), gamma)
                model.weigh(weights)
                penalty = {"scheduler": scheduler.penalty(weights, gamma)}
                share = np.count_nonzero(weights < 1) / model.n_pixels
                state = {"gamma": gamma, "silenced_share": share}
                callback(Progress("fine-tuning", start, total, state, model.silenced))
                gamma = scheduler.older(gamma)

            convergence.restart()
            for done in range(start + 1, start + training.sweeps + 1):
                model.step()
                terms = model.loss_terms() | penalty
                loss = sum(terms.values())
                if not isfinite(loss):
                    raise FitError(f"the fit diverged: the loss is {loss} at sweep {done}")
                metrics = {"loss": loss} | {f"loss_{name}": term for name, term in terms.items()}
                callback(Progress("fine-tuning", done, total, metrics))
                if convergence.reached(loss):
                    break
    measures = model.errors() | ({"lam": model.lam} if hasattr(model, "lam") else {})
    return Result(graph.nodes, *read_labels(model.A, model.memberships()), measures=measures)


class Factorisation:
    """A method that trains the factors of its `model`, under its `scheduler` if it has one."""

    model: Any
    scheduler: Scheduler | None = None
    abilities = Abilities(needs_k=True, takes_mixed_noise=True)

    def start(self, A: Adjacency, k: int, seed: int, callback: Callback) -> BaseModel:
        return self.model.start(A, k, seed, callback)

    def detect(self, graph: Graph, k: int, seed: int, callback: Callback) -> Result:
        """Return the `Result` for `graph`, as `Method.detect` describes."""
        factors = self.start(graph.adjacency, k, seed, callback)
        return train(graph, factors, self.scheduler, self.model, callback)


@dataclass(frozen=True)
class Silencing(Factorisation):
    """The paper's Silencer as a method: a base model under a scheduler.

    Parameters
    ----------
    model : Model, default=DeepNMF()
        `DeepNMF`, `ShallowNMF` or a model of your own.
    scheduler : Scheduler or None, default=Soft()
        None leaves W at 1.

    Examples
    --------
    >>> from silencer import load_dataset
    >>> from silencer.method import run_method
    >>> run_method(Silencing(), load_dataset("karate"), k=2, seed=0).n_communities
    2
    """

    model: Model = field(default_factory=DeepNMF)
    scheduler: Scheduler | None = field(default_factory=Soft)

    @property
    def label(self) -> str:
        """The name of what really runs."""
        if isinstance(self.model, DeepNMF):
            return "silencer" if self.scheduler else "danmf"
        name = "nmf" if isinstance(self.model, ShallowNMF) else type(self.model).__name__.lower()
        return f"silencer_{name}" if self.scheduler else name


@dataclass(frozen=True)
class ShallowSilencing(Silencing):
    """Silencer over shallow NMF, whichever model a config has chosen."""

    model: ShallowNMF = field(default_factory=ShallowNMF)
