"""Columns as one matrix, in which each has about the same weight whatever its unit.

scikit-learn is imported where it is used, since a sparse matrix needs none of it.
"""

from collections import defaultdict
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy.sparse import csr_array, hstack

from silencer.compute.quiet import ignoring
from silencer.core.adjacency import Array
from silencer.core.metrics import indicator
from silencer.io.attributes.columns import KINDS, Column
from silencer.io.tables.names import canonical

# Among this many columns of numbers, mostly zeros mean a bag of words with a column for each.
_BAG_COLUMNS, _BAG_FILLED = 20, 1 / 3
_MOST_WORDS = 20_000
_MOST_CODES, _MOST_CODED_COLUMNS = 100, 10
# Each step of scaling copies its input, so only a few columns go through it together.
_COLUMNS_AT_ONCE = 16


@dataclass(frozen=True)
class Block:
    """The encoding of the columns called `sources`, which hold this `kind` of value."""

    kind: str
    sources: list[str]
    matrix: Array | csr_array
    names: list[str]


def encode(
    columns: list[Column],
) -> tuple[Array | csr_array | None, list[str], dict[str, list[str]]]:
    """The matrix, the names of its columns, and by kind the names of the given columns."""
    numeric = [column for column in columns if column.kind == "number"]
    blocks = _numbers(numeric) if numeric else []
    categories = [column for column in columns if column.kind == "category"]
    if not any(block.kind == "count" for block in blocks):
        categories += _possible_codes(numeric)
    blocks += map(_categories, categories)
    blocks += [_words(column) for column in columns if column.kind == "text"]

    kinds: dict[str, list[str]] = defaultdict(list)
    for block in blocks:
        kinds[block.kind if block.names else "id-like"] += block.sources
    for column in columns:
        if column.kind not in KINDS:
            kinds[column.kind].append(column.name)
    blocks = [block for block in blocks if block.names]
    names = [name for block in blocks for name in block.names]
    return side_by_side(blocks) if blocks else None, names, kinds


def side_by_side(blocks: list[Block]) -> Array | csr_array:
    """Counts stay counts when they are alone. Beside other blocks they are TF-IDF of length 1."""
    if len(blocks) == 1:
        return blocks[0].matrix
    from sklearn.feature_extraction.text import TfidfTransformer

    parts = [
        TfidfTransformer().fit_transform(b.matrix) if b.kind in ("text", "count") else b.matrix
        for b in blocks
    ]
    rows, columns = parts[0].shape[0], sum(part.shape[1] for part in parts)
    if 3 * sum(part.size for part in parts) > rows * columns:
        return np.hstack(
            [part if isinstance(part, np.ndarray) else part.toarray() for part in parts]
        )
    return hstack([csr_array(part) for part in parts], format="csr")


def _numbers(columns: list[Column]) -> list[Block]:
    """Columns of numbers, with NaN for a missing one: those that count words, and the others."""
    values = np.array([column.values for column in columns]).T
    counts = ~(values < 0).any(axis=0) & (values == 0).any(axis=0)
    if counts.sum() < _BAG_COLUMNS or np.mean(values[:, counts] > 0) > _BAG_FILLED:
        counts[:] = False
    blocks = []
    for kind, which in (("count", counts), ("number", ~counts)):
        if which.any():
            part = values if which.all() else values[:, which]
            matrix = csr_array(np.nan_to_num(part)) if kind == "count" else _standardised(part)
            own = [columns[i].name for i in np.flatnonzero(which)]
            blocks.append(Block(kind, own, matrix, own))
    return blocks


def _possible_codes(columns: list[Column]) -> list[Column]:
    """Columns of 1, 2, 3 and so on may be amounts or the codes of groups, so they serve as both.

    Where many columns look like that, they are ratings or counts.
    """
    found = []
    for column in columns:
        if np.nanmax(column.values, initial=0) <= _MOST_CODES:
            distinct = np.unique(column.values[~np.isnan(column.values)])
            steps = len(distinct) > 2 and distinct[0] in (0, 1) and (np.diff(distinct) == 1).all()
            found += [column] * bool(steps)
    if len(found) > _MOST_CODED_COLUMNS:
        return []
    return [
        replace(c, values=pa.array(c.values, from_pandas=True).cast(pa.string())) for c in found
    ]


def _standardised(values: Array) -> Array:
    """Mean 0 and variance 1, after the long tails are drawn in. A missing value is 0."""
    from sklearn.preprocessing import robust_scale, scale
    from sklearn.utils import gen_batches

    scores = np.empty(values.shape)
    with ignoring():  # of columns that are constant or empty, which come out as zeros
        for part in gen_batches(values.shape[1], _COLUMNS_AT_ONCE):
            middle = robust_scale(scale(values[:, part]), quantile_range=(10, 90))
            # arcsinh is linear among the middle values and logarithmic far from them.
            scores[:, part] = scale(np.arcsinh(2 * middle))
    # A row of zeros means unknown, so a value that equals the mean must not be exactly 0.
    scores[scores == 0] = 1e-9
    return np.nan_to_num(scores, copy=False)


def _categories(column: Column) -> Block:
    """A column of zeros and ones for each value that two nodes share, whatever its case."""
    spellings = pc.unique(column.values).drop_null().sort()
    folded = pc.utf8_lower(canonical(spellings)).dictionary_encode().indices.to_numpy()
    codes = np.append(folded, -1)[pc.index_in(column.values, spellings).fill_null(-1).to_numpy()]
    shared = np.flatnonzero(np.bincount(codes[codes >= 0]) > 1)
    values = spellings.take(np.unique(folded, return_index=True)[1][shared]).to_pylist()
    names = [f"{column.name}={value}" for value in values]
    matrix = indicator(codes)[:, np.isin(np.unique(codes), shared)]
    return Block("category", [column.name], matrix, names)


def _words(column: Column) -> Block:
    """How often each text uses each word that two texts share, but for common English ones."""
    from sklearn.feature_extraction.text import CountVectorizer

    texts = pc.utf8_normalize(column.values.fill_null(""), "NFC").to_pylist()
    counter = CountVectorizer(
        min_df=2, max_features=_MOST_WORDS, stop_words="english", dtype=np.float64
    )
    try:
        matrix, words = csr_array(counter.fit_transform(texts)), counter.get_feature_names_out()
    except ValueError:  # no word is shared
        matrix, words = csr_array((len(texts), 0)), []
    return Block("text", [column.name], matrix, [f"{column.name}: {word}" for word in words])
