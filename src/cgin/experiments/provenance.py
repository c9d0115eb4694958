"""The libraries and the processor that a result was computed with."""

import os
import platform
import re
from functools import cache
from importlib.metadata import version
from pathlib import Path

LIBRARIES = ("torch", "torch-geometric", "numpy", "scipy", "scikit-learn", "networkx", "numba")


@cache
def provenance(device: str = "cpu") -> dict[str, str]:
    """Return the `versions` that a result's digits depend on, and the `hardware`."""
    listed = [f"{name} {version(name)}" for name in ("cgin", *LIBRARIES)]
    cpuinfo = Path("/proc/cpuinfo")
    text = cpuinfo.read_text() if cpuinfo.exists() else ""
    facts = dict(re.findall(r"^(model name|cpu family|model)\s*: (.*)$", text, re.MULTILINE))
    name = platform.processor() or platform.machine()
    if len(facts) == 3:  # Linux also tells the processor's generation
        name = f"{facts['model name']} (family {facts['cpu family']} model {facts['model']})"
    if "cuda" in str(device):
        import torch

        name = f"{torch.cuda.get_device_name(device)} with {name}"
    return {
        "versions": "; ".join([f"python {platform.python_version()}", *listed]),
        "hardware": f"{name}; {os.cpu_count()} cores; {platform.system()}",
    }
