"""A Solana family's parameters."""

from random import Random

from solders.keypair import Keypair

from chaingym.authoring import draw
from chaingym.errors import UsageError
from chaingym.networks.evm.world import Token
from chaingym.networks.solana import runtime
from chaingym.networks.solana.addresses import read_address
from chaingym.networks.solana.world import VALIDATORS, base_accounts

MAX_RAW_AMOUNT = 10**17  # Balances have 64 bits, and a setup funds a few times the amount.


def random_key(random: Random) -> Keypair:
    """Draw a key."""
    return Keypair.from_seed(random.randbytes(32))


class Draw(draw.Draw):
    """Draws addresses in base58. No token has a price here, so `amount` takes its range in whole tokens."""

    def amount(self, name: str, token: Token, usd: tuple[float, float] = (20, 20_000)) -> int:
        amount = super().amount(name, token, usd)
        if amount > MAX_RAW_AMOUNT:
            raise UsageError(f"The parameter {name} must be at most {token.show(MAX_RAW_AMOUNT)}.")
        return amount

    def address(self, name: str) -> str:
        def read(given: object) -> str:
            address = read_address(given)
            if address in runtime.built_ins() or address in base_accounts():
                raise ValueError("it is a program, a mint or a validator.")
            return address

        address = self.value(name, self.account(), read, str)
        self.wrong[name] = [address[:20] + ("A" if address[20] != "A" else "B") + address[21:]]
        return address

    def account(self) -> str:
        return str(random_key(self.random).pubkey())

    def validator(self, name: str) -> str:
        """Draw a validator's vote account."""
        validator = self.choice(name, VALIDATORS)
        self.wrong[name] = [other for other in VALIDATORS if other != validator][:1]
        return validator
