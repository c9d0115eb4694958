"""Read a network from a file as its owner saved it."""

import logging
import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx

from cgin.checks import TooLargeError, one_of
from cgin.networks.reading import (
    edge_table,
    formats,
    frames,
    gml_json,
    graphml_gexf,
    header,
    matrix,
    matrix_market,
    names,
    neighbours,
    node_list,
    pajek,
    questionnaire,
    stacks,
    text,
    ties,
    ucinet,
    workbook,
)
from cgin.networks.reading.cells import Cells, Options, Table, Where
from cgin.networks.simplify import Listing, Network, collector_paused, columns_of
from cgin.networks.words import count
from cgin.options import option

logger = logging.getLogger(__name__)


def read_graph(
    path: str | Path,
    *,
    format: str | None = None,
    columns: str | Sequence[str | int] | None = None,
    header: bool | None = None,
    nodes: str | Path | None = None,
    sheet: str | None = None,
    directed: bool | None = None,
    encoding: str | None = None,
    na: str | Sequence[str | float] | None = None,
    where: Mapping[str, Any] | str | None = None,
    quiet: bool = False,
) -> nx.Graph:
    """Read a file as a simple graph, with names as typed and attributes kept.

    Where the file's layout cannot be worked out safely, a ValueError says what to do.

    Parameters
    ----------
    path : str or Path
        An edge list, a matrix or a questionnaire with a row for each respondent (delimited text,
        .xlsx, .dta, .sav, .parquet or .feather), or a Matrix Market, GraphML, GEXF, GML, node-link
        JSON, Pajek or UCINET DL file. Text may be gzipped.
    format : str, optional
        A table's layout ("edges", "two-mode", "matrix", "incidence", "adjlist", "sif") or a kind
        of file ("csv", "tsv", "xlsx", "mtx", "graphml", "gexf", "gml", "json", "pajek", "dl").
    columns : sequence of str or int, optional
        The two columns that hold the ends of an edge, by name or by number from 1. A third one
        holds the weight, or says whether the pair is tied. In a questionnaire, the respondent's
        column and a question, or a part of its wording.
    header : bool, optional
        Whether the table's first row names its columns.
    nodes : str or Path, optional
        A list or table of nodes. It adds nodes that have no edges, and node attributes.
    sheet : str, optional
        The name of the workbook's sheet to read.
    directed : bool, optional
        By default the graph is directed if the file says so, or if it lists some pairs both ways
        and others one way.
    encoding : str, optional
        The text's encoding, such as "cp1251", if it is not UTF-8, UTF-16 or Windows-1252.
    na : str or sequence, optional
        The codes that stand for a missing value, such as "6,9", or "none". By default the usual
        ones, such as -99, are recognised.
    where : dict or str, optional
        Read only the rows with these values: ``{"wave": 2}``, or as text "wave=2,type=like". A
        list of values, or "all", merges their rows.
    quiet : bool
        Do not log the summary, because the caller shows it.

    Returns
    -------
    networkx.Graph or networkx.DiGraph
        ``graph.graph["summary"]`` says in one line what was read, merged and left out. That line
        is also logged: as a warning, if anything was merged or left out. Two-mode nodes have the
        attribute ``bipartite``, and those who did not answer have ``nonrespondent``. Other
        unknown pairs are in ``graph.graph["unknown"]``, and those that cannot have a tie in
        ``graph.graph["impossible"]``.

    Examples
    --------
    >>> import cgin, pathlib, tempfile
    >>> path = pathlib.Path(tempfile.mkdtemp()) / "contacts.csv"
    >>> _ = path.write_text("from,to\\nAna,007\\n007,Bo\\n")
    >>> graph = cgin.read_graph(path)
    >>> list(graph)
    ['Ana', '007', 'Bo']
    >>> graph.graph["summary"]
    "Read 3 nodes and 2 edges from contacts.csv (edge list, columns 'from' and 'to')."
    """
    return read_network(**locals()).graph()


def read_network(
    path: str | Path, quiet: bool, nodes: Any, sheet: Any, directed: Any, **given: Any
) -> Network:
    """Read a file as arrays. It takes every option of `read_graph`."""
    one_of("directed", directed, (None, True, False))
    options = _options(**given)
    path = Path(path).expanduser()
    if nodes is not None:
        nodes = Path(nodes).expanduser()
        options.listed = partial(node_list.read_names, nodes, options.encoding, options=options)
    with formats.named(path), collector_paused():
        listing = _read(path, options, sheet)
        if directed is not None:
            listing.directed = directed
        stacks.note_kinds(listing)
        network = listing.simplified()
    if nodes is not None:
        with formats.named(nodes), collector_paused():
            is_roster = listing.kind.startswith("questionnaire")
            listing.notes += node_list.add_nodes(network.nodes, nodes, options, is_roster)
    names.note_look_alikes(network.nodes, listing.losses)
    edges = count(len(network.ends), "directed edge" if network.directed else "edge")
    start = (
        f"Read {count(len(network.nodes), 'node')} and {edges} from {path.name} ({listing.kind})"
    )
    summary = " ".join("; ".join([start, *listing.notes, *listing.losses]).split()) + "."
    network.about["summary"] = summary
    if not quiet:
        logger.log(logging.WARNING if listing.losses else logging.INFO, summary)
    return network


