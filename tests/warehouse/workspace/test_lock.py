"""The writers' lock, against a process that takes a bare flock as earlier releases do."""

import fcntl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from fleetgauge.warehouse import Workspace

HOLDER = "import fcntl, sys; f = open(sys.argv[1], 'a'); fcntl.flock(f, fcntl.LOCK_EX); print(flush=True); input()"


def test_a_writer_says_that_it_waits_and_goes_on_once_the_holder_is_killed(workspace):
    workspace.create()
    said, command = [], [sys.executable, "-c", HOLDER, workspace.lock_file]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        with workspace.lock(lambda step: (said.append(step), holder.kill())):
            assert said == ["Waiting for another ingest or build to finish"]


def test_a_bare_flock_is_kept_out_until_the_outermost_hold_ends(workspace):
    workspace.create()
    with workspace.lock_file.open("a") as file:
        with workspace.lock():
            (workspace.scratch_folder / "work").touch()
            with Workspace(workspace.root).lock():
                pass
            assert (workspace.scratch_folder / "work").exists()
            with pytest.raises(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


def test_another_thread_does_not_share_the_hold(workspace):
    with workspace.lock(), ThreadPoolExecutor() as pool:
        assert workspace.is_locked_by_caller()
        assert not pool.submit(workspace.is_locked_by_caller).result()
