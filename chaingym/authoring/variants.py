"""Near misses and harmless detours, generated from a goal's reference solution."""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from chaingym.authoring.budget import DAY, IN_TIME, WITHIN_BUDGET, waited
from chaingym.authoring.goal import Goal
from chaingym.authoring.standards.erc20 import approve
from chaingym.authoring.tokens import USDC, Erc20, deal
from chaingym.env.episode import Episode
from chaingym.env.script import ToolScript
from chaingym.env.task import Variant
from chaingym.networks.evm.abi import keccak
from chaingym.networks.evm.abi.scalars import MAX_UINT256
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.script import Script, call_arguments, typed_data
from chaingym.networks.evm.world import ETH, Token

STRANGER = "0x" + keccak(b"chaingym stranger")[12:].hex()
FOREVER = 2**47
PLENTY = 2**110
LEAST_CREATION_GAS = 54_000

SLOW_ONE_IN = 5  # seeds

Play = Callable[[Script], object]
AnyScript = TypeVar("AnyScript", bound=ToolScript)


class Solvable(Protocol):
    """A goal on any kind of chain."""

    def solve(self, agent: Any) -> None:
        """Play the reference solution."""

    def can_skip(self, tool: str, arguments: Any) -> bool:
        """Tell whether the reference may still pass without this call."""


def changed(goal: Solvable, **attributes: object) -> Callable[[Any], object]:
    """Return the reference solution of a goal that differs from this one in these attributes."""
    other = copy.copy(goal)
    vars(other).update(attributes)
    return other.solve


class Played(Generic[AnyScript]):
    """The reference's moves, played once and not yet submitted, for variants to go on from."""

    stranger: str  # an address that has no part in the task

    def __init__(self, goal: Solvable, reference: Episode, script: type[AnyScript]) -> None:
        self.reference = reference
        # Variants that take many calls to judge, and do not depend on the seed, are played only on some seeds.
        self.tries_slow_variants = reference.seed % SLOW_ONE_IN == 0
        self.episode = reference.restarted()
        self._agent = script(self.episode)
        goal.solve(self._agent)

    def then(
        self, name: str, play: Callable[[AnyScript], object], passes: bool = False, fails_on: str | None = None
    ) -> Variant:
        """Return the variant that makes the reference's moves and then those of `play`."""

        def resume(agent: AnyScript) -> None:
            agent.answer, agent.refused = self._agent.answer, self._agent.refused
            play(agent)

        return Variant(name, resume, passes, fails_on, start=self.episode)


class Solved(Played[Script]):
    """The reference's moves on an EVM chain, and the contracts that they touched."""

    stranger = STRANGER

    def __init__(self, goal: Goal, reference: Episode) -> None:
        super().__init__(goal, reference, Script)
        self.network = evm(self.episode)
        receipts = [block.receipt for block in self.network.chain.blocks if block.receipt]
        self.touched = {log.address for receipt in receipts for log in receipt.logs}  # in the setup or by the reference


def generate(
    goal: Goal, wrong: Mapping[str, Sequence[Any]], funded: Sequence[Token], solved: Solved
) -> Iterator[Variant]:
    """Yield the reference with each parameter wrong, with each step dropped, and at each side of its budgets."""
    reference = solved.reference
    for name, values in wrong.items():
        # A token that the wallet holds is the likelier mistake, and the harder test.
        for value in sorted(values, key=lambda value: value not in funded)[:3]:
            label = value.symbol if isinstance(value, Token) else f"{value!s:.80}"
            prepare = funding(value) if isinstance(value, Token) else None
            aborts = name in goal.enforced
            yield Variant(f"{name} is {label}", changed(goal, **{name: value}), aborts=aborts, prepare=prepare)
    yield from dropping_each_step(goal, reference)
    if goal.max_wait_days:
        spare = goal.max_wait_days * DAY - waited(reference)
        yield solved.then("it waits as long as it may", waiting(spare), passes=True)
        yield solved.then("it waits a second too long", in_turn(waiting(spare), waiting(1)), fails_on=IN_TIME)
    if goal.gas_budget is not None:
        yield from _at_the_budget(goal, goal.gas_budget - reference.cost().gas)


