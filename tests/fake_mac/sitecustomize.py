"""A stand-in for a Mac. With this folder on PYTHONPATH, every Python process takes this machine for one.

It has a Mac's names and lacks what a Mac's Python lacks. The kernel is still Linux, and so is the Anvil that runs.
"""

import errno
import ipaddress
import os
import platform
import socket
import sys

_create_server = socket.create_server
_real = platform.system, platform.machine
_fake = (lambda: "Darwin"), (lambda: os.environ.get("FAKE_MAC_PROCESSOR", "arm64"))


def create_server(address, **options):
    if address[0][:1].isdigit() and ipaddress.ip_address(address[0]).is_multicast:
        raise OSError(errno.EAFNOSUPPORT, os.strerror(errno.EAFNOSUPPORT))
    return _create_server(address, **options)


socket.create_server = create_server
del os.sched_getaffinity
sys.modules["sha3"] = None  # safe-pysha3 is not installed there
platform.system, platform.machine = _fake

from chaingym.toolchain import foundry  # noqa: E402

platform.system, platform.machine = _real
_anvil, _program = foundry.package("anvil"), foundry.program
platform.system, platform.machine = _fake
foundry.program = lambda tool, system=None: _anvil.path() / "bin/anvil" if tool == "anvil" else _program(tool, system)
