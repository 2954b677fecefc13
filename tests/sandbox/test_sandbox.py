"""What every sandbox back end must do."""

import json
import os
import socket
import stat
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest
from backends import TESTED

import chaingym
from chaingym.env.sandbox import Entry, Limits, Mount, SandboxLost, Toolchain, start_sandbox
from chaingym.env.sandbox.interface import MB
from chaingym.errors import InfrastructureError

POST = """
import http.client, sys
def post(body, **options):
    connection = http.client.HTTPConnection("localhost", 8545)
    connection.request("POST", "/", body, **options)
    return connection.getresponse().read()
"""
ORPHAN = """
import subprocess
subprocess.Popen(["sleep", f"99.{sys.argv[1]}"], start_new_session=True)
post("a")
"""


@pytest.fixture(params=TESTED)
def backend(request):
    return request.param


@pytest.fixture
def start(backend):
    with ExitStack() as stack:
        yield lambda *args, **options: stack.enter_context(start_sandbox(*args, backend=backend, **options))


@pytest.fixture
def sandbox(start):
    return start({"src/a.txt": b"hello"}, limits=Limits(memory=200 * MB, processes=40, disk=4 * MB, files=200))


def python(sandbox, code, **options):
    return sandbox.run(["python", "-c", code], **options)


def test_gives_the_exit_code_and_both_streams(sandbox):
    assert sandbox.run("cat src/a.txt; printf '\\377\\0' >&2; exit 3")[:4] == (3, b"hello", b"\xff\0", None)
    assert sandbox.run("echo a; echo b >&2; echo c", merge_output=True)[:3] == (0, b"a\nb\nc\n", b"")
    assert sandbox.run(["printf", "%s", "$HOME; *"]).stdout == b"$HOME; *"
    assert sandbox.run(["no-such-program"]).exit_code == 127
    assert sandbox.run("kill -9 $$").exit_code == 137


def test_has_the_usual_programs(sandbox):
    script = "find . -name '*.txt' | xargs cat | grep h | sed s/h/j/ | awk '{print $1}' | jq -R . | diff - <(echo 1)"
    assert b'< "jello"' in sandbox.run(script).stdout
    assert python(sandbox, "import web3; print(web3.Web3.to_wei(1, 'gwei'))").stdout == b"1000000000\n"


@pytest.mark.parametrize("command", ["cat", "read -r x || true", "yes | head -1", "sleep 999 &", "set -m; sleep 9 &"])
def test_comes_back_and_leaves_no_process(sandbox, command):
    assert sandbox.run(command).ok
    assert sandbox.run("set -- /proc/[0-9]*; echo $#").stdout == b"2\n"


@pytest.mark.parametrize(
    ("command", "options", "limit"),
    [
        ("yes", {"max_output": 1000}, "output"),
        ("trap '' TERM; sleep 999", {"timeout": 0.1}, "time"),
        ("kill -STOP $$", {"timeout": 0.1}, "time"),
        ("(while :; do :; done) & wait", {"cpu_seconds": 0.1}, "cpu"),
        ("while :; do /bin/true; done", {"cpu_seconds": 0.1}, "cpu"),
        ("""for i in 1 2 3; do python -c 'import time; x = b"x" * 10**8; time.sleep(99)' & done; wait""", {}, "memory"),
        ("touch {1..500}; sleep 99", {}, "files"),
    ],
)
def test_stops_at_a_limit_and_goes_on(sandbox, command, options, limit):
    result = sandbox.run(command, **options)
    assert (result.limit, result.ok) == (limit, False)
    assert len(result.stdout) <= 1000
    assert sandbox.run("cat src/a.txt").stdout == b"hello"


def test_counts_cpu_time_and_not_waiting(sandbox):
    assert sandbox.run("sleep 0.4", cpu_seconds=0.3).ok
    assert python(sandbox, "import time\nwhile time.process_time() < 0.1: pass").cpu_seconds >= 0.1


@pytest.mark.parametrize(
    "code",
    [
        "import subprocess\nfor n in range(COUNT): subprocess.Popen(['sleep', '99']); print(n)",
        "import threading, time\nfor n in range(COUNT): threading.Timer(0.5, int).start(); print(n)",
    ],
    ids=["processes", "threads"],
)
def test_limits_processes(sandbox, code):
    assert python(sandbox, code.replace("COUNT", "30")).ok
    result = python(sandbox, code.replace("COUNT", "200").replace("0.5", "99"))
    assert result.limit == "processes" and len(result.stdout.split()) < 80


