"""A scripted agent with shorthands for Solana's tools."""

import re
from typing import Any

from chaingym.env.script import ToolScript
from chaingym.env.tools.tool import Reply

Fields = dict[str, str]  # an account, as `lookup` shows it
Call = dict[str, Any]  # an instruction, as a model would write it


def call(program: str, name: str, **args: object) -> Call:
    """Write a named instruction. A keyword such as `from_` loses its underscore."""
    written = {key.rstrip("_"): str(value) if isinstance(value, int) else value for key, value in args.items()}
    return {"program": program, "name": name, "args": written}


def number(text: str) -> int:
    """Return the number that a field of `lookup` starts with."""
    return int(text.split()[0])


class Script(ToolScript):
    """What a reference solution plays with. Each method uses only the agent's tools."""

    def send(self, *instructions: Call) -> Reply:
        """Send one transaction, which must succeed."""
        return self.use("send_transaction", instructions=list(instructions))

    def account(self, address: str) -> Fields:
        """Look an account up."""
        lines = self.use("lookup", query=address).splitlines()
        return _fields([line for line in lines if not line.startswith(" ")])

    def controlled(self, kind: str, address: str = "wallet") -> list[Fields]:
        """List the accounts of one kind, such as "token account", that an address owns or has a say in."""
        lines = self.use("lookup", query=address).splitlines()
        listed = [_fields(line.strip().split("; ")) for line in lines if line.startswith(" ")]
        return [fields for fields in listed if fields["kind"] == kind]

    def file(self, path: str) -> str:
        """Read a file of the workspace."""
        return self.use("read_file", path=path)

    def wait_for_next_epoch(self) -> None:
        """Let the current epoch end."""
        (seconds,) = re.findall(r"starts in (\d+) seconds", self.use("lookup", query="epoch"))
        self.use("wait", seconds=seconds)


def _fields(parts: list[str]) -> Fields:
    return dict(part.split(": ", 1) for part in parts if ": " in part)
