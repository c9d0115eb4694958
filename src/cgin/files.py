"""Write a file so that a crash leaves either the old one or the new one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a scratch path of the same name, which replaces `path` if the block succeeds.

    The file keeps its permissions. A symbolic link stays one, and its target is replaced. A file
    with hard links is overwritten in place, so that all its names show the new content.
    """
    target = Path(os.path.realpath(path))
    with TemporaryDirectory(dir=target.parent, prefix=".cgin-") as folder:
        scratch = Path(folder, path.name)
        yield scratch
        if target.is_file() and target.stat().st_nlink > 1:
            shutil.copyfile(scratch, target)
            return
        if target.is_file():
            shutil.copymode(target, scratch)
        scratch.replace(target)
