"""An output is whole or as it was, whatever happens."""

import bz2
import gzip
import lzma
import os
import re
import signal
import stat
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ct2vec import OutputError
from ct2vec._files import check_outputs, open_output

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs links, modes and signals")


def write(path, data=b"new", **options):
    with open_output(path, **options) as file:
        file.write(data)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def python(statement, *arguments, **options):
    code = f"import os, sys\nfrom ct2vec._files import open_output\n{statement}"
    return subprocess.run([sys.executable, "-c", code, *arguments], timeout=60, **options)


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "v.bin"
    path.write_bytes(b"old")
    return path


def test_the_old_file_stays_until_the_new_is_whole_and_hands_on_its_mode(old):
    old.chmod(0o600)
    with open_output(old) as file:
        file.write(b"new")
        file.flush()
        assert old.read_bytes() == b"old"
        assert [stat.S_IMODE(path.stat().st_mode) for path in old.parent.iterdir()] == [0o600] * 2
    assert files_in(old.parent) == {"v.bin": b"new"}
    assert stat.S_IMODE(old.stat().st_mode) == 0o600


@pytest.mark.parametrize(("suffix", "library"), [(".gz", gzip), (".BZ2", bz2), (".xz", lzma)])
def test_the_extension_chooses_the_compression(tmp_path, suffix, library):
    path = tmp_path / f"v{suffix}"
    write(path)
    assert library.decompress(path.read_bytes()) == b"new"
    write(path, compress=False)
    assert path.read_bytes() == b"new"


def test_an_interruption_leaves_only_the_old_file(old):
    with pytest.raises(KeyboardInterrupt), open_output(old):
        raise KeyboardInterrupt
    assert files_in(old.parent) == {"v.bin": b"old"}


@pytest.mark.parametrize("name", ["v.bin", "v.gz"])
@pytest.mark.parametrize("size", [2000, 100_000], ids=["when closing", "when writing"])
def test_a_disk_that_fills_leaves_only_the_old_file(tmp_path, name, size):
    import resource

    write(tmp_path / name, b"old", compress=False)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(OutputError, match=f"cannot write .*{name}: File too large"):
            write(tmp_path / name, os.urandom(size))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert files_in(tmp_path) == {name: b"old"}


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
def test_a_full_disk_is_named():
    with pytest.raises(OutputError, match="No space left on device"):
        write("/dev/full")


def test_kills_leave_one_draft_which_the_next_run_clears(old):
    killed = "with open_output(sys.argv[1]) as f: f.write(bytes(99999)); os.kill(os.getpid(), 9)"
    for _ in range(2):
        assert python(killed, old).returncode == -signal.SIGKILL
        assert old.read_bytes() == b"old"
        assert len(files_in(old.parent)) == 2
    write(old)
    assert files_in(old.parent) == {"v.bin": b"new"}


def test_two_writers_never_mix(old):
    with open_output(old) as first:
        first.write(b"first")
        first.flush()
        with pytest.raises(OutputError, match="another process is writing it"):
            write(old)
    assert files_in(old.parent) == {"v.bin": b"first"}


def test_long_names_that_start_alike_are_written_at_once(tmp_path):
    first, second = (tmp_path / ("語" * 84 + end) for end in "ab")
    with open_output(first):
        write(second)
    assert files_in(tmp_path) == {first.name: b"", second.name: b"new"}


@pytest.mark.parametrize("name", ["v.bin", "not-yet.bin"])
def test_a_symbolic_link_is_followed_and_kept(old, name):
    link = old.with_name("link")
    link.symlink_to(name)
    write(link)
    assert link.is_symlink()
    assert old.with_name(name).read_bytes() == b"new"


def test_a_tilde_is_the_home_folder(old, monkeypatch):
    monkeypatch.setenv("HOME", str(old.parent))
    write("~/v.bin")
    assert old.read_bytes() == b"new"


@pytest.mark.parametrize("name", ["-", "/dev/stdout"])
def test_standard_output_is_added_to_and_left_open(old, name):
    statement = "print(1)\nwith open_output(sys.argv[1]) as f: f.write(b'2')\nprint(3)"
    with old.open("ab") as appended:
        python(statement, name, stdout=appended, check=True)
    assert files_in(old.parent) == {"v.bin": b"old1\n23\n"}


def test_a_pipe_is_written_and_not_replaced(tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    with ThreadPoolExecutor() as pool:
        received = pool.submit(pipe.read_bytes)
        write(pipe)
    assert received.result() == b"new"
    assert pipe.is_fifo()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("", "not a file's name"),
        ("a\0b", "not a file's name"),
        ("nodir/v.bin", "there is no folder .*nodir"),
        ("v.bin/v.bin", "Not a directory"),
        (".", "it is a folder"),
        ("new/", "it is a folder"),
        ("s3://bucket/v.bin", "write a local file"),
        ("x" * 300, "name too long"),
        ("circle", "symbolic links"),
        ("v.bz2", "pip install"),
    ],
    ids=range(10),
)
def test_a_bad_name_is_found_before_any_work(old, monkeypatch, name, message):
    monkeypatch.chdir(old.parent)
    monkeypatch.setitem(sys.modules, "bz2", None)
    os.symlink("circle", "circle")
    with pytest.raises(OutputError, match=message):
        check_outputs([name])


@pytest.mark.parametrize("name", ["./v.bin", "soft", "hard", "~/v.bin", "file://{old}"])
def test_an_output_that_is_an_input_by_another_name(old, monkeypatch, name):
    monkeypatch.chdir(old.parent)
    monkeypatch.setenv("HOME", str(old.parent))
    os.symlink(old, "soft")
    os.link(old, "hard")
    with pytest.raises(OutputError, match="both an input and an output"):
        check_outputs([old], ["-", name.format(old=old)])


# Modes do not bind root, so it becomes nobody.
WRITE_AS_A_USER = """
if os.getuid() == 0:
    os.setuid(65534)
with open_output(sys.argv[1]):
    pass
"""


@pytest.mark.parametrize(
    ("folder_mode", "file_mode", "message"),
    [(0o555, 0o666, "no file can be made in .*Permission denied"), (0o777, 0o444, "read-only")],
)
def test_a_read_only_folder_or_file(folder_mode, file_mode, message):
    with tempfile.TemporaryDirectory() as name:  # other users cannot reach tmp_path
        path = Path(name, "v.bin")
        write(path, b"old")
        path.chmod(file_mode)
        path.parent.chmod(folder_mode)
        said = python(WRITE_AS_A_USER, path, capture_output=True, text=True).stderr
        assert re.search(f"OutputError: cannot write .*{message}", said)
        assert files_in(path.parent) == {"v.bin": b"old"}