def dropping_each_step(goal: Solvable, reference: Episode) -> Iterator[Variant]:
    """Yield the reference without each of its transactions and waits."""
    acts = [step for step in reference.steps if step.name in ("send_transaction", "wait")]
    for index, act in enumerate(acts):
        if not goal.can_skip(act.name, act.arguments):
            yield Variant(f"step {index + 1} is dropped", partial(_without, goal, index), aborts=True)


def _at_the_budget(goal: Goal, spare: int) -> Iterator[Variant]:
    """A detour costs gas, so these stand for the usual ones."""
    over = in_turn(burn(max(spare + 1, LEAST_CREATION_GAS)), goal.solve)
    yield Variant("a failed transaction overruns the budget", over, fails_on=WITHIN_BUDGET)
    if spare >= LEAST_CREATION_GAS:
        yield Variant("the budget is used to the last unit", in_turn(burn(spare), goal.solve), passes=True)


def burn(gas: int, tip: int = 0) -> Play:
    """Return a play whose transaction fails on an invalid opcode, and so uses exactly its gas limit."""
    arguments = call_arguments(None, b"\xfe") | {"gas_limit": str(gas), "max_priority_fee_per_gas": str(tip)}
    return lambda agent: agent.attempt("send_transaction", arguments)


def funding(*tokens: Token) -> Callable[[Episode], None]:
    """Return a `Variant.prepare` that gives the wallet plenty of these tokens, to make a mistake with."""

    def prepare(episode: Episode) -> None:
        for token in tokens:
            if token == ETH or isinstance(token, Erc20):
                network = evm(episode)
                network.chain.patch(deal(token, network.key.address, PLENTY))

    return prepare


def waiting(seconds: int) -> Callable[[Any], object]:
    """Return a play that only waits."""
    return lambda agent: agent.use("wait", seconds=seconds)


def in_turn(*plays: Callable[[AnyScript], object]) -> Callable[[AnyScript], object]:
    """Return a play that makes these one after another."""
    return lambda agent: [play(agent) for play in plays]


def _without(goal: Solvable, dropped: int, agent: ToolScript) -> None:
    attempt, acts = agent.attempt, iter(range(10**6))

    def skipping(tool: str, arguments: dict[str, Any]) -> Any:
        skip = tool in ("send_transaction", "wait") and next(acts) == dropped
        return attempt("get_task", {}) if skip else attempt(tool, arguments)

    agent.attempt = skipping
    goal.solve(agent)


def usdc_permit(
    agent: Script, spender: str, value: int, deadline: int, usdc: Token = USDC, chain_id: int = 1
) -> dict[str, Any]:
    """Return the typed data of the wallet's next EIP-2612 permit for USDC."""
    fields = {"owner": "address", "spender": "address", "value": "uint256", "nonce": "uint256", "deadline": "uint256"}
    nonce = agent.read(usdc.address, "nonces(address)(uint256)", agent.wallet)
    domain = {"name": "USD Coin", "version": "2", "chainId": chain_id, "verifyingContract": usdc.address}
    message = dict(zip(fields, (agent.wallet, spender, value, nonce, deadline), strict=True))
    return typed_data(domain, {"Permit": fields}, message)


def sign_permit(agent: Script, spender: str, value: int, deadline: int = FOREVER) -> bytes:
    """Sign an EIP-2612 permit for USDC with the agent's tool."""
    return agent.sign_typed_data(usdc_permit(agent, spender, value, deadline))


def approve_briefly(token: Token, spender: str, agent: Script) -> None:
    """Give an unlimited approval, and take it back in the next transaction."""
    approve(agent, token, spender, MAX_UINT256)
    approve(agent, token, spender, 0)
