"""W snapshots: the sparse 1 - W of each round, in files that ``scipy.sparse.load_npz`` opens."""

from pathlib import Path
from zipfile import ZipFile

import numpy as np
from scipy.sparse import csr_array, load_npz, save_npz

from silencer.core.adjacency import Array
from silencer.core.errors import require

FORMAT_VERSION = 1
# Half of the 20 MB that a run's artifacts may take.
_BUDGET = 10_000_000
_BYTES_PER_ENTRY = 12  # a row, a column and a value


class Snapshots:
    """Keeps as many rounds as fit in the budget, spread evenly."""

    def __init__(self, nodes: Array, budget: int = _BUDGET) -> None:
        #: The name of the node in each column.
        self.nodes = nodes
        self.rounds: dict[int, csr_array] = {}
        #: For each node, the most that any of its pixels has been silenced.
        self.deepest = np.zeros(len(nodes), dtype=np.float32)
        self._room = budget // _BYTES_PER_ENTRY
        self._entries: list[int] = []

    def add(self, silenced: csr_array) -> None:
        silenced = csr_array(silenced).astype(np.float32)
        silenced.eliminate_zeros()
        np.maximum.at(self.deepest, silenced.indices, silenced.data)
        self._entries.append(silenced.nnz)
        # The first and the last round always stay, so neither may take more than half the room.
        if (excess := silenced.nnz - self._room // 2) > 0:
            silenced.data[np.argpartition(silenced.data, excess - 1)[:excess]] = 0
            silenced.eliminate_zeros()
        self.rounds[len(self._entries)] = silenced.copy()
        while sum(kept.nnz for kept in self.rounds.values()) > self._room:
            numbers = np.array(list(self.rounds))
            del self.rounds[numbers[1 + np.argmin(numbers[2:] - numbers[:-2])]]

    def save(self, folder: Path) -> None:
        for number, silenced in self.rounds.items():
            folder.mkdir(exist_ok=True)
            path = folder / f"round_{number:03d}.npz"
            entries = silenced.tocoo()
            entries.coords = tuple(axis.astype(np.int32) for axis in entries.coords)
            save_npz(path, entries, compressed=False)
            complete = entries.nnz == self._entries[number - 1]
            with ZipFile(path, "a") as archive:  # SciPy's reader passes over entries of our own
                for name, value in {"format_version": FORMAT_VERSION, "complete": complete}.items():
                    with archive.open(f"{name}.npy", "w") as entry:
                        np.save(entry, value)


def load_snapshot(path: Path | str) -> csr_array:
    """The 1 - W in a snapshot file."""
    with np.load(path) as stored:
        require(stored["format_version"] <= FORMAT_VERSION, f"{path} is from a later release")
    return csr_array(load_npz(path))
