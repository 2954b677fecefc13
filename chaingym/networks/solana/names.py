"""The names that an agent may write in place of an address."""

from solders.keypair import Keypair

from chaingym.env.reading import quote, read_text
from chaingym.errors import ToolError
from chaingym.networks.solana.addresses import PROGRAMS, TOKEN, TOKEN_2022, associated, derive_key, read_address
from chaingym.networks.solana.network import SolanaNetwork

HELP = (
    'An address may also be written "wallet", as a program\'s name or a token\'s symbol, as "ata:OWNER:MINT" for an '
    'associated token account, or as "new:NAME" for a new account whose key signs for you.'
)
_MAX_CHARS = 200


class Names:
    """Resolves the addresses of one tool call, and collects the keys of the new accounts among them."""

    def __init__(self, network: SolanaNetwork) -> None:
        self._network = network
        self.new_keys: dict[str, Keypair] = {}  # by name. The same name gives the same key all through an episode.

    def resolve(self, given: object) -> str:
        """Return the address that the agent means. Raises `ToolError`."""
        text = read_text(given).strip()
        if len(text) > _MAX_CHARS:
            raise ToolError(f"{quote(text)} is too long to be an address.")
        address, rest = self._first(text.split(":"))
        if rest:
            raise ToolError(f"{quote(text)} is not an address. {HELP}")
        return address

    def _first(self, parts: list[str]) -> tuple[str, list[str]]:
        """Resolve the name that `parts` starts with, which may hold other names. Return the remaining parts too."""
        if not parts:
            raise ToolError(f"A part of a name is missing. {HELP}")
        word, *rest = parts
        name = word.strip().lower().replace("_", "-")
        if name == "wallet":
            return self._network.wallet, rest
        if name == "new" and rest:
            self.new_keys[rest[0]] = derive_key(f"{self._network.key} {rest[0]}")
            return str(self.new_keys[rest[0]].pubkey()), rest[1:]
        if name == "program":
            mint, rest = self._first(rest)
            return self._program_of(mint), rest
        if name == "ata":
            owner, rest = self._first(rest)
            mint, rest = self._first(rest)
            program, rest = self._first(rest) if rest else (self._program_of(mint), rest)
            return associated(owner, mint, program), rest
        if name in PROGRAMS:
            return PROGRAMS[name], rest
        for token in self._network.tokens.values():
            if token.symbol.lower() == name:
                return token.address, rest
        return read_address(word), rest

    def _program_of(self, mint: str) -> str:
        return TOKEN_2022 if self._network.chain.account(mint).program == TOKEN_2022 else TOKEN
