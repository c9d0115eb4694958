"""Write a file so that a crash leaves either the old one or the new one."""

import os
import secrets
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path


def obstacle(path: Path, ending: str, suffixes: Collection[str], inputs: list[Path]) -> str | None:
    """Say why `path`, whose format is `ending`, cannot or must not be written, if it is so."""
    if path.is_dir():
        return "it is a folder. Give the name of a file"
    if ending.lower() not in suffixes:
        return f"its name must end in one of {', '.join(suffixes)}"
    for other in inputs:
        linked = path.exists() and other.exists() and path.samefile(other)
        if linked or os.path.realpath(path) == os.path.realpath(other):
            return f"it is the same file as {other}, which would be lost. Choose another name"
    if not path.parent.is_dir():
        return f"the folder {path.parent} does not exist. Create it first"
    if not os.access(path.parent, os.W_OK | os.X_OK):
        return f"the folder {path.parent} is not writable. Choose another"
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        return "it exists and is not writable. Choose another name"
    return None


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a scratch file beside `path`, which replaces it if the block succeeds.

    The file keeps its permissions, and its group and owner as far as the user may give them. A
    symbolic link stays one, and its target is replaced. A file with hard links is overwritten in
    place, so that all its names show the new content.
    """
    target = Path(os.path.realpath(path))
    # Not from `tempfile`, whose files and folders only their owner may read.
    scratch = target.with_name(f".cgin-{secrets.token_hex(8)}{path.suffix}")
    try:
        scratch.touch(0o600 if target.is_file() else 0o666, exist_ok=False)
        yield scratch
        with scratch.open("r+b") as file:
            os.fsync(file)  # or a power cut could leave the new name on an empty file
        if target.is_file():
            old = target.stat()
            if old.st_nlink > 1:
                shutil.copyfile(scratch, target)
                return
            with suppress(OSError, AttributeError):  # Windows has no chown
                os.chown(scratch, -1, old.st_gid)  # which any member of the group may do
                os.chown(scratch, old.st_uid, -1)  # and only root
            scratch.chmod(old.st_mode)
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def save(path: Path, text: str) -> None:
    """Write a text file in one step, and make its folder if need be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic_path(path) as scratch:
        scratch.write_bytes(text.encode())
