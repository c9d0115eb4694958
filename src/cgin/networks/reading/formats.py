"""Open a file, and tell which kind it is."""

import gzip
import io
import logging
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet

from cgin.checks import TooLargeError
from cgin.options import option

logger = logging.getLogger(__name__)
MAX_BYTES = 1_000_000_000  # after unpacking
ANY_PACKING = 20_000_000  # past so many bytes unpacked, ...
MAX_PACKING = 200  # ... a file may be only so many times its packed size
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]
FENCED = re.compile(r"\A```\w*([\r\n].*)```\s*\Z", re.DOTALL)  # as copied from Markdown
LAYOUTS = ("edges", "two-mode", "matrix", "incidence", "adjlist", "sif")
DELIMITED = ("csv", "tsv", "sif")
PROLOGUE = rb"\A[^\w<]*((?><!--[\s\S]*?-->|<[?!][^>]*>)\s*)*"  # of XML
SIGNATURES = {
    "mtx": rb"\A\W*%MatrixMarket",
    "graphml": PROLOGUE + rb"<(\w+:)?graphml\b",
    "gexf": PROLOGUE + rb"<(\w+:)?gexf\b",
    "json": rb"\A[^\w{\"]*\{\s*\"",
    "gml": rb"^\W{0,3}graph\s*\[",
    "pajek": rb"^\W{0,3}\*vertices[ \t]+\d",
    "dl": rb"\A\W*dl[\s,][\s\S]*?\bn[rc]?[ =]+\d[\s\S]*?\bdata *:",
}
KINDS = ("xlsx", *SIGNATURES)
FORMATS = (*LAYOUTS, "csv", "tsv", *KINDS)
FOREIGN = {
    "a NumPy or SciPy array (.npy, .npz)": rb"\A(\x93NUMPY|PK\x03\x04[\s\S]{,26}[\w.]+\.npy)",
    "a web page, or XML such as XGMML": rb"\A\s*(<\?xml|<!doctype|<html|<graph )",
    "a JSON list": rb"\A\s*\[\s*[\[{\"]",
    "Graphviz DOT": rb"\A\s*(strict )?(di)?graph[^\n,]*\{",
    "DIMACS": rb"^p [a-z]+ \d+ \d+ *$",
    "GDF": rb"\A\W*nodedef>",
    "NetDraw's VNA": rb"\A\W*\*(node|tie) data",
    "NetworkX's multi-line adjacency list": rb"^[^{\n]+ \d+\n[^{\n]+ \{.*\}$",
}
FOREIGN_SUFFIXES = "xls ods zip tar bz2 xz zst 7z dot gv tgf gt mat rds rdata pt pkl"
CONVERT = "which is not read. Save the network as an edge list (.csv) or as .graphml."


class RefusedError(ValueError):
    """The file is valid in its format, but is not one network as it stands."""


@contextmanager
def named(path: Path) -> Iterator[None]:
    """Put the file's name before the message of any error in reading it."""
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise ValueError(f"Cannot read {path}: {cause}. Check the path and the file.") from error
    except ValueError as error:
        kind = TooLargeError if isinstance(error, TooLargeError) else ValueError
        raise kind(f"{path.name}: {error}") from error


def load(path: Path) -> bytes:
    """Return a file's bytes, unpacked if it is gzipped."""
    size = path.stat().st_size
    check_bytes(size, size)
    data = path.read_bytes()
    if data.startswith(b"\x1f\x8b"):
        too_much = min(MAX_BYTES, MAX_PACKING * size) + ANY_PACKING
        data = gzip.open(io.BytesIO(data)).read(too_much)  # noqa: SIM115
        check_bytes(len(data), size)
    return data


def check_bytes(size: int, packed: int) -> None:
    """Refuse a file that is too large to hold in memory as a graph."""
    if size > MAX_BYTES:
        raise TooLargeError(
            f"The file is past the limit of {MAX_BYTES // 10**6:,} MB, unpacked. Save only the "
            "columns that you need, or one part of the network."
        )
    if size > max(ANY_PACKING, MAX_PACKING * packed):
        raise TooLargeError(
            f"The file unpacks past the limit of {MAX_PACKING} times its size, so it mostly "
            "repeats itself. Remove the repeated rows or, if it is a large matrix, unpack it first."
        )


def decode(data: bytes, encoding: str | None) -> str:
    """Return the text of a file."""
    if not encoding:
        encoding = chardet.detect(
            data, max_bytes=len(data) + 1, include_encodings=ENCODINGS, no_match_encoding=None
        )["encoding"]
        if encoding == "Windows-1252" and not data.isascii():  # other code pages look just like it
            logger.warning(
                "Read as %s. If names look wrong, give %s.", encoding, option("encoding")
            )
    try:
        return FENCED.sub(r"\1", data.decode(encoding or "utf-8").lstrip("\ufeff"))
    except LookupError as error:
        raise ValueError(f"Unknown encoding {encoding!r}. Give a name such as cp1251.") from error
    except UnicodeError as error:
        raise ValueError(
            f"This is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. Name its encoding "
            f"with {option('encoding')}, such as cp1251 or shift_jis, or save it as UTF-8."
        ) from error


def suffix(path: Path) -> str:
    """Return the extension in lower case, without its dot or a final .gz."""
    return Path(path.name.lower().removesuffix(".gz")).suffix[1:]


def container(data: bytes, extension: str, format: str | None) -> str:
    """Return "text", "xlsx" or one of the `SIGNATURES`."""
    if format in KINDS:
        return format
    if not format and extension in FOREIGN_SUFFIXES.split():
        raise ValueError(f"This is a .{extension} file, {CONVERT}")
    # Signatures are ASCII, which UTF-16 pads with zeros.
    start = re.sub(rb"\r\0?\n?", b"\n", data[:20_000]).replace(b"\0", b"")
    for kind, signature in (SIGNATURES | FOREIGN).items():
        if format not in DELIMITED and re.search(rb"(?im)" + signature, start):
            if kind in FOREIGN:
                raise ValueError(f"This is {kind}, {CONVERT}")
            return kind
    if data.startswith(b"PK\x03\x04"):
        return "xlsx"
    return extension if not format and extension in KINDS and data.strip() else "text"
