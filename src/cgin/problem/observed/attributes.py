"""Which node attributes can help to predict ties, and how a model reads them."""

import logging
import re
import warnings
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like
from scipy.sparse import csr_array

from cgin.networks.blanks import NO_ANSWER, is_blank
from cgin.networks.words import some

logger = logging.getLogger(__name__)
IDENTIFIER = re.compile(r"(^|[\W_])(id|index|no|nr|number|key|code|phone|name|label)$", re.I)
SHORTEST_TEXT = 3  # words, on average; shorter values that all differ are names
MOST_CODES = 15  # so few numbers and words together are categories, as are the grades K to 12
BINS = 5  # a number falls in one of so many bins
STEPS = 16  # and is compared in so many steps of rank
NARROW = 32  # a vector of at most this many numbers is also read number by number
CATEGORIES = 10  # so many of the commonest get an indicator each
OUTLYING = 3  # standard deviations, beyond which a linear effect is not extrapolated
TOPICS = 0.3  # the weight of a likeness in topic, beside 1 for that in the very words
WIDTH = 64  # of `Attribute.points`, at most


def usable(table: pd.DataFrame) -> pd.DataFrame:
    """Return the columns that describe nodes: not identifiers or constants.

    A column comes back as numbers, as text (categories or free text), or as vectors.
    Blanks are NaN or None.

    Examples
    --------
    >>> people = pd.DataFrame(
    ...     {
    ...         "name": ["Ann", "Bo", "Cy", "Di"],
    ...         "age": ["31", "NA", "45", "28"],
    ...         "office": ["north", "north", "south", ""],
    ...     }
    ... )
    >>> usable(people)
        age office
    0  31.0  north
    1   NaN  north
    2  45.0  south
    3  28.0   None
    """
    kept = {}
    for name, column in table.items():
        lists = column[column.map(is_list_like)]
        cleaned = _vectors(lists) if len(lists) else _scalars(column)
        if cleaned is not None:
            kept[name] = cleaned
    return pd.DataFrame(kept, table.index)


def _scalars(column: pd.Series) -> pd.Series | None:
    """Return a column as numbers or as text, unless it is a constant or an identifier."""
    stripped = [str(value).strip() for value in column]
    text = pd.Series(stripped, column.index, object)
    text[is_blank(column)] = None
    if text.nunique(dropna=False) < 2:  # one value among blanks is a flag, and stays
        return None
    numbers = pd.to_numeric(text, errors="coerce")
    numbers = numbers[np.isfinite(numbers)]
    if len(numbers) >= 0.8 * text.count() and numbers.nunique() > 1:
        is_serial = np.ptp(numbers) < 1.25 * len(numbers)
        looks_like_id = is_serial or IDENTIFIER.search(str(column.name))
        if looks_like_id and numbers.is_unique and _are_whole(numbers):
            return None
        words = text.drop(numbers.index).dropna().unique()
        unread = [word for word in words if word.lower() not in NO_ANSWER]
        if unread:
            if text.nunique() <= MOST_CODES:
                return text
            logger.warning(f"Among the numbers in {column.name}, read {some(unread)} as blank.")
        return numbers.astype(float)
    if _are_categories(text):
        return text
    n_words = text.str.split().str.len()
    if n_words.mean() < SHORTEST_TEXT or _word_weights(text) is None:
        return None
    return text


def _are_whole(numbers: pd.Series) -> bool:
    return (numbers.dropna() % 1 == 0).all()


def _are_categories(texts: pd.Series) -> bool:
    is_alone = texts.value_counts() == 1
    return is_alone.sum() <= texts.count() / 2


def _word_weights(texts: pd.Series) -> csr_array | None:
    """Return each text's TF-IDF vector, or None if no two texts share a word that is not common."""
    from sklearn.feature_extraction.text import TfidfVectorizer  # slow to import

    vectorizer = TfidfVectorizer(
        min_df=2,
        max_df=0.5,
        sublinear_tf=True,
        dtype=np.float32,
    )
    try:
        return csr_array(vectorizer.fit_transform(texts.fillna("")))
    except ValueError:
        return None


def _vectors(lists: pd.Series) -> pd.Series | None:
    """Return a column of arrays, if these are lists of numbers of one length."""
    try:
        rows = np.array([np.ravel(each) for each in lists], np.float32)
    except (TypeError, ValueError):
        return None
    if np.array_equal(rows[1:], rows[:-1], equal_nan=True):  # all are the same
        return None
    return pd.Series(list(rows), lists.index)


