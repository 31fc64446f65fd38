import subprocess
import sys

import pytest

from ct2vec.cli._train import main


def test_one_machine_never_imports_mpi():
    code = "import sys, ct2vec.cli._train; ct2vec.train([['a', 'b']], min_count=1)"
    subprocess.run([sys.executable, "-c", f"{code}; sys.exit('mpi4py' in sys.modules)"], check=True)


def test_the_missing_extra_is_named(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "mpi4py", None)
    assert main(["-train", "text", "-distributed", "1"]) == 1
    assert "ct2vec[mpi]" in capsys.readouterr().err


@pytest.mark.parametrize("kind", ["ImportError", "RuntimeError"])
def test_a_library_that_will_not_load_is_named(kind, tmp_path, monkeypatch, capsys):
    (tmp_path / "mpi4py.py").write_text(f"raise {kind}('libmpi.so.12: cannot open\\nmore')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "mpi4py", raising=False)
    assert main(["-train", "text", "-distributed", "1"]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert "libmpi.so.12" in line
    assert "pip install mpich" in line


def test_ranks_that_train_alone_on_purpose_are_warned(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("SLURM_PROCID", "0")
    monkeypatch.setenv("SLURM_STEP_NUM_TASKS", "4")
    (tmp_path / "text").write_text("a b " * 5)
    assert main(["-train", str(tmp_path / "text"), "-distributed", "0"]) == 0
    assert "4 ranks each train alone" in capsys.readouterr().err


@pytest.mark.parametrize(
    "variables",
    [
        {"PMI_ID": "0", "MPI_LOCALNRANKS": "2"},
        {"PMI_ID": "1", "MPI_LOCALNRANKS": "1"},
        {"MV2_COMM_WORLD_RANK": "0", "MV2_COMM_WORLD_SIZE": "2"},
        {"PMIX_RANK": "1"},
    ],
)
def test_other_launchers_ranks_do_not_train_to_one_file(variables, monkeypatch, capsys):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    assert main(["-train", "text", "-output", "v"]) == 2
    assert "add -distributed 1" in capsys.readouterr().err
