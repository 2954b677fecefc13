"""The system calls that a sandbox may not make, as a classic BPF program."""

import errno
import struct

from chaingym.errors import InfrastructureError
from chaingym.toolchain.machine import processor

# Most of these hold memory that belongs to no process or file, which the limits would miss. Numbers: x86-64, ARM64.
_DENIED = {
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "perf_event_open": (298, 241),
    "memfd_create": (319, 279),
    "bpf": (321, 280),
    "userfaultfd": (323, 282),
    "io_uring_setup": (425, 425),
    "memfd_secret": (447, 447),
}
_MACHINES = {"x86_64": (0, 0xC000003E), "aarch64": (1, 0xC00000B7)}  # the column above, and AUDIT_ARCH
_LOAD, _IF_EQUAL, _IF_AT_LEAST, _RETURN = 0x20, 0x15, 0x35, 0x06
_ALLOW, _REFUSE = 0x7FFF0000, 0x00050000 | errno.ENOSYS
_X32_CALLS = 0x40000000


def program() -> bytes:
    """Return the filter for this machine's processor, as the kernel loads it."""
    if processor() not in _MACHINES:
        raise InfrastructureError(f"The sandbox needs an x86-64 or ARM64 machine, not {processor()}.")
    column, architecture = _MACHINES[processor()]
    refuse = (_RETURN, 0, 0, _REFUSE)
    steps = [(_LOAD, 0, 0, 4), (_IF_EQUAL, 1, 0, architecture), refuse]
    steps += [(_LOAD, 0, 0, 0), (_IF_AT_LEAST, 0, 1, _X32_CALLS), refuse]
    for numbers in _DENIED.values():
        steps += [(_IF_EQUAL, 0, 1, numbers[column]), refuse]
    return b"".join(struct.pack("HBBI", *step) for step in (*steps, (_RETURN, 0, 0, _ALLOW)))
