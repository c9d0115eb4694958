"""Run a user's analysis, and read its answer as a table with a row for each term."""

from collections.abc import Callable
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.linalg import pinv

Analysis = Callable[[nx.Graph], Any]


def terms_of(analysis: Analysis, graph: nx.Graph) -> pd.DataFrame:
    """Return each term's `estimate`, `se` and `df`. A term that failed has no estimate."""
    try:
        found = analysis(graph)
    except KeyError as error:
        for name in error.args:
            lacking = len(graph) - len(nx.get_node_attributes(graph, name))
            if 0 < lacking < len(graph):
                raise ValueError(
                    f"The analysis reads {name!r}, which {lacking} of {len(graph)} nodes "
                    "lack. Only ties are imputed, so skip those nodes. A statsmodels formula does, "
                    "given pd.DataFrame.from_dict(dict(graph.nodes(data=True)), orient='index')."
                ) from error
        raise
    table = _from_model(found) if hasattr(found, "bse") else found
    if not isinstance(table, pd.DataFrame) or not {"estimate", "se"} <= set(table):
        raise ValueError(
            "The analysis must return a fitted statsmodels model, or a DataFrame with a row for "
            f"each term and the columns 'estimate' and 'se'. It returned:\n{found!r}"
        )
    if not table.index.is_unique:
        raise ValueError("The analysis must name each of its terms once, in the table's index.")
    table = table.reindex(columns=["estimate", "se", "df"]).astype(float)
    if table.index.nlevels > 1:
        table.index = [": ".join(map(str, levels)) for levels in table.index]
    table.loc[table.se.isna(), "estimate"] = np.nan
    if hasattr(found, "fe_params"):
        # A mixed model holds its variances as shares of the residual one. Like its summary, we
        # give them no interval: their estimates are far from normal, and are often 0.
        fixed = len(found.fe_params)
        table.iloc[fixed:] = np.nan
        table.iloc[fixed:, 0] = found.params[fixed:] * found.scale
    return table


def _from_model(fit: Any) -> pd.DataFrame:
    table = pd.DataFrame(
        {
            "estimate": _column(fit, fit.params),
            "se": _column(fit, fit.bse),
        }
    )
    # Clustered errors have degrees of freedom of their own.
    table["df"] = getattr(fit, "df_resid_inference", getattr(fit, "df_resid", np.inf))
    X = getattr(getattr(fit, "model", None), "exog", None)
    if X is not None:
        # Least squares gives a number even to a column that is empty, or is made of others. Its
        # share of the row space is then below 1. Scaling keeps large units from seeming so.
        X = X / np.maximum(abs(X).max(axis=0), 1)
        share = (pinv(X) @ X).diagonal()
        table.iloc[np.flatnonzero(share < 0.999)] = np.nan
    return table


def _column(fit: Any, values: Any) -> Any:
    """A multinomial model has a column of values for each outcome. Lay those end to end."""
    if np.ndim(values) == 1:
        return values
    terms = pd.DataFrame(fit.cov_params()).index
    return pd.Series(np.ravel(values, "F"), terms)
