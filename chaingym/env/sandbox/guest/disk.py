"""The sandbox's files. No command is running while these are read or written, so nothing races with us."""

import os
import stat
import sys
import time

BLOCK = 4096
MAX_PATH = 1024
CLOCK_TICK_NS = 20_000_000


def footprint(size: int) -> int:
    """Return the room that a file of this size takes, in bytes."""
    return -(-size // BLOCK) * BLOCK


class Disk:
    """The workspace and /tmp, with a memory of what the host already knows of them."""

    def __init__(self) -> None:
        # For each path that the host has: its status then, and a hash if a later write could leave the same status.
        self._known: dict[bytes, tuple[tuple[int, ...], int | None]] = {}

    def write(self, entries: list[tuple[bytes, bytes, int]]) -> list[bytes]:
        """Write each path with its data and mode. A mode of 0 deletes the path."""
        for path, _, mode in entries:  # first, to make room
            if not stat.S_ISDIR(mode) or os.path.islink(path) or not os.path.isdir(path):
                _remove(path)
        for path, data, mode in entries:
            if not mode:
                self._known.pop(path, None)
                continue
            os.makedirs(path if stat.S_ISDIR(mode) else os.path.dirname(path) or b".", exist_ok=True)
            if stat.S_ISLNK(mode):
                os.symlink(data, path)
            else:
                if stat.S_ISFIFO(mode):
                    os.mkfifo(path)
                elif stat.S_ISREG(mode):
                    with open(path, "xb") as file:
                        file.write(data)
                os.chmod(path, stat.S_IMODE(mode))
            self._remember(path, os.lstat(path), data)
        return []

    def read(self, path: bytes) -> list[bytes]:
        """Return a regular file's content as the only item, or no item if there is no such file."""
        if os.path.realpath(path) != os.path.abspath(path) or not os.path.isfile(path):
            return []
        return [_content(path, os.lstat(path))]

    def changes(self, disk: int, files: int) -> list[bytes]:
        """Return how many entries were dropped at the limits, and then a path, data and mode for each change."""
        found, dropped = _walk()
        if len(found) > files or sum(footprint(_size(status)) for status in found.values()) > disk:
            # What the host already has is kept first, then the smaller of the rest. Folders precede their contents.
            def rank(path: bytes) -> tuple[bool, int, int]:
                known = self._known.get(path, ((0, 0, -1), None))[0]
                is_same = stat.S_IFMT(known[0]) == stat.S_IFMT(found[path].st_mode)
                size = _size(found[path])
                return not (is_same and size <= known[2]), size, len(path)

            for path in sorted(found, key=rank):
                size = footprint(_size(found[path]))
                parent = os.path.dirname(path)
                if files and size <= disk and (parent in found or parent in (b"", b"/tmp")):
                    files, disk = files - 1, disk - size
                else:
                    _remove(path)
                    del found[path]
                    dropped += 1
        reply = [b"%d" % dropped]
        for path in self._known.keys() - found.keys():
            del self._known[path]
            reply += [path, b"", b"0"]
        for path, status in found.items():
            stamp, digest = self._known.get(path, (None, None))
            if stamp != _stamp(status) or digest is not None:
                data = _content(path, status)
                if stamp != _stamp(status) or digest != hash(data):
                    reply += [path, data, b"%d" % status.st_mode]
                self._remember(path, status, data)
        return reply

    def _remember(self, path: bytes, status: os.stat_result, data: bytes) -> None:
        recent = time.time_ns() - status.st_ctime_ns < CLOCK_TICK_NS
        self._known[path] = _stamp(status), hash(data) if recent else None


def _stamp(status: os.stat_result) -> tuple[int, ...]:
    if stat.S_ISDIR(status.st_mode):
        return status.st_mode, 0, 0
    # The access time, because a write through a memory map may change no other.
    return status.st_mode, status.st_ino, status.st_size, status.st_ctime_ns, status.st_atime_ns


def _size(status: os.stat_result) -> int:
    return 0 if stat.S_ISDIR(status.st_mode) else status.st_size


def _walk() -> tuple[dict[bytes, os.stat_result], int]:
    """All that can be kept, outside the read-only mounts, and how many paths were deleted for their length."""
    found, dropped = {}, 0
    for root, prefix in ((b"/workspace", b""), (b"/tmp", b"/tmp/")):
        device, folders = _open_up(root).st_dev, [prefix]
        while folders:
            folder = folders.pop()
            for name in os.listdir(folder or b"."):
                status = os.lstat(path := folder + name)
                if status.st_dev != device:
                    continue
                if len(path) > MAX_PATH or stat.S_ISSOCK(status.st_mode) or stat.S_ISCHR(status.st_mode):
                    _remove(path)
                    dropped += len(path) > MAX_PATH
                    continue
                if stat.S_ISDIR(status.st_mode):
                    status = _open_up(path)
                    folders.append(path + b"/")
                found[path] = status
    return found, dropped


def _open_up(folder: bytes) -> os.stat_result:
    if (status := os.lstat(folder)).st_mode & 0o700 == 0o700:
        return status
    os.chmod(folder, status.st_mode | 0o700)
    return os.lstat(folder)


def _content(path: bytes, status: os.stat_result) -> bytes:
    if not stat.S_ISREG(status.st_mode):
        return os.readlink(path) if stat.S_ISLNK(status.st_mode) else b""
    if locked := not status.st_mode & stat.S_IRUSR:
        os.chmod(path, status.st_mode | stat.S_IRUSR)
    with open(os.open(path, os.O_RDONLY | os.O_NOATIME), "rb") as file:
        if locked:
            os.chmod(path, status.st_mode)
        return file.read()


def _remove(path: bytes) -> None:
    try:
        os.unlink(path)
    except (FileNotFoundError, NotADirectoryError):
        pass
    except IsADirectoryError:  # these two cope with any depth
        for command in ([b"chmod", b"-Rf", b"u+rwX", b"--", path], [b"rm", b"-rf", b"--", path]):
            os.waitpid(os.posix_spawn(f"{sys.prefix}/bin/{command[0].decode()}", command, os.environ), 0)
