"""Read a list or table of nodes."""

from collections.abc import Collection
from pathlib import Path
from unicodedata import normalize

import networkx as nx

from cgin.networks.reading.cells import (
    NUMBER,
    Table,
    all_match,
    attributes,
    records,
    transpose,
    unescape,
)
from cgin.networks.reading.formats import decode, load, named, suffix
from cgin.networks.reading.header import count_titles, is_heading, tops_numbers
from cgin.networks.reading.text import split_text
from cgin.networks.reading.workbook import NODE_SHEET, read_sheet
from cgin.networks.simplify import Record, check_size
from cgin.networks.words import count, words

KEYS = (("id",), ("name",), ("node",), ("label",))


def read_names(
    path: str | Path, encoding: str | None = None, known: Collection[str] = ()
) -> list[str]:
    """Return the names in a list of nodes, one a line, or in a table's column of names.

    `known`, such as the network's nodes, tells a header from a name, and which column holds them.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "absent.csv"
    >>> _ = path.write_text("name\\nAna Lee\\n007\\n")
    >>> read_names(path)
    ['Ana Lee', '007']
    """
    with named(path := Path(path).expanduser()):
        return list(_read(path, encoding, set(known), []))


def add_nodes(graph: nx.Graph, path: Path, encoding: str | None, notes: list[str]) -> None:
    """Add every listed node. Columns that have headings become its attributes."""
    nodes = _read(path, encoding, set(graph), notes)
    new = [name for name in nodes if name not in graph]
    if len(new) == len(nodes) >= len(graph):
        raise ValueError(
            f"None of its names (such as {new[0]!r}) is in the network (which has "
            f"{next(iter(graph))!r}). Name the nodes in the same way in both files."
        )
    check_size(len(graph) + len(new))
    graph.add_nodes_from(nodes.items())
    such = f" ({', '.join(map(repr, new[:3]))}{', …' * (len(new) > 3)})" if new else ""
    notes.append(f"{path.name} added {count(len(new), 'node')} with no edges{such}")


def _read(path: Path, encoding: str | None, known: set[str], notes: list[str]) -> dict[str, Record]:
    table = _table(path, encoding, known)
    if len(table.rows) == 1 and (len(known & set(table.rows[0])) > 1 or not known):  # on one line
        table.rows = [[name] for name in table.rows[0] if name]
    heads = _take_header(table, known) if table.rows else []
    if not table.rows:
        raise ValueError("It lists no nodes. Write one name on each line.")
    width = max(len(heads), *map(len, table.rows))
    if width > 10 * max(len(heads), len(table.rows[0]), 10):
        raise ValueError(f"One of its lines has {width} columns. Give each a heading.")
    cells = transpose(table.rows, width)

    def fit(i: int) -> tuple[int, bool, bool]:
        title = words("".join(heads[i : i + 1]))
        return len(known.intersection(cells[i])), title in KEYS, bool(title)

    key = max(range(width), key=fit)
    spelling = {normalize("NFC", name): name for name in known}
    names = [
        n if n in known else spelling.get(normalize("NFC", unescape(n)), n) for n in cells[key]
    ]
    if "" in names:
        line = table.lines[names.index("")]
        raise ValueError(f"On line {line} the node's name is missing. Add it, or delete the line.")
    others = [i for i in range(width) if i != key and cells[i] != cells[key]]
    if others and not heads:
        notes.append(f"ignored the unnamed columns of {path.name}")
    nodes: dict[str, Record] = {}
    for name, data in zip(names, records(attributes(heads, cells, others)), strict=False):
        nodes.setdefault(name, {}).update(data)
    return nodes


def _table(path: Path, encoding: str | None, known: set[str]) -> Table:
    """Split lines only as far as that finds the known names: "Bo Chen" may be one of them."""
    data = load(path)
    if data.startswith(b"PK\x03\x04"):
        return read_sheet(data, None, NODE_SHEET)
    text = decode(data, encoding)
    whole = Table()
    for number, line in enumerate(text.splitlines(), 1):
        name = line.strip()
        if name in known or not name.startswith(("#", "%")):
            whole.add(number, [name[1:-1] if name[:1] == name[-1:] == '"' else name])
    split = split_text(text, suffix(path))
    barred = "|" in text and not any(mark in text for mark in ",;\t")  # as in sp|P04637|P53
    tables = (whole, split) if split.spaced or barred else (split, whole)
    found = [len(known & {cell for row in table.rows for cell in row}) for table in tables]
    return tables[found[1] > found[0]]


def _take_header(table: Table, known: set[str]) -> list[str]:
    comment, first = table.comments[-1] if table.comments else [], table.rows[0]
    unheaded = known.intersection(first) or not any(map(is_heading, first))
    if len(comment) >= len(first) > 1 and any(map(is_heading, comment)) and unheaded:
        return comment  # as from Netzschleuder: "# index, name, _pos"
    table.drop_titles(count_titles(table) if first[0] and first[0] not in known else 0)
    first, *rest = table.rows
    # pandas heads an unnamed column 0, and leaves the index's heading empty.
    if (len(first) > 1 and not first[0]) or (
        first == ["0"] and not all_match(NUMBER, known or table.rows[-1])
    ):
        return table.pop()
    if known.intersection(first):
        return []
    alike = any(words(row[0])[:1] == words(first[0])[:1] for row in rest)  # Student A, Student B
    numbers = tops_numbers(table.rows) and (len(first) > 1 or not known or all_match(NUMBER, known))
    if numbers or first == ["x"] or (any(map(is_heading, first)) and not alike):
        return table.pop()
    stands_out = len(first) > 1 or (len(rest) > 1 and all(row[0] in known for row in rest))
    if stands_out and not alike and not any(cell[:1].isdigit() for cell in first):
        raise ValueError(
            f"Line {table.lines[0]} ({', '.join(first[:4])}) could be a header or a node. "
            "Start the file with a header that calls the column of names 'id'."
        )
    return []
