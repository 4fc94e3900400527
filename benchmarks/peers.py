"""auto beside its peers. The group `real` needs ``pip install infomap``."""

import numpy as np
from fits import WARM_AUTO
from graphs import block_model, loading, noisy_lfr
from measuring import Trial, scored, timed

NETWORKIT = """
import networkit
from silencer.core.graph import edge_list
network = networkit.Graph(graph.n_nodes)
network.addEdges(tuple(ends.astype(np.uint64) for ends in edge_list(graph.adjacency)[:2]))
"""
IGRAPH = """
from silencer.compute.igraph_bridge import to_igraph
network = to_igraph(graph.adjacency)[0]
"""
INFOMAP = """
import infomap
from silencer.core.graph import edge_list
network = infomap.Infomap(silent=True)
network.add_links(np.column_stack(edge_list(graph.adjacency)[:2]))
"""
REAL = "pubmed", "usps", "internet", "blogcatalog", "lastfm", "github", "tolokers", "dblp"
#: Each peer's set-up, and the call that is timed.
PEERS = {
    "infomap": (INFOMAP, "network.run()"),
    "igraph's Leiden": (IGRAPH, "network.community_leiden('modularity', n_iterations=2)"),
    "ParallelLeiden": (NETWORKIT, "networkit.community.ParallelLeiden(network).run()"),
}
ARI = "from silencer.core.metrics import agreement\n"


def _auto(trial: Trial, case: str, load: str, k: int | None = None) -> np.ndarray:
    fit, score = f"found = silencer.detect(graph, {k})", "agreement(truth, found.labels)['ari']"
    return trial.show(f"{case}: auto", *scored(load + ARI + WARM_AUTO, fit, score))


def _networkit(trial: Trial, case: str, load: str, name: str) -> np.ndarray:
    """With its default settings, and without the time to build its graph."""
    fit = f"found = networkit.community.{name}(network)\nfound.run()"
    score = "agreement(truth, np.array(found.getPartition().getVector()))['ari']"
    return trial.show(f"{case}: {name}", *scored(load + ARI + NETWORKIT, fit, score))


def _both(trial: Trial, case: str, load: str, k: int | None = None) -> list[np.ndarray]:
    ours, theirs = _auto(trial, case, load, k), _networkit(trial, case, load, "ParallelLeiden")
    trial.ratio("auto against it", ours, theirs)
    return [ours, theirs]


def peers(trial: Trial) -> None:
    """LFR graphs, whose communities have 20 to 100 nodes, and block models with 40 blocks."""
    for family, make, settings in ("LFR", noisy_lfr, ()), ("Blocks", block_model, (40,)):
        times = []
        for n in 20_000, 100_000, 1_000_000:
            case, load = f"{family}, {10 * n:,} edges", loading(trial.data, make, n, *settings)
            times.append([*_both(trial, case, load), _networkit(trial, case, load, "PLM")])
        for name, small, large in zip(("auto", "ParallelLeiden", "PLM"), *times[1:], strict=True):
            trial.ratio(f"growth of {name} from 1,000,000", large, small)


def shapes(trial: Trial) -> None:
    """A million edges in awkward shapes."""

    def blocks(*settings: float) -> str:
        return loading(trial.data, block_model, 100_000, *settings)

    _both(trial, "2 blocks, k given to auto", blocks(2), 2)
    _both(trial, "500 blocks, k given to auto", blocks(500), 500)
    _both(trial, "A hub of degree 100,000", blocks(40, 0.3, 100_000))
    _both(trial, "2,000 components", blocks(2000, 0))


def real(trial: Trial) -> None:
    """Real networks. The time that each peer takes to build its own graph is left out."""
    ratios = []
    for name in REAL:
        load = f"import numpy as np, silencer\ngraph = silencer.load_dataset({name!r})\n"
        ours = trial.show(f"{name}: auto", timed(load + WARM_AUTO, "silencer.detect(graph)"))
        ratios.append(
            [
                ours / trial.show(f"{name}: {peer}", timed(load + setup, fit))
                for peer, (setup, fit) in PEERS.items()
            ]
        )
    for peer, mean in zip(PEERS, np.exp(np.log(ratios).mean(axis=0)), strict=True):
        trial.ratio(f"auto against {peer}, geometric mean", mean, np.ones(3))


GROUPS = (real, peers, shapes)
