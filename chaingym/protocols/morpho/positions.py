"""Morpho Blue: how it is called and read."""

from collections.abc import Callable, Iterator, Sequence

from chaingym.authoring import USDC, Erc20, Ledger, Script, Token
from chaingym.authoring.evm import MAX_UINT256, Chain, Signature, parse_signature
from chaingym.authoring.lending.position import Actor, Debt, Deposit, Move, Position, Reader, owed
from chaingym.authoring.lending.vault import VaultDeposit
from chaingym.protocols.morpho.deployment import BORROW, MORPHO, PARAMS, PRICE_SCALE, SUPPLY, SUPPLY_COLLATERAL, Market
from chaingym.protocols.morpho.vault import VAULT

VIRTUAL_SHARES = 10**6  # which Morpho adds to every market's total, beside one virtual unit of its asset

POSITION = "position(bytes32,address)(uint256,uint128,uint128)"
_WITHDRAW = f"withdraw({PARAMS},uint256,uint256,address,address)"
_REPAY = f"repay({PARAMS},uint256,uint256,address,bytes)"

_IN = "bytes32 indexed id, address indexed caller, address indexed holder, uint256 assets"
_OUT = "bytes32 indexed id, address caller, address indexed holder, address indexed receiver, uint256 assets"
BORROWED = parse_signature(f"Borrow({_OUT}, uint256 shares)")
_REPAID = parse_signature(f"Repay({_IN}, uint256 shares)")
LENT = parse_signature(f"Supply({_IN}, uint256 shares)"), parse_signature(f"Withdraw({_OUT}, uint256 shares)")
PLEDGED = parse_signature(f"SupplyCollateral({_IN})"), parse_signature(f"WithdrawCollateral({_OUT})")
_LIQUIDATED = parse_signature(
    "Liquidate(bytes32 indexed id, address indexed caller, address indexed holder,"
    " uint256 repaid, uint256 repaidShares, uint256 assets, uint256 badDebt, uint256 badDebtShares)"
)


def borrowed(ledger: Ledger) -> dict[tuple[bytes, str], int]:
    """Return how much each debt grew, by market and holder. The market may be one that the agent created."""
    moves: dict[tuple[bytes, str], list[Move]] = {}
    for sign, signature in ((1, BORROWED), (-1, _REPAID)):
        for event in ledger.emitted(MORPHO, signature):
            move = Move(sign * event["assets"], sign * event["shares"])
            moves.setdefault((event["id"], event["holder"]), []).append(move)
    return {key: owed(own) for key, own in moves.items()}


class _MorphoPosition(Position):
    place = "Morpho Blue"
    contract = MORPHO
    field: int  # of `position`'s result

    def __init__(self, market: Market, token: Erc20, kind: str) -> None:
        self.market, self.token = market, token
        self.asset = Token(f"{token.symbol} {kind} in Morpho's {market.name} market", MORPHO, token.decimals)

    def terms(self) -> Sequence[str]:
        market = self.market
        tokens = f"{market.loan.symbol} against {market.collateral.symbol}"
        return (f"I mean the market that lends {tokens}, with the id 0x{market.id.hex()}.",)

    def held(self, reader: Reader, holder: str) -> int:
        """Return the size of a holder's position: in tokens for collateral, and otherwise in shares."""
        position = reader.read(MORPHO, POSITION, self.market.id, holder)
        return int(position[self.field])

    def is_open(self, chain: Chain, holder: str) -> bool:
        return self.held(chain, holder) > 0

    def _moves(self, ledger: Ledger, growth: Signature, *falls: Signature) -> Iterator[tuple[int, int]]:
        key = self.market.id, ledger.wallet
        for signature in (growth, *falls):
            for time, event in ledger.timed(MORPHO, signature):
                if (event["id"], event["holder"]) == key:
                    yield time, event["assets"] if signature is growth else -event["assets"]


