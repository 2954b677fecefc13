"""The guest's end of the connection to the host."""

import marshal
import os
import sys


def receive() -> object:
    """Return the host's next message, or end the process if the host has hung up."""
    if not (size := int.from_bytes(sys.stdin.buffer.read(8))):
        os._exit(0)
    return marshal.loads(sys.stdin.buffer.read(size))


def send(*fields: bytes) -> None:
    """Send the host one message: its length, and then each field after its own length."""
    write = sys.stdout.buffer.write
    write(sum(4 + len(field) for field in fields).to_bytes(8))
    for field in fields:
        write(len(field).to_bytes(4))
        write(field)
    sys.stdout.buffer.flush()
