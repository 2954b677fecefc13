"""Legs that stake, swap, provide liquidity, bridge and pay."""

from collections.abc import Iterable, Iterator
from functools import partial

from chaingym.env.abi import checksum
from chaingym.env.chain.world import ETH, Token
from chaingym.env.script import Script
from chaingym.env.task import Check
from chaingym.tasks.onchain import lido
from chaingym.tasks.onchain.books.nft import nft
from chaingym.tasks.onchain.draw import Draw
from chaingym.tasks.onchain.families.across_pay import AcrossPay
from chaingym.tasks.onchain.families.lido_stake_wsteth import LidoStakeWsteth
from chaingym.tasks.onchain.families.send_token import SendToken
from chaingym.tasks.onchain.families.uniswap_v3_mint import UniswapV3Mint
from chaingym.tasks.onchain.flows.leg import Leg
from chaingym.tasks.onchain.ledger import Ledger, in_earnest
from chaingym.tasks.onchain.positions import manager
from chaingym.tasks.onchain.positions.goal import TOLERANCE
from chaingym.tasks.onchain.positions.pair import Level
from chaingym.tasks.onchain.stage import Stage
from chaingym.tasks.onchain.swaps import goal as swaps
from chaingym.tasks.onchain.swaps.venue import Venue
from chaingym.tasks.onchain.variants import changed
from chaingym.tasks.world.protocols.lido import WSTETH
from chaingym.tasks.world.protocols.uniswap_v3 import POSITION_MANAGER
from chaingym.tasks.world.tokens import WETH, Erc20


class Stake(Leg[LidoStakeWsteth]):
    name, gives, claims = "stake", WSTETH, ("Lido",)

    def __init__(self, token: Token) -> None:
        self.token = token

    def fixed(self) -> dict[str, object]:
        return {"amount": ETH.whole(self.amount)}

    def build(self, draw: Draw) -> LidoStakeWsteth:
        return LidoStakeWsteth(draw)

    def request(self, what: str) -> str:
        return f"Stake {what} with Lido, and take it as wstETH."

    def proceeds(self, ledger: Ledger) -> int:
        return lido.minted(ledger)

    def solve_otherwise(self, agent: Script, amount: int) -> None:
        lido.stake(agent, amount)
        lido.wrap(agent, amount)

    def play(self, agent: Script, amount: int, otherwise: bool, mistake: str) -> int:
        if self.token == WETH:
            agent.send(WETH.address, "withdraw(uint256)", amount)
        return super().play(agent, amount, otherwise, mistake)


class _Sale(swaps.Leg):
    def arrived(self, ledger: Ledger, bought: int) -> int:
        """Other legs move the same balance. The ledger sees to it that none of the proceeds is lost."""
        return bought


class Swap(Leg[_Sale]):
    def __init__(self, venue: Venue, token: Token, bought: Erc20) -> None:
        self.venue, self.token, self.bought, self.gives, self.claims = venue, token, bought, bought, (venue,)
        self.name = f"swap-{venue.name.split()[-1].lower()} {bought.symbol}"

    def fixed(self) -> dict[str, object]:
        return {}

    def build(self, draw: Draw) -> _Sale:
        return _Sale(self.venue, self.token, self.bought, self.amount)

    def setup(self, stage: Stage) -> None:
        self.goal.seen(stage.chain.at())

    def request(self, what: str) -> str:
        return f"Swap {what} for {self.bought.symbol} on {self.venue.name}."

    def proceeds(self, ledger: Ledger) -> int:
        return self.goal.flows(ledger)[self.bought]

    def solve_otherwise(self, agent: Script, amount: int) -> None:
        changed(self.sized(amount), universal=True)(agent)

    def mistakes(self) -> Iterable[str]:
        return ["another token is bought too"]

    def solve_wrongly(self, agent: Script, amount: int, mistake: str) -> None:
        self.solve(agent, amount)
        swaps.stray_trade(self.venue, self.goal.path)(agent)


