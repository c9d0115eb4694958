"""Which node attributes can help to predict ties."""

import pandas as pd


def usable(table: pd.DataFrame) -> pd.DataFrame:
    """Return the columns of `table` that are neither constant nor different for every node."""
    kinds = table.astype(str).nunique()
    return table.loc[:, (kinds > 1) & (kinds < len(table))]
