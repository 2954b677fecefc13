"""Log queries, answered from the journal."""

from chaingym.errors import ToolError
from chaingym.networks.evm.journal import Log
from chaingym.networks.evm.rpc.history import History
from chaingym.networks.evm.rpc.objects import Json, log_object
from chaingym.networks.evm.rpc.params import LogFilter

MAX_RESULTS = 10_000
MAX_RESULT_DIGITS = 8_000_000


def find_logs(history: History, query: LogFilter, since: int | None = None) -> list[Json]:
    """Return the logs that match. With `since` they start at that block, which then also stands for "latest"."""
    first, last = (
        block if isinstance(block, int) else history.number(query.block_hash or block)
        for block in (query.from_block, query.to_block)
    )
    if since is not None:
        first = max(first, since) if isinstance(query.from_block, int) else since
    elif first > last and isinstance(query.to_block, int):
        raise ToolError("invalid block range: fromBlock is after toBlock")
    found: list[Json] = []
    digits = 0
    for block in history.between(first, last):
        for index, log in enumerate(block.receipt.logs if block.receipt else ()):
            if block.receipt and _matches(query, log):
                found.append(log_object(block, block.receipt, index))
                digits += len(log.data)
                if len(found) > MAX_RESULTS or digits > MAX_RESULT_DIGITS:
                    limits = f"{MAX_RESULTS} logs or {MAX_RESULT_DIGITS // 2} bytes"
                    raise ToolError(f"The query returned more than {limits}. Ask for fewer blocks.")
    return found


def _matches(query: LogFilter, log: Log) -> bool:
    return (not query.address or log.address in query.address) and all(
        not wanted or None in wanted or (position < len(log.topics) and log.topics[position] in wanted)
        for position, wanted in enumerate(query.topics)
    )