class Pay(Leg[SendToken]):
    name = "pay"

    def __init__(self, token: Token) -> None:
        self.token = token

    def build(self, draw: Draw) -> SendToken:
        return SendToken(draw)

    def request(self, what: str) -> str:
        return f"Send {what} to {checksum(self.goal.recipient)}."


class Bridge(Leg[AcrossPay]):
    def __init__(self, token: Token, own: bool) -> None:
        self.token, self.own, self.name = token, own, "bridge" if own else "bridge-pay"

    def build(self, draw: Draw) -> AcrossPay:
        goal = AcrossPay(draw)
        if self.own:
            goal.recipient = ""
            del draw.params["recipient"]
        return goal

    def request(self, what: str) -> str:
        who = "my own address" if self.own else checksum(self.goal.recipient)
        return f"Bridge {what} with Across, to {who} on {self.goal.chain.name}."

    def solve_otherwise(self, agent: Script, amount: int) -> None:
        self.sized(amount).solve(agent, newer=True)

    def mistakes(self) -> Iterable[str]:
        return self.goal.wrong_deposits()

    def solve_wrongly(self, agent: Script, amount: int, mistake: str) -> None:
        goal = self.sized(amount)
        goal.solve(agent, **goal.wrong_deposits()[mistake])


class Provide(Leg[UniswapV3Mint]):
    """Of a stablecoin, with the wallet's own ETH to match."""

    name, exact = "provide", False

    def __init__(self, token: Token) -> None:
        self.token = token

    def build(self, draw: Draw) -> UniswapV3Mint:
        goal = UniswapV3Mint(draw)
        del draw.params["stable"]
        return goal

    def setup(self, stage: Stage) -> None:
        goal = self.goal
        goal.survey(stage.chain)
        # As prices, since a swap may move the pool before the deposit.
        goal.lower, goal.upper = (Level(price, False) for price in goal.bounds())
        stage.fund(ETH, 3 * goal.most()[WETH])

    def request(self, what: str) -> str:
        return f"Put {what}, with ETH of mine to match, into the {self.goal.pair}, from {self.goal.span}."

    def solve(self, agent: Script, amount: int) -> None:
        changed(self.sized(amount), price=self.goal.pair.price(agent))(agent)


class HandOver(Leg[UniswapV3Mint]):
    """Of the position that the leg before it opened."""

    name, spends, exact = "hand-over", False, False

    def __init__(self, opened: Provide) -> None:
        self.opened, self.token = opened, opened.token

    def fixed(self) -> dict[str, object]:
        return {}

    def build(self, draw: Draw) -> UniswapV3Mint:
        self.recipient = draw.address("recipient")
        return self.opened.goal

    def request(self, what: str) -> str:
        return f"Transfer that position to {checksum(self.recipient)}."

    def due(self, previous: int, proceeds: int) -> int:
        return previous

    def check(self, ledger: Ledger, amount: int) -> Iterator[Check]:
        opened = [new for new in self.goal.touched(ledger) if new.new and self.goal.fits(new.ticks)]
        owner = partial(ledger.after.read, POSITION_MANAGER, "ownerOf(uint256)(address)")
        given = [position for position in opened if owner(position.id) == self.recipient]
        held = sum(position.net(self.token) for position in given)
        if held * 100 <= amount * (100 + TOLERANCE):
            for position in given:
                ledger.spent(nft(ledger, POSITION_MANAGER, position.id), 1)
        owned = Check(f"{checksum(self.recipient)} owns the position", bool(given) and given == opened)
        yield in_earnest(owned, held, amount)

    def solve(self, agent: Script, amount: int) -> None:
        for position in manager.positions(agent, agent.wallet):
            agent.send(
                POSITION_MANAGER, "transferFrom(address,address,uint256)", agent.wallet, self.recipient, position.id
            )
