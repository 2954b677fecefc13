"""How a call or a transaction can fail. No error of the executor's own gets past it but as one of these."""

from chaingym.errors import InfrastructureError, ToolError


class Rejected(ToolError):
    """No node would mine this transaction."""

    def __init__(self, cause: str) -> None:
        super().__init__(f"Rejected, and nothing has changed: {cause}.")


class TooHeavy(ToolError):
    """A call is too large to be traced."""

    def __init__(self, limit: str) -> None:
        super().__init__(f"Refused: the trace of this call is over the limit of {limit}. Nothing has changed.")


class Reverted(Exception):
    """A read failed. `output` is its revert data, and `code` and `data` are those of the JSON-RPC error."""

    def __init__(self, error: str, code: int, data: object = None) -> None:
        super().__init__(error)
        self.code, self.data = code, data
        self.output = bytes.fromhex(data[2:]) if isinstance(data, str) else b""


class OwnTransactionFailed(InfrastructureError):
    """A transaction of ours, such as one of a task's setup, reverted."""
