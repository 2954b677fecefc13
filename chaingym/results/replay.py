"""Confirm a record, which may come from anyone: mine its moves, grade its deliverables, and compare.

Its steps are never run. They are the agent's story; the verdict rests on the moves, deliverables and submission alone.
"""

from contextlib import ExitStack, closing

from chaingym.env.episode import Episode
from chaingym.env.reading import quote, read_json
from chaingym.env.registry import load_task, task_ids
from chaingym.env.tools.refusal import read_refused
from chaingym.errors import ToolError, UsageError
from chaingym.networks.evm import journal
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.mining import MinedChain
from chaingym.networks.evm.network import evm, evm_networks
from chaingym.networks.evm.rpc.signed import read_transaction
from chaingym.networks.evm.world import World
from chaingym.results.manifest import fingerprint
from chaingym.results.moves import Move, Receipt, Signature, Transaction, Wait, moves_of
from chaingym.results.record import Deliverable, Record, Verdict


class Refused(Exception):
    """The record does not say what playing it again gives."""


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
            _same("The digest of the task's files", record.task_digest, episode.task.digest)
            _same("The mark `model_judged`", record.model_judged, episode.task.model_judged)
            _same("The world", record.world, episode.world_hash())
            _same("The wallet", record.wallet, episode.wallet)
            _same("The parameters", record.params, episode.params)
            if record.prompt != episode.prompt:
                raise Refused("The prompt is not the one that this task, seed and parameters give.")
        except UsageError as error:
            raise Refused(str(error)) from error
        if len(record.steps) > episode.max_steps:
            raise Refused(f"It has {len(record.steps)} steps, and its budget was {episode.max_steps}.")
        for number, move in enumerate(() if episode.options.bundle else record.moves, 1):
            try:
                _redo(episode, move)
            except (Refused, ToolError) as error:
                raise Refused(f"Move {number}: {error}") from error
        _deliver(episode, record.deliverables or ())
        episode.answer = record.answer
        episode.refused = _cited(record)
        verdict = Verdict.of(episode.grade())
        _compare_moves(record, episode)
        if record.moves and isinstance(chain := evm(episode).chain, MinedChain):
            chain.audit()
    _compare(record, verdict)
    return verdict


def _redo(episode: Episode, move: Move) -> None:
    if isinstance(move, Wait):
        evm(episode).wait(move.seconds)
    elif isinstance(move, Signature):
        if not isinstance(typed_data := read_json(move.typed_data), dict):
            raise Refused("The typed data is not an object.")
        _same("The signature", move.signature.hex(), evm(episode).sign(typed_data).signature.hex())
    else:
        mined = Receipt.of(evm(episode).send(_authentic(episode, move)))
        for field in ("status", "gas_used", "gas_price", "logs", "hash", "error", "revert_data"):
            _same(f"The receipt's `{field}`", getattr(move.receipt, field), getattr(mined, field))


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
    for number, (theirs, ours) in enumerate(zip(record.moves, replayed, strict=True), 1):
        if isinstance(theirs, Transaction) and isinstance(ours, Transaction):
            _same(f"Move {number}: Its `eth_change`", theirs.eth_change, ours.eth_change)


def _authentic(episode: Episode, move: Transaction) -> journal.Transaction:
    """The engine takes any sender's word, so this is what stops a record from spending other accounts' funds."""
    tx = move.sent()
    if tx.raw is not None:
        signed = read_transaction(tx.raw, evm(episode).chain.settings.chain_id)
        for field in tx._fields:
            if getattr(tx, field) != getattr(signed, field):
                raise Refused(f"Its `{field}` is not the one that is signed in `raw`.")
    elif tx.sender != evm(episode).key.address:
        raise Refused(f"It is unsigned, and its sender {tx.sender} is not the wallet.")
    elif tx.access_list or tx.authorizations:
        raise Refused("It is unsigned, and only a signed transaction can have an access list or authorisations.")
    return tx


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
    for field in ("outcome", "reward", "gas_used", "cause"):
        _same(f"The verdict's `{field}`", getattr(claimed, field), getattr(verdict, field))
    if claimed.reference_gas is not None:
        _same("The verdict's `reference_gas`", claimed.reference_gas, verdict.reference_gas)
    if record.deliverables is not None:  # details are not compared, since a test's output may hold times and paths
        ours, theirs = ([(c.name, c.kind, c.passed) for c in each.checks] for each in (verdict, claimed))
        for recorded, replayed in zip(theirs, ours, strict=False):
            _same("A check", recorded, replayed)
        _same("The number of checks", len(theirs), len(ours))


def _same(what: str, recorded: object, replayed: object) -> None:
    if recorded != replayed:
        raise Refused(f"{what} is {recorded!r:.200} in the record, but {replayed!r:.200} here.")
