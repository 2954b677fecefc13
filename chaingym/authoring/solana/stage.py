"""What a Solana family's setup works with."""

import struct
from collections.abc import Mapping
from random import Random

from solders.hash import Hash
from solders.keypair import Keypair

from chaingym.authoring.solana.actions import create_account, create_stake
from chaingym.authoring.solana.draw import random_key
from chaingym.errors import UsageError
from chaingym.networks.solana import clock, codec, transactions
from chaingym.networks.solana.accounts import MAX_U64, MINT_SIZE, NONCE_SIZE, TOKEN_ACCOUNT_SIZE, Account, Mint, Nonce
from chaingym.networks.solana.addresses import TOKEN, TOKEN_2022, associated
from chaingym.networks.solana.names import Names
from chaingym.networks.solana.network import SolanaNetwork
from chaingym.networks.solana.render import Renderer
from chaingym.networks.solana.script import Call, call
from chaingym.networks.solana.world import ISSUER, SOL, SplToken, token_account

SPARE_LAMPORTS = 3 * 10**9  # that every wallet has, for fees and rent

_SYMBOLS = ("ACORN", "BRINE", "CEDAR", "DUNE", "EMBER", "FERN", "GLADE", "HERON", "KELP", "LARK", "MOSS", "OPAL")
_EXTENSION_SIZES = {"mint_close_authority": 32, "permanent_delegate": 32, "transfer_fee_config": 108}
_STAKE_EPOCHS = 164  # where a stake account keeps the epochs of its activation and its deactivation
_MEMO_EXTENSION = 8


class Stage:
    """Writes the state that an episode starts from. Nothing that it does costs the wallet anything."""

    def __init__(self, network: SolanaNetwork, random: Random) -> None:
        self.wallet = network.wallet
        self.random = random
        self.chain = network.chain
        self.funded: list[SplToken] = []  # the tokens that the wallet has an account for
        self._network = network
        self._lamports = SPARE_LAMPORTS
        self.chain.patch({self.wallet: Account(2**62)})

    def finish(self) -> None:
        """Leave the wallet with just the SOL that it was funded with."""
        self.chain.patch({self.wallet: Account(self._lamports)})

    @property
    def timestamp(self) -> int:
        """The chain's Unix time."""
        return clock.timestamp_of(self.chain.slot)

    def key(self) -> Keypair:
        """Draw someone's key."""
        return random_key(self.random)

    def account(self) -> str:
        """Draw an address."""
        return str(self.key().pubkey())

    def give_key(self, key: Keypair) -> None:
        """Let the agent sign with this key too."""
        self._network.other_keys += (key,)

    def run(self, *calls: Call) -> None:
        """Carry out instructions as if whoever they name had signed. They leave no transaction in the history."""
        instructions = codec.read_instructions(calls, Names(self._network).resolve)
        receipt = self.chain.simulate(transactions.unsigned(instructions, self.wallet, Hash(self.random.randbytes(32))))
        if not receipt.ok:
            raise UsageError(f"The task cannot be set up like this: {Renderer(self._network).error(receipt)}.")
        self.chain.patch(receipt.changes)

    def offer(self, *calls: Call, signed_by: Keypair) -> str:
        """Return, in base64, a transaction that someone has signed and that still needs the wallet's signature."""
        return self._written(calls, clock.blockhash_of(self.chain.slot), signed_by)

    def presign(self, nonce: str, *calls: Call) -> str:
        """Return, in base64, a transaction that the wallet has signed with a durable nonce."""
        state = self.chain.content(nonce)
        assert isinstance(state, Nonce)
        advance = call("system", "advance_nonce", nonce=nonce)
        return self._written((advance, *calls), Hash.from_string(state.value), self._network.key)

    def _written(self, calls: tuple[Call, ...], blockhash: Hash, key: Keypair) -> str:
        instructions = codec.read_instructions(calls, Names(self._network).resolve)
        tx = transactions.unsigned(instructions, self.wallet, blockhash)
        return transactions.to_base64(transactions.signed(tx, [key]))

    def fund(self, token: SplToken, amount: int, owner: str = "", at: str = "") -> str:
        """Give the wallet, or another `owner`, some SOL or a token account with this amount. Return its address.

        That is the associated token account, unless `at` gives another address.
        """
        owner = owner or self.wallet
        if token == SOL:
            if owner == self.wallet:
                self._lamports += amount
            else:
                self.chain.patch({owner: Account(amount)})
            return owner
        if owner == self.wallet:
            self.funded.append(token)
        address = at or associated(owner, token.address, token.program)
        if token.program == TOKEN:
            self.chain.patch({address: token_account(owner, token, amount)})
        else:
            create = call("associated-token", "create", owner=owner, mint=token.address, account=address)
            minting = {"mint": token.address, "authority": self.authority(token, "mint_tokens")}
            self.run(create, call(TOKEN_2022, "mint_to", destination=address, amount=amount, **minting))
        return address

    def authority(self, token: SplToken, role: str) -> str | None:
        """Return who has a role in a token's mint."""
        mint = self.chain.content(token.address)
        assert isinstance(mint, Mint)
        return mint.authorities[role]

    def new_token(
        self, decimals: int = 6, authority: str = ISSUER, can_freeze: bool = False, **extensions: Mapping[str, object]
    ) -> SplToken:
        """Create a Token-2022 mint with a made-up symbol. Each of `extensions` has the arguments that initialise it."""
        taken = [token.symbol for token in self._network.tokens.values()]
        symbol = self.random.choice([symbol for symbol in _SYMBOLS if symbol not in taken])
        mint = self.account()
        size = TOKEN_ACCOUNT_SIZE + 1 + sum(4 + _EXTENSION_SIZES[name] for name in extensions)
        roles = {"mint_authority": authority, "freeze_authority": authority if can_freeze else None}
        self.run(
            create_account(mint, TOKEN_2022, size if extensions else MINT_SIZE),
            *(call(TOKEN_2022, f"initialize_{name}", mint=mint, **args) for name, args in extensions.items()),
            call(TOKEN_2022, "initialize_mint", mint=mint, decimals=decimals, **roles),
        )
        token = SplToken(symbol, mint, decimals, TOKEN_2022)
        self._network.tokens = self._network.tokens | {mint: token}
        return token

    def require_memos(self, account: str, owner: str) -> None:
        """Have a Token-2022 account refuse transfers that come with no memo."""
        self.run(
            call(TOKEN_2022, "reallocate", account=account, authority=owner, extension=_MEMO_EXTENSION),
            call(TOKEN_2022, "enable_required_memos", account=account, authority=owner),
        )

    def stake(self, validator: str, lamports: int, status: str = "active", **lockup: object) -> str:
        """Give the wallet a stake account that is "activating", "active", "deactivating" or "inactive"."""
        address = self.account()
        self.run(*create_stake(address, validator, lamports, **lockup))
        now = self.chain.epoch
        activated = now if status == "activating" else now - 40
        deactivated = {"deactivating": now, "inactive": now - 5}.get(status, MAX_U64)
        data = bytearray(self.chain.account(address).data)
        struct.pack_into("<QQ", data, _STAKE_EPOCHS, activated, deactivated)
        self.chain.patch({address: self.chain.account(address)._replace(data=bytes(data))})
        return address

    def nonce(self) -> str:
        """Give the wallet a durable nonce account."""
        address = self.account()
        self.run(create_account(address, "system", NONCE_SIZE), call("system", "initialize_nonce", nonce=address))
        return address
