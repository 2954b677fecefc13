"""Keeping the user's keys out of what is stored."""

import os
import re
from collections.abc import Iterable
from typing import Any

MARK = "[redacted]"
_SHORTEST = 8  # anything shorter is a placeholder, such as EMPTY
_SECRET_NAME = re.compile(r"(KEY|TOKEN|SECRET|PASSWORD)$", re.IGNORECASE)
_ADDRESS = re.compile(r"0x[0-9a-fA-F]{40}")  # USDC_TOKEN is no secret
_IN_COMMAND = re.compile(
    r"""(?:[\w-]*(?:key|token|secret|password)(?:=|:\s*)|--[\w-]*(?:key|token|secret|password)\s+|bearer\s+)
        ['"]?(?!bearer\s)([^\s'"$`]{8,})
      | ://[^\s/:@]*:([^\s/@$]{6,})@
      | \b(sk-[\w-]{8,})""",
    re.IGNORECASE | re.VERBOSE,
)


def known_secrets(names: Iterable[str] = (), command: str = "") -> list[str]:
    """List what the environment holds under `names` or a secret's name, and what reads as a key in `command`."""
    values = {value.strip() for name, value in os.environ.items() if name in names or _SECRET_NAME.search(name)}
    values = {value for value in values if len(value) >= _SHORTEST and not _ADDRESS.fullmatch(value)}
    values |= {value for groups in _IN_COMMAND.findall(command) for value in groups if value}
    return sorted(values, key=len, reverse=True)


def redacted(value: Any, secrets: Iterable[str]) -> Any:
    """Return a JSON value with no secret in any of its text."""
    if isinstance(value, str):
        for secret in secrets:
            value = value.replace(secret, MARK)
    elif isinstance(value, dict):
        return {redacted(key, secrets): redacted(item, secrets) for key, item in value.items()}
    elif isinstance(value, list):
        return [redacted(item, secrets) for item in value]
    return value
