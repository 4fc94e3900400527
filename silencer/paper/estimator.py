"""The paper's method as a scikit-learn estimator."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin

from silencer.core.errors import require_choice
from silencer.core.protocol import Callback, Progress, check_task, ignore, need_k
from silencer.core.seeds import RandomState, as_seed
from silencer.io.convert import as_graph
from silencer.paper.loop import train
from silencer.paper.models import MODELS, DeepNMF
from silencer.paper.schedulers import SCHEDULERS, Scheduler


class Silencer(ClusterMixin, BaseEstimator):
    """NMF or deep NMF that learns to down-weight noisy entries.

    ``docs/silencer.md`` explains the parameters. After `fit`:

    - `nodes_`, `labels_` and `confidence_` have an entry per node, and `memberships_` a row;
    - `weights_` is the last W: a k x n array for ``model="danmf"``. For ``model="nmf"``, where
      W is n x n, it is a sparse matrix of W on the graph's edges;
    - `silenced_` is the whole of the last 1 - W, sparse;
    - `loss_curve_` is the objective after each sweep.
    """

    def __init__(
        self,
        n_communities: int = 2,
        *,
        model: str = "danmf",
        scheduler: str = "soft",
        layers: Sequence[int] | None = DeepNMF.layers,
        lam: float = DeepNMF.lam,
        eta: float = Scheduler.eta,
        pretraining: str = DeepNMF.pretraining,
        pretrain_iter: int = DeepNMF.pretrain_iter,
        rounds: int = DeepNMF.rounds,
        sweeps: int = DeepNMF.sweeps,
        tol: float = DeepNMF.tol,
        readout: str = DeepNMF.readout,
        random_state: RandomState = 0,
    ) -> None:
        self.n_communities = n_communities
        self.model = model
        self.scheduler = scheduler
        self.layers = layers
        self.lam = lam
        self.eta = eta
        self.pretraining = pretraining
        self.pretrain_iter = pretrain_iter
        self.rounds = rounds
        self.sweeps = sweeps
        self.tol = tol
        self.readout = readout
        self.random_state = random_state

    def fit(self, X: Any, y: None = None, *, callback: Callback = ignore) -> Self:
        """Fit to a Graph, a networkx or igraph graph, or a sparse or dense matrix."""
        require_choice("model", self.model, MODELS)
        require_choice("scheduler", self.scheduler, SCHEDULERS)
        model, schedule = MODELS[self.model], SCHEDULERS[self.scheduler]
        settings = model(**{field.name: getattr(self, field.name) for field in fields(model)})
        scheduler = schedule(self.eta) if schedule else None
        graph, k = as_graph(X), need_k(self.n_communities, "Silencer")
        check_task(graph, k)
        curve = []

        def listen(progress: Progress) -> None:
            if "loss" in progress.metrics:
                curve.append(progress.metrics["loss"])
            callback(progress)

        factors = settings.start(graph.adjacency, k, as_seed(self.random_state), listen)
        result = train(graph, factors, scheduler, settings, listen)
        self.nodes_, self.labels_, self.confidence_ = graph.nodes, result.labels, result.confidence
        self.memberships_, self.loss_curve_ = factors.memberships(), np.array(curve)
        self.silenced_ = factors.silenced()
        self.weights_ = factors.weights()
        return self
