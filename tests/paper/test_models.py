from itertools import islice, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize_scalar
from scipy.sparse import csr_array, random_array
from sklearn.decomposition import non_negative_factorization

from silencer import FitError, Graph
from silencer.baselines.dnmf import DNMF
from silencer.baselines.dranmf import RobustFactors
from silencer.compute import threads
from silencer.compute.products import full_csr
from silencer.core.adjacency import SparseLowRank, degrees, squared_norm
from silencer.core.progress import ignore
from silencer.paper.loop import train
from silencer.paper.models import DeepNMF, ShallowNMF, Training
from silencer.paper.models.deep import DeepFactors
from silencer.paper.models.descent import descend
from silencer.paper.models.pretraining import autoencoder
from silencer.paper.models.readout import read_labels
from silencer.paper.models.residuals import large_residuals
from silencer.paper.models.shallow import ShallowFactors
from silencer.paper.schedulers import Hard, Soft
from tests.support import paper

N, K = 30, 3
seeds, lams = st.integers(0, 10**6), st.sampled_from([0.0, 0.01, 0.3])
SCHEDULERS = [(Soft, paper.soft), (Hard, paper.hard)]


def blocks(rng, low_rank=False):
    """Three weighted blocks, as CSR or as an operator, and as a dense matrix."""
    block = np.arange(N) % K
    upper = np.triu(rng.random((N, N)) < np.where(block[:, None] == block, 0.7, 0.08), 1)
    upper = upper * rng.uniform(0.5, 1, (N, N))
    A = csr_array(upper + upper.T)
    if low_rank:
        Z = csr_array(np.eye(K)[block] * rng.random((N, 1)))
        A = SparseLowRank(A, Z, Z)
    A = A.astype(np.float32)
    return A, A.toarray().astype(float)


def factor(rng, rows, columns, zeros=0.0):
    kept = (rng.random((rows, columns)) >= zeros) | np.eye(rows, columns, dtype=bool)
    return (kept * rng.uniform(0.05, 1, (rows, columns)) / columns**0.5).astype(np.float32)


def deep_start(rng, A, lam, hidden=(10, 5)):
    sizes = [N, *hidden, K]
    Us = [factor(rng, a, b, zeros=0.4) for a, b in pairwise(sizes)]
    H = factor(rng, N, K)
    factors = DeepFactors(A, [rng.choice([csr_array, full_csr])(U) for U in Us], H, lam, "u")
    return factors, [U.astype(float) for U in Us], H.T.astype(float)


def losses_of(factors, scheduler, rounds, sweeps):
    """The objective after each sweep, with and without the scheduler's term."""
    steps = []
    try:
        training = Training(rounds=rounds, sweeps=sweeps, tol=0)
        train(Graph(np.arange(N), factors.A), factors, scheduler, training, steps.append)
    except FitError as error:  # a few sweeps from a random start need not separate anything
        assert "collapsed" in str(error)
    steps = [step.metrics for step in steps if "loss" in step.metrics]
    assert len(steps) == rounds * sweeps
    whole = np.array([step["loss"] for step in steps])
    return whole, whole - [step.get("loss_scheduler", 0) for step in steps]


def assert_close(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=2e-3, atol=2e-4 * np.abs(theirs).max())


@pytest.mark.parametrize(("scheduler", "weigh"), SCHEDULERS)
@given(seeds, lams, st.booleans(), st.sampled_from([(), (8,), (10, 5)]))
def test_deep_silencer_follows_the_equations(scheduler, weigh, seed, lam, low_rank, hidden):
    rng = np.random.default_rng(seed)
    A, dense = blocks(rng, low_rank)
    factors, Us, V = deep_start(rng, A, lam, hidden)
    _, losses = losses_of(factors, scheduler(1.1), 3, 4)
    Psi, V, W, expected = paper.deep_fit(dense, Us, V, lam, weigh, 1.1, 3, 4)
    for ours, theirs in [(factors.Psi, Psi), (factors.H.T, V), (factors.W.T, W)]:
        assert_close(ours, theirs)
    assert_close(losses, expected)


