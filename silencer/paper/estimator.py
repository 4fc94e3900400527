"""The paper's method as a scikit-learn estimator."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from scipy.sparse import issparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags, check_array

from silencer.core.adjacency import Adjacency
from silencer.core.errors import InputError, require, require_choice
from silencer.core.graph import Graph
from silencer.core.progress import Callback, Progress, ignore
from silencer.core.seeds import RandomState, as_seed
from silencer.io.convert import as_graph
from silencer.io.options import GraphLike
from silencer.measurer import Decoys, Measurer
from silencer.method import Method, run_method
from silencer.paper.loop import Factorisation
from silencer.paper.models import MODELS, BaseModel, DeepNMF, Model
from silencer.paper.schedulers import SCHEDULERS, Scheduler
from silencer.silenced import Silenced


class Silencer(ClusterMixin, BaseEstimator):
    """NMF or deep NMF that learns to down-weight noisy entries.

    Parameters
    ----------
    n_communities : int, default=2
        The number of communities, k.
    model : {"danmf", "nmf"} or Model, default="danmf"
        The base model, deep or shallow. An object brings its own settings, and those from
        `layers` to `readout`, `eta` apart, are then not used.
    scheduler : {"soft", "hard", "none"} or Scheduler, default="soft"
        How the losses become the weights W. An object brings its own `eta`.
    measurer : {"loss", "decoys"} or Measurer, default="loss"
        "loss" is the paper's, and judges by the fit alone. "decoys" first scores every edge, and
        fits the graph in which the suspect ones weigh less.
    layers : sequence of int, optional
        The deep model's hidden sizes. By default they follow the number of nodes.
    lam : float, optional
        λ, the weight of the graph term. By default it is 1 / the mean degree.
    eta : float, default=1.5
        The factor by which the scheduler's age γ grows each round.
    pretraining : {"spectral", "plain", "autoencoder"}, default="spectral"
        The start: a spectral clustering, or the random one of the authors' code or of their text.
    pretrain_iter : int, default=100
        The most iterations in each stage of pre-training.
    rounds : int, default=20
        How often W is updated.
    sweeps : int, default=20
        The most updates of the factors in a round.
    tol : float, default=1e-4
        A stage or round ends when its loss changes by less than this share.
    readout : {"u", "v"}, default="u"
        The factor from which the labels are read.
    random_state : int, RandomState, Generator or None, default=0
        The seed. None gives a new one for each fit.

    Attributes
    ----------
    nodes_ : ndarray of shape (n,)
        The nodes, in the order of the other attributes.
    labels_ : ndarray of shape (n,)
        Communities from 0, and -1 for a node that nothing connects to one.
    confidence_ : ndarray of shape (n,)
        The share of each node's membership that its community holds.
    memberships_ : ndarray of shape (n, k)
        The factor that `readout` names.
    weights_ : ndarray of shape (k, n), or sparse array of shape (n, n)
        The scheduler's last W. The shallow model's is given on the graph's edges only.
    silenced_ : sparse array
        The whole of the last 1 - W.
    edges_ : DataFrame or None
        The edges and their `noise_probability`, the most suspect first. None with "loss".
    loss_curve_ : ndarray
        The objective after each sweep.
    n_features_in_ : int
        The number of nodes, n.

    Examples
    --------
    >>> import networkx, silencer
    >>> graph = networkx.ring_of_cliques(3, 5)
    >>> labels = silencer.Silencer(n_communities=3).fit_predict(graph)
    >>> sorted((labels == community).nonzero()[0].tolist() for community in range(3))
    [[0, 1, 2, 3, 4], [5, 6, 7, 8, 9], [10, 11, 12, 13, 14]]
    """

    def __init__(
        self,
        n_communities: int = 2,
        *,
        model: str | Model = "danmf",
        scheduler: str | Scheduler = "soft",
        measurer: str | Measurer = "loss",
        layers: Sequence[int] | None = DeepNMF.layers,
        lam: float | None = DeepNMF.lam,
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
        self.measurer = measurer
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

    def fit(self, X: GraphLike, y: object = None, *, callback: Callback = ignore) -> Self:
        """Find the communities of a graph.

        Parameters
        ----------
        X : Graph, networkx or igraph graph, adjacency matrix or DataFrame of edges
            The graph.
        y : ignored
            Present for scikit-learn's sake.
        callback : callable, optional
            Takes a `Progress` after each step.

        Returns
        -------
        Silencer
            This estimator, fitted.

        Raises
        ------
        InputError
            If the graph or a setting cannot be used.
        FitError
            If the fit collapses into one community or stops being finite.
        """
        fitting = _Fitting(self._model(), self._scheduler())
        method, graph, curve = self._measured(fitting), _graph(X), []

        def listen(progress: Progress) -> None:
            if "loss" in progress.metrics:
                curve.append(progress.metrics["loss"])
            callback(progress)

        result = run_method(method, graph, self.n_communities, as_seed(self.random_state), listen)
        self.nodes_, self.labels_, self.confidence_ = graph.nodes, result.labels, result.confidence
        self.memberships_, self.loss_curve_ = fitting.factors.memberships(), np.array(curve)
        self.weights_, self.silenced_ = fitting.factors.weights(), fitting.factors.silenced()
        self.edges_, self.n_features_in_ = result.edges, graph.n_nodes
        return self

    def _model(self) -> Model:
        if not isinstance(self.model, str) and hasattr(self.model, "start"):
            return self.model
        require_choice("model", self.model, MODELS)
        kind = MODELS[str(self.model)]
        return kind(**{setting.name: getattr(self, setting.name) for setting in fields(kind)})

    def _scheduler(self) -> Scheduler | None:
        if isinstance(self.scheduler, Scheduler):
            return self.scheduler
        require_choice("scheduler", self.scheduler, SCHEDULERS)
        kind = SCHEDULERS[self.scheduler]
        return kind(self.eta) if kind else None

    def _measured(self, method: Method) -> Method:
        if not isinstance(self.measurer, str) and hasattr(self.measurer, "measure"):
            return Silenced(method, self.measurer)
        require_choice("measurer", self.measurer, ("loss", "decoys"))
        return Silenced(method, Decoys()) if self.measurer == "decoys" else method

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags


class _NotNumbers(InputError, TypeError):
    """scikit-learn expects a TypeError for a matrix of other objects."""


def _graph(X: GraphLike) -> Graph:
    """`X` as a Graph. A bad matrix is also described in the words that scikit-learn looks for."""
    try:
        graph = as_graph(X)
    except InputError as error:
        if isinstance(X, np.ndarray | list) or issparse(X):
            try:
                check_array(X, accept_sparse=True, ensure_non_negative=True, input_name="X")
            except (TypeError, ValueError) as fault:
                kind = _NotNumbers if isinstance(fault, TypeError) else InputError
                raise kind(f"{error} ({str(fault).splitlines()[0]})") from error
        raise
    require(graph.n_nodes != 1, "the graph has no edges, and only one node (n_samples=1)")
    return graph


@dataclass
class _Fitting(Factorisation):
    """One fit, which keeps the factors for the estimator to show."""

    model: Model
    scheduler: Scheduler | None
    label = "Silencer"

    def start(self, A: Adjacency, k: int, seed: int, callback: Callback) -> BaseModel:
        self.factors = super().start(A, k, seed, callback)
        return self.factors
