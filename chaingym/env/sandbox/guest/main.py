"""Answer the host's requests until it hangs up."""

import ctypes
import os

from . import wire
from .commands import run
from .disk import Disk

PR_SET_DUMPABLE = 4
PR_SET_SECCOMP = 22
PR_SET_NO_NEW_PRIVS = 38
SECCOMP_MODE_FILTER = 2


def main() -> None:
    """Protect this process from the commands that it will run, and then serve the host."""
    with open("/proc/self/oom_score_adj", "wb") as score:
        score.write(b"1000")  # a host that runs out of memory kills sandboxes first
    # Commands run as our user. They cannot signal a process 1, and this keeps them from our memory and descriptors.
    if ctypes.CDLL(None).prctl(PR_SET_DUMPABLE, 0, 0, 0, 0):
        raise OSError("prctl failed")
    if program := bytes.fromhex(os.environ.get("SECCOMP", "")):  # from a back end that cannot load it itself
        _filter_calls(program)
    disk = Disk()
    handlers = {"run": run, "write": disk.write, "read": disk.read, "changes": disk.changes}
    wire.send(b"done")
    while True:
        name, arguments = wire.receive()  # type: ignore[misc]
        wire.send(b"done", *handlers[name](**arguments))  # type: ignore[has-type, operator]


def _filter_calls(program: bytes) -> None:
    class Filter(ctypes.Structure):
        _fields_ = (("steps", ctypes.c_ushort), ("program", ctypes.c_char_p))

    prctl, given = ctypes.CDLL(None).prctl, ctypes.byref(Filter(len(program) // 8, program))
    if prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) or prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, given):
        raise OSError("the seccomp filter was refused")
