"""Which cells name the same thing."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from silencer.core.adjacency import Array
from silencer.io.formulas import unescape

_BUCKETS = 32
_THREADS = 4


def encode(*columns: pa.ChunkedArray) -> tuple[pa.Array, Array]:
    """The distinct names in these columns, and each cell's index among them, a row a column."""
    names, codes = _number([chunk for column in columns for chunk in column.chunks if len(chunk)])
    if pc.any(pc.starts_with(names, "'")).as_py() or not _is_ascii(names):
        names = pa.array(map(unescape, names.to_pylist()))
        same = canonical(names).dictionary_encode().indices.to_numpy()
        # Of two encodings of one name the shorter is kept, whichever came first.
        order = np.argsort(pc.binary_length(names).to_numpy(), kind="stable")
        names, codes = names.take(order[np.unique(same[order], return_index=True)[1]]), same[codes]
    return names, codes.reshape(len(columns), -1)


def _number(chunks: list[pa.Array]) -> tuple[pa.Array, Array]:
    """Dictionary-encode cells, none of them empty, one bucket at a time.

    A hash table of a million names misses the cache on every cell. Those of the buckets fit in it.
    """

    def encoded(bucket: dict[int, Array]) -> list[pa.DictionaryArray]:
        cells = pa.chunked_array([chunks[i].take(rows) for i, rows in bucket.items()])
        return cells.dictionary_encode().chunks

    codes = np.empty(sum(map(len, chunks)), np.int32)
    shares = np.split(codes, np.cumsum([len(chunk) for chunk in chunks]))
    names, count = [], 0
    with ThreadPoolExecutor(min(pa.cpu_count(), _THREADS)) as pool:
        buckets = [
            {i: rows for i, rows in enumerate(bucket) if len(rows)}
            for bucket in zip(*pool.map(_buckets, chunks), strict=True)
        ]
        buckets = list(filter(None, buckets))
        for bucket, parts in zip(buckets, pool.map(encoded, buckets), strict=True):
            for (i, rows), part in zip(bucket.items(), parts, strict=True):
                shares[i][rows] = part.indices.to_numpy() + count
            names.append(parts[-1].dictionary)
            count += len(names[-1])
    return pa.concat_arrays(names), codes


def _buckets(cells: pa.Array) -> list[Array]:
    """The rows in each bucket, which the sum of a cell's bytes chooses."""
    _, offsets, data = cells.buffers()
    starts = np.frombuffer(offsets, np.int32, len(cells) + 1, 4 * cells.offset)
    sums = np.add.reduceat(np.frombuffer(data, np.uint8, starts[-1]), starts[:-1], dtype=np.uint8)
    buckets = sums % _BUCKETS
    rows = np.argsort(buckets, kind="stable").astype(np.int32)
    return np.split(rows, np.bincount(buckets, minlength=_BUCKETS).cumsum()[:-1])


def canonical(names: pa.Array) -> pa.Array:
    """One form for texts that Unicode calls equal, such as é and e with a combining accent."""
    return names if _is_ascii(names) else pc.utf8_normalize(names, "NFD")


def lookalikes(names: pa.Array) -> list[str]:
    """Two of these distinct names that differ only in case, letter width or a final . or .0."""
    folded = pc.utf8_lower(names if _is_ascii(names) else pc.utf8_normalize(names, "NFKD"))
    if pc.any(pc.match_substring(folded, ".")).as_py():
        folded = pc.replace_substring_regex(folded, r"\.0?$", "")
    if folded.equals(names):
        return []
    groups = folded.dictionary_encode().indices.to_numpy()
    twins = names.filter(groups == np.bincount(groups).argmax())
    return sorted(twins.to_pylist())[:2] if len(twins) > 1 else []


def _is_ascii(names: pa.Array) -> bool:
    return pc.all(pc.string_is_ascii(names)).as_py()
