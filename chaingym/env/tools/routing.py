"""How a shell command reaches each of several networks, through the sandbox's one port."""

import re
from collections.abc import Mapping

from chaingym.env.sandbox.guest.relay import NETWORK_PATH
from chaingym.env.sandbox.interface import RPC_PORT
from chaingym.env.tools.tool import ShellAccess


def url_variable(network: str) -> str:
    """Return the name of the variable that has the URL of a network other than the first, such as BASE_RPC_URL."""
    return re.sub(r"\W", "_", network).upper() + "_RPC_URL"


def joined(first: ShellAccess, others: Mapping[str, ShellAccess]) -> ShellAccess:
    """Return an access that reaches each of the `others` at a path with its name, and `first` at any other path."""
    variables = dict(first.variables)
    for name in others:
        variables[url_variable(name)] = f"http://127.0.0.1:{RPC_PORT}{NETWORK_PATH.decode()}{name}"

    def answer(body: bytes) -> bytes:
        if not body.startswith(NETWORK_PATH):
            return first.answer(body)
        path, _, request = body.partition(b"\n")
        name = path.removeprefix(NETWORK_PATH).rstrip(b"/").decode(errors="replace")
        return others[name].answer(request) if name in others else b'"There is no such network."'

    return ShellAccess(variables, answer)
