"""Instructions that many families send, written as an agent would write them."""

from chaingym.networks.solana.accounts import STAKE_SIZE, rent
from chaingym.networks.solana.script import Call, call
from chaingym.networks.solana.world import SplToken


def pay_sol(to: str, lamports: int) -> Call:
    """Transfer SOL from the wallet."""
    return call("system", "transfer", to=to, lamports=lamports)


def transfer(token: SplToken, destination: str, amount: int, source: str = "", **more: object) -> Call:
    """Move tokens between two token accounts. The `source` is the wallet's associated one unless it is given."""
    accounts = {"source": source or f"ata:wallet:{token.address}", "mint": token.address, "destination": destination}
    return call(token.program, "transfer_checked", **accounts, amount=amount, decimals=token.decimals, **more)


def pay_token(token: SplToken, owner: str, amount: int) -> list[Call]:
    """Pay tokens into someone's associated token account, and create that if it is missing."""
    create = call("associated-token", "create_idempotent", owner=owner, mint=token.address)
    return [create, transfer(token, f"ata:{owner}:{token.address}", amount)]


def create_account(address: str, program: str, space: int, beyond_rent: int = 0) -> Call:
    """Create an account for a program to initialise."""
    lamports = rent(space) + beyond_rent
    return call("system", "create_account", account=address, lamports=lamports, space=space, owner=program)


def create_stake(address: str, validator: str, lamports: int, **roles: object) -> list[Call]:
    """Delegate this many lamports from a new stake account, which holds its rent besides."""
    return [
        create_account(address, "stake", STAKE_SIZE, lamports),
        call("stake", "initialize", stake=address, **roles),
        call("stake", "delegate", stake=address, vote=validator),
    ]
