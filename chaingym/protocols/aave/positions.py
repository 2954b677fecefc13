"""Aave V3: how it is called and read."""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from chaingym.authoring import ETH, USDC, WETH, Check, Ledger, Script, Stage, Token, balance_of
from chaingym.authoring.evm import MAX_UINT256, TRANSFER, Chain, Signature, mapping_slot, parse_signature, word
from chaingym.authoring.lending.health import WAD
from chaingym.authoring.lending.position import Actor, Debt, Deposit, Move, Position, Reader, owed
from chaingym.protocols.aave.deployment import BORROW, GATEWAY, ORACLE, POOL, RESERVES, SUPPLY, VARIABLE, Reserve

ACCOUNT_DATA = f"getUserAccountData(address)({','.join(['uint256'] * 6)})"
TOKENS = (ETH, *(reserve.token for reserve in RESERVES))

FLASH_LOAN = parse_signature(
    "FlashLoan(address indexed target, address initiator, address indexed asset, uint256 amount, uint8 mode,"
    " uint256 premium, uint16 indexed referral)"
)
BORROWED = parse_signature(
    "Borrow(address indexed reserve, address user, address indexed holder, uint256 amount, uint8 mode, uint256 rate,"
    " uint16 indexed referral)"
)
_REPAY = parse_signature(
    "Repay(address indexed reserve, address indexed holder, address indexed payer, uint256 amount, bool in_a_tokens)"
)
_SUPPLY = parse_signature(
    "Supply(address indexed reserve, address user, address indexed holder, uint256 amount, uint16 indexed referral)"
)
_WITHDRAW = parse_signature(
    "Withdraw(address indexed reserve, address indexed user, address indexed to, uint256 amount)"
)
# In both, `value` includes the interest that the holder earned or ran up since its last move.
_SCALED = "uint256 value, uint256 interest, uint256 index"
_MINT = parse_signature(f"Mint(address indexed caller, address indexed holder, {_SCALED})")
_BURN = parse_signature(f"Burn(address indexed holder, address indexed target, {_SCALED})")
_RAY = 10**27

# The pool and its tokens are behind proxies, so every release keeps these where they are.
_RESERVES_SLOT, _FLAGS_SLOT = 52, 53
_ID_OFFSET, _ID_SHIFT = 3, 168  # the slot of a reserve's data that has its id, and the bit at which that starts
_LOWER_FLAGS = MAX_UINT256 // 3  # every second bit
_SHARES_BITS = 120


class Account(NamedTuple):
    """A holder's totals on Aave. Values are dollars with 8 decimals, and ratios are in basis points."""

    collateral: int
    debt: int
    available: int
    threshold: int
    ltv: int
    health_wad: int

    @property
    def health(self) -> Fraction:
        """The health factor. Under 1, the account can be liquidated."""
        return Fraction(self.health_wad, WAD)


def account(reader: Reader, holder: str) -> Account:
    """Read a holder's totals from the pool."""
    return Account(*reader.read(POOL, ACCOUNT_DATA, holder))


def is_collateral(chain: Chain, reserve: str, holder: str) -> bool:
    """Whether a holder uses a reserve as collateral. Each reserve has two flags, and this is the higher one."""
    packed = chain.storage(POOL, int(mapping_slot(_RESERVES_SLOT, reserve), 16) + _ID_OFFSET)
    id = packed >> _ID_SHIFT & 0xFFFF
    return bool(_flags(chain, holder) >> (2 * id + 1) & 1)


def has_debt(chain: Chain, holder: str) -> bool:
    """Whether a holder has the lower flag of any reserve, without which the pool counts no debt."""
    return bool(_flags(chain, holder) & _LOWER_FLAGS)


def _flags(chain: Chain, holder: str) -> int:
    return chain.storage(POOL, mapping_slot(_FLAGS_SLOT, holder))


def unit_price(reader: Reader, token: Token) -> Fraction:
    """Return the oracle's price of a token's smallest unit, in the dollars of an `Account`."""
    return Fraction(reader.read(ORACLE, "getAssetPrice(address)(uint256)", token.address), 10**token.decimals)


def healths(ledger: Ledger) -> Iterator[Fraction]:
    """Yield the health factor after each transaction that moved the wallet's position."""
    wallet = word(ledger.wallet)
    for height, block in enumerate(ledger.after.blocks[ledger.network.start :], ledger.network.start + 1):
        if block.receipt and any(
            wallet in topics and (address == POOL or (address in POSITIONS and topics[0] == TRANSFER.topic))
            for address, topics, _ in block.receipt.logs
        ):
            yield account(ledger.after.at(height), ledger.wallet).health


def show_health(health: Fraction) -> str:
    """Write a health factor for a verdict."""
    return "infinite" if health > 10**50 else f"{float(health):.4f}"


