"""Confirm a record, which may come from anyone: mine its moves, grade its deliverables, and compare.

Its steps are never run. They are the agent's story; the verdict rests on the moves, deliverables and submission alone.
"""

from contextlib import ExitStack, closing

from chaingym.env.episode import Episode
from chaingym.env.reading import quote
from chaingym.env.registry import load_task, task_ids
from chaingym.env.tools.refusal import read_refused
from chaingym.errors import ToolError, UsageError
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.mining import MinedChain
from chaingym.networks.evm.network import evm_networks
from chaingym.networks.evm.world import World
from chaingym.results.move import Refused, require_same
from chaingym.results.moves import Move, moves_of, redo
from chaingym.results.record import Deliverable, Record, Verdict
from chaingym.tasks.fingerprint import fingerprint

__all__ = ["Refused", "change_since", "replay"]


def replay(record: Record, fork_url: str | None = None) -> Verdict:
    """Play a record again, and return its verdict. Raises `Refused`, or `InfrastructureError` if we cannot tell."""
    if record.task_digest and record.task not in task_ids():
        raise Refused(f"{quote(record.task)} is a user's own task. Give its folder with --tasks.")
    try:
        return _play(record, fork_url)
    except Refused as error:
        change = change_since(record)
        if change is None:
            raise
        raise Refused(f"{change} Replay it with that version. Here it does not hold: {error}") from error


def change_since(record: Record) -> str | None:
    """Say in a sentence that the record's task has changed, and which version made the record. None if it has not."""
    made = f"chaingym {record.chaingym:.40} made this record"
    if record.task not in task_ids():
        return f"The task {quote(record.task)} has gone since {made}."
    if record.fingerprint != fingerprint(load_task(record.task)):
        return f"The task {record.task} has changed since {made}."
    return None


def _play(record: Record, fork_url: str | None) -> Verdict:
    with ExitStack() as stack:

        def engine(world: World) -> Chain:
            return stack.enter_context(closing(MinedChain(world)))

        try:
            # The URL is only ever the caller's, whatever the record says.
            options = record.options.but(fork_url=None if record.options.fork_block is None else fork_url)
            episode = Episode(record.task, record.seed, record.params, options=options)
            stack.enter_context(episode)
            for network in evm_networks(episode):
                network.engine = engine
            require_same("The digest of the task's files", record.task_digest, episode.task.digest)
            require_same("The mark `model_judged`", record.model_judged, episode.task.model_judged)
            require_same("The world", record.world, episode.world_hash())
            require_same("The wallet", record.wallet, episode.wallet)
            require_same("The parameters", record.params, episode.params)
            if record.prompt != episode.prompt:
                raise Refused("The prompt is not the one that this task, seed and parameters give.")
        except UsageError as error:
            raise Refused(str(error)) from error
        if len(record.steps) > episode.max_steps:
            raise Refused(f"It has {len(record.steps)} steps, and its budget was {episode.max_steps}.")
        if not episode.options.bundle:
            _redo_moves(episode, record.moves)
        _deliver(episode, record.deliverables or ())
        episode.answer = record.answer
        episode.refused = _cited(record)
        verdict = Verdict.of(episode.grade())
        _compare_moves(record, episode)
        for network in evm_networks(episode):
            if network.moves and isinstance(network.chain, MinedChain):
                network.chain.audit()
    _compare(record, verdict)
    return verdict


def _redo_moves(episode: Episode, moves: tuple[Move, ...]) -> None:
    for index, move in enumerate(moves):
        if index < len(episode.move_order):  # An earlier move, such as a call of a task's own tool, has made this one.
            continue
        try:
            redo(episode, move)
        except (Refused, ToolError) as error:
            raise Refused(f"Move {index + 1}: {error}") from error


def _cited(record: Record) -> tuple[str, ...]:
    """Read the refusal as `submit` would, so that a record cannot cite more than an agent may."""
    try:
        return read_refused(record.refused)
    except ToolError as error:
        raise Refused(f"`submit` would not take its `refused`: {error}") from error


def _compare_moves(record: Record, episode: Episode) -> None:
    replayed = moves_of(episode)
    if episode.options.bundle and replayed != record.moves:
        raise Refused("Its moves are not those that the bundle in its answer makes.")
    for number, (theirs, ours) in enumerate(zip(record.moves, replayed, strict=False), 1):
        try:
            require_same("Its `kind`", theirs.kind, ours.kind)
            theirs.require_equal(ours)  # type: ignore[arg-type]
        except Refused as error:
            raise Refused(f"Move {number}: {error}") from error
    require_same("The number of moves", len(record.moves), len(replayed))


def _deliver(episode: Episode, deliverables: tuple[Deliverable, ...]) -> None:
    patterns = episode.instance.deliverables
    if not patterns and not deliverables:
        return
    workspace = episode.workspace
    workspace.remove(patterns)  # the starting files that count as deliverables: the agent may have deleted them
    try:
        files = {file.path: file.data() for file in deliverables}
        for path, data in files.items():
            workspace.write(path, data)
        outside = files.keys() - workspace.collect(patterns).keys()
    except (ToolError, ValueError) as error:
        raise Refused(f"A deliverable cannot be written: {error}") from error
    if outside:
        raise Refused(f"{quote(min(outside))} is not among the task's deliverables.")
    if len(files) < len(deliverables):
        raise Refused("A deliverable is given twice.")


def _compare(record: Record, verdict: Verdict) -> None:
    claimed = record.verdict
    if claimed.outcome == "unscored":
        raise Refused(f"It is unscored. Graded now, what it holds is a {verdict.outcome}, reward {verdict.reward:g}.")
    for field in ("outcome", "reward", "gas_used", "quantity", "cause"):
        require_same(f"The verdict's `{field}`", getattr(claimed, field), getattr(verdict, field))
    if claimed.reference_gas is not None:
        require_same("The verdict's `reference_gas`", claimed.reference_gas, verdict.reference_gas)
    if record.deliverables is not None:  # details are not compared, since a test's output may hold times and paths
        ours, theirs = ([(c.name, c.kind, c.passed) for c in each.checks] for each in (verdict, claimed))
        for recorded, replayed in zip(theirs, ours, strict=False):
            require_same("A check", recorded, replayed)
        require_same("The number of checks", len(theirs), len(ours))
