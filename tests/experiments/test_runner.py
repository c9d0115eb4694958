import logging
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

import cgin
from cgin.experiments import (
    EXPERIMENTS,
    compute,
    grid,
    load_results,
    load_scores,
    reproduce,
    verification,
    verify,
)
from cgin.experiments.execution import execute, provenance
from cgin.experiments.runner import Summary
from cgin.experiments.tasks import match, score


def test_stored_scores_are_those_of_the_public_calls(declare):
    declare("one", seed=[2])
    reproduce(jobs=1)
    split = cgin.hide_nodes(cgin.load_network("karate"), 0.2, 2)
    expected = cgin.evaluate(cgin.complete(split.observed, 7, "random-de", 2), split, 2)
    pd.testing.assert_frame_equal(load_scores("one")[list(expected)], expected, atol=1e-4)
    row = load_results("one").iloc[0]
    assert row.command == "cgin reproduce one" and row.width == 64 and "numpy" in row.versions


def test_a_shared_run_is_computed_once(declare):
    declare("one")
    declare("two", seed=range(5), settings=[{"width": 64}])  # the default, spelt out
    assert reproduce(["one"], jobs=1) == Summary(3, 0, [])
    assert reproduce(jobs=1) == Summary(2, 3, [])
    assert reproduce(jobs=1) == Summary(0, 5, [])
    assert reproduce(["one"], jobs=1, fresh=True) == Summary(3, 0, [])
    assert list(load_results("two").seed) == [0, 1, 2, 3, 4]


def test_a_changed_default_is_never_reused(declare, monkeypatch):
    declare("one")
    reproduce(jobs=1)
    monkeypatch.setattr("cgin.methods.random_de.Settings.__init__.__defaults__", (8,))
    with pytest.raises(ValueError, match="3 were made with other settings"):
        verify(1)
    assert reproduce(jobs=1) == Summary(3, 0, [])
    assert list(load_results("one").width) == [8, 8, 8]


def test_a_failed_run_is_reported_and_loses_no_other(declare):
    declare("one", fraction=[0.2, 7], seed=[0, 1])
    summary = reproduce(jobs=1)
    assert summary.computed == len(load_results("one")) == 2
    assert len(summary.failures) == 2 and "fraction must lie" in summary.failures[0]


def test_a_recomputation_that_fails_keeps_the_stored_runs(declare, monkeypatch):
    declare("one")
    reproduce(jobs=1)
    monkeypatch.setattr("cgin.experiments.tasks.load_network", None)
    assert len(reproduce(jobs=1, fresh=True).failures) == len(load_results("one")) == 3


def test_a_stopped_recomputation_resumes(declare, monkeypatch):
    def stopped(*arguments):
        yield next(execute(*arguments))
        raise KeyboardInterrupt

    declare("one")
    reproduce(jobs=1)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("cgin.experiments.runner.execute", stopped)
        reproduce(jobs=1, fresh=True)
    assert reproduce(jobs=1) == Summary(2, 1, [])
    assert reproduce(jobs=1) == Summary(0, 3, [])


def test_a_run_on_a_gpu_keeps_its_planned_key_and_names_its_device(declare, monkeypatch):
    import torch

    asked = []

    def cpu_in_place_of(device):
        asked.append(device)
        return torch.device("cpu")

    monkeypatch.setattr("cgin.methods.gin.training.torch_device", cpu_in_place_of)
    monkeypatch.setattr(torch.cuda, "get_device_name", lambda device: "Some GPU")
    monkeypatch.setattr("cgin.experiments.execution.provenance", provenance.__wrapped__)  # no cache
    declare("one", method=["cgin"], settings=[{"epochs": 2}], seed=[0])
    declare("two", seed=[0])
    assert reproduce(jobs=1, device="cuda") == Summary(2, 0, []) and asked == ["cuda"]
    moved, plain = (load_results(name).iloc[0] for name in ("one", "two"))
    assert moved.key == EXPERIMENTS["one"]()[0].key
    assert (moved.device, moved.epochs) == ("cuda", 2) and "Some GPU" in moved.hardware
    assert "device" not in plain and "GPU" not in plain.hardware
    assert reproduce(jobs=1) == Summary(0, 2, [])


def test_a_runs_seconds_count_the_work_of_its_other_threads():
    def work():
        while time.thread_time() < 0.05:
            pass

    def task():
        with ThreadPoolExecutor(1) as pool:
            pool.submit(work).result()
        return {}

    assert compute(grid(task)).seconds.item() >= 0.05


def test_a_killed_worker_ends_in_a_message():
    with pytest.raises(ValueError, match="worker was killed"):
        list(execute(grid(os._exit, status=[1]), jobs=2))


