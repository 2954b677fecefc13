"""The Universal Router, which trades on every version of Uniswap and takes tokens through Permit2."""

from abc import abstractmethod
from collections.abc import Collection

from chaingym.authoring import ETH, Script, Token, approve, encode, parse_signature
from chaingym.authoring.swaps.venue import DEADLINE, Call, Limit, Order, Venue
from chaingym.protocols.permit2.deployment import PERMIT2
from chaingym.protocols.uniswap import limits, v2, v3
from chaingym.protocols.uniswap.v4 import UNIVERSAL_ROUTER

ITSELF = f"0x{2:040x}"  # as a recipient

_PULL, _SWEEP, _WRAP, _UNWRAP = 0x02, 0x04, 0x0B, 0x0C
_ALL = 2**255
_ROUTERS = (v2.ROUTER, v3.SWAP_ROUTER, v3.SWAP_ROUTER_02, UNIVERSAL_ROUTER)
# What those routers revert with when a swap would get too little or pay too much.
_LIMIT_ERRORS = [
    *(b"Too little received", b"Too much requested", b"Router: INSUFFICIENT_OUTPUT_AMOUNT", b"EXCESSIVE_INPUT_AMOUNT"),
    *(
        parse_signature(f"{version}{error}({arguments})").selector
        for version, arguments in (("V2", ""), ("V3", ""), ("V4", "uint256,uint256"))
        for error in ("TooLittleReceived", "TooMuchRequested")
    ),
]


def permit(token: Token, amount: int) -> Call:
    """Return the call that lets the router take a token through Permit2."""
    return Call(PERMIT2, "approve(address,address,uint160,uint48)", (token.address, UNIVERSAL_ROUTER, amount, DEADLINE))


class UniswapVenue(Venue):
    """A version of Uniswap. Its second router is the Universal Router."""

    plain_routers: Collection[str] = _ROUTERS
    limit_errors = _LIMIT_ERRORS

    @abstractmethod
    def command(self, order: Order) -> tuple[int, bytes]:
        """Return an order as one command of the Universal Router, which both pays and is paid."""

    def stated(self, data: bytes) -> Limit | None:
        return limits.stated(data)

    def allow(self, agent: Script, token: Token, amount: int, second_router: bool = False) -> None:
        if not second_router and self.router != UNIVERSAL_ROUTER:
            super().allow(agent, token, amount)
        elif token != ETH:
            approve(agent, token, PERMIT2, amount)
            permit(token, amount).make(agent)


def call(venue: UniswapVenue, order: Order, sender: str) -> Call:
    """Return an order as a call of the router, which takes the most that it may cost and hands back the change."""
    paid, got = order.pools[0].currency(order.path[0]), order.pools[-1].currency(order.path[-1])
    commands = []
    if order.token_in != ETH:
        commands.append((_PULL, encode("address,address,uint160", order.token_in.address, ITSELF, order.most_in)))
    if order.token_in != paid:
        commands.append(_hand_over(paid, ITSELF, held=order.token_in))
    commands += [venue.command(order), _hand_over(order.token_out, order.recipient, held=got)]
    if order.exact_out:
        commands.append(_hand_over(order.token_in, sender, held=paid))
    codes, inputs = zip(*commands, strict=True)
    return Call(UNIVERSAL_ROUTER, "execute(bytes,bytes[])", (bytes(codes), inputs), order.value)


def _hand_over(token: Token, recipient: str, *, held: Token) -> tuple[int, bytes]:
    if token == held:
        return _SWEEP, encode("address,address,uint256", token.address, recipient, 0)
    command, amount = (_UNWRAP, 0) if token == ETH else (_WRAP, _ALL)
    return command, encode("address,uint256", recipient, amount)