def test_counts_only_its_own_processes(start):
    first, second = (start(limits=Limits(processes=40)) for _ in range(2))
    crowd = "import subprocess; [subprocess.Popen(['sleep', '99']) for _ in range(30)]"
    both = python(first, crowd + POST + "print(int(post('a')))", relay=lambda _: b"%d" % python(second, crowd).ok)
    assert both.stdout == b"1\n"


def test_limits_disk(sandbox):
    assert not sandbox.run("head -c 9M /dev/zero > big").ok
    assert b"No space left" in sandbox.run("cp big again").stderr
    for folder in ("/", "/dev", "/dev/shm", "/usr", "/etc", "/run"):
        assert not sandbox.run(f"touch {folder}/new").ok


def test_has_no_memory_outside_the_limits(sandbox):
    result = python(sandbox, "import ctypes; c = ctypes.CDLL(None); print(c.shmget(0, 9, 0), c.memfd_create(b'a', 0))")
    assert result.stdout == b"-1 -1\n"


def test_survives_signals_to_everything(sandbox):
    assert sandbox.run("kill -9 -1; kill -INT 1; kill -STOP 1; kill -9 1; echo alive").stdout == b"alive\n"
    assert sandbox.run("true").ok


def test_sees_nothing_of_the_host(start, tmp_path, monkeypatch):
    monkeypatch.setenv("HOST_ONLY", "a marker")
    (tmp_path / "mine").write_text("x")
    sandbox = start()
    for path in (tmp_path / "mine", chaingym.__file__):
        assert not sandbox.run(["test", "-e", str(path)]).ok
    assert b"marker" not in sandbox.run("env").stdout
    assert b"No module named" in python(sandbox, "import chaingym").stderr
    assert sandbox.run("ls /proc/self/fd").stdout.split() == [b"0", b"1", b"2", b"3"]
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert b"refused" in sandbox.run(f"echo > /dev/tcp/127.0.0.1/{server.getsockname()[1]}").stderr


def test_mounts_a_toolchain_read_only(start, tmp_path):
    (tmp_path / "hi").write_text("#!/bin/sh\necho $GREETING")
    (tmp_path / "hi").chmod(0o777)
    tmp_path.chmod(0o777)
    mounts = Mount(lambda: tmp_path, "/opt/bin"), Mount(lambda: tmp_path, "lib/tools")
    sandbox = start({}, Toolchain(mounts, ("/opt/bin",), {"GREETING": "hello"}))
    assert sandbox.run("hi; lib/tools/hi").stdout == b"hello\nhello\n"
    assert sandbox.run("hi", env={"GREETING": "bye"}).stdout == b"bye\n"
    assert b"Read-only" in sandbox.run("echo > lib/tools/hi").stderr
    assert sandbox.run("touch lib/mine && chmod 700 lib").ok
    assert sandbox.run("grep -E 'CapPrm|NoNewPrivs' /proc/self/status").stdout.split()[1::2] == [b"0" * 16, b"1"]


def test_never_has_the_rights_of_root(start, tmp_path):
    (tmp_path / "private").write_text("x")
    (tmp_path / "private").chmod(0o600 if os.geteuid() == 0 else 0)
    sandbox = start({}, Toolchain((Mount(lambda: tmp_path / "private", "/opt/private"),)))
    assert b"Permission denied" in sandbox.run("cat /opt/private").stderr


def test_cannot_gain_rights(sandbox):
    assert sandbox.run("whoami; grep CapEff /proc/self/status").stdout.split() == [b"agent", b"CapEff:", b"0" * 16]
    assert b"Error" in python(sandbox, "import os; os.unshare(os.CLONE_NEWUSER)").stderr
    assert python(sandbox, "import socket; print(*dict(socket.if_nameindex()).values())").stdout == b"lo\n"


def test_mounts_a_socket(start):
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as server:
        server.bind(str(path := Path(folder) / "socket"))
        path.chmod(0o666)
        server.listen()
        sandbox = start({}, Toolchain((Mount(lambda: path, "/run/socket"),)))
        code = "import socket; s = socket.socket(socket.AF_UNIX); s.connect('/run/socket'); s.send(b'hi')"
        assert python(sandbox, code).ok
        with server.accept()[0] as connection:
            assert connection.recv(9) == b"hi"


