"""Run one command, and hold all its processes together to their limits."""

import _signal  # type: ignore[import-not-found]
import os
import resource
import select
import sys
import time

from .relay import Relay

CHECK_SECONDS = 0.05
TICKS = os.sysconf("SC_CLK_TCK")

_signal.signal(_signal.SIGINT, _signal.SIG_DFL)  # a process 1 gets only the signals that it handles
_signal.signal(_signal.SIGCHLD, lambda *_: None)
_ENDED, _WAKE = os.pipe2(os.O_NONBLOCK | os.O_CLOEXEC)
_signal.set_wakeup_fd(_WAKE, warn_on_full_buffer=False)


def run(
    argv: list[str], env: dict[str, str], merge_output: bool, port: int | None, limits: dict[str, float]
) -> list[bytes]:
    """Run a command, and return its exit code, stdout, stderr, the limit that stopped it and its CPU seconds."""
    relay = Relay(port) if port else None
    (out, out_end), (err, err_end) = os.pipe(), os.pipe()
    spent, started = _reaped_cpu(), time.monotonic()
    if not (child := os.fork()):
        _become(argv, env, out_end, out_end if merge_output else err_end, limits)
    os.close(out_end)
    os.close(err_end)
    output = {out: bytearray(), err: bytearray()}
    watched = [out, err, _ENDED, *([relay.fileno()] if relay else [])]
    limit, status, check_at = "", None, started + CHECK_SECONDS

    def take(pipe: int) -> bool:
        output[pipe] += (chunk := os.read(pipe, 1 << 16))
        return bool(chunk)

    def too_long() -> bool:
        return sum(map(len, output.values())) > limits["output"]

    while status is None and not limit:
        for ready in select.select(watched, [], [], CHECK_SECONDS)[0]:
            if ready in output and not take(ready):
                watched.remove(ready)
            elif ready == _ENDED:
                os.read(_ENDED, 1 << 16)
            elif relay and ready == relay.fileno():
                relay.accept()
        status = _reap(child, os.WNOHANG)
        if too_long():
            limit = "output"
        elif status is None and (now := time.monotonic()) >= check_at:
            check_at = now + CHECK_SECONDS
            limit = "time" if now - started > limits["time"] else _exceeded(limits, spent)
    if not limit and _threads(_commands()) > limits["processes"]:  # It may have ended because a fork failed.
        limit = "processes"
    if relay:
        relay.stop()
    try:
        os.kill(-1, _signal.SIGKILL)
    except ProcessLookupError:
        pass
    killed = _reap(child, 0)
    for pipe in output:
        while select.select([pipe], [], [], 0)[0] and take(pipe):
            pass
        os.close(pipe)
    if relay:
        relay.join()
    cpu = _reaped_cpu() - spent
    # Judged again at the end, so that the outcome does not depend on when the last check fell.
    limit = limit or ("output" if too_long() else "cpu" if cpu > limits["cpu"] else "")
    code = os.waitstatus_to_exitcode(killed or 0 if status is None else status)
    stdout = output[out][: int(limits["output"])]
    stderr = output[err][: int(limits["output"]) - len(stdout)]
    return [b"%d" % (code if code >= 0 else 128 - code), bytes(stdout), bytes(stderr), limit.encode(), b"%f" % cpu]


def _become(argv: list[str], env: dict[str, str], stdout: int, stderr: int, limits: dict[str, float]) -> None:
    try:
        os.setsid()
        for number, descriptor in enumerate((os.open("/dev/null", os.O_RDONLY), stdout, stderr)):
            os.dup2(descriptor, number)
        for signal in (_signal.SIGPIPE, _signal.SIGXFSZ):
            _signal.signal(signal, _signal.SIG_DFL)
        for kind, most in (
            (resource.RLIMIT_NPROC, limits["forks"]),
            (resource.RLIMIT_FSIZE, limits["disk"]),
            (resource.RLIMIT_NOFILE, limits["open_files"]),
            (resource.RLIMIT_CORE, 0),
        ):
            hard = resource.getrlimit(kind)[1]
            most = int(most if hard == resource.RLIM_INFINITY else min(most, hard))
            resource.setrlimit(kind, (most, most))
        argv = argv if "/" in argv[0] else [f"{sys.prefix}/bin/env", "--", *argv]
        os.execve(argv[0], argv, env)
    except (OSError, ValueError) as error:
        os.write(2, f"{error}\n".encode())
    finally:
        os._exit(127)


def _reap(child: int, flags: int) -> int | None:
    """Collect the processes that have ended, orphans included. Gives `child`'s status if it is among them."""
    found = None
    try:
        while (ended := os.waitpid(-1, flags))[0]:
            if ended[0] == child:
                found = ended[1]
    except ChildProcessError:
        pass
    return found


def _reaped_cpu() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _commands() -> list[int]:
    """Return every process but the supervisor, in order."""
    return sorted(int(name) for name in os.listdir("/proc") if name.isdigit())[1:]


def _threads(pids: list[int]) -> int:
    count = 0
    for pid in pids:
        try:
            count += len(os.listdir(f"/proc/{pid}/task"))
        except OSError:
            continue
    return count


def _exceeded(limits: dict[str, float], spent: float) -> str:
    cpu, memory, pids = _reaped_cpu() - spent, 0, _commands()
    if _threads(pids) > limits["processes"]:
        return "processes"
    for pid in pids:  # Parents come before their children, so a child that is reaped meanwhile is not counted twice.
        try:
            with open(f"/proc/{pid}/stat", "rb") as file:
                cpu += sum(map(int, file.read().rpartition(b")")[2].split()[11:15])) / TICKS
            # Through a thread, because a process whose first thread has ended reports no memory of its own.
            with open(f"/proc/{pid}/task/{os.listdir(f'/proc/{pid}/task')[-1]}/status", "rb") as file:
                kinds = (b"RssAnon:", b"RssShmem:", b"VmSwap:", b"VmPTE:")
                memory += sum(int(line.split()[1]) * 1024 for line in file if line.startswith(kinds))
        except (OSError, IndexError):
            continue
    files = sum(disk.f_files - disk.f_ffree for disk in map(os.statvfs, (".", "/tmp")))
    used = {"cpu": cpu, "memory": memory, "files": files / 2}  # a command may briefly have more than is kept
    return next((name for name, amount in used.items() if amount > limits[name]), "")
