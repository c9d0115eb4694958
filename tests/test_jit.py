import os
import subprocess
import sys
from threading import current_thread, main_thread

import numba
import numpy as np
import pytest

from cgin.jit import compiled, in_threads


def double(number):
    return 2 * number


def test_a_function_is_cached_where_a_folder_can_be_written(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path))
    assert compiled()(double)(4) == 8
    assert list(tmp_path.rglob("*.nbi"))


def test_a_function_runs_where_no_folder_can_be_written(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "file" / "folder"))
    monkeypatch.setattr(numba.config, "CACHE_LOCATOR_CLASSES", "UserProvidedCacheLocator")
    function = compiled(fastmath=True)(double)
    assert function(4) == 8
    assert function.signatures


PROGRAM = """
import resource, sys
from cgin.jit import compiled

@compiled()
def inner(number):
    return {factor} * number

@compiled()
def outer(number):
    return inner(number) + 1

for limit in map(int, sys.argv[1:]):
    resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
print(outer(1))
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on a file's size")
def test_a_full_disk_neither_stops_a_run_nor_brings_back_old_code(tmp_path):
    def run(*largest_file):
        command = [sys.executable, program, *map(str, largest_file)]
        cache = {"NUMBA_CACHE_DIR": str(tmp_path)}
        return int(subprocess.check_output(command, env=os.environ | cache))

    program = tmp_path / "program.py"
    program.write_text(PROGRAM.format(factor=2))
    assert run() == 3
    index, code = (max(f.stat().st_size for f in tmp_path.rglob(g)) for g in ("*.nbi", "*.nbc"))
    assert code > 2 * index
    program.write_text(PROGRAM.format(factor=30))
    assert run(index + 100) == 31  # with room for the index alone
    assert run(0) == 31


def test_threads_keep_the_order_and_the_error_state(monkeypatch):
    monkeypatch.setattr("numba.config.NUMBA_NUM_THREADS", 2)
    with np.errstate(divide="ignore"):
        found = in_threads(lambda x: (1 / np.float64(x), current_thread()), [2, 0, 4], True)
    assert [value for value, _ in found] == [0.5, np.inf, 0.25]
    assert main_thread() not in [thread for _, thread in found]


def test_results_do_not_depend_on_the_number_of_threads():
    code = """
import cgin, networkx as nx
split = cgin.hide_nodes(nx.gnm_random_graph(600, 14_500, seed=0), 0.17)
result = cgin.complete(split.seen)
print(cgin.estimate_statistics(result).to_csv(), cgin.evaluate(result, split, 0, "none").to_csv())
"""
    command, limits = [sys.executable, "-c", code], ({"NUMBA_NUM_THREADS": n} for n in "13")
    one, several = (subprocess.check_output(command, env=os.environ | limit) for limit in limits)
    assert one == several and b"efficiency" in one
