"""What runs inside a chapter's kernel, where an exception is still an object."""

import os
from pathlib import Path
from typing import Any

REFUSAL_FILE = "CGIN_REFUSAL_FILE"


def load_ipython_extension(shell: Any) -> None:
    """Record the message of any ValueError: papermill would see only its class's name."""

    def record(result: Any) -> None:
        if isinstance(result.error_in_exec, ValueError):
            Path(os.environ[REFUSAL_FILE]).write_text(str(result.error_in_exec), "utf-8")

    shell.events.register("post_run_cell", record)
