"""Find the files of the real networks: in `CGIN_DATA`, in the cache, or on the web."""

import os
import tomllib
from pathlib import Path
from typing import NamedTuple

import pooch


class Source(NamedTuple):
    """Where a data set comes from."""

    url: str
    sha256: str
    credit: str

    @property
    def file(self) -> str:
        return Path(self.url).name


# The files of the "paper", and of "further" networks, "surveys" and "gaps".
GROUPS = tomllib.loads(Path(__file__).with_name("sources.toml").read_text("utf-8"))
FILES = {name: Source(**source) for group in GROUPS.values() for name, source in group.items()}
# The file of attributes that goes with a network.
PEOPLE = {
    "lazega-friends": "lazega-people",
    "lazega-advice": "lazega-people",
    "high-school": "high-school-people",
    "email": "email-people",
}


def data_folder() -> Path:
    """Return the folder in `CGIN_DATA`, or else the user's cache."""
    return Path(os.getenv("CGIN_DATA") or pooch.os_cache("cgin")).expanduser()


def locate(name: str) -> Path:
    """Return where a data set's file lies, or else where it belongs."""
    folder = data_folder()
    folders = folder, folder / "attributed", folder / "gaps", pooch.os_cache("cgin")
    paths = [each / FILES[name].file for each in folders]
    return next(filter(Path.is_file, paths), paths[0])


def fetch(name: str) -> Path:
    """Return the checked file of a data set. Nothing is downloaded when `CGIN_DATA` is set."""
    source = FILES[name]
    path = locate(name)
    cure = f"Download {source.url} and save it as {path}."
    if os.getenv("CGIN_DATA"):
        if not path.is_file():
            raise ValueError(f"CGIN_DATA is set, but lacks {source.file}. {cure}")
        if pooch.file_hash(str(path)) != source.sha256:
            raise ValueError(f"{source.file} has the wrong checksum. {cure}")
        return path
    log = pooch.get_logger()
    was_disabled = log.disabled
    log.disabled = True  # it would print local paths on a page
    try:
        pooch.retrieve(source.url, source.sha256, path.name, path.parent)
        return path
    except OSError as error:
        raise ValueError(f"Could not download the network {name!r}. {cure}") from error
    except ValueError as error:
        raise ValueError(
            f"The download of {name!r} has the wrong checksum, and was discarded. {cure}"
        ) from error
    finally:
        log.disabled = was_disabled


def is_available(name: str) -> bool:
    """Say whether a network loads with no connection."""
    return all(locate(part).is_file() for part in {name, PEOPLE.get(name, name)} & set(FILES))
