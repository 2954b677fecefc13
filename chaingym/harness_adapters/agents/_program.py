"""Running an agent that is a program, and reading what it prints."""

import math
import os
import selectors
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from chaingym.harness_adapters.agent import Turn
from chaingym.toolchain.process import running

LAST_WORD_SECONDS = 20  # for a program to report its usage and tidy up, once the episode is over
MAX_LINE = 2**26


@contextmanager
def started(command: Sequence[str | Path], prompt: str, **options: Any) -> Iterator["subprocess.Popen[bytes]"]:
    """Run a program with the prompt on stdin. That is a file, so a program that never reads it holds nothing up."""
    with tempfile.TemporaryFile() as stdin:
        stdin.write(prompt.encode(errors="replace"))
        stdin.seek(0)
        with running(command, stdin=stdin, stdout=subprocess.PIPE, stderr=subprocess.PIPE, **options) as process:
            assert process.stdout and process.stderr
            with process.stdout, process.stderr:
                yield process


def lines(
    process: "subprocess.Popen[bytes]", turn: Turn, hopeless: Callable[[], bool] = lambda: False
) -> Iterator[tuple[bool, str]]:
    """Yield whether each line is from stdout, and the line, until the process ends or waiting is `hopeless`."""
    assert process.stdout and process.stderr
    leave_at = math.inf
    with selectors.DefaultSelector() as selector:
        for stream in (process.stdout, process.stderr):
            selector.register(stream, selectors.EVENT_READ, bytearray())
        while time.monotonic() < leave_at and not hopeless():
            if turn.over:
                leave_at = min(leave_at, time.monotonic() + LAST_WORD_SECONDS)
            ended = process.poll() is not None
            if not (ready := selector.select(0 if ended else 0.05)) and ended:
                break
            for key, _ in ready:
                if not (chunk := os.read(key.fd, 1 << 16)):
                    selector.unregister(key.fileobj)
                key.data.extend(chunk)
                if len(key.data) > MAX_LINE or (key.data and not chunk):
                    key.data.extend(chunk := b"\n")
                if b"\n" in chunk:
                    *whole, key.data[:] = key.data.split(b"\n")
                    yield from ((key.fileobj is process.stdout, line.decode(errors="replace")) for line in whole)
        # What a process that it left behind has kept from ending as a line.
        for key in selector.get_map().values():
            if key.data:
                yield key.fileobj is process.stdout, key.data.decode(errors="replace")
