"""The experiments that go beyond the paper. Each module lists its own in `EXPERIMENTS`."""

from cgin.networks.datasets import REAL_NETWORKS

VARIED = (*REAL_NETWORKS, "grid", "triangular", "tree", "ba", "sfhh", "ca-grqc")
BIASED = ("hubs", "fringe", "snowball")
