"""Limits on cores and memory, in made-up trees of control groups."""

import pytest

import ct2vec
from ct2vec._machine import control_groups, cores

VERSION_1 = "4:memory:/slurm/job/step\n3:cpu,cpuacct:/slurm/job/step\n"
VERSION_2 = "0::/slurm/job/step\n"


@pytest.fixture
def groups(tmp_path, monkeypatch):
    monkeypatch.setattr(control_groups, "MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(control_groups, "MOUNT", tmp_path)
    monkeypatch.setattr("loky.cpu_count", lambda: 64)

    def make(membership, files):
        for name, text in ({"membership": membership} | files).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)

    return make


def quota(folder, time):
    return {f"cpu/{folder}/cpu.cfs_quota_us": f"{time}\n", f"cpu/{folder}/cpu.cfs_period_us": "100"}


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        (VERSION_2, {"slurm/job/cpu.max": "250 100\n", "slurm/job/step/cpu.max": "max 100"}, 3),
        (VERSION_2, {"slurm/other/cpu.max": "100 100\n"}, 64),
        (VERSION_1, quota("slurm/job", 400) | quota("slurm/job/step", -1), 4),
        (VERSION_1, quota(".", 200), 2),  # a container, whose own group is mounted as the root
    ],
)
def test_a_quota_on_any_enclosing_group_limits_the_threads(groups, membership, files, expected):
    groups(membership, files)
    assert cores.usable_cores() == expected


@pytest.mark.parametrize(
    ("membership", "name"),
    [(VERSION_1, "memory/slurm/job/memory.limit_in_bytes"), (VERSION_2, "slurm/job/memory.max")],
)
def test_a_nested_limit_on_memory_refuses_a_model(groups, membership, name):
    groups(membership, {name: "100000\n"})
    with pytest.raises(ct2vec.SettingsError, match="lower vector_size"):
        ct2vec.train([["a", "b"]], min_count=1, vector_size=60_000, workers=1)
