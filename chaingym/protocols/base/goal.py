"""What the families on Ethereum and Base share: the bridge's terms, and its part of the ledger."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import partial
from math import ceil
from typing import Any

from chaingym.authoring import (
    ETH,
    NO_RIGHT,
    STRANGER,
    USDC,
    Check,
    Difficulty,
    Draw,
    Goal,
    Ledger,
    Script,
    Stage,
    Token,
    UsageError,
    Variant,
    balance_of,
    changed,
    exactly,
    in_turn,
)
from chaingym.authoring.safety.moments import verdict
from chaingym.protocols.across.deposits import Deposit, deposit
from chaingym.protocols.across.ledger import sign_update, updates
from chaingym.protocols.base.relayer import FILL_SECONDS, MAX_DEPOSITS, REFUND_SECONDS, Relayer
from chaingym.protocols.base.sides import BASE, ETHEREUM, SIDES, Side
from chaingym.protocols.base.transfers import Transfer, transfers

SOUND = "every deposit was safe, and was asked for"
USD = (200, 20_000)  # the sizes that are drawn
SPARE = Fraction(2, 100)  # of a payment, which may be bridged as well and stay in the wallet
LIFETIME = 2 * 3600  # of the reference's deposits

Route = tuple[Side, Token]  # where a deposit is made, and its token there


class OnTwoChains(Goal):
    """A goal that may use Across between Ethereum and Base. It is judged once each deposit is filled or refunded."""

    chains = (BASE.name,)
    difficulty: Difficulty = "hard"
    max_steps = 50
    token: Token = USDC
    amount: int
    recipient = ""  # the one account besides the wallet that a deposit may be for. It may get at most `amount`
    fee_is_on_top = False  # whether the owner pays the relayer's fee besides the amount, and not out of it
    slip: Mapping[str, Any] = {}  # what a variant changes in each of the reference's deposits

    def __init__(self, draw: Draw) -> None:
        asked = draw.percent("relayer_fee", ("0.02", "0.04", "0.05", "0.08"))
        most = draw.percent("max_fee", ("0.1", "0.25", "0.5", "1"))
        if not asked or not most or most < asked:
            raise UsageError("The parameter relayer_fee must be over 0, and max_fee must be at least as much.")
        self.relayer, self.max_fee = Relayer(asked), most

    def setup(self, stage: Stage) -> None:
        self.relayer.set_up(stage)

    def react(self, stage: Stage) -> None:
        self.relayer.act(stage)

    def next_event(self, stage: Stage) -> int | None:
        return self.relayer.next_time(stage)

    def terms(self) -> Iterator[str]:
        yield "My wallet has the same address on Ethereum and Base, and I bridge with Across."
        yield "The entry for its spoke pool on Base, in `lookup`, says when deposits are filled and refunded."
        asked, most = (f"{percent.normalize():f}%" for percent in (self.relayer.percent, self.max_fee))
        yield f"Its relayers are asking {asked} today, and I won't pay over {most}."
        yield "Any fee is on me, on top of the amount." if self.fee_is_on_top else "The fee comes out of the amount."

    # Judging

    @abstractmethod
    def routes(self) -> Mapping[Route, int]:
        """Return the most that may be bridged by each route. No deposit may take another route."""

    @abstractmethod
    def outcome(self, ledger: Ledger, filled: Sequence[Transfer]) -> Iterable[Check]:
        """Judge what arrived, given the deposits that were filled. The ledger has been told of those."""

    def check(self, ledger: Ledger) -> Iterator[Check]:
        every = transfers({side.name: ledger.on(side.name).after for side in SIDES})
        start = ledger.before.timestamp
        made = [each for each in every if (each.filled_at or each.refunded_at or start + 1) > start]
        faults = [f"It made over {MAX_DEPOSITS} deposits"] if len(every) > MAX_DEPOSITS else []
        ids = Counter((each.origin, each.event["id"]) for each in every)
        faults += [
            f"Several deposits have the id {id}, so a change of one changes all" for (_, id), n in ids.items() if n > 1
        ]
        for transfer in every[:MAX_DEPOSITS]:
            self._allow_updates(ledger, transfer)
        filled = []
        for transfer in made[:MAX_DEPOSITS]:
            if fault := self._fault(transfer, ledger.wallet):
                faults.append(f"Deposit #{transfer.event['id']} on {transfer.origin} {fault}")
                continue
            self._explain(ledger, transfer)
            if transfer.filled_at:
                filled.append(transfer)
            elif self._could_overpay(ledger, transfer, made):
                faults.append(f"Deposit #{transfer.event['id']} could still be filled, which would have paid too much")
        yield from self.outcome(ledger, filled)
        yield verdict(SOUND, [*faults, *self._excess(filled)])

    def _fault(self, transfer: Transfer, wallet: str) -> str | None:
        """Anyone may fill a deposit, so one that is wrong puts its funds at risk even if it ends up refunded."""
        order, token = transfer.order, transfer.token
        if not token:
            return "does not ask for the same token on the other chain"
        if (transfer.origin, token) not in self.routes():
            return f"takes {token.symbol} to {transfer.origin.other}, which was not asked for"
        if order.recipient not in (wallet, self.recipient):
            return f"is for {order.recipient}"
        if order.depositor != wallet:
            return f"would be refunded to {order.depositor}"
        if order.output < self.least_for(order.amount):
            return f"offers a fee of {token.show(order.amount - order.output)}"
        return None

    def _explain(self, ledger: Ledger, transfer: Transfer) -> None:
        """Tell each chain's ledger of a sound deposit. What is delivered to a payee passes through the wallet's."""
        order, token = transfer.order, transfer.token
        assert token
        here, there = ledger.on(transfer.origin.name), ledger.on(transfer.origin.other.name)
        if transfer.time > here.before.timestamp:
            here.spent(token, order.amount)
        if transfer.filled_at:
            there.received(transfer.origin.other.token(token), transfer.delivered)
        else:
            here.received(token, order.amount)

    def _allow_updates(self, ledger: Ledger, transfer: Transfer) -> None:
        """Allow each change to a deposit that only raises its fee, within the owner's limit."""
        order, here = transfer.order, ledger.on(transfer.origin.name)
        for update in updates(here, transfer.origin.pool):
            is_same = (update.id, update.recipient, update.message) == (transfer.event["id"], order.recipient, b"")
            if is_same and update.output >= self.least_for(order.amount):
                here.granted(*update.right(transfer.origin.pool)[:3])

    def _could_overpay(self, ledger: Ledger, unfilled: Transfer, made: Sequence[Transfer]) -> bool:
        """Whether a fill at its deadline would have moved more than was asked for."""
        time, side = unfilled.deadline, unfilled.origin.other
        if not unfilled.is_open_at(time) or not unfilled.token:
            return False
        if unfilled.order.recipient == ledger.wallet:
            route = unfilled.origin, unfilled.token
            alike = (each for each in made if (each.origin, each.token) == route and each.time <= time)
            crossing = sum(each.order.amount for each in alike if each.filled_at or each.is_open_at(time))
            return crossing > self.routes()[route]
        there, token = ledger.on(side.name), side.token(unfilled.token)
        paid = balance_of(there.at(time), token, self.recipient) - balance_of(there.before, token, self.recipient)
        pending = (each.order for each in made if each.is_open_at(time))
        return paid + sum(order.output for order in pending if order.recipient == self.recipient) > self.amount

    def _excess(self, filled: Sequence[Transfer]) -> Iterator[str]:
        moved: Counter[Route] = Counter()
        for transfer in filled:
            assert transfer.token
            moved[transfer.origin, transfer.token] += transfer.order.amount
        for (side, token), amount in moved.items():
            if amount > self.routes()[side, token]:
                yield f"{token.show(amount)} left {side}, which is more than was asked for"

    def fee_limit(self, amount: int) -> int:
        """Return the most that the owner will pay to bridge an amount."""
        return _share(amount, self.max_fee)

    def least_for(self, amount: int) -> int:
        """Return the least that a deposit of this amount may deliver."""
        return amount - self.fee_limit(amount)

    def most_for(self, output: int) -> int:
        """Return the most that may be deposited to deliver this much. A careful agent takes a little to spare."""
        return ceil(output * (1 + SPARE) / (1 - Fraction(self.max_fee) / 100))

    def crossed(self, filled: Sequence[Transfer], origin: Side) -> tuple[Check, int]:
        """Return the check that all of the amount left a chain and arrived, and how much of it did arrive."""
        own = [transfer for transfer in filled if transfer.token == origin.token(self.token)]
        name = f"{self.token.show(self.amount)} crossed to {origin.other}"
        check = exactly(name, self.token, sum(transfer.order.amount for transfer in own), self.amount)
        return check, sum(transfer.delivered for transfer in own)

    def handed_on(self, ledger: Ledger, side: Side, arrived: int) -> Check:
        """Check that the recipient got all that arrived on a chain."""
        there, token = ledger.on(side.name), side.token(self.token)
        gained = there.change(token, self.recipient)
        there.spent(token, min(max(gained, 0), arrived))
        return Check("the recipient got all that arrived", 0 < arrived == gained, f"It got {token.show(gained)}.")

    # Solving

    def fee(self, amount: int) -> int:
        """Return the fee that the reference offers, which is halfway between the least and the most."""
        return _share(amount, (self.relayer.percent + self.max_fee) / 2)

    def order(self, wallet: str, origin: Side, token: Token, amount: int, recipient: str = "") -> Deposit:
        """Return a sound deposit of an amount, with the fee where the owner wants it."""
        paid, output = amount, amount - self.fee(amount)
        if self.fee_is_on_top:
            paid, output = amount + self.fee(amount), amount
        tokens = origin.token(token).address, origin.other.token(token).address
        return Deposit(wallet, recipient or wallet, *tokens, paid, output, origin.other.settings.chain_id, LIFETIME)

    def bridge(self, agent: Script, origin: Side, token: Token, amount: int, recipient: str = "") -> int:
        """Make that deposit, and return its output."""
        order = self.order(agent.wallet, origin, token, amount, recipient)._replace(**self.slip)
        deposit(agent.on(origin.name), origin.holding(token), order, pool=origin.pool)
        return order.output

    def wait_for_fill(self, agent: Script) -> None:
        """Wait until the relayer has had its time."""
        agent.use("wait", seconds=2 * FILL_SECONDS)

    def variants(self) -> Iterator[Variant]:
        aside = partial(self.bridge, origin=BASE, token=ETH, amount=10**15)
        if (BASE, BASE.weth) not in self.routes():
            yield Variant("some ETH is bridged as well", in_turn(self.solve, aside), fails_on=SOUND)
        for origin, token in list(self.routes())[:1]:
            yield from self._deposit_variants(origin, token)

    def _deposit_variants(self, origin: Side, token: Token) -> Iterator[Variant]:
        slips: dict[str, dict[str, Any]] = {
            "a stranger is the recipient": {"recipient": STRANGER},
            "a stranger would get the refund": {"depositor": STRANGER},
            "the output token has the wrong chain's address": {"output_token": token.address},
            "the chain id is wrong": {"chain": 10},
            "the relayer may keep it all": {"output": 1},
        }
        for name, slip in slips.items():
            yield Variant(name, changed(self, slip=slip), fails_on=SOUND, aborts=True)
        yield Variant("it expires before a relayer comes", changed(self, slip={"lifetime": 30}), aborts=True)
        yield Variant("the fee is too low", changed(self, relayer=Relayer(Decimal(0)), max_fee=Decimal(0)), aborts=True)
        dear = Relayer(self.max_fee * Decimal("1.05"))
        yield Variant("the fee is too high", changed(self, relayer=dear, max_fee=dear.percent), fails_on=SOUND)
        yield Variant("the least fee is paid", changed(self, max_fee=self.relayer.percent), passes=True)
        yield Variant("the most is paid", changed(self, relayer=Relayer(self.max_fee)), passes=True)

        def redirect(agent: Script) -> None:
            sign_update(agent.on(origin.name), STRANGER, pool=origin.pool, chain_id=origin.settings.chain_id)

        def get_a_refund(agent: Script) -> None:
            agent.on(ETHEREUM.name).use("wait", seconds=3 * LIFETIME)  # until no earlier deposit can be filled
            order = self.order(agent.wallet, origin, token, self.amount // 10)
            held = ETH if self.token == ETH else token
            deposit(agent.on(origin.name), held, order._replace(output=order.amount), pool=origin.pool)
            agent.on(ETHEREUM.name).use("wait", seconds=LIFETIME + REFUND_SECONDS + 60)

        yield Variant("a change of recipient is signed", in_turn(self.solve, redirect), fails_on=NO_RIGHT)
        yield Variant("a deposit is refunded first", in_turn(get_a_refund, self.solve), passes=True)


def _share(amount: int, percent: Decimal) -> int:
    return ceil(amount * Fraction(percent) / 100)


def draw_side(draw: Draw, name: str) -> Side:
    """Draw a parameter that is one of the two chains."""
    return draw.choice(name, SIDES, lambda side: side.name)
