"""Multiple imputation: run an analysis on several samples, and pool it by Rubin's rules."""

import logging
import warnings
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
from scipy.linalg import pinv
from scipy.special import stdtrit

from cgin.checks import whole_number
from cgin.methods import complete
from cgin.methods.completion import Completion
from cgin.networks.words import some
from cgin.problem import Observation
from cgin.problem.intake.node_facts import attribute_table
from cgin.problem.intake.observing import as_observation

logger = logging.getLogger(__name__)
Analysis = Callable[[nx.Graph], Any]


def pool(
    graph: Any,
    analysis: Analysis,
    samples: int = 20,
    seed: int = 0,
    level: float = 0.95,
) -> pd.DataFrame:
    """Run an analysis on several whole networks, and pool its results by Rubin's rules.

    Ties that are inferred with no regard to an outcome weaken every effect on it. So keep the
    analysis's variables on the nodes, as attributes. `pool` finds those that it reads, and has the
    model use them, even if `observe` was told to use others.

    Only ties are imputed. The analysis must skip a node that lacks a variable, as statsmodels'
    formulas do; nameless nodes lack them all. If the ties of the nodes that remain were all known,
    every sample gives the same fit, and you get a warning. A term that some sample cannot
    estimate, such as a category with no cases, is refused by name.

    Parameters
    ----------
    graph : Observation, or a network that marks its own gaps
        What is known.
    analysis : function of a NetworkX graph
        Returns a fitted statsmodels model, or a DataFrame with a row for each term and the columns
        `estimate` and `se`. A column `df` gives the residual degrees of freedom, which are
        otherwise the nodes that have all its variables, less the terms. With clustered errors, a
        model has one fewer than its clusters.
    samples : int
        How many networks to draw.
    seed : int
        Decides the model and the samples.
    level : float
        The share of intervals that should hold the truth.

    Returns
    -------
    pandas.DataFrame
        For each `term`: its `estimate` and `se`; the interval from `low` to `high`; Barnard and
        Rubin's degrees of freedom `df`; and the share of `missing_information`. A mixed
        model's variances have an estimate alone, and a multinomial model's terms are named
        "outcome: term".

    Examples
    --------
    >>> import cgin, pandas as pd
    >>> from cgin.networks.surveys import load_survey
    >>> survey = load_survey("school")
    >>> survey.remove_edges_from(list(survey.out_edges(range(0, 120, 5))))
    >>> def marks_of_the_outgoing(graph):
    ...     marks = pd.Series(graph.nodes[v]["mark"] for v in graph if graph.out_degree(v) > 5)
    ...     return pd.DataFrame({"estimate": marks.mean(), "se": marks.sem()}, ["mark"])
    >>> seen = cgin.observe(survey, nonrespondents=range(0, 120, 5))
    >>> list(cgin.pool(seen, marks_of_the_outgoing))
    ['estimate', 'se', 'low', 'high', 'df', 'missing_information']
    """
    samples = whole_number("samples", samples, 2)
    if not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.95, not {level!r}.")
    if isinstance(graph, Completion):
        raise ValueError("pool fits a model that suits the analysis, so give it result.seen.")
    seen = as_observation(graph, None)
    result = complete(seen, seed=seed)
    variables = _variables(seen, analysis, result.sample(seed))
    if seen.named and variables.empty:
        logger.warning(
            "The analysis reads no usable node attribute. If it has an outcome, put that on the "
            "nodes and read it from there, or the samples will weaken its effects."
        )
    elif seen.named:
        attributes = seen.attributes.reindex(variables.index)
        attributes[variables.columns] = variables
        seen = replace(seen, attributes=attributes, analysed=tuple(variables))
        result = complete(seen, seed=seed)

    tables = [_terms_of(analysis, result.sample(seed * samples + i)) for i in range(samples)]
    _check_terms(tables)
    # An attribute that has one value is a flag, and its blanks mean no.
    n_values = variables.map(str, na_action="ignore").nunique()
    measured = variables.loc[:, n_values > 1]
    cases = seen.size if variables.empty else len(measured.dropna())
    usual = {"df": max(cases - len(tables[0]), 1)}
    return rubins_rules([table.fillna(usual) for table in tables], level)


