"""Read a list or table of nodes."""

from collections.abc import Collection
from pathlib import Path

from cgin.networks.reading import formats, frames, header, stacks, workbook
from cgin.networks.reading.cells import (
    Cells,
    Column,
    Names,
    Options,
    Table,
    node_values,
    numbered,
    numeric,
    records,
    unescape,
)
from cgin.networks.reading.names import bare, check_not_alike, one_spelling
from cgin.networks.reading.text import split_text
from cgin.networks.simplify import Listing, check_size
from cgin.networks.words import count, some, words

KEYS = {"id", "name", "node", "label"}  # the headings of a column of names


def read_names(
    path: str | Path,
    encoding: str | None = None,
    known: Collection[str] = (),
    options: Options | None = None,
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
    path = Path(path).expanduser()
    with formats.named(path):
        return list(_read(path, set(known), options or Options(encoding=encoding)).nodes)


def add_nodes(held: dict, path: Path, options: Options, is_roster: bool) -> Cells:
    """Add every listed node, with the columns that have headings, and return what to say of it.

    Whoever is added to a questionnaire's roster has no row there, and so is a non-respondent.
    """
    listing = _read(path, set(held), options)
    new = [name for name in listing.nodes if name not in held]
    check_not_alike(listing.nodes, held)
    if len(new) == len(listing.nodes) >= len(held):
        raise ValueError(
            f"None of its names (such as {new[0]!r}) is in the network (which has "
            f"{next(iter(held))!r}). Name the nodes in the same way in both files."
        )
    check_size(len(held) + len(new))
    mark = {"nonrespondent": True} if is_roster else {}
    for name, data in listing.nodes.items():
        held[name] = held.get(name, mark) | data
    added = (
        f"{path.name} added {count(len(new), 'non-respondent' if mark else 'node')} with no edges"
    )
    if new:
        added += f" ({some(new)})"
    return [added, *(f"in {path.name}, {loss}" for loss in listing.losses)]


def _read(path: Path, known: Names, options: Options) -> Listing:
    table = _table(path, options.encoding, known)
    _trim(table, known)
    key = _key(table, known)
    if _lacks_names(key, known):
        names = _number_rows(table, known, options)
        stem = path.name.partition(".")[0]
        heads = [f"{stem} {number}" for number in numbered(table.width)]
        table.heads = table.heads or (heads if table.width > 1 else [stem])
    else:
        if len(table.rows) > 1.2 * len(key.names):  # a row for each node and wave, and no slip
            stacks.select_rows(table, {k: v for k, v in options.where.items() if k in table.heads})
        names = table.columns(key.place + 1)[-1].cells
    details = [column for column in table.columns(table.width) if column.cells != names]
    if details and not table.heads:
        table.listing.losses.append("ignored the unnamed columns")
    names = [name if name in known else unescape(name) for name in names]
    spelling = one_spelling(known.union(names), known)
    rows = records(node_values(table, details, options))
    for line, name, data in zip(table.lines, names, rows, strict=False):
        held = table.listing.nodes.setdefault(spelling.get(name, name), {})
        if not name or held | data != data | held:
            fault = f"{name!r} comes again with other values" if name else "the name is missing"
            raise ValueError(f"On line {line} {fault}. Give each node one name and one row.")
        held.update(data)
    return table.listing


def _key(table: Table, known: Names) -> Column:
    """Return the column that is likeliest to hold the names."""
    return max(
        table.columns(table.width),
        key=lambda c: (len(known & c.names), " ".join(c.title) in KEYS, bool(c.title)),
    )


def _trim(table: Table, known: Names) -> None:
    """Leave a row for each node, and refuse a table that has none or is out of shape."""
    if len(table.rows) == 1 and (len(known & set(table.rows[0])) > 1 or not known):  # on one line
        table.rows = [[name] for name in table.rows[0] if name]
        table.lines *= len(table.rows)
    if table.rows and _is_headed(table, known):
        table.take_header()
    header.drop_footers(table, known)
    if not table.rows:
        raise ValueError("It lists no nodes. Write one name on each line.")
    first = table.rows[0]
    # A row that starts with a name is a node's, even if it has words such as "refused" for numbers.
    if known.isdisjoint(first) and (first[0][:1] in "([" or header.headings(first[:1])):
        header.check_one_header(table)
    if table.width > 10 * max(len(table.heads), len(first), 10):
        raise ValueError(f"One of its lines has {table.width} columns. Give each a heading.")


def _lacks_names(key: Column, known: Names) -> bool:
    """Say whether nodes are numbered, and the likeliest column has many rows but no names."""
    if not 3 < len(known) <= 2 * len(key.cells) or not all(map(str.isdecimal, known)):
        return False
    distinct = set(map(bare, key.cells))
    has_decimals = key.numeric and not all(map(str.isdecimal, distinct))
    is_list = 4 * len(distinct) > 3 * len(key.cells) and not has_decimals
    return not is_list and 2 * len(distinct.intersection(map(bare, known))) <= len(known)


def _number_rows(table: Table, known: Names, options: Options) -> Cells:
    """Return the names for labels or features that have a row for each numbered node."""
    last = max(map(int, known))
    height = len(table.rows)
    first = 0 if "0" in known else last + 1 - height
    is_node_table = options.listed is not None  # and no list of the missing
    if not is_node_table or first not in (0, 1) or height <= last - first:
        raise ValueError(
            f"Its {height:,} rows seem to hold values and no names, and the nodes are numbered up "
            f"to {last:,}. Add a column 'id' that gives each row's node."
        )
    table.listing.losses.append(f"took the rows for nodes {first} to {first + height - 1:,}")
    return numbered(height, first)


def _table(path: Path, encoding: str | None, known: Names) -> Table:
    """Split lines only as far as that finds the known names: "Bo Chen" may be one of them."""
    if formats.suffix(path) in frames.PANDAS_READERS:
        return frames.read_data_file(path)
    data = formats.load(path)
    if data.startswith(b"PK\x03\x04"):
        return workbook.read_sheet(data, None, workbook.NODE_SHEET)
    text = formats.decode(data, encoding)
    whole = Table()
    for number, line in enumerate(text.splitlines(), 1):
        name = line.strip()
        if name in known or not name.startswith(("#", "%")):
            whole.add(number, [name[1:-1] if name[:1] == name[-1:] == '"' else name])
    split = split_text(text, formats.suffix(path))
    barred = "|" in text and not any(mark in text for mark in ",;\t")  # as in sp|P04637|P53
    worded = split.spaced and not numeric(text[:100].split())
    tables = (whole, split) if worded or barred else (split, whole)
    return max(tables, key=lambda table: len(known & set().union(*table.rows)))


def _is_headed(table: Table, known: Names) -> bool:
    """Remove any title, and say whether the first row is a header."""
    comment = table.comments[-1] if table.comments else []
    first = table.rows[0]
    unheaded = known.intersection(first) or not header.headings(first)
    if len(comment) >= len(first) > 1 and header.headings(comment) and unheaded:
        table.heads = comment  # as from Netzschleuder: "# index, name, _pos"
        return False
    if first[0] and first[0] not in known:
        table.drop_titles(header.count_titles(table))
    first, *rest = table.rows
    # pandas heads an unnamed column 0, and leaves the index's heading empty.
    if not first[0] or (first == ["0"] and not numeric(known or table.rows[-1])):
        return True
    if known.intersection(first):
        return False
    alike = any(words(row[0])[:1] == words(first[0])[:1] for row in rest)  # Student A, Student B
    numbers = header.tops_numbers(table.rows) and (len(first) > 1 or not known or numeric(known))
    if numbers or first == ["x"] or (header.headings(first) and not alike):
        return True
    stands_out = len(first) > 1 or (len(rest) > 1 and all(row[0] in known for row in rest))
    if stands_out and not alike and not any(cell.lstrip("-")[:1].isdigit() for cell in first):
        check_not_alike(first[:1], known)
        raise ValueError(
            f"Line {table.lines[0]} ({', '.join(first[:4])}) could be a header or a node. "
            "Start the file with a header that calls the column of names 'id'."
        )
    return False