def test_reads_and_writes_files(sandbox):
    sandbox.write({"bin/go": Entry(b"#!/bin/sh\necho -n went", stat.S_IFREG | 0o755), "src/a.txt": None})
    assert sandbox.run("bin/go > made; ln -s made link; ln -s . here; mkfifo pipe").ok
    assert sandbox.read("made") == b"went"
    assert [sandbox.read(path) for path in ("link", "here/made", "pipe", "bin", "src/a.txt")] == [None] * 5


def test_reports_each_change_once(sandbox):
    sandbox.changes()
    for digit in "0123":  # quicker than the file system's clock ticks
        sandbox.run(f"printf {digit} > src/a.txt")
        assert sandbox.changes() == ({"src/a.txt": Entry(digit.encode())}, 0)
    assert sandbox.changes() == ({}, 0)
    sandbox.run("rm -r src")
    assert sandbox.changes() == ({"src": None, "src/a.txt": None}, 0)


def test_relays_http_bodies_during_a_command(sandbox):
    code = """
from concurrent.futures import ThreadPoolExecutor
print(b"".join(ThreadPoolExecutor(8).map(post, "abcdefgh")).decode())
print(post(iter([b"in ", b"chunks"])).decode(), len(post(b"x" * 10**6)))
"""
    assert python(sandbox, POST + code, relay=bytes.upper).stdout == b"ABCDEFGH\nIN CHUNKS 1000000\n"
    assert b"refused" in python(sandbox, POST + "post('a')").stderr


def test_finishes_a_request_whose_sender_was_stopped(sandbox):
    answered = []

    def slow(body):
        subprocess.run(["sleep", "0.4"], check=True)
        answered.append(body)
        return body

    script = r"exec 3<> /dev/tcp/127.0.0.1/8545; printf 'POST / HTTP/1.1\r\nContent-Length: 2\r\n\r\nhi' >&3; sleep 0.2"
    assert sandbox.run(script, relay=slow).ok
    assert answered == [b"hi"]
    assert sandbox.run("echo next").stdout == b"next\n"


def test_passes_on_the_error_of_a_relay(sandbox):
    def broken(_):
        raise InfrastructureError("the chain is down")

    with pytest.raises(InfrastructureError, match="the chain is down") as caught:
        python(sandbox, POST + "post('a')", relay=broken)
    assert not isinstance(caught.value, SandboxLost)


def test_outlives_the_thread_that_started_it(start):
    with ThreadPoolExecutor(1) as pool:
        sandbox = pool.submit(start).result()
    assert sandbox.run("sleep 0.05").ok


def test_says_why_it_cannot_start(start, tmp_path):
    with pytest.raises(InfrastructureError, match=r"did not start(.|\n)*missing") as caught:
        start({}, Toolchain((Mount(lambda: tmp_path / "missing", "/opt/x"),)))
    assert not isinstance(caught.value, SandboxLost)


def test_is_tried_again_when_it_does_not_start(start, tmp_path):
    (tmp_path / "there").touch()
    sources = iter(["missing", "missing", "there"])
    assert start({}, Toolchain((Mount(lambda: tmp_path / next(sources), "/opt/x"),))).run("test -f /opt/x").ok


def test_is_interrupted_from_another_thread(sandbox):
    with ThreadPoolExecutor(1) as pool, pytest.raises(SandboxLost):
        python(sandbox, POST + "post('a')", relay=lambda _: pool.submit(sandbox.interrupt).result() or b"")
    sandbox.interrupt()


def test_is_closed_once_and_for_all(sandbox):
    sandbox.close()
    sandbox.close()
    with pytest.raises(SandboxLost):
        sandbox.run("true")


def test_ends_with_a_killed_parent(backend):
    code = f"""
import os, time
from chaingym.env.sandbox import start_sandbox
def wait(_):
    print(flush=True)
    time.sleep(99)
command = ["python", "-c", {json.dumps(POST + ORPHAN)}, str(os.getpid())]
start_sandbox(backend={backend!r}).run(command, relay=wait)
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        (sleeper,) = (p for p in psutil.process_iter(["cmdline"]) if p.info["cmdline"] == ["sleep", f"99.{parent.pid}"])
        supervisor = sleeper.parent().parent()
        started = [supervisor, *supervisor.children(recursive=True), *psutil.Process(parent.pid).children(True)]
        parent.kill()
    assert len(started) >= 4
    for process in psutil.wait_procs(started, timeout=30)[1]:
        with suppress(psutil.NoSuchProcess):
            assert process.status() == psutil.STATUS_ZOMBIE
