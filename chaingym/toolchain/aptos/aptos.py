"""`aptos move compile` and `aptos move test` for the package in the current folder, over Initia's build of Aptos's
compiler and VM. It runs inside a sandbox, with the standard library alone.
"""

import argparse
import ctypes
import platform
import struct
import sys
from ctypes import c_bool, c_char_p, c_size_t, c_void_p
from pathlib import Path


class View(ctypes.Structure):
    """Bytes that we pass to the library."""

    _fields_ = (("is_none", c_bool), ("data", c_char_p), ("size", c_size_t))


class Vector(ctypes.Structure):
    """Bytes that the library passes to us."""

    _fields_ = (("is_none", c_bool), ("data", c_void_p), ("size", c_size_t), ("capacity", c_size_t))


def text(value: str) -> bytes:
    """Encode a string in BCS, which is Move's binary format."""
    data, prefix = value.encode(), b""
    size = len(data)
    while size > 127:
        prefix += bytes([size & 127 | 128])
        size >>= 7
    return prefix + bytes([size]) + data


def main() -> int:
    """Run the command, and return its exit status."""
    parser = argparse.ArgumentParser("aptos", description="A stand-in for Aptos's CLI, with only these commands.")
    parser.add_argument("tool", choices=["move"])
    parser.add_argument("action", choices=["compile", "build", "test"])
    parser.add_argument("-f", "--filter", help="run only the tests whose names contain this")
    asked = parser.parse_args()

    # The library's CompilerArguments: a folder, nine options that stay off, three versions and no further addresses.
    versions = struct.pack("<I", 7) + text("2.0") + text("2.1")
    arguments = [b"\1" + text(str(Path.cwd())) + bytes(9) + versions + b"\0"]
    library = ctypes.CDLL(f"/opt/initia/library/libcompiler.{platform.machine()}.so")
    function = library.build_move_package
    if asked.action == "test":
        function = library.test_move_package
        arguments.append((b"\1" + text(asked.filter) if asked.filter else b"\0") + bytes(4))  # its TestOptions
    function.restype = Vector
    error = Vector(True)
    function(ctypes.byref(error), *(View(False, argument, len(argument)) for argument in arguments))
    if not error.is_none:
        sys.stderr.buffer.write(ctypes.string_at(error.data, error.size) + b"\n")
    return int(not error.is_none)


if __name__ == "__main__":
    sys.exit(main())