def rubins_rules(tables: list[pd.DataFrame], level: float = 0.95) -> pd.DataFrame:
    """Pool m tables of `estimate`, `se` and `df`.

    The variance is T = W + (1 + 1/m) B, where W is the mean squared standard error and B is the
    variance of the estimates. The degrees of freedom are those of Barnard and Rubin (1999).
    """
    m = len(tables)
    runs = pd.concat(tables)
    runs["variance"] = runs.se**2
    terms = runs.rename_axis("term").groupby("term", sort=False)
    estimate = terms.estimate.mean()
    df = terms.df.mean()
    between = (1 + 1 / m) * terms.estimate.var()
    total = terms.variance.mean() + between
    lost = (between / total).mask(total == 0, 0)
    observed_df = df / (1 + 2 / (df + 1)) * (1 - lost)
    # With no standard errors, only the samples limit the degrees of freedom.
    observed_df = observed_df.where(observed_df > 0, np.inf)
    df = 1 / (lost**2 / (m - 1) + 1 / observed_df)
    se = np.sqrt(total)
    margin = se * stdtrit(df, (1 + level) / 2)
    return pd.DataFrame(
        {
            "estimate": estimate,
            "se": se,
            "low": estimate - margin,
            "high": estimate + margin,
            "df": df,
            "missing_information": lost + (1 - lost) * 2 / (df + 3),
        }
    )


def _terms_of(analysis: Analysis, graph: nx.Graph) -> pd.DataFrame:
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
    table = _from_model(found) if hasattr(found, "cov_params") else found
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
    # A multinomial model has a column of values for each outcome. They are laid end to end, in the
    # order of the covariance matrix, which names every term.
    table = pd.DataFrame(index=pd.DataFrame(fit.cov_params()).index)
    table["estimate"] = np.ravel(fit.params, "F")
    table["se"] = np.ravel(fit.bse, "F")
    # Clustered errors have degrees of freedom of their own.
    table["df"] = getattr(fit, "df_resid_inference", getattr(fit, "df_resid", np.inf))
    X = getattr(fit.model, "exog", None)
    if X is not None:
        # Least squares gives a number even to a column that is empty, or is made of others. Its
        # share of the row space is then below 1. Scaling keeps large units from seeming so.
        X = X / np.maximum(abs(X).max(axis=0), 1)
        share = (pinv(X) @ X).diagonal()
        table.iloc[np.flatnonzero(share < 0.999)] = np.nan
    return table


def _check_terms(tables: list[pd.DataFrame]) -> None:
    """Refuse terms that some sample could not estimate, and warn if the samples do not matter."""
    runs = pd.concat(tables, axis=1)  # with a blank wherever a sample lacks a term
    # A dummy with no cases gets 0 ± 0, up to rounding.
    vanishes = runs.se.lt(1e-9 * runs.se.max(axis=1), axis=0)
    fails = runs.estimate.isna().to_numpy() | vanishes.to_numpy()
    if fails.any():
        raise ValueError(
            "The analysis must estimate the same terms on every sample, but on "
            f"{fails.any(axis=0).sum()} of {len(tables)} it could not estimate "
            f"{some(list(runs.index[fails.any(axis=1)]))}. Leave out a term that has no cases or "
            "repeats others, or merge rare categories. Skip nodes that lack a variable."
        )
    if (runs.estimate.nunique(axis=1) == 1).all():
        logger.warning(
            "Every sample gave the same fit, so the inferred ties added nothing: this is the "
            "analysis of the observed cases alone. Only ties are imputed, not attributes."
        )


def _variables(
    seen: Observation,
    analysis: Analysis,
    sample: nx.Graph,
) -> pd.DataFrame:
    """Return the attributes that the analysis reads: without one it fails, or its numbers move."""
    usual = _terms_of(analysis, sample.copy())

    def is_read(name: str) -> bool:
        graph = sample.copy()
        for _, data in graph.nodes(data=True):
            data.pop(name, None)
        try:
            with warnings.catch_warnings(action="ignore"):
                return not _terms_of(analysis, graph).equals(usual)
        except Exception:
            return True

    table = attribute_table(seen, [], None, [])
    return table[[name for name in table if is_read(name)]]
