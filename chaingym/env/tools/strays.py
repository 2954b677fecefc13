"""Keys in a tool call that are not arguments of the tool: a client's own additions, and a model's slips.

A client's key must be ignored, since the model cannot remove it. A slip must be refused, since a payment without its
`amount` is another payment. So a key is ignored only on evidence that it is a client's.
"""

import re
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from difflib import get_close_matches

from chaingym.env.reading import read_json
from chaingym.errors import ToolError

# n8n adds `toolCallId`, `sessionId` and `chatInput`, and Gemini CLI adds `wait_for_previous`.
_BOOKKEEPING = re.compile(
    r".*(call|tooluse|request|session|trace|span|thread|run|message|conversation|correlation|execution|client)(uu)?id"
    r"|waitforprevious(tools)?|chatinput|meta|traceparent"
)
_SYNONYMS = {
    **dict.fromkeys(("amount", "eth", "wei", "msgvalue"), "value"),
    **dict.fromkeys(("calldata", "input", "bytecode", "initcode"), "data"),
    **dict.fromkeys(("recipient", "address", "contract", "target", "destination"), "to"),
    **dict.fromkeys(("method", "signature", "functionname"), "function"),
    **dict.fromkeys(("arguments", "params", "parameters"), "args"),
    "gas": "gas_limit",
    "gasprice": "max_fee_per_gas",
}


def meant_argument(key: str, arguments: Collection[str]) -> str | None:
    """Return the argument of which `key` is a synonym or a misspelling, if there is one."""
    plain = _plain(key)
    if _SYNONYMS.get(plain) in arguments:
        return _SYNONYMS[plain]
    return next(iter(get_close_matches(plain, arguments, 1, cutoff=0.75)), None)


def is_clients_key(key: str, arguments: Collection[str], to_get_task: Iterable[object]) -> bool:
    """Tell whether a client added `key`, to a call of a tool that takes these `arguments`.

    Its name may show it. Otherwise it must be among what was given `to_get_task`, which has no argument to misspell.
    """
    if not arguments or _BOOKKEEPING.fullmatch(_plain(key)):
        return True
    if meant_argument(key, arguments):
        return False
    return any(key in _keys(given) for given in to_get_task)


def _plain(key: str) -> str:
    return re.sub(r"[^a-z0-9]", "", key[:50].lower())


def _keys(arguments: object) -> Collection[object]:
    if isinstance(arguments, str):
        with suppress(ToolError):
            arguments = read_json(arguments)
    return arguments if isinstance(arguments, Mapping) else ()
