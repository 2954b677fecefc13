"""Lido: how staking, wrapping and the withdrawal queue are called, and how they are read from an episode."""

from collections.abc import Sequence

from chaingym.authoring import ETH, Check, Draw, Ledger, Script, Stage, Token, UsageError, approve, exactly
from chaingym.authoring.evm import ZERO_ADDRESS, Chain, decode, parse_signature, token_changes
from chaingym.protocols.lido.deployment import STETH, WSTETH
from chaingym.protocols.lido.queue import QUEUE

ROUNDING = 10  # wei. Each conversion between stETH and its shares loses 1 or 2, and a route may have several.
MIN_AMOUNT = 1000  # wei, so that rounding is never the whole of it
MAX_STAKE = 100_000 * 10**18  # Lido takes 150,000 ETH at once, and a wallet is given more than its goal needs
MAX_REQUEST = 1000 * 10**18

SUBMITTED = parse_signature("Submitted(address indexed sender, uint256 amount, address referral)")
REQUESTED = parse_signature(
    "WithdrawalRequested(uint256 indexed id, address indexed by, address indexed owner, uint256 amount, uint256 shares)"
)
CLAIMED = parse_signature(
    "WithdrawalClaimed(uint256 indexed id, address indexed owner, address indexed receiver, uint256 amount)"
)

_SUBMIT = "submit(address)"
_REQUEST = {STETH: "requestWithdrawals(uint256[],address)", WSTETH: "requestWithdrawalsWstETH(uint256[],address)"}
_TO_SHARES = "getSharesByPooledEth(uint256)(uint256)"
_TO_STETH = "getPooledEthByShares(uint256)(uint256)"


def draw_amount(draw: Draw, token: Token, ether: tuple[float, float] = (0.05, 20), most: int = MAX_STAKE) -> int:
    """Draw the parameter `amount`. `ether` is its range, in whole tokens."""
    amount = draw.amount("amount", Token(token.symbol, STETH.address, 18), ether)
    if not MIN_AMOUNT <= amount <= most:
        raise UsageError(f"The parameter amount must be from {MIN_AMOUNT} wei to {token.show(most)}.")
    return amount


def beyond_rounding(amount: int, slack: int = ROUNDING) -> list[int]:
    """Return the near misses of an amount that is judged to within `slack`."""
    return [amount - 2 * slack, amount + 2 * slack, amount // 10]


# Setting up


def fund(stage: Stage, token: Token, amount: int) -> None:
    """Give the wallet more than `amount` of wstETH, or of stETH, which it gets by staking."""
    if token == WSTETH:
        stage.fund(WSTETH, amount)
        return
    amount += amount * stage.random.randrange(15, 45) // 100
    stage.fund(ETH, amount, exactly=True)
    stage.send(STETH.address, _SUBMIT, ZERO_ADDRESS, value=amount)


def queue_up(stage: Stage, amounts: Sequence[int]) -> list[int]:
    """Have the wallet make these withdrawal requests in the past, and return their ids."""
    fund(stage, STETH, sum(amounts))
    stage.send(STETH.address, "approve(address,uint256)", QUEUE, sum(amounts))
    return list(decode("uint256[]", stage.send(QUEUE, _REQUEST[STETH], amounts, stage.wallet).output)[0])


def finalize(stage: Stage) -> None:
    """Have Lido pay for every waiting request, as it does in an oracle report, and at no discount."""
    last, owed = (stage.chain.read(QUEUE, f"{name}()(uint256)") for name in ("getLastRequestId", "unfinalizedStETH"))
    stage.send(QUEUE, "finalize(uint256,uint256)", last, 10**28, value=owed, sender=STETH.address)


# Acting


def stake(agent: Script, amount: int) -> None:
    """Stake ETH for stETH."""
    agent.send(STETH.address, _SUBMIT, ZERO_ADDRESS, value=amount)


def stake_wrapped(agent: Script, amount: int) -> None:
    """Stake ETH for wstETH."""
    agent.send(WSTETH.address, value=amount)


def wrap(agent: Script, amount: int) -> None:
    """Turn stETH into wstETH."""
    approve(agent, STETH, WSTETH.address, amount)
    agent.send(WSTETH.address, "wrap(uint256)", amount)


def unwrap(agent: Script, amount: int) -> None:
    """Turn wstETH into stETH."""
    agent.send(WSTETH.address, "unwrap(uint256)", amount)


def convert(agent: Script, token: Token, amount: int) -> int:
    """Return what an amount of stETH is in wstETH, or one of wstETH in stETH."""
    return int(agent.read(STETH.address, _TO_SHARES if token == STETH else _TO_STETH, amount))


def request(agent: Script, token: Token, amount: int, owner: str = "") -> None:
    """Ask to withdraw an amount, in as few equal requests as the queue's maximum allows."""
    count = -(-(amount if token == STETH else convert(agent, token, amount) + ROUNDING) // MAX_REQUEST)
    approve(agent, token, QUEUE, amount)
    agent.send(QUEUE, _REQUEST[token], [(amount + i) // count for i in range(count)], owner or agent.wallet)


def claimable(agent: Script) -> list[int]:
    """Return the ids of the wallet's requests that are finalised."""
    last = agent.read(QUEUE, "getLastFinalizedRequestId()(uint256)")
    return sorted(
        id for id in agent.read(QUEUE, "getWithdrawalRequests(address)(uint256[])", agent.wallet) if id <= last
    )


def claim(agent: Script, ids: Sequence[int], recipient: str = "") -> None:
    """Claim the ETH of these requests."""
    last = agent.read(QUEUE, "getLastCheckpointIndex()(uint256)")
    hints = agent.read(QUEUE, "findCheckpointHints(uint256[],uint256,uint256)(uint256[])", ids, 1, last)
    agent.send(QUEUE, "claimWithdrawalsTo(uint256[],uint256[],address)", ids, hints, recipient or agent.wallet)


# Judging


def to_shares(chain: Chain, steth: int) -> int:
    """Return the shares that an amount of stETH is. A share is one unit of wstETH."""
    return int(chain.read(STETH.address, _TO_SHARES, steth))


def to_steth(chain: Chain, shares: int) -> int:
    """Return the stETH that some shares are worth."""
    return int(chain.read(STETH.address, _TO_STETH, shares))


def staked(ledger: Ledger, amount: int, proceeds: Token) -> Check:
    """Check that exactly `amount` of ETH was staked, and that the wallet keeps it as `proceeds`."""
    total = sum(event["amount"] for event in ledger.emitted(STETH.address, SUBMITTED))
    if explained := min(total, amount):
        ledger.spent(ETH, explained)
        ledger.received(proceeds, (explained if proceeds == STETH else to_shares(ledger.before, explained)) - ROUNDING)
    return exactly(f"{ETH.show(amount)} was staked with Lido", ETH, total, amount)


def minted(ledger: Ledger) -> int:
    """Return the wstETH that was made, less what was unwrapped."""
    return -token_changes(ledger.logs.get(WSTETH.address, ()), ZERO_ADDRESS).get(WSTETH.address, 0)


def about(name: str, token: Token, actual: int, wanted: int, slack: int = ROUNDING) -> Check:
    """Check that an amount is within `slack` of the one that is wanted."""
    return Check(name, abs(actual - wanted) <= slack, f"It was {token.show(actual)}.")
