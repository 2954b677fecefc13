"""Whether a fork's state lets an instance be played. If it does not, that must never become the agent's failure."""

from typing import TYPE_CHECKING

from chaingym.env.abi import Undecodable
from chaingym.env.chain.chain import OwnTransactionFailed, Reverted
from chaingym.env.script import Script, ScriptError
from chaingym.errors import InfrastructureError, ToolError, Unsupported, UsageError

if TYPE_CHECKING:
    from chaingym.env.episode import Episode

# What a missing contract or an empty pool leads to. An outage of the node is none of these.
_OF_THE_STATE = (UsageError, ToolError, ScriptError, Reverted, Undecodable, OwnTransactionFailed, ArithmeticError)
_MAX_REASON_CHARS = 400


def require_playable(trial: "Episode") -> None:
    """Play the reference solution in `trial`, a new episode. Raise `Unsupported` unless it passes."""
    trial.world  # noqa: B018  # A node or URL that will not do is no matter of one instance.
    try:
        reason = _fault(trial)
    except Exception as error:
        cause: BaseException = error
        while isinstance(cause, InfrastructureError) and cause.__cause__:
            cause = cause.__cause__
        if not isinstance(cause, _OF_THE_STATE):
            raise
        reason = " ".join(str(cause).split()) or type(cause).__name__
    if reason:
        instance = f"{trial.task.id}, seed {trial.seed}"
        lacks = _missing_contracts(trial, reason)
        raise Unsupported(f"{instance}, cannot be played on this fork: {reason[:_MAX_REASON_CHARS]}{lacks}")


def _missing_contracts(trial: "Episode", reason: str) -> str:
    """A remark that names a few of the contracts that the fork lacks, and first those that `reason` mentions."""
    missing = [c for c in trial.task.world().contracts.values() if c.address not in trial.world.contracts]
    if not missing:
        return ""
    missing.sort(key=lambda contract: contract.address not in reason.lower())
    names = ", ".join(contract.name for contract in missing[:5])
    return f" (The fork lacks {len(missing)} of the world's contracts, such as {names}.)"


def _fault(trial: "Episode") -> str | None:
    trial.chain  # noqa: B018  # This runs the setup.
    trial.instance.solve(Script(trial))
    for check in trial.grade().checks:
        if not check.passed:
            return f"its reference solution fails the check {check.name!r}. {check.detail}".strip()
    return None