@pytest.mark.parametrize(("scheduler", "weigh"), SCHEDULERS)
@given(seeds, lams, st.booleans())
def test_shallow_silencer_follows_the_equations(scheduler, weigh, seed, lam, low_rank):
    rng = np.random.default_rng(seed)
    A, dense = blocks(rng, low_rank)
    U, H = factor(rng, N, K), factor(rng, N, K)
    factors = ShallowFactors(A, U, H, lam, "u")
    _, losses = losses_of(factors, scheduler(1.1), 3, 4)
    gamma = np.linalg.norm(dense) / N if low_rank else 2
    U, V, W, expected = paper.shallow_fit(dense, U, H.T, lam, weigh, gamma, 1.1, 3, 4)
    for ours, theirs in [(factors.U, U), (factors.H.T, V), (1 - factors.silenced().toarray(), W)]:
        assert_close(ours, theirs)
    assert_close(losses, expected)


@pytest.mark.parametrize("scheduler", [Soft, Hard])
@given(seeds, lams, st.booleans(), st.booleans())
def test_objective_does_not_rise_at_fixed_gamma(scheduler, seed, lam, low_rank, deep):
    rng = np.random.default_rng(seed)
    A, _ = blocks(rng, low_rank)
    shallow = ShallowFactors(A, factor(rng, N, K), factor(rng, N, K), lam, "u")
    losses, _ = losses_of(deep_start(rng, A, lam)[0] if deep else shallow, scheduler(1), 6, 3)
    assert np.diff(losses).max() <= 1e-5 * losses[0]
    assert losses[-1] < losses[0]


@given(seeds, lams)
def test_dranmf_follows_its_equations_and_descends(seed, lam):
    rng = np.random.default_rng(seed)
    A, dense = blocks(rng)
    start, Us, V = deep_start(rng, A, lam)
    factors, expected = RobustFactors(start), []
    losses, _ = losses_of(factors, None, 1, 6)

    def residuals():
        Psi = paper.product(Us, N)
        return [np.linalg.norm(R, axis=0) for R in (dense - Psi @ V, V - Psi.T @ dense)]

    for _ in range(6):
        g, h = (0.5 / norms for norms in residuals())
        Us, V = paper.deep_sweep(dense, Us, V, h, lam, np.diag(g))
        expected.append(np.sum(residuals()) + lam * paper.smoothness(dense, V))
    assert_close(losses, expected)
    assert (np.diff(losses) <= 0).all()


def test_dnmf_has_no_encoder():
    A, dense = blocks(np.random.default_rng(0))
    A, dense = A / A.data.mean(), dense / A.data.mean()
    model = DeepNMF(layers=(8,), lam=0.01, pretraining="plain", rounds=1, sweeps=3, tol=0)
    start = model.start(A, K, 0, ignore)
    Us, V = [U.toarray().astype(float) for U in start.layers], start.H.T
    for _ in range(3):
        Us, V = paper.deep_sweep(dense, Us, V, 0, model.lam)
    errors = DNMF(model).detect(Graph(np.arange(N), A), K, 0, ignore).measures
    Psi = paper.product(Us, N)
    assert errors["decoder_error"] == pytest.approx(np.linalg.norm(dense - Psi @ V) / N, rel=1e-3)
    assert errors["encoder_error"] == pytest.approx(np.linalg.norm(V - Psi.T @ dense) / N, rel=1e-3)


@given(st.floats(1e-4, 50), st.floats(0.05, 20))
def test_soft_weight_is_the_minimiser(loss, gamma):
    def objective(w):
        return w * loss + 1 / (w + 1 / gamma)

    best = minimize_scalar(objective, bounds=(0, 1), options={"xatol": 1e-9})
    weight = Soft().weights(np.array([loss]), gamma)
    assert weight[0] == pytest.approx(best.x, abs=1e-4)
    assert Soft().penalty(weight, gamma) + weight[0] * loss == pytest.approx(
        best.fun - 1 / (1 + 1 / gamma), abs=1e-3
    )


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@given(seeds, st.integers(1, 12), st.booleans())
def test_plain_pretraining_is_scikit_learns(seed, rank, low_rank):
    rng = np.random.default_rng(seed)
    A, dense = blocks(rng, low_rank)
    U, H = factor(rng, N, rank), factor(rng, N, rank)
    *_, (ours, our_H, loss) = islice(descend(A, csr_array(U), csr_array(H)), 5)
    U, V, _ = non_negative_factorization(
        dense, U.astype(float), H.T.astype(float, order="C"), rank, init="custom", max_iter=5, tol=0
    )
    assert_close(ours.toarray(), U)
    assert_close(our_H.toarray().T, V)
    assert loss == pytest.approx(np.sum((dense - U @ V) ** 2), rel=1e-4)


