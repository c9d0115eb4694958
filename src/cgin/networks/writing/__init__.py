"""Write a completed graph or a table, by the file's extension."""

import csv
import gzip
import io
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import networkx as nx
import pandas as pd

from cgin.files import atomic_path, obstacle
from cgin.networks.reading.formats import suffix
from cgin.networks.simplify import Network, collector_paused
from cgin.networks.writing.flat import Table, flatten, plain, renamed
from cgin.networks.writing.graph_formats import gexf_lines, gml_lines, graphml_lines, xml_text
from cgin.networks.writing.tables import (
    edge_table,
    node_table,
    save_workbook,
    sheet_cell,
    stacked,
    text_cell,
)

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
GRAPH_SUFFIXES = (".graphml", ".gexf", ".gml", *TABLE_SUFFIXES)
MARKUP = {"graphml": graphml_lines, "gexf": gexf_lines, "gml": gml_lines}
CELLS = {"csv": text_cell, "tsv": text_cell, "xlsx": sheet_cell}
DELIMITERS = {"csv": ",", "tsv": "\t"}
# How the graphs and the node tables that are written here begin.
OUR_GRAPH = re.compile(
    r"(imputation\W)?source\Wtarget\Winferred\W"
    r'|.*\n<graphml .*\n<key id="n0" for="node" attr.name="inferred"'
    r'|.*\n<gexf .*\n<graph .*\n<attributes .*\n<attribute id="0" title="inferred"'
    r"|graph \[\n  directed .\n  node \[\n    id 0\n    label .*\n    inferred "
)
OUR_NODES = re.compile(r"Id\WLabel\Winferred")


def graph_files(path: str | Path) -> list[Path]:
    """Return the files that a graph written to `path` takes: a text table has one for its nodes.

    Examples
    --------
    >>> [file.name for file in graph_files("whole.csv.gz")]
    ['whole.csv.gz', 'whole-nodes.csv.gz']
    """
    path = Path(path).expanduser()
    if suffix(path) not in DELIMITERS:
        return [path]
    dot = path.name.lower().rindex(f".{suffix(path)}")
    return [path, path.with_name(f"{path.name[:dot]}-nodes{path.name[dot:]}")]


def check_output(
    path: str | Path,
    inputs: Iterable[str | Path | None] = (),
    suffixes: Collection[str] = GRAPH_SUFFIXES,
    named: bool = True,
) -> Path:
    """Refuse a path that cannot or must not be written. Call it before long work.

    Parameters
    ----------
    path : str or Path
        The file to be written. Nothing is created.
    inputs : iterable of str or Path
        Files that it must not replace, under any name or link. None is skipped.
    suffixes : collection of str
        The extensions that are allowed, with their dots. Text formats may be followed by .gz.
        By default they are a graph's, and then its node table is checked too.
    named : bool
        Whether the user chose this name. If not, it may replace only a file that was written here.

    Examples
    --------
    >>> check_output("whole.pdf", suffixes=TABLE_SUFFIXES)
    Traceback (most recent call last):
    ValueError: Cannot write whole.pdf: its name must end in one of .csv, .tsv, .xlsx.
    """
    path, *companions = graph_files(path)
    kept = [Path(i).expanduser() for i in inputs if i is not None]
    for file in [path, *companions] if suffixes is GRAPH_SUFFIXES else [path]:
        ending = f".{suffix(file)}" if suffix(file) in MARKUP | DELIMITERS else file.suffix
        try:
            cause = obstacle(file, ending, suffixes, kept)
            unnamed = not cause and file.exists() and (file != path or not named)
            if unnamed and not (OUR_GRAPH if file == path else OUR_NODES).match(_start(file)):
                cause = "another file has that name. Move it, or choose another name"
        except OSError as error:
            cause = f"{error.strerror or error}. Choose another path"
        if cause:
            role = "" if file == path else f", the node table of {path.name}"
            raise ValueError(f"Cannot write {file}{role}: {cause}.")
    return path


def _start(path: Path) -> str:
    """Return the first text in a file, or nothing if it is broken."""
    try:
        if suffix(path) == "xlsx":
            return pd.read_excel(path, nrows=0).to_csv(index=False)
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            return file.read(2000).decode(errors="replace")
    except (EOFError, LookupError, ValueError, gzip.BadGzipFile, zipfile.BadZipFile):
        return ""


@collector_paused()
def write_graph(graph: nx.Graph | Network, path: str | Path) -> list[Path]:
    """Write a graph for Gephi, Cytoscape, igraph or a spreadsheet, with its names and attributes.

    Every node and edge gets the attribute ``inferred``, true or false. `read_graph` reads the
    file back.

    Parameters
    ----------
    graph : networkx.Graph or networkx.DiGraph
        A simple graph, such as `Completion.sample` returns.
    path : str or Path
        It ends in .graphml, .gexf, .gml, .csv or .tsv, with or without .gz, or in .xlsx.

    Returns
    -------
    list of Path
        The files written. whole.csv comes with a node table, whole-nodes.csv.

    Examples
    --------
    >>> import cgin, pathlib, tempfile
    >>> path = pathlib.Path(tempfile.mkdtemp()) / "whole.gexf"
    >>> _ = cgin.write_graph(cgin.load_network("grid", side=2), path)
    >>> cgin.read_graph(path).edges["0", "1"]
    {'inferred': False}
    """
    path = check_output(path)
    graph = _named(graph, path)
    nodes = flatten(graph.nodes.values())
    if suffix(path) in MARKUP:
        return _save(path, MARKUP[suffix(path)](graph, nodes, flatten(graph.data)))
    cell = CELLS[suffix(path)]
    tables = edge_table(graph, nodes, cell), node_table(graph.nodes, cell)
    return _save(path, *(stacked([table], cell) for table in tables))