def _options(format: Any, columns: Any, header: Any, na: Any, where: Any, encoding: Any) -> Options:
    one_of("header", header, (None, True, False))
    if format is not None:
        format = str(format).lower()
        one_of("format", format, formats.FORMATS)
    columns = () if columns is None else _items(columns)
    if len(columns) == 1:
        raise ValueError(f"{option('columns')} takes two names or numbers, and perhaps a weight's.")
    if na is not None:
        na = () if na == "none" else tuple(_items(na))
    return Options(format, columns, header, na, _conditions(where or {}), encoding)


def _items(given: Any) -> Cells:
    items = given if isinstance(given, list | tuple) else str(given).split(",")
    return [str(item).strip() for item in items]


def _conditions(where: Any) -> Where:
    if isinstance(where, str) and re.match("[^,=]+=", where):
        parts = re.findall("([^,=]+)=(.*?)(?=,[^,=]+=|$)", where)
        return {column.strip(): _items(values) for column, values in parts}
    if not isinstance(where, Mapping):
        raise ValueError(f"Name a column and its value, as in {option('where', {'wave': 2})}.")
    return {str(k): _items(v if isinstance(v, list | tuple) else [v]) for k, v in where.items()}


def _read(path: Path, options: Options, sheet: str | None) -> Listing:
    data = formats.load(path)
    extension = formats.suffix(path)
    is_data = extension in frames.PANDAS_READERS
    kind = "data" if is_data else formats.container(data, extension, options.format)
    stated = options.format or extension
    if sheet is not None and kind != "xlsx":
        raise ValueError(f"{option('sheet')} applies only to .xlsx workbooks. Leave it out.")
    if kind == "xlsx":
        table = workbook.read_sheet(data, sheet)
    elif is_data:
        table = frames.read_data_file(path)
        options.header = True
    elif kind == "text":
        delimited = stated if stated in formats.DELIMITED else extension
        table = text.split_text(formats.decode(data, options.encoding), delimited)
    else:
        return _read_graph_format(kind, data, options)
    start = " / ".join(", ".join(row[:6])[:60] for row in table.rows[:3])
    try:
        return _read_table(table, options, stated) if table.rows else table.listing
    except ValueError as error:
        raise type(error)(f"{error} The table starts: {start!r}.") from error


def _read_graph_format(kind: str, data: bytes, options: Options) -> Listing:
    if options.columns or options.header is not None:
        raise ValueError(f"{option('columns')} and {option('header')} apply only to tables.")
    two_mode = options.format in ("two-mode", "incidence")
    readers: dict = {
        "graphml": ("GraphML", graphml_gexf.read_xml),
        "gexf": ("GEXF", graphml_gexf.read_xml),
        "gml": ("GML", gml_json.read_gml),
        "json": ("JSON", gml_json.read_json),
        "pajek": ("Pajek", pajek.read_pajek),
        "dl": ("UCINET DL", partial(ucinet.read_dl, na=options.na)),
        "mtx": ("Matrix Market", partial(matrix_market.read_matrix_market, two_mode=two_mode)),
    }
    name, read = readers[kind]
    declares_encoding = kind in ("graphml", "gexf") and not options.encoding
    source = data if declares_encoding else formats.decode(data, options.encoding)
    listing = Listing(name)
    try:
        read(source, listing)
    except (TooLargeError, formats.RefusedError):
        raise
    except Exception as error:  # a part may be missing, of the wrong kind or nested too deep
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise ValueError(
            f"This is not valid {name} ({cause}). Export it again, or name its real format with "
            f"{option('format')}."
        ) from error
    if two_mode and not any("bipartite" in data for data in listing.nodes.values()):
        raise ValueError(
            f"A {name} file is two-mode only if it says so itself. Leave out "
            f"{option('format')}, and give {option('nodes')} a column 'bipartite' of 0 and 1."
        )
    stacks.select_edges(listing, options.where)
    stacks.check_one_network(
        columns_of(listing.data), listing.sources, listing.targets, options.where
    )
    ties.take_ties(listing, options.na or ())
    return listing


def _read_table(table: Table, options: Options, layout: str) -> Listing:
    header.take_labels(table, options)
    is_adjlist = layout == "adjlist"
    is_fixed = table.attributes or edge_table.konect_kind(table)  # so its rows are edges
    may_be_survey = is_adjlist or not (layout in formats.LAYOUTS or is_fixed)
    if may_be_survey and (survey := questionnaire.read_questionnaire(table, options, is_adjlist)):
        return survey
    if layout in ("sif", "adjlist") and options.columns:
        raise ValueError(f"{option('columns')} needs a heading for each column. Leave it out.")
    if layout == "sif":
        return neighbours.read_sif(table, options)
    neighbours.check_not_metis(table)
    if is_adjlist:
        return neighbours.read_neighbours(table, options)
    is_list = layout in ("edges", "two-mode") or options.columns or options.where or is_fixed
    if not is_list and (listing := matrix.read_matrix(table, options)):
        return listing
    return edge_table.read_edges(table, options, layout in ("csv", "tsv") and not options.columns)
