"""Read Stata, SPSS, Parquet and Feather files as tables, through pandas."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from cgin.networks.reading import formats, text
from cgin.networks.reading.cells import Table

# Each extension's reader, and the package that it needs.
PANDAS_READERS = {
    "dta": (pd.read_stata, "pandas"),
    "sav": (pd.read_spss, "pyreadstat"),
    "parquet": (pd.read_parquet, "pyarrow"),
    "feather": (pd.read_feather, "pyarrow"),
}


def read_data_file(path: Path) -> Table:
    """Return the table, with its header as the first row. Labelled values are their labels."""
    read, package = PANDAS_READERS[formats.suffix(path)]
    try:
        frame = read(path)
    except ImportError as error:
        raise ValueError(
            f"It needs the package {package}. Run 'pip install {package}', or save it as .csv."
        ) from error
    except Exception as error:  # each reader has errors of its own for a broken file
        raise ValueError(f"pandas cannot read it ({error}). Save it again, or as .csv.") from error
    return as_table(frame)


def as_table(frame: pd.DataFrame, quoting: Any = None) -> Table:
    """Return a pandas table as it would be read from a file."""
    # In SPSS, a roster's names are in the labels of numbered columns such as Q2_1.
    labels = frame.attrs.get("column_names_to_labels", {})
    numbered = {
        name: label for name, label in labels.items() if label and re.search(r"_\d+$", name)
    }
    frame = frame.convert_dtypes()  # which makes 7.0 a whole number again
    for name in frame.select_dtypes(object, exclude="string"):
        frame[name] = frame[name].map(lambda v: ";".join(map(str, v)) if np.ndim(v) else v)
    # pandas.read_csv makes up a heading where there is none.
    heads = [re.sub(r"^Unnamed: \d+$", "", str(numbered.get(name, name))) for name in frame]
    saved = frame.to_csv(sep="\t", header=heads, index=has_names(frame), quoting=quoting)
    return text.split_text(saved, "tsv")


def has_names(frame: pd.DataFrame) -> bool:
    """Say whether a table's index holds more than the numbers of its rows."""
    return any(frame.index.names) or frame.index.inferred_type in ("string", "mixed")
