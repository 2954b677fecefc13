"""Sandboxes for untrusted commands, behind one interface."""

from chaingym.env.sandbox.interface import WORKSPACE, Entry, Limits, Mount, Result, SandboxLost, Toolchain
from chaingym.env.sandbox.start import BACKENDS, start_sandbox
from chaingym.env.sandbox.supervised import Sandbox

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