class _Payment(NamedTuple):
    """Tokens that changed hands for a position, as the pool logs them. They are negative if the position fell."""

    time: int
    holder: str
    amount: int


class _Change(NamedTuple):
    """One mint or burn of a position's token."""

    time: int
    holder: str
    logged: int  # how far the token's `Transfer` says that the balance moved, with the interest since its last move
    amount: int  # how much was paid for it
    price: int  # of a share, as a ray: Aave calls it the index


class _AavePosition(Position):
    place = "Aave V3"
    contract = POOL
    shares_slot: int  # where its token keeps what Aave calls scaled balances

    def shares(self, chain: Chain, holder: str) -> int:
        """Return a holder's shares, each of which is worth a unit of the token or more."""
        return chain.storage(self.asset.address, mapping_slot(self.shares_slot, holder)) % (1 << _SHARES_BITS)

    def is_open(self, chain: Chain, holder: str) -> bool:
        return self.shares(chain, holder) > 0

    def _events(self, ledger: Ledger, event: Signature) -> Iterator[tuple[int, dict[str, Any]]]:
        """Yield the pool's events about this reserve, with their times."""
        return ((time, fields) for time, fields in ledger.timed(POOL, event) if fields["reserve"] == self.token.address)

    def _changes(self, ledger: Ledger, payments: Iterable[_Payment]) -> Iterator[_Change]:
        """Each change of a balance, counted as the payment that it stands for.

        Since release 3.5, Aave rounds a position against its holder, so a supply of 100 may raise the balance by 99.
        A change that is further than that from every payment, such as a liquidation, counts as it is.
        """
        if self.asset.address not in ledger.logs:
            return
        unmatched: dict[tuple[int, str], list[int]] = {}
        for payment in payments:
            unmatched.setdefault((payment.time, payment.holder), []).append(payment.amount)
        for signature, sign in ((_MINT, 1), (_BURN, -1)):
            for time, event in ledger.timed(self.asset.address, signature):
                holder, logged, index = event["holder"], sign * event["value"], event["index"]
                amount = logged - event["interest"]
                rounding = index // _RAY + 2  # one share, and one unit
                gaps = {paid: abs(paid - amount) for paid in unmatched.get((time, holder), ()) if paid * amount > 0}
                if gaps and min(gaps.values()) <= rounding:
                    amount = min(gaps, key=gaps.__getitem__)
                    unmatched[time, holder].remove(amount)
                yield _Change(time, holder, logged, amount, index)


class AaveDeposit(_AavePosition, Deposit):
    """A deposit in one reserve, which the wallet holds as aTokens."""

    shares_slot = 52

    def __init__(self, reserve: Reserve) -> None:
        self.token, self.asset = reserve.token, reserve.a_token

    def moves(self, ledger: Ledger) -> Iterator[tuple[int, int]]:
        address, wallet = self.asset.address, ledger.wallet
        for time, transfer in ledger.timed(address, TRANSFER):
            sender, to, amount = transfer.values()
            if sign := (to == wallet) - (sender == wallet):
                yield time, sign * amount
        for change in self._changes(ledger, self._payments(ledger)):
            if change.holder == wallet:
                yield change.time, change.amount - change.logged  # its `Transfer` has interest and rounding in it

    def _payments(self, ledger: Ledger) -> Iterator[_Payment]:
        for time, event in self._events(ledger, _SUPPLY):
            yield _Payment(time, event["holder"], event["amount"])
        for time, event in self._events(ledger, _WITHDRAW):
            yield _Payment(time, event["user"], -event["amount"])
        for time, event in self._events(ledger, _REPAY):
            if event["in_a_tokens"]:
                yield _Payment(time, event["payer"], -event["amount"])

    def paid_out(self, ledger: Ledger) -> int:
        """aTokens that are withdrawn by way of a contract may lose a unit or two to rounding, each time."""
        events = [event for _, event in self._events(ledger, _WITHDRAW)]
        fell, withdrawn = -self.moved(ledger), sum(event["amount"] for event in events)
        rounding = 2 * sum(event["user"] != ledger.wallet for event in events)
        return withdrawn if 0 < fell - withdrawn <= rounding else fell

    def supply(self, actor: Actor, amount: int, holder: str = "") -> None:
        self.pay_in(actor, amount)
        actor.send(POOL, SUPPLY, self.token.address, amount, holder or actor.wallet, 0)

    def withdraw(self, actor: Actor, amount: int | None) -> None:
        wanted = MAX_UINT256 if amount is None else amount
        actor.send(POOL, "withdraw(address,uint256,address)", self.token.address, wanted, actor.wallet)

    def switch_off(self, agent: Script) -> None:
        """Stop using it as collateral."""
        agent.send(POOL, "setUserUseReserveAsCollateral(address,bool)", self.token.address, False)

    def threshold(self, reader: Reader) -> Fraction:
        """Return the share of its value that counts towards the health factor."""
        configuration = reader.read(POOL, "getConfiguration(address)(uint256)", self.token.address)
        return Fraction(configuration >> 16 & 0xFFFF, 10**4)


