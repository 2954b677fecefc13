"""Whether a fork's state and the user's pins let an instance be played. If not, that is never the agent's failure."""

from chaingym.env.episode import Episode
from chaingym.env.script import ScriptError
from chaingym.env.task import Task
from chaingym.errors import InfrastructureError, ToolError, Unfit, Unsupported, UsageError
from chaingym.networks.evm.abi import Undecodable
from chaingym.networks.evm.errors import OwnTransactionFailed, Reverted
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.spec import EvmSpec

# What a missing contract or an empty pool leads to. An outage of the node is none of these.
_OF_THE_STATE = (UsageError, ToolError, ScriptError, Reverted, Undecodable, OwnTransactionFailed, ArithmeticError)
_MAX_REASON_CHARS = 400
_MAX_PROVEN = 10_000

_proven: set[tuple[Task, str, int | None]] = set()  # each with the pins, and the seed or None for any


def why_unplayable(trial: Episode) -> str | None:
    """Play the reference solution in `trial`, a new episode. Unless it passes, return the reason."""
    trial.world_hash()  # A node or URL that will not do is no matter of one instance.
    try:
        return _fault(trial)
    except Exception as error:
        cause: BaseException = error
        while isinstance(cause, InfrastructureError) and cause.__cause__:
            cause = cause.__cause__
        if not isinstance(cause, _OF_THE_STATE):
            raise
        return " ".join(str(cause).split()) or type(cause).__name__


def require_playable(episode: Episode) -> None:
    """Raise `Unsupported` if nobody could pass this instance on its fork, or `Unfit` if its pins are why."""
    require_fitting_pins(episode, on_this_seed=False)
    if episode.options.fork_block is None or episode.is_rehearsal:
        return
    with episode.restarted().rehearsal() as trial:
        reason = why_unplayable(trial)
    if reason:
        instance = f"{trial.task.id}, seed {trial.seed}"
        lacks = _missing_contracts(trial, reason)
        raise Unsupported(f"{instance}, cannot be played on this fork: {reason[:_MAX_REASON_CHARS]}{lacks}")


def require_fitting_pins(episode: Episode, *, on_this_seed: bool) -> None:
    """Raise `Unfit` if the parameters that the user pinned make an onchain task impossible.

    The proof takes as long as an episode. So unless it is asked for `on_this_seed`, that of another seed will do.
    """
    if episode.is_rehearsal or episode.options.fork_block is not None:
        return
    task, pinned = episode.task, repr(episode.pinned)
    if not episode.pinned or (task, pinned, episode.seed if on_this_seed else None) in _proven:
        return
    if episode.params == task.instance(episode.seed, {}).params:
        return  # `chaingym check` proves what the seed draws.
    with episode.restarted().rehearsal() as trial:
        reason = why_unplayable(trial)
    if reason:
        raise Unfit(f"{task.id} cannot be done with these parameters: {reason[:_MAX_REASON_CHARS]}")
    if len(_proven) > _MAX_PROVEN:
        _proven.clear()
    _proven.update([(task, pinned, episode.seed), (task, pinned, None)])


def _missing_contracts(trial: Episode, reason: str) -> str:
    """A remark that names a few of the contracts that the fork lacks, and first those that `reason` mentions."""
    spec = trial.task.networks[0]
    assert isinstance(spec, EvmSpec)
    forked = spec.world_for(trial.options)
    missing = [contract for contract in spec.world().contracts.values() if contract.address not in forked.contracts]
    if not missing:
        return ""
    missing.sort(key=lambda contract: contract.address not in reason.lower())
    names = ", ".join(contract.name for contract in missing[:5])
    return f" (The fork lacks {len(missing)} of the world's contracts, such as {names}.)"


def _fault(trial: Episode) -> str | None:
    trial.set_up()
    trial.instance.solve(Script(trial))
    for check in trial.grade().checks:
        if not check.passed:
            return f"its reference solution fails the check {check.name!r}. {check.detail}".strip()
    return None
