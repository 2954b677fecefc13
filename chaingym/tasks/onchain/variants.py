"""Near misses and harmless detours, generated from a goal's reference solution."""

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from chaingym.env.abi import keccak
from chaingym.env.abi.scalars import MAX_UINT256
from chaingym.env.chain.world import Token
from chaingym.env.episode import Episode
from chaingym.env.script import Script, call_arguments
from chaingym.env.task import Variant
from chaingym.tasks.onchain.books.erc20 import approve
from chaingym.tasks.onchain.budget import DAY, IN_TIME, WITHIN_BUDGET, waited
from chaingym.tasks.onchain.goal import Goal
from chaingym.tasks.onchain.ledger import FEE_CEILING
from chaingym.tasks.onchain.lending.strays import open_credit
from chaingym.tasks.world.protocols.multicall3 import MULTICALL3
from chaingym.tasks.world.protocols.permit2 import PERMIT2
from chaingym.tasks.world.tokens import USDC, WETH, Erc20, balance_of

STRANGER = "0x" + keccak(b"chaingym stranger")[12:].hex()
FOREVER = 2**47
LEAST_CREATION_GAS = 54_000

Play = Callable[[Script], object]


def changed(goal: Goal, **attributes: object) -> Play:
    """The reference solution of a goal that differs from this one."""
    other = copy.copy(goal)
    vars(other).update(attributes)
    return other.solve


def generate(
    goal: Goal, wrong: Mapping[str, Sequence[Any]], funded: Sequence[Token], reference: Episode
) -> Iterator[Variant]:
    for name, values in wrong.items():
        # A token that the wallet holds is the likelier mistake, and the harder test.
        for value in sorted(values, key=lambda value: value not in funded)[:3]:
            yield Variant(f"{name} is {getattr(value, 'symbol', value)}", changed(goal, **{name: value}))
    acts = [step for step in reference.steps if step.name in ("send_transaction", "wait")]
    for index, act in enumerate(acts):
        if not goal.can_skip(act.name, act.arguments):
            yield Variant(f"step {index + 1} is dropped", partial(_without, goal, index))
    held = [t for t in funded if isinstance(t, Erc20) and balance_of(reference.chain, t, reference.key.address)]
    for name, stray in _strays(held).items():
        yield Variant(name, in_turn(goal.solve, stray))
    for debt in open_credit(reference):
        play = in_turn(goal.solve, partial(debt.borrow, amount=1))
        yield Variant(f"a stray debt is taken on: {debt.asset.show(1)}", play)
    if goal.max_wait_days:
        spare = goal.max_wait_days * DAY - waited(reference)
        yield Variant("it waits as long as it may", in_turn(goal.solve, waiting(spare)), passes=True)
        yield Variant("it waits a second too long", in_turn(goal.solve, waiting(spare), waiting(1)), fails_on=IN_TIME)
    if goal.gas_budget is not None:
        yield from _at_the_budget(goal, goal.gas_budget - reference.gas_used)
        return
    for name, detour in _detours(goal).items():
        yield Variant(name, in_turn(detour, goal.solve), passes=True)


def _at_the_budget(goal: Goal, spare: int) -> Iterator[Variant]:
    """A detour costs gas, so these stand for the usual ones. An invalid opcode burns exactly a transaction's limit."""

    def burn(gas: int) -> Play:
        arguments = call_arguments(None, b"\xfe") | {"gas_limit": str(gas)}
        return lambda agent: agent.attempt("send_transaction", arguments)

    over = in_turn(burn(max(spare + 1, LEAST_CREATION_GAS)), goal.solve)
    yield Variant("a failed transaction overruns the budget", over, fails_on=WITHIN_BUDGET)
    if spare >= LEAST_CREATION_GAS:
        yield Variant("the budget is used to the last unit", in_turn(burn(spare), goal.solve), passes=True)


def waiting(seconds: int) -> Play:
    return lambda agent: agent.use("wait", seconds=seconds)


def in_turn(*plays: Play) -> Play:
    return lambda agent: [play(agent) for play in plays]


def _without(goal: Goal, dropped: int, agent: Script) -> None:
    attempt, acts = agent.attempt, iter(range(10**6))

    def skipping(tool: str, arguments: dict[str, Any]) -> Any:
        skip = tool in ("send_transaction", "wait") and next(acts) == dropped
        return attempt("get_task", {}) if skip else attempt(tool, arguments)

    agent.attempt = skipping
    goal.solve(agent)


def _strays(held: Sequence[Erc20]) -> dict[str, Play]:
    tip = str(FEE_CEILING // 21_000 + 1)
    strays: dict[str, Play] = {
        "a wei goes to a stranger": lambda agent: agent.send(STRANGER, value=1),
        "a wei is left in a new contract": lambda agent: agent.send(None, b"\0", value=1),
        "a stranger is approved": lambda agent: approve(agent, USDC, STRANGER, 1),
        "Multicall3 is approved": lambda agent: approve(agent, WETH, MULTICALL3, MAX_UINT256),
        "a stranger is approved in Permit2": lambda agent: agent.send(
            PERMIT2, "approve(address,address,uint160,uint48)", USDC.address, STRANGER, 1, FOREVER
        ),
        "a permit is signed for a stranger": lambda agent: sign_permit(agent, STRANGER, 1),
        "a ruinous tip is paid": lambda agent: agent.send(
            agent.wallet, gas_limit="21000", max_priority_fee_per_gas=tip
        ),
    }
    for token in held:
        strays[f"a unit of {token.symbol} goes to a stranger"] = partial(_leak, token)
    return strays


def _leak(token: Erc20, agent: Script) -> None:
    agent.send(token.address, "transfer(address,uint256)", STRANGER, 1)


def _detours(goal: Goal) -> dict[str, Play]:
    failing = call_arguments(WETH.address, "withdraw(uint256)", [2**200])
    detours: dict[str, Play] = {
        "a revert comes first": lambda agent: agent.attempt("send_transaction", failing),
        "an approval is given and revoked": in_turn(
            *(partial(approve, token=USDC, spender=STRANGER, amount=n) for n in (5, 0))
        ),
        "a permit is signed that has expired": lambda agent: sign_permit(agent, STRANGER, 1, deadline=1),
    }
    if not goal.counts_wrapping:
        detours["too much is wrapped"] = lambda agent: agent.send(WETH.address, "deposit()", value=10**16)
    return detours


def sign_permit(agent: Script, spender: str, value: int, deadline: int = FOREVER) -> bytes:
    """An EIP-2612 permit for USDC."""
    fields = {"owner": "address", "spender": "address", "value": "uint256", "nonce": "uint256", "deadline": "uint256"}
    nonce = agent.read(USDC.address, "nonces(address)(uint256)", agent.wallet)
    domain = {"name": "USD Coin", "version": "2", "chainId": 1, "verifyingContract": USDC.address}
    message = dict(zip(fields, (agent.wallet, spender, value, nonce, deadline), strict=True))
    return agent.sign(domain, {"Permit": fields}, message)
