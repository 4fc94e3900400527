"""Only a named regular file is replaced, whole or not at all, and nothing is left behind."""

import os
import signal
import stat
import subprocess
import sys

import pytest

from silencer import InputError
from silencer.io.drafts import atomic, write_files

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's devices and signals")
COMMAND = "from silencer.cli import main; raise SystemExit(main())"


def python(code, *arguments, **options):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", code, *map(str, arguments)]
    return subprocess.run(command, env=environment, stderr=subprocess.PIPE, text=True, **options)


@pytest.fixture
def edges(tmp_path):
    (tmp_path / "e.csv").write_text("source,target\na,b\nb,c\nc,a\n")
    return tmp_path / "e.csv"


@pytest.mark.parametrize("mode", ["ab", "wb"])
@pytest.mark.parametrize("name", ["/dev/fd/{}", "/proc/self/fd/{}", "link"])
def test_an_open_file_is_written_to_where_its_owner_stands(tmp_path, mode, name):
    with (tmp_path / "log").open(mode, buffering=0) as log:
        (tmp_path / "link").symlink_to(f"/dev/fd/{log.fileno()}")
        log.write(b"before ")
        write_files([(tmp_path / name.format(log.fileno()), [b"ours"])])
        log.write(b" after")
    assert (tmp_path / "log").read_bytes() == b"before ours after"


def test_the_command_adds_to_a_log(tmp_path, edges):
    (tmp_path / "log").write_text("earlier\n")
    with (tmp_path / "log").open("a") as log:
        python(COMMAND, "detect", edges, "-o", "/dev/stdout", "--edges", "/dev/stdout", stdout=log)
        refused = python(COMMAND, "detect", edges, "--edges", tmp_path / "log", stdout=log)
    lines = (tmp_path / "log").read_text().splitlines()
    assert [line.split(",")[0] for line in lines[:6]] == ["earlier", "node", *"abc", "source"]
    assert "two results" in refused.stderr


def test_a_pipe_stays_a_pipe_and_a_link_a_link(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    (tmp_path / "link").symlink_to("file")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    write_files([(tmp_path / "pipe", [b"one"]), (tmp_path / "link", [b"two"])])
    assert os.read(reader, 9) == b"one" and (tmp_path / "file").read_bytes() == b"two"
    os.close(reader)
    assert (tmp_path / "pipe").is_fifo() and (tmp_path / "link").is_symlink()


@pytest.mark.parametrize("mode", [0o600, 0o644])
def test_a_draft_is_no_more_readable_than_its_file(edges, mode):
    edges.chmod(mode)
    with atomic(edges) as draft:
        draft.write_text("secret")
        assert not stat.S_IMODE(draft.stat().st_mode) & ~mode
    assert stat.S_IMODE(edges.stat().st_mode) == mode


@pytest.mark.parametrize("ending", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_draft(tmp_path, edges, ending):
    code = f"""
import signal
from silencer.io.drafts import write_files
signal.signal(signal.{ending}, signal.SIG_DFL)
write_files([("new.csv", [b"x"]), ("e.csv", map(signal.raise_signal, [signal.{ending}]))])
"""
    before = edges.read_text()
    assert python(code, cwd=tmp_path).returncode == -getattr(signal, ending)
    assert list(tmp_path.iterdir()) == [edges] and edges.read_text() == before


def test_a_full_device_is_named_and_no_other_result_is_kept(tmp_path):
    with pytest.raises(InputError, match=r"^/dev/full: .*No space"):
        write_files([("/dev/full", [b"x"]), (tmp_path / "other", [b"y"])])
    assert not list(tmp_path.iterdir())
    assert signal.getsignal(signal.SIGTERM) is signal.SIG_DFL


def test_full_standard_output_is_one_line(edges):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = python(COMMAND, "detect", edges, stdout=full)
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert done.stderr.endswith("standard output cannot be written: No space left on device\n")


def test_a_memory_limit_is_one_line(edges):
    code = f"""
import numpy, psutil, resource
limit = psutil.Process().memory_info().vms + 30_000_000
resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
{COMMAND}
"""
    done = python(code, "detect", edges)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 1 and "memory is limited" in line