def test_a_damaged_file_is_refused_and_kept(declare, tmp_path):
    declare("one")
    (tmp_path / "one.csv").write_text("my,own\n1,2\n")
    with pytest.raises(ValueError, match="not a whole file of results"):
        reproduce(jobs=1)
    assert (tmp_path / "one.csv").read_text() == "my,own\n1,2\n"


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGKILL"])
def test_it_resumes_after_being_stopped(declare, tmp_path, stop):
    program = (
        # A shell's background jobs inherit an ignored SIGINT, so put Ctrl-C's usual effect back.
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from cgin.experiments import *; from cgin.experiments.tasks import score;"
        "EXPERIMENTS['one'] = lambda: "
        "grid(score, network=['karate'], method=['random-de'], seed=range(60));"
        "reproduce(['one'], jobs=2)"
    )
    command = [sys.executable, "-c", program]
    with subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL) as process:
        while not (tmp_path / "one.csv").exists() and process.poll() is None:
            time.sleep(0.01)
        os.killpg(process.pid, getattr(signal, stop))
    declare("one", seed=range(60))
    stored = len(load_results("one"))
    assert 0 < stored < 60
    assert reproduce(jobs=1) == Summary(60 - stored, stored, [])
    assert list(load_results("one").seed) == list(range(60))


def test_a_cluster_gives_the_same_results(declare):
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    declare("one")
    options = {"n_workers": 1, "threads_per_worker": 2, "dashboard_address": None}
    with distributed.LocalCluster(host="127.0.0.1", **options) as cluster:
        assert reproduce(scheduler=cluster.scheduler_address) == Summary(3, 0, [])
        assert cluster.scheduler.n_tasks >= 3
    assert [check.passed for check in verify(3, jobs=1)] == [True] * 3


def test_a_cluster_reports_a_run_that_kills_its_worker_and_finishes_the_rest():
    distributed = pytest.importorskip("distributed", reason="the cluster extra is not installed")
    runs = grid(os._exit, status=[1]) + grid(dict, number=range(3))
    options = {"n_workers": 1, "threads_per_worker": 1, "dashboard_address": None}
    limits = {"scheduler_kwargs": {"allowed_failures": 0}, "silence_logs": logging.CRITICAL}
    with distributed.LocalCluster(host="127.0.0.1", **options, **limits) as cluster:
        found = list(execute(runs, scheduler=cluster.scheduler_address))
    assert sorted(outcome.numbers["number"] for outcome in found if not outcome.error) == [0, 1, 2]
    assert [(o.run, "killing its worker" in o.error) for o in found if o.error] == [(runs[0], True)]


def test_runs_take_a_users_function_and_a_users_files(tmp_path):
    (network := tmp_path / "mine.csv").write_text("".join(f"{i},{i // 2}\n" for i in range(1, 30)))
    (source := tmp_path / "mine.py").write_text(
        "import numpy\ndef fit(seen, rng): return numpy.zeros((seen.size, seen.n_missing))"
    )

    def runs(*methods):
        return grid(score, network=[str(network)], method=methods, seed=[0])

    def by_degree(sign):
        def fit(seen, rng):
            P = np.zeros((seen.size, seen.n_missing))
            P[: seen.n_observed] = 0.5 + sign * seen.adjacency.sum(axis=1)[:, None] / 10
            return P

        return fit

    found = compute(runs(f"{source}:fit", by_degree(1), by_degree(-1)))
    assert found.method.tolist() == ["mine.py:fit", "fit", "fit"]
    assert set(found.network) == {"mine.csv"}
    flat, rising, falling = found["observed-unobserved/none/auc/value"]
    assert flat == 0.5 != rising and rising + falling == pytest.approx(1, abs=1e-4)
    keys = {found.key[0]}
    for changed, line in [(network, "3,4"), (source, "\n# edited")]:
        changed.write_text(changed.read_text() + line)
        keys.add(runs(f"{source}:fit")[0].key)
    assert len(keys) == 3


@pytest.mark.parametrize(
    ("hardware", "shift", "passed"),
    [(None, 0.002, False), ("another", 0.002, True), ("another", 0.9, False)],
)
def test_verify_notices_a_changed_result(declare, tmp_path, hardware, shift, passed):
    declare("one")
    reproduce(jobs=1)
    assert verify(1, jobs=1)[0].gap < verification.SAME_MACHINE / 10
    stored = pd.read_csv(tmp_path / "one.csv", dtype={"key": str})
    stored[stored.filter(like="/value").columns] += shift
    stored.assign(hardware=hardware or stored.hardware).to_csv(tmp_path / "one.csv", index=False)
    assert [check.passed for check in verify(3, jobs=1)] == [passed] * 3


def test_a_run_that_turns_on_ties_is_verified_only_where_it_was_made(declare, monkeypatch):
    declare("one")
    runs = grid(match, correlation=[0.5], n_seeds=[2], n=[30], seed=[0])
    monkeypatch.setitem(EXPERIMENTS, "one", lambda: runs)
    reproduce(jobs=1)
    assert verify(1, jobs=1)[0].passed
    monkeypatch.setattr(verification, "provenance", lambda: {"versions": "", "hardware": "other"})
    with pytest.raises(ValueError, match="only on the machine that made it"):
        verify(1, jobs=1)
