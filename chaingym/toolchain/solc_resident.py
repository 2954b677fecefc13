"""A Solidity compiler that stays loaded, for code that we do not trust.

It is WebAssembly with no file system. It sees the files of one request and the listed libraries, and nothing else.
A shell chooses the whole input, so each of its requests gets a new instance with its own memory, which takes 50 ms.
"""

import os
import subprocess
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from queue import LifoQueue
from typing import Any

import orjson

from chaingym.errors import InfrastructureError
from chaingym.toolchain.npm import node
from chaingym.toolchain.process import Child, cores
from chaingym.toolchain.solc import SCRIPT, SOLC

MAX_COMPILERS = 4
_MEMORY_PAGES = 2**14  # 1 GiB


class CompilerOverrun(Exception):
    """The sources need more CPU time or memory than they are allowed."""


class ResidentCompiler:
    """A solc process for one thread at a time. It counts as hung after `patience` seconds for each CPU second."""

    def __init__(self, patience: float = 30, *, for_shells: bool = False) -> None:
        self.patience = patience
        self.for_shells = for_shells
        self.child: Child | None = None

    def compile(
        self, input: Mapping[str, Any], files: Mapping[str, str], libraries: Mapping[str, Path], seconds: float
    ) -> dict[str, Any]:
        """Compile solc's standard JSON. Imports come from `files`, or from the folder of a prefix in `libraries`."""
        folders = {prefix: str(folder) for prefix, folder in libraries.items()}
        terms = {"seconds": seconds, "forShell": self.for_shells}
        request = orjson.dumps({"input": input, "files": files, "libraries": folders, **terms})
        for _ in range(3):
            reply: dict[str, Any] = {}
            fresh = self.child is None
            try:
                reply = self._ask(request, seconds * self.patience)
            finally:
                if "output" not in reply:
                    self.close()
            if "output" in reply:
                output: dict[str, Any] = reply["output"]
                return output
            if "overrun" in reply:
                raise CompilerOverrun(f"Compiling {reply['overrun']}.")
            if "crashed" in reply and fresh:  # in a used one, earlier requests may be the cause
                raise CompilerOverrun("Compiling crashed the compiler, or used up its memory.")
        raise InfrastructureError("The Solidity compiler died or hung three times in a row.")

    def _ask(self, request: bytes, timeout: float) -> dict[str, Any]:
        """Return the compiler's reply, which is empty if it died or hung."""
        starting = self.child is None
        if self.child is None:
            command = [node(), f"--wasm-max-mem-pages={_MEMORY_PAGES}", SCRIPT, SOLC.path() / "soljson.js", "--serve"]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            self.child = Child([str(part) for part in command], env={}, cwd="/", **pipes)
        process = self.child.process
        assert process.stdin and process.stdout
        alarm = threading.Timer(timeout + 120 * starting, process.kill)
        alarm.start()
        try:
            if starting and not process.stdout.readline():
                return {}
            process.stdin.write(request + b"\n")
            process.stdin.flush()
            line = process.stdout.readline()
        except BrokenPipeError:
            return {}
        finally:
            alarm.cancel()
        try:
            # An error message can quote a source line cut in the middle of a character.
            return orjson.loads(line.decode(errors="replace")) if line.endswith(b"\n") else {}
        except orjson.JSONDecodeError:  # a whole line is JSON, but a syntax tree is as deep as the source makes it
            return {"overrun": "gave a syntax tree that is nested too deeply"}

    def close(self) -> None:
        """End the process. The next request starts another."""
        if self.child:
            self.child.close()
            with suppress(BrokenPipeError), self.child.process:  # closes its pipes
                pass
            self.child = None


@cache
def _pool(_pid: int, for_shells: bool) -> LifoQueue[ResidentCompiler]:
    """Return this process's compilers. The last one returned is lent first, so the others start only under load."""
    pool: LifoQueue[ResidentCompiler] = LifoQueue()
    for _ in range(min(cores(), MAX_COMPILERS)):
        pool.put(ResidentCompiler(for_shells=for_shells))
    return pool


@contextmanager
def borrow_compiler(*, for_shells: bool = False) -> Iterator[ResidentCompiler]:
    """Lend a compiler for the block, waiting if all are busy. Agents' shells never get one that graders use."""
    pool = _pool(os.getpid(), for_shells)
    compiler = pool.get()
    try:
        yield compiler
    finally:
        pool.put(compiler)
