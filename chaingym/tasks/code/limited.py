"""Running a compiler or a test runner that only computes, and so is limited by CPU time alone."""

from collections.abc import Sequence
from contextlib import suppress

from chaingym.env.sandbox import Result, SandboxLost, Toolchain, start_sandbox
from chaingym.tasks.code.content import Files
from chaingym.tasks.code.evm.suite import PATIENCE


def run_limited(command: Sequence[str], files: Files, toolchain: Toolchain, cpu_seconds: float) -> Result:
    """Run a command in a fresh sandbox, and again in a second if that is lost or the command is killed."""

    def attempt() -> Result:
        with start_sandbox(files, toolchain) as sandbox:
            result = sandbox.run(command, timeout=cpu_seconds * PATIENCE, cpu_seconds=cpu_seconds)
        if result.limit == "time":  # it waits for nothing, so only a stalled machine can take this long
            raise SandboxLost(f"{command[0]} was given no time to run.")
        if result.killed:
            raise SandboxLost(f"{command[0]} was killed from outside its sandbox.")
        return result

    with suppress(SandboxLost):
        return attempt()
    return attempt()
