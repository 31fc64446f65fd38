"""Real ranks, under mpiexec."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from topic_runs import TRAIN, command, purity, text_file

import ct2vec
from ct2vec.cli._train import main

pytest.importorskip("mpi4py")  # the package alone starts no MPI

MPIEXEC = shutil.which("mpiexec", path=f"{Path(sys.executable).parent}{os.pathsep}{os.defpath}")
FLAGS = ["-train", "text", "-output", "v", "-size", "12", "-sample", "0", "-cbow", "0"]
SCENARIOS = ["methods", "backend", "shares", "encoded", "integers", "the_default"]
SCENARIOS += ["noise", "pieces", "merging_threads", "continuing", "lexicons", "resuming", "faults"]
SCENARIOS += ["dealing", "different_texts", "graphs"]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
    text_file(tmp_path / "text")
    (tmp_path / "v").write_text("old")
    return tmp_path


def on_ranks(count, *arguments):
    return command(*arguments, before=[MPIEXEC, "-n", str(count)], stdin=subprocess.DEVNULL)


@pytest.mark.slow
def test_python_with_a_communicator(monkeypatch):
    # mpi4py's runner overwrites the first entry of the path, which would then be the tests' own.
    monkeypatch.delenv("PYTHONSAFEPATH", raising=False)
    script = Path(__file__).with_name("scenarios.py")
    line = [MPIEXEC, "-n", "3", sys.executable, "-m", "mpi4py", script, *SCENARIOS]
    done = subprocess.run(line, capture_output=True, text=True, timeout=300)
    assert (done.returncode, done.stdout.split()) == (0, SCENARIOS), done.stderr


def test_rank_0_alone_prints_and_writes(folder):
    done = on_ranks(3, *FLAGS, "-distributed", 1, "-iter", 2, "-save-vocab", "shared")
    assert (done.returncode, done.stderr) == (0, "")
    assert "3 ranks of" in done.stdout
    assert len(done.stdout.splitlines()) == 5
    assert purity(ct2vec.load_vectors("v"), "abc") > 0.9
    assert main(["-train", "text", "-save-vocab", "alone"]) == 0
    assert (folder / "shared").read_text() == (folder / "alone").read_text()


@pytest.mark.parametrize(
    ("flags", "fault"),
    [
        (["-distributed", 1, "-train", "latin"], "rank 1: latin, line 1: not utf-8"),
        (["-distributed", 1, "-sise", 1], "unknown flag"),
        ([], "add -distributed 1"),
    ],
)
def test_a_mistake_is_one_line(folder, flags, fault):
    (folder / "latin").write_bytes(b"caf\xe9\n")
    done = on_ranks(2, *FLAGS, *flags)
    assert done.returncode
    assert done.stderr.count("\n") == 1
    assert fault in done.stderr
    assert (folder / "v").read_text() == "old"


def test_ranks_that_are_told_only_a_port_are_refused_too(folder):
    if "HYDRA" not in subprocess.run([MPIEXEC, "--version"], capture_output=True, text=True).stdout:
        pytest.skip("only MPICH's launcher has -pmi-port")
    done = command(*FLAGS, before=[MPIEXEC, "-pmi-port", "-n", "2"], stdin=subprocess.DEVNULL)
    assert "add -distributed 1" in done.stderr
    assert (folder / "v").read_text() == "old"


def test_a_machine_without_mpi4py_says_so_once(folder, monkeypatch):
    (folder / "mpi4py.py").write_text("raise ModuleNotFoundError(name='mpi4py')")
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)
    done = on_ranks(3, *FLAGS, "-distributed", 1)
    assert done.returncode
    (line,) = done.stderr.splitlines()
    assert "ct2vec[mpi]" in line


def test_a_killed_rank_ends_the_job_and_the_same_command_resumes(folder):
    flags = [*FLAGS, "-distributed", "1", "-threads", "1", "-iter", "4", "-checkpoint", "c"]
    noting_its_id = ["sh", "-c", 'echo $$ > id$PMI_RANK$OMPI_COMM_WORLD_RANK; exec "$@"', "sh"]
    line = [MPIEXEC, "-n", "2", *noting_its_id, *TRAIN, *flags]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as job:
        assert any(line.startswith("Epoch 1") for line in job.stdout)
        os.kill(int((folder / "id1").read_text()), signal.SIGKILL)
        job.communicate(timeout=60)
    assert job.returncode
    assert (folder / "v").read_text() == "old"
    done = on_ranks(2, *flags)
    assert "Resuming from c" in done.stdout
    assert purity(ct2vec.load_vectors("v"), "abc") > 0.9
