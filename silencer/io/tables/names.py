"""Which cells name the same thing."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from silencer.core.adjacency import Array
from silencer.io.formulas import unescape


def encode(*columns: pa.ChunkedArray) -> tuple[pa.Array, Array]:
    """The distinct names in these columns, and each cell's index among them, a row a column."""
    cells = pa.chunked_array([chunk for column in columns for chunk in column.chunks])
    encoded = cells.dictionary_encode().combine_chunks()
    names, codes = encoded.dictionary, encoded.indices.to_numpy()
    if pc.any(pc.starts_with(names, "'")).as_py() or not _is_ascii(names):
        names = pa.array(map(unescape, names.to_pylist()))
        same = canonical(names).dictionary_encode().indices.to_numpy()
        # Of two encodings of one name the shorter is kept, whichever came first.
        order = np.argsort(pc.binary_length(names).to_numpy(), kind="stable")
        names, codes = names.take(order[np.unique(same[order], return_index=True)[1]]), same[codes]
    return names, codes.reshape(len(columns), -1)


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
