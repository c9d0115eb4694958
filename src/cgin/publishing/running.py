"""Run a notebook with papermill, in this interpreter whatever the user's Jupyter setup."""

import os
import sys
from pathlib import Path
from subprocess import DEVNULL
from tempfile import TemporaryDirectory
from typing import Any

import papermill
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpec
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode

from cgin.publishing.chapters import locate

# Papermill sees only the name of an error's class, so every kind of ValueError is given that name.
_PLAIN_NAME = "lambda shell, _, error, trace, **__: shell.showtraceback((ValueError, error, trace))"
# The libraries make a million lasting objects, which the collector would keep scanning.
_START = f"""import gc; gc.set_threshold(100_000); del gc
get_ipython().set_custom_exc((ValueError,), {_PLAIN_NAME})"""
_KERNEL = [
    sys.executable,
    "-Pm",
    "ipykernel_launcher",
    "--IPKernelApp.connection_file={connection_file}",
    "--IPKernelApp.ignore_cwd=True",  # a user's own scripts must not shadow a library
    "--HistoryManager.enabled=False",
    f"--IPKernelApp.code_to_run={_START}",
]


def execute(
    stem: str, notebook: NotebookNode, parameters: dict[str, Any], for_site: bool = False
) -> NotebookNode:
    """Return an executed copy of a chapter.

    For the site it runs on one thread in an empty folder. Otherwise it runs in the working folder,
    and a ValueError is a refusal of the reader's parameters, which needs no cell's number.
    """
    with TemporaryDirectory(prefix="cgin-") as folder:
        environment = os.environ | {
            "IPYTHONDIR": folder,  # no start-up files of the user's
            "MPLBACKEND": "module://matplotlib_inline.backend_inline",
            "TQDM_DISABLE": "1",
        }
        if for_site:
            for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
                environment[f"{library}_NUM_THREADS"] = "1"
            for name in filter(os.getenv, ("CGIN_DATA", "CGIN_RESULTS")):
                environment[name] = str(Path(environment[name]).expanduser().absolute())

        class Manager(AsyncKernelManager):
            kernel_spec = KernelSpec(argv=_KERNEL)

            async def start_kernel(self, **_: Any) -> None:  # type: ignore[override]
                cwd = folder if for_site else None
                await super().start_kernel(env=environment, cwd=cwd, stdout=DEVNULL, stderr=DEVNULL)

        failed = []
        try:
            executed = papermill.execute_notebook(
                notebook,
                None,
                parameters,
                progress_bar=False,
                start_timeout=300,
                kernel_manager_class=Manager,
                shutdown_kernel="immediate",
                on_cell_error=lambda cell, **_: failed.append(locate(stem, cell)),
            )
        except papermill.PapermillExecutionError as error:
            if error.ename == "ValueError" and not for_site:
                raise ValueError(error.evalue) from error
            raise ValueError(f"{failed[-1]}: {error.ename}: {error.evalue}") from error
        except DeadKernelError as error:
            raise ValueError(f"Chapter {stem}: its kernel died. Did memory run out?") from error
    executed.metadata.papermill.update(input_path=f"{stem}.ipynb", output_path=None)
    return executed
