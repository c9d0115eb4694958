"""The libraries and the processor that a result was computed with."""

import os
import platform
import re
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

LIBRARIES = ("torch", "torch-geometric", "numpy", "scipy", "scikit-learn", "networkx", "numba")


@cache
def provenance(device: str = "cpu") -> dict[str, str]:
    """Return the `versions` that a result's digits depend on, and the `hardware`."""
    libraries = "; ".join(f"{name} {version(name)}" for name in ("cgin", *LIBRARIES))
    name = platform.processor() or platform.machine()
    with suppress(OSError, KeyError):  # Linux also tells the processor's generation
        facts = dict(re.findall(r"(.+?)\s*: (.*)", Path("/proc/cpuinfo").read_text()))
        name = f"{facts['model name']} (family {facts['cpu family']} model {facts['model']})"
    if "cuda" in str(device):
        import torch

        name = f"{torch.cuda.get_device_name(device)} with {name}"
    return {
        "versions": f"python {platform.python_version()}; {libraries}",
        "hardware": f"{name}; {os.cpu_count()} cores; {platform.system()}",
    }