def write_samples(graphs: Iterable[nx.Graph | Network], path: str | Path) -> list[Path]:
    """Write samples as one edge table, whose column ``imputation`` counts them from 1.

    Parameters
    ----------
    graphs : iterable of networkx.Graph
        Samples of one network. A generator is held in memory one graph at a time.
    path : str or Path
        It ends in .csv or .tsv, with or without .gz, or in .xlsx.

    Returns
    -------
    list of Path
        The files written. The node table has each node once. If the samples differ in their
        added nodes, it has each sample's nodes, and a column ``imputation`` too.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "samples.csv"
    >>> files = write_samples([nx.path_graph("ab"), nx.path_graph("abc")], path)
    >>> pd.read_csv(path)["imputation"].tolist(), pd.read_csv(files[1])["Id"].tolist()
    ([1, 2, 2], ['a', 'b', 'c'])
    """
    path = check_output(check_output(path, suffixes=TABLE_SUFFIXES))
    cell = CELLS[suffix(path)]
    everyone: dict = {}
    added = []  # the added nodes of each sample

    def edge_tables() -> Iterator[Table]:
        for number, sample in enumerate(graphs, 1):
            graph = _named(sample, path)
            everyone.update(graph.nodes | everyone)  # a node's first attributes stand
            added.append({node: data for node, data in graph.nodes.items() if data.get("inferred")})
            marks = {"inferred": flatten(graph.nodes.values())["inferred"]}
            numbers = {"imputation": [cell(number)] * len(graph.ends)}
            yield numbers | edge_table(graph, marks, cell, lone=False)
        if not added:
            raise ValueError("There are no samples to write.")

    def node_tables() -> Iterator[Table]:  # runs after the edges are written
        whole = node_table(everyone, cell)
        if all(own == added[0] for own in added):
            yield whole
            return
        blank = dict.fromkeys(whole, ())  # as a sample may lack an attribute of another's nodes
        observed = {node: data for node, data in everyone.items() if not data.get("inferred")}
        for number, own in enumerate(added, 1):
            nodes = observed | own
            yield blank | node_table(nodes, cell) | {"imputation": [cell(number)] * len(nodes)}

    return _save(path, stacked(edge_tables(), cell), stacked(node_tables(), cell))


def write_table(frame: pd.DataFrame | pd.Series, path: str | Path) -> None:
    """Write a table, in which no text can run as a formula.

    Parameters
    ----------
    frame : pandas.DataFrame or pandas.Series
        Its index is written too, unless it only counts the rows.
    path : str or Path
        It ends in .csv or .tsv, with or without .gz, or in .xlsx.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "degrees.csv"
    >>> write_table(pd.DataFrame({"node": ["007", "=A1"], "degree": [2, 1]}), path)
    >>> path.read_text().split()
    ['node,degree', '007,2', "'=A1,1"]
    """
    path = check_output(path, suffixes=TABLE_SUFFIXES)
    table = pd.DataFrame(frame)
    counts = not any(table.index.names) and table.index.equals(pd.RangeIndex(len(table)))
    if isinstance(frame, pd.Series) or not counts:
        table = table.reset_index(allow_duplicates=True)
    rows = [table.columns, *table.itertuples(index=False)]
    cell = CELLS[suffix(path)]
    _save(path, ([cell(plain(value)) for value in row] for row in rows))


def _named(graph: nx.Graph | Network, path: Path) -> Network:
    """Return a graph as arrays, with a distinct text for each name, which the format can hold."""
    if isinstance(graph, nx.Graph):
        graph = Network.of(graph)
    if not isinstance(graph, Network):
        raise ValueError(f"Expected a NetworkX graph, not {type(graph).__name__}.")
    is_xml = suffix(path) in ("graphml", "gexf", "xlsx")
    return replace(graph, nodes=renamed(graph.nodes, xml_text if is_xml else str))


def _save(path: Path, *contents: Iterable[Any]) -> list[Path]:
    """Write lines of markup, or the rows of a table and perhaps of its node table."""
    files = graph_files(path)
    try:
        with ExitStack() as stack:  # no file is replaced until all are written
            for file, content in zip(files, contents, strict=False):
                scratch = stack.enter_context(atomic_path(file))
                if suffix(path) == "xlsx":
                    save_workbook(contents, scratch)  # one file holds both tables
                else:
                    _write(content, scratch, file)
    except OSError as error:
        raise ValueError(f"Cannot write {path}: {error.strerror}. Choose another path.") from error
    return files


def _write(content: Iterable[Any], scratch: Path, name: Path) -> None:
    with scratch.open("wb") as raw:
        packed = name.suffix.lower() == ".gz"  # gzip stores the name; level 9 is ten times as slow
        stream: Any = gzip.GzipFile(name.name, "wb", 4, raw) if packed else raw
        with io.TextIOWrapper(stream, "utf-8", errors="replace", newline="") as file:
            if suffix(name) in MARKUP:
                file.writelines(content)
            else:
                csv.writer(file, delimiter=DELIMITERS[suffix(name)]).writerows(content)
