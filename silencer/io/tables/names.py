"""Which cells name the same thing."""

from decimal import Decimal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from silencer.core.adjacency import Array
from silencer.io.cells import texts
from silencer.io.formulas import unescape
from silencer.io.numbering import numbered
from silencer.io.tables.table import among, mask, matching


def encode(*columns: pa.ChunkedArray) -> tuple[pa.Array, list[Array]]:
    """The distinct names in these columns, and for each column the index of its cells in them."""
    names, codes = numbered([chunk for column in columns for chunk in column.chunks if len(chunk)])
    # R writes the id 100000 as 1e+05, and NumPy and MATLAB write every id in that way.
    powers = _odd_ids(names, r"\d(\.\d+)?(e\+1[0-4]|[eE]\+0\d)")
    if powers or pc.any(pc.starts_with(names, "'")).as_py() or not _is_ascii(names):
        plain = {name: f"{Decimal(name).normalize():f}" for name in powers}
        names = texts([plain.get(name) or unescape(name) for name in names.to_pylist()])
        same = canonical(names).dictionary_encode().indices.to_numpy()
        # Of two encodings of one name the shorter is kept, whichever came first.
        order = np.argsort(pc.binary_length(names).to_numpy(), kind="stable")
        names, codes = names.take(order[np.unique(same[order], return_index=True)[1]]), same[codes]
    return names, np.split(codes, np.cumsum([len(column) for column in columns[:-1]], dtype=int))


def mangled_ids(names: pa.Array) -> list[str]:
    """Names among whole-number ids that a program changed: 2.0 for 2, NA for a missing id."""
    gaps = _odd_ids(names, r"(?i)n/?a|nan|null|none|inf|\?|\\N") if len(names) > 5 else []
    mangled = gaps or _odd_ids(names, r"\d+\.0|\d([.,]\d+)?E\+\d+|nan|NaN")
    return mangled if len(mangled) < len(names) else []


def _odd_ids(names: pa.Array, pattern: str) -> list[str]:
    """The names that match `pattern`, if all others are whole numbers or a dash."""
    odd = names.filter(~mask(pc.ascii_is_decimal(names)) & ~among(names, ["-"]))
    return odd.to_pylist() if all(matching(part, pattern).all() for part in (odd[:1], odd)) else []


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