@given(seeds)
def test_autoencoder_pretraining_follows_its_updates(seed):
    X = random_array((12, N), density=0.4, rng=seed, dtype=np.float32, format="csr")
    iterates, dense = autoencoder(X, 4, np.random.default_rng(seed)), X.toarray().astype(float)
    U, H, _ = next(iterates)
    U, V = U.toarray().astype(float), H.T.toarray().astype(float)
    U = U * paper.over(2 * dense @ V.T, U @ V @ V.T + dense @ dense.T @ U)
    V = V * paper.over(2 * U.T @ dense, U.T @ U @ V + V)
    ours, H, loss = next(iterates)
    assert_close(ours.toarray(), U)
    assert_close(H.T.toarray(), V)
    expected = np.sum((dense - U @ V) ** 2) + np.sum((V - U.T @ dense) ** 2)
    assert loss == pytest.approx(expected, rel=1e-4)


@given(seeds, st.booleans(), st.floats(0.05, 1.2))
def test_the_pruned_search_finds_every_large_residual(seed, low_rank, threshold):
    rng = np.random.default_rng(seed)
    A, dense = blocks(rng, low_rank)
    U, H = 2 * factor(rng, N, K, zeros=0.5), 2 * factor(rng, N, K, zeros=0.5)
    residual = dense - U @ H.T
    expected = np.where(np.abs(residual) >= threshold, residual, 0)
    np.testing.assert_allclose(large_residuals(A, U, H, threshold).toarray(), expected, atol=1e-5)


@given(seeds)
def test_the_operator_has_the_dense_degrees_and_norm(seed):
    A, dense = blocks(np.random.default_rng(seed), low_rank=True)
    assert_close(degrees(A), dense.sum(axis=1))
    assert squared_norm(A) == pytest.approx(np.sum(dense**2), rel=1e-5)


@pytest.mark.parametrize("model", [DeepNMF(layers=(8,), pretrain_iter=5), ShallowNMF()])
def test_threaded_blocks_give_the_serial_result(model, monkeypatch):
    A, _ = blocks(np.random.default_rng(1))
    serial, _ = losses_of(model.start(A, K, 0, ignore), Soft(), 2, 2)
    monkeypatch.setattr(threads, "_BLOCK_WORK", 1)
    assert_close(losses_of(model.start(A, K, 0, ignore), Soft(), 2, 2)[0], serial)


def test_nodes_without_membership_follow_their_neighbours():
    # The path 0-1-2-3-4, the edge 5-6 and the loner 7. Only 0 and 5 have a membership.
    A = np.zeros((8, 8))
    A[[0, 1, 2, 3, 5], [1, 2, 3, 4, 6]] = 1
    memberships = np.zeros((8, 2))
    memberships[0], memberships[5] = (1, 3), (1, 0)
    labels, confidence = read_labels(csr_array(A + A.T), memberships)
    assert labels.tolist() == [1, 1, 1, 1, 1, 0, 0, -1]
    assert confidence.tolist() == [0.75, 0, 0, 0, 0, 1, 0, 0]


@pytest.mark.parametrize(
    ("row", "word"), [((0, 0), "collapsed"), ((2, 1), "collapsed"), ((np.nan, 1), "diverged")]
)
def test_a_broken_fit_is_no_answer(row, word):
    with pytest.raises(FitError, match=word):
        read_labels(blocks(np.random.default_rng(0))[0], np.tile(row, (N, 1)))


def test_an_overflow_stops_the_loop():
    rng = np.random.default_rng(0)
    factors = deep_start(rng, blocks(rng)[0], 1e38)[0]
    with pytest.raises(FitError, match="diverged"):
        train(Graph(np.arange(N), factors.A), factors, Soft(), Training(), ignore)
