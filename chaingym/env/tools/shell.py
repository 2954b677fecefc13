"""The shell tool: a command in the episode's sandbox, from which the episode's chain can be reached."""

import re

from chaingym.env.reading import quote, read_text
from chaingym.env.sandbox import solc
from chaingym.env.sandbox.guest.disk import MAX_PATH
from chaingym.env.sandbox.interface import MB
from chaingym.env.tools.host import Host
from chaingym.env.tools.terminal import MARK, ON_PATH, Terminal
from chaingym.env.tools.tool import Arg, Failure, optional, tool
from chaingym.errors import ToolError

DEFAULT_SECONDS = 120
MAX_SECONDS = 600
MAX_COMMAND_BYTES = 100_000  # Linux takes 128 KB in one argument
MAX_OUTPUT = 4 * MB

_DURATION = re.compile(r"([0-9]+\.?[0-9]*|\.[0-9]+) ?(ms|s|secs?|seconds?|m|mins?|minutes?)?")


def _read_command(value: object) -> str:
    too_long = isinstance(value, str) and len(value) > MAX_COMMAND_BYTES
    if too_long or len((command := read_text(value)).encode()) > MAX_COMMAND_BYTES:
        raise ToolError(f"it may have {MAX_COMMAND_BYTES} bytes. Put long text in a file with write_file.")
    if "\0" in command:
        raise ToolError("it has a NUL character.")
    return command


def _read_seconds(value: object) -> float | None:
    """More than the most is cut to the most, which also serves a model that counts in milliseconds."""
    match = _DURATION.fullmatch(read_text(value)[:100].strip().lower())
    if not match:
        raise ToolError(f"{quote(value)} is not a number of seconds above 0.")
    if not float(match[1]):
        return None
    unit = match[2] or "s"
    return min(float(match[1]) * (0.001 if unit == "ms" else 60 if unit[0] == "m" else 1), MAX_SECONDS)


@tool(
    command=Arg(read=_read_command, required=True),
    timeout=Arg(
        f"In seconds: {DEFAULT_SECONDS} by default, {MAX_SECONDS} at most.",
        optional(_read_seconds),
        schema={"type": "number"},
        listed=False,
    ),
)
def shell(episode: Host, command: str, timeout: float = DEFAULT_SECONDS) -> str:
    """Run bash offline, with {programs}. {networks} Only files persist."""
    terminal = Terminal(episode)
    access = episode.shell_access()

    def relay(body: bytes) -> bytes:
        if episode.terminal and body.startswith(MARK):
            return terminal.answer(body)
        if body.startswith(solc.MARK):
            return solc.answer(body)
        return access.answer(body)

    result, dropped = episode.workspace.run(
        ON_PATH + command if episode.terminal else command,
        timeout=timeout,
        max_output=MAX_OUTPUT,
        merge_output=True,
        env={**access.variables, **solc.VARIABLES},
        relay=relay,
    )
    limits = episode.workspace.layout.limits
    status = {
        "time": f"Timed out after {timeout:g} s. The argument `timeout` gives up to {MAX_SECONDS}.",
        "output": f"Stopped: it printed more than {MAX_OUTPUT // MB} MB.",
        "memory": f"Stopped: it used more than {limits.memory // MB} MB of memory.",
        "files": f"Stopped: it made more than {limits.files} files.",
        "processes": f"Stopped: it ran more than {limits.processes} processes and threads at once.",
    }.get(result.limit or "", f"Exit code {result.exit_code}.")
    room = f"the workspace and /tmp together may hold {limits.disk // MB} MB in {limits.files} files"
    if dropped:
        status += f" {dropped} of its files were deleted: {room}, with paths of at most {MAX_PATH} bytes."
    # The kernel holds these limits, and only the command's own complaints show that they were met.
    elif re.search(rb"No space left on device|File size limit exceeded|File too large", result.stdout):
        status += f" Note that {room}."
    if b"Too many open files" in result.stdout:
        status += f" Note that a process may have {limits.open_files} files open."
    text = f"{status}\n{result.stdout.decode(errors='replace')}".rstrip()
    return terminal.finish(text if result.ok and not dropped else Failure(text))