@dataclass(frozen=True)
class Attribute:
    """An attribute as a model reads it, with a row for each node.

    Attributes
    ----------
    bins : numpy.ndarray
        A category, a range of numbers or a cluster of vectors, numbered from the largest at 1.
        A blank is 0.
    points : numpy.ndarray
        Vectors of length about 1 whose inner product says how alike two nodes are. A blank is 0.
    words : scipy.sparse.csr_array or None
        For free text and for counts of words, vectors of length 1. Unlike `points`, they
        keep the rare words.
    name : str
        The column that it came from.
    part : str
        Which number of a short vector it is, such as "[2]".
    is_category : bool
        Whether its bins are all that there is to it.
    """

    bins: np.ndarray
    points: np.ndarray
    words: csr_array | None = None
    name: Hashable = ""
    part: str = ""
    is_category: bool = False

    @property
    def label(self) -> str:
        """A name that no other attribute has."""
        return f"{self.name}{self.part}"

    def of(self, nodes: np.ndarray, like: np.ndarray) -> "Attribute":
        """Return the rows of `nodes`, each a blank if that of its node in `like` is."""
        given = self.bins[like] > 0
        mask = given[:, None]
        words = self.words
        if words is not None:
            words = csr_array(words[nodes] * mask)
        return replace(
            self,
            bins=self.bins[nodes] * given,
            points=self.points[nodes] * mask,
            words=words,
        )

    def cosines(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Return how alike each of the nodes `rows` is to each of the nodes `columns`."""
        by_points = self.points[rows] @ self.points[columns].T
        if self.words is None:
            return by_points
        by_words = self.words[rows] @ self.words[columns].T
        return by_words.toarray() + TOPICS * by_points


def encode(table: pd.DataFrame) -> list[Attribute]:
    """Return the attributes in a table that `usable` made."""
    return [
        replace(attribute, name=name)
        for name, column in table.items()
        if column.count()
        for attribute in _encoded(column)  # a short vector makes several
    ]


def _encoded(column: pd.Series) -> Iterator[Attribute]:
    given = column.dropna()
    if column.dtype == float:
        yield _number(column)
    elif np.ndim(given.iloc[0]):
        rows = pd.DataFrame(np.stack(given), given.index)
        rows = rows.reindex(column.index)
        width = len(rows.columns)
        if width > 1:
            yield _vector(rows)
        if width <= NARROW:
            for k, values in rows.items():
                yield _number(values, f"[{k}]")
    elif _are_categories(column):
        yield _category(column)
    elif (words := _word_weights(column)) is not None:
        yield _of_words(words, column.notna())


def as_numbers(table: pd.DataFrame) -> pd.DataFrame:
    """Return each number, and an indicator of each common category, standardised. A blank is 0."""
    numbers = pd.DataFrame(index=table.index)
    for name, column in table.items():
        given = column.dropna()
        if column.dtype == float:
            numbers[f"attribute {name}"] = column
        elif isinstance(given.iloc[0], str) and _are_categories(column):
            values = column.value_counts().index
            needed = 1 if len(values) == 2 else CATEGORIES
            for value in values[:needed]:
                numbers[f"{name} is {value}"] = given == value
    z = _standardised(numbers.astype(np.float32))
    return z.clip(-OUTLYING, OUTLYING)


def names_of(attributes: list[Attribute]) -> tuple[Hashable, ...]:
    """Return the columns that `attributes` came from, each once."""
    return tuple(dict.fromkeys(attribute.name for attribute in attributes))


def _standardised(table: pd.DataFrame) -> pd.DataFrame:
    z = (table - table.mean()) / table.std()
    return z.fillna(0)


def _by_size(values: pd.Series) -> np.ndarray:
    by_size = values.value_counts().index
    return by_size.get_indexer(values) + 1


def _category(values: pd.Series) -> Attribute:
    """Give each an axis. Too many categories get random directions, which are nearly orthogonal."""
    bins = _by_size(values)
    count = bins.max()
    if count > WIDTH:
        rng = np.random.default_rng(0)
        signs = rng.choice([-1, 1], (count, WIDTH))
        axes = signs / WIDTH**0.5
    else:
        axes = np.eye(count)
    axes = np.insert(axes, 0, 0, axis=0)  # for a blank
    return Attribute(bins, axes.astype(np.float32)[bins], is_category=True)


def _number(values: pd.Series, part: str = "") -> Attribute:
    """Go by rank, so that units and outliers do not matter. Few values may be codes of groups."""
    count = values.count()
    rank = (values.rank() - 0.5) / count
    are_few = values.nunique() <= max(count / 4, 2)
    are_codes = are_few and _are_whole(values)
    bins = _by_size(values if are_codes else rank * BINS // 1)
    # A thermometer: the inner product of two of them is 1 − 2 · the difference in rank.
    marks = (np.arange(STEPS) + 0.5) / STEPS
    steps = np.sign(rank.to_numpy()[:, None] - marks, dtype=np.float32)
    points = np.nan_to_num(steps) / STEPS**0.5
    return Attribute(bins, points, part=part)


def _vector(rows: pd.DataFrame) -> Attribute:
    """Standardise vectors. Those that are mostly zeros are taken to count words."""
    known = np.isfinite(rows)
    given = known.any(axis=1)
    n_zeros = np.count_nonzero(rows == 0)
    if len(rows.columns) > NARROW and n_zeros > np.count_nonzero(known) / 2:
        counts = csr_array(rows.where(known, 0))
        return _of_words(counts, given)
    z = _standardised(rows[known])
    return _clustered(z.to_numpy(), given)


def _of_words(weights: csr_array, given: pd.Series) -> Attribute:
    """Divide each word's weights by the root of their spread, so that rare words count for more."""
    from sklearn.preprocessing import normalize

    spread = weights.power(2).mean(axis=0) ** 0.5
    weights = weights / np.sqrt(spread + 1e-12)
    words = csr_array(normalize(weights), dtype=np.float32)
    return replace(_clustered(words, given), words=words)


def _clustered(X: Any, given: pd.Series) -> Attribute:
    """Compare vectors by their cosine along the main axes, and group them by k-means."""
    from scipy.cluster.vq import kmeans2  # these are slow to import, and seldom needed
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    *_, axes = randomized_svd(X, WIDTH, n_iter=3, random_state=0)
    X = X @ axes.T
    X[given] -= X[given].mean(axis=0)
    X = normalize(X)
    distinct = np.unique(X.round(3), axis=0)
    k = min(round(len(X) ** 0.5), len(distinct), WIDTH)
    with warnings.catch_warnings(action="ignore"):  # of an empty cluster
        _, clusters = kmeans2(X, k, minit="++", rng=0)
    clusters = pd.Series(clusters, given.index)
    return Attribute(_by_size(clusters.where(given)), X)