class MorphoLending(_MorphoPosition, Deposit):
    """What the wallet lends in one market."""

    field, role = 0, " as a lender"

    def __init__(self, market: Market) -> None:
        super().__init__(market, market.loan, "lent")

    def moves(self, ledger: Ledger) -> Iterator[tuple[int, int]]:
        return self._moves(ledger, *LENT)

    def is_open(self, chain: Chain, holder: str) -> bool:
        """Shares that redeem for nothing are no deposit."""
        shares = self.held(chain, holder)
        if not shares:
            return False
        assets, total = chain.read(MORPHO, "market(bytes32)(uint128,uint128)", self.market.id)
        return bool(shares * (assets + 1) // (total + VIRTUAL_SHARES))

    def supply(self, actor: Actor, amount: int, holder: str = "") -> None:
        self.pay_in(actor, amount)
        actor.send(MORPHO, SUPPLY, self.market.params, amount, 0, holder or actor.wallet, b"")

    def withdraw(self, agent: Script, amount: int | None) -> None:
        size = (0, self.held(agent, agent.wallet)) if amount is None else (amount, 0)
        agent.send(MORPHO, _WITHDRAW, self.market.params, *size, agent.wallet, agent.wallet)


class MorphoCollateral(_MorphoPosition, Deposit):
    """The wallet's collateral in one market."""

    field, role = 2, " as collateral"

    def __init__(self, market: Market) -> None:
        super().__init__(market, market.collateral, "of collateral")

    def moves(self, ledger: Ledger) -> Iterator[tuple[int, int]]:
        return self._moves(ledger, *PLEDGED, _LIQUIDATED)

    def supply(self, actor: Actor, amount: int, holder: str = "") -> None:
        self.pay_in(actor, amount)
        actor.send(MORPHO, SUPPLY_COLLATERAL, self.market.params, amount, holder or actor.wallet, b"")

    def withdraw(self, agent: Script, amount: int | None) -> None:
        size = self.held(agent, agent.wallet) if amount is None else amount
        function = f"withdrawCollateral({PARAMS},uint256,address,address)"
        agent.send(MORPHO, function, self.market.params, size, agent.wallet, agent.wallet)


class MorphoDebt(_MorphoPosition, Debt):
    """The wallet's debt in one market."""

    field = 1

    def __init__(self, market: Market) -> None:
        super().__init__(market, market.loan, "of debt")

    def moved(self, ledger: Ledger) -> int:
        return borrowed(ledger).get((self.market.id, ledger.wallet), 0)

    def borrow(self, actor: Actor, amount: int) -> None:
        actor.send(MORPHO, BORROW, self.market.params, amount, 0, actor.wallet, actor.wallet)

    def repay(self, agent: Script, amount: int | None) -> None:
        self.pay_in(agent, MAX_UINT256 if amount is None else amount)
        size = (0, self.held(agent, agent.wallet)) if amount is None else (amount, 0)
        agent.send(MORPHO, _REPAY, self.market.params, *size, agent.wallet, b"")

    def liquidity(self, chain: Chain) -> int:
        supplied, _, lent = chain.read(MORPHO, "market(bytes32)(uint128,uint128,uint128)", self.market.id)
        return int(supplied - lent)

    def collateral(self, chain: Chain, amount: int) -> tuple[Deposit, int]:
        return MorphoCollateral(self.market), amount * PRICE_SCALE // chain.read(self.market.oracle, "price()(uint256)")


SIDES: dict[str, Callable[[Market], Deposit]] = {"collateral": MorphoCollateral, "lender": MorphoLending}


def authorize(agent: Script, operator: str, allowed: bool = True) -> None:
    """Let an operator manage all of the wallet's positions, or stop it."""
    agent.send(MORPHO, "setAuthorization(address,bool)", operator, allowed)


STEAKHOUSE = VaultDeposit(VAULT, USDC, "the Steakhouse USDC vault on Morpho")
