"""Put a built site into a folder that may also hold the user's own files."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from cgin.files import save


def publish(site: Path, folder: Path) -> None:
    """Copy `site` into `folder`, and remove what only an earlier build had."""
    names = {path.relative_to(site).as_posix() for path in site.rglob("*") if path.is_file()}
    manifest = folder / ".cgin-site"  # the files that a build put there, one a line
    listed = manifest.read_text("utf-8").splitlines() if manifest.is_file() else []
    earlier = {n for n in listed if (folder / n).resolve().is_relative_to(folder.resolve())}
    if taken := [name for name in names - earlier if (folder / name).exists()]:
        raise ValueError(
            f"The site would replace {folder / min(taken)}, which no build put there. "
            "Choose another folder, or move that file."
        )
    for name in earlier - names:
        stale = folder / name
        stale.unlink(missing_ok=True)
        with suppress(OSError):  # only empty folders go
            os.removedirs(stale.parent)
    save(manifest, "\n".join(sorted(names)))  # first, so that an interrupted copy is known as ours
    for name in names:
        copy = folder / name
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(site / name, copy)
