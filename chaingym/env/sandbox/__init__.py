"""Sandboxes for untrusted commands, behind one interface."""

from chaingym.env.sandbox.interface import WORKSPACE, Entry, Limits, Mount, Result, Sandbox, SandboxLost, Toolchain
from chaingym.env.sandbox.start import BACKENDS, start_sandbox

__all__ = [
    "BACKENDS",
    "WORKSPACE",
    "Entry",
    "Limits",
    "Mount",
    "Result",
    "Sandbox",
    "SandboxLost",
    "Toolchain",
    "start_sandbox",
]
