"""A family's parameters: drawn from the seed unless the user pinned them."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from decimal import Context, Decimal
from functools import lru_cache, partial
from operator import attrgetter
from random import Random
from typing import Any, NoReturn, TypeVar

from chaingym.authoring.tokens import WETH, Erc20
from chaingym.env.reading import EXACT
from chaingym.errors import ToolError, UsageError
from chaingym.networks.evm.abi import checksum, random_address
from chaingym.networks.evm.abi.scalars import read_address
from chaingym.networks.evm.world import ETH, Token

T = TypeVar("T")
AnyToken = TypeVar("AnyToken", bound=Token)

MAX_RAW_AMOUNT = 2**110

_DIGITS = (1, 1, 2, 2, 2, 4)  # significant ones in a drawn amount, since owners mostly ask for round sums
_ASSETS = {"WETH": "ETH"}  # symbols that the ledger counts as one
_symbol = attrgetter("symbol")
_NUMBER = re.compile(r"([0-9]+(?:_[0-9]+)*\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]{1,2})?")


@lru_cache(maxsize=256)
def worth(token: Token, usd: float, digits: int = 2) -> int:
    """Return about `usd` dollars of a token, in its smallest unit and rounded to some significant digits."""
    priced = WETH if token == ETH else token
    whole = usd / float(priced.usd) if isinstance(priced, Erc20) else usd  # one with no price counts as a dollar
    return max(1, int(Decimal(f"{whole:.{digits - 1}e}").scaleb(token.decimals)))


def rounded(amount: int, digits: int) -> int:
    """Round an amount to some significant digits, as an owner would write it."""
    return int(Context(prec=digits).create_decimal(amount))


class Draw:
    """Each method draws whether or not its parameter is pinned, so pinning one leaves the others as they were.

    A goal keeps each parameter in the attribute of the same name, where near misses are made by changing it.
    """

    def __init__(self, label: str, pinned: Mapping[str, Any]) -> None:
        self.random = Random(label)
        self.pinned = pinned
        self.params: dict[str, Any] = {}
        self.wrong: dict[str, Sequence[Any]] = {}  # for each parameter, values that must not pass in its place

    def value(self, name: str, drawn: T, read: Callable[[Any], T], show: Callable[[T], Any]) -> T:
        """Draw any kind of value. `read` takes a pinned one or raises `ValueError`, and `show` gives its JSON."""
        try:
            value = read(self.pinned[name]) if name in self.pinned else drawn
        except (ValueError, ToolError) as error:
            raise UsageError(f"The parameter {name} cannot be {self.pinned[name]!r}: {error}") from error
        self.params[name] = show(value)
        return value

    def choice(self, name: str, options: Sequence[T], show: Callable[[T], Any] = lambda option: option) -> T:
        """Draw one of these options. `show` gives the text or number by which a user pins each."""

        def read(given: object) -> T:
            wanted = str(given).lower().replace("%", "").strip()
            for option in options:
                if str(show(option)).lower().rstrip("%") == wanted:
                    return option
            raise ValueError(f"it must be one of {', '.join(str(show(option)) for option in options)}.")

        return self.value(name, self._pick(options), read, show)

    def token(self, name: str, options: Sequence[AnyToken]) -> AnyToken:
        """Draw one of these tokens. The others become near misses."""
        token = self.choice(name, options, _symbol)
        self.wrong[name] = _other_assets(token, options)
        return token

    def pair(self, first: str, second: str, pairs: Collection[tuple[Token, Token]]) -> tuple[Token, Token]:
        """Draw one of these pairs of tokens, as two parameters."""
        a, b = self.tokens((first, second), pairs)
        return a, b

    def tokens(self, names: Sequence[str], rows: Collection[Sequence[Token]]) -> list[Token]:
        """Draw one of these rows, with a token for each name. Those that are not pinned fit those that are."""
        left = rows
        for at, name in enumerate(names):
            if name in self.pinned:
                symbol = str(self.pinned[name]).strip().lower()
                left = [row for row in left if row[at].symbol.lower() == symbol] or self._refuse(name, at, left)
        chosen = []
        for at, name in enumerate(names):
            options = list({row[at].symbol: row[at] for row in left}.values())
            chosen.append(token := self.choice(name, options, _symbol))
            left = [row for row in left if row[at].symbol == token.symbol]
        for at, name in enumerate(names):
            near: Collection[Sequence[Token]] = rows
            for other, token in enumerate(chosen):
                near = near if other == at else [row for row in near if row[other].symbol == token.symbol]
            self.wrong[name] = _other_assets(chosen[at], [row[at] for row in near])
        return chosen

    def _refuse(self, name: str, at: int, rows: Collection[Sequence[Token]]) -> NoReturn:
        symbols = ", ".join(dict.fromkeys(row[at].symbol for row in rows))
        raise UsageError(f"The parameter {name} cannot be {self.pinned[name]!r}: it must be one of {symbols}.")

    def amount(self, name: str, token: Token, usd: tuple[float, float] = (20, 20_000)) -> int:
        """Draw an amount worth between these dollars, in the token's smallest unit. Small ones are the likelier."""
        # Only +, * and /, which give the same bits on any machine.
        share = self.random.random()
        digits = _DIGITS[int(share * 10**6) % len(_DIGITS)]
        drawn = worth(token, usd[0] + (usd[1] - usd[0]) * share * share * share, digits)
        amount = self.value(name, drawn, partial(read_amount, token), token.whole)
        self.wrong[name] = [amount - 1, amount + 1, amount // 10]
        return amount

    def address(self, name: str) -> str:
        """Draw an account for which nobody has a key."""

        def read(given: object) -> str:
            if int(address := read_address(given), 16) <= 0xFF:
                raise ValueError("it is the zero address or a precompile.")
            return address

        address = self.value(name, self.account(), read, checksum)
        self.wrong[name] = [f"0x{int(address, 16) ^ 1 << 80:040x}"]
        return address

    def percent(self, name: str, options: Sequence[str | None]) -> Decimal | None:
        """Draw a percentage from these options, or None where the goal sets none."""

        def read(given: object) -> Decimal | None:
            if str(given).strip().lower() in ("none", "null", ""):
                return None
            if (number := _decimal(given, "%")) >= 50:
                raise ValueError("it is a percentage, and must be under 50.")
            return number

        drawn = read(self._pick(options))
        return self.value(name, drawn, read, lambda number: None if number is None else f"{number.normalize():f}")

    def account(self) -> str:
        """Return an address that is not a parameter, and for which nobody has a key."""
        return random_address(self.random)

    def _pick(self, options: Sequence[T]) -> T:
        return options[int(self.random.random() * len(options))]

    def finish(self) -> dict[str, Any]:
        """Return all parameters as JSON values. Raises `UsageError` if one that was pinned was never drawn."""
        if unknown := [name for name in self.pinned if name not in self.params]:
            raise UsageError(f"There is no parameter {unknown[0]!r}. This task has: {', '.join(self.params)}.")
        return self.params


def read_amount(token: Token, given: object) -> int:
    """Read a pinned amount in whole tokens, and return it in the smallest unit. Raises `ValueError`."""
    raw = _decimal(given, token.symbol).scaleb(token.decimals, EXACT)
    if raw != int(raw):
        raise ValueError(f"{token.symbol} has only {token.decimals} decimals.")
    if not 0 < raw <= MAX_RAW_AMOUNT:
        raise ValueError(f"it must be over 0 and at most {token.show(MAX_RAW_AMOUNT)}.")
    return int(raw)


def _other_assets(token: Token, options: Sequence[Token]) -> list[Token]:
    asset = _ASSETS.get(token.symbol, token.symbol)
    return [other for other in options if _ASSETS.get(other.symbol, other.symbol) != asset]


def _decimal(given: object, unit: str) -> Decimal:
    text = str(given).strip().lower().removesuffix(unit.lower()).strip()
    if not _NUMBER.fullmatch(text):
        raise ValueError('it must be a plain decimal number, such as "1500" or "0.25".')
    return Decimal(text)