class AaveDebt(_AavePosition, Debt):
    """A debt in one reserve, at the variable rate."""

    shares_slot = 56

    def __init__(self, reserve: Reserve) -> None:
        self.token, self.asset = reserve.token, reserve.debt_token

    def by_holder(self, ledger: Ledger) -> dict[str, int]:
        """Return how much each account's debt grew."""
        moves: dict[str, list[Move]] = {}
        for change in self._changes(ledger, self._payments(ledger)):
            shares = round(Fraction(change.amount * _RAY, change.price))
            moves.setdefault(change.holder, []).append(Move(change.amount, shares))
        for holder, own in moves.items():
            # Each release rounds shares in its own way. That matters where a loan was repaid: is any of it left?
            if min(own).assets < 0 < max(own).assets:
                grew = self.shares(ledger.after, holder) - self.shares(ledger.before, holder)
                own.append(Move(0, grew - sum(move.shares for move in own)))
        return {holder: owed(own) for holder, own in moves.items()}

    def _payments(self, ledger: Ledger) -> Iterator[_Payment]:
        for signature, sign in ((BORROWED, 1), (_REPAY, -1)):
            for time, event in self._events(ledger, signature):
                yield _Payment(time, event["holder"], sign * event["amount"])

    def moved(self, ledger: Ledger) -> int:
        return self.by_holder(ledger).get(ledger.wallet, 0)

    def borrow(self, actor: Actor, amount: int) -> None:
        actor.send(POOL, BORROW, self.token.address, amount, VARIABLE, 0, actor.wallet)

    def repay(self, agent: Script, amount: int | None) -> None:
        amount = MAX_UINT256 if amount is None else amount
        self.pay_in(agent, amount)
        agent.send(POOL, "repay(address,uint256,uint256,address)", self.token.address, amount, VARIABLE, agent.wallet)

    def liquidity(self, chain: Chain) -> int:
        return balance_of(chain, self.token, DEPOSITS[self.token].asset.address)

    def collateral(self, chain: Chain, amount: int) -> tuple[Deposit, int]:
        token = USDC if self.token == WETH else WETH
        return DEPOSITS[token], int(amount * unit_price(chain, self.token) / unit_price(chain, token))


DEPOSITS: dict[Token, AaveDeposit] = {reserve.token: AaveDeposit(reserve) for reserve in RESERVES}
DEBTS: dict[Token, AaveDebt] = {reserve.token: AaveDebt(reserve) for reserve in RESERVES}
POSITIONS = frozenset(position.asset.address for position in (*DEPOSITS.values(), *DEBTS.values()))


def through_gateway(agent: Script, function: str, *args: object, value: int = 0) -> None:
    """Call a function of the WETH gateway, leaving out its first argument, which is always the pool."""
    agent.send(GATEWAY, function, POOL, *args, value=value)


def delegate(agent: Script, token: Token, delegatee: str, amount: int) -> None:
    """Let someone borrow this much of a token on the wallet's credit."""
    agent.send(DEBTS[token].asset.address, "approveDelegation(address,uint256)", delegatee, amount)


def last_health(ledger: Ledger) -> Fraction:
    """Return the health factor that the last move left, or else the one at the start."""
    moved = list(healths(ledger))
    return moved[-1] if moved else account(ledger.before, ledger.wallet).health


def ends_between(health: Fraction, low: Fraction, high: Fraction) -> Check:
    """Check that a health factor lies in a range."""
    name = f"the health factor ends between {float(low):g} and {float(high):g}"
    return Check(name, low <= health <= high, f"It was {show_health(health)}.")


def open_at_health(stage: Stage, collateral: Token, amount: int, loan: Token, health: Fraction) -> None:
    """Give the wallet a deposit of `amount`, and a debt that it has long since spent."""
    deposit, debt, chain = DEPOSITS[collateral], DEBTS[loan], stage.chain
    size = int(amount * unit_price(chain, collateral) * deposit.threshold(chain) / health / unit_price(chain, loan))
    deposit.open(stage, 2 * amount)  # Aave lends less than it lets a withdrawal leave owing
    debt.borrow(stage, size)
    deposit.withdraw(stage, amount)
    stage.take(collateral, amount)
    stage.take(loan, size)
    stage.fund(loan, 0, exactly=True)  # so that it is given none to spare
