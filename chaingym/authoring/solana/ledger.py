"""What the agent's moves did on Solana, and which of it the goal explains. `audit` fails whatever is left."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import Any, NamedTuple

from chaingym.authoring.solana.holdings import COMMITTED, EARNING, delegation_in, holder_of, wrapped_in
from chaingym.env.episode import Episode
from chaingym.env.verdict import Check
from chaingym.networks.solana.accounts import Account, Mint, TokenAccount, content, rent
from chaingym.networks.solana.addresses import MEMO, OLD_MEMO, associated
from chaingym.networks.solana.chain import Chain, Receipt
from chaingym.networks.solana.network import solana
from chaingym.networks.solana.world import SOL, SplToken

MAX_ACCOUNT_BYTES = 2_000  # that the wallet pays rent for. It is room for a mint with its metadata


class Outlet(NamedTuple):
    """Accounts that may together receive up to `most` of a token from `payer`."""

    payer: str
    token: SplToken
    accounts: tuple[str, ...]
    most: int

    def received(self, start: Chain, now: Chain) -> int:
        """Return how much of what has left the payer this explains. Withheld transfer fees count as received."""
        change = sum(
            self._held(each, now.account(each)) - self._held(each, start.account(each)) for each in self.accounts
        )
        return min(max(change, 0), self.most)

    def _held(self, address: str, account: Account) -> int:
        held = content(account)
        holder = holder_of(address, account)
        is_up_for_grabs = not holder and not held  # Anyone can initialise it.
        if holder == self.payer or is_up_for_grabs:
            return 0
        if self.token == SOL:
            return account.lamports
        if isinstance(held, TokenAccount) and held.mint == self.token.address:
            return held.amount + held.withheld
        return held.withheld if isinstance(held, Mint) else 0


def exactly(name: str, token: SplToken, found: int, wanted: int) -> Check:
    """Return a check that an amount is exact."""
    sign = "-" if found < 0 else ""
    return Check(name, found == wanted, f"It is {sign}{token.show(abs(found))}, and should be {token.show(wanted)}.")


class Ledger:
    """Compares the chain at the `start` of an episode with its `end`, and holds what the request allows."""

    def __init__(self, episode: Episode) -> None:
        self.episode = episode
        self.network = solana(episode)
        self.wallet = self.network.wallet
        self.end = self.network.chain
        self.start = self.end.at(self.network.start)
        self.blocks = self.end.blocks[self.network.start :]
        self.touched = list(dict.fromkeys(address for block in self.blocks for address in block.changes))
        self._mine = self.concerning({self.wallet})
        self.fees = self.network.cost().fees
        self.holders = {self.wallet}  # whose assets must all be accounted for
        self.outlets: list[Outlet] = []
        self.allowed: dict[tuple[str, str], Container[Any] | None] = {}
        self.closable: set[str] = set()
        self.stakeable: Counter[str] = Counter()  # how many more lamports each validator may be given
        self.unstakeable: Counter[str] = Counter()  # and how many may stop earning there
        self.counts_wrapping = False

    # What happened

    def balance(self, address: str, token: SplToken, chain: Chain | None = None) -> int:
        """Return one account's lamports or tokens, at the end unless another `chain` is given."""
        account = (chain or self.end).account(address)
        held = content(account)
        if token == SOL:
            return account.lamports
        return held.amount if isinstance(held, TokenAccount) and held.mint == token.address else 0

    def gained(self, address: str, token: SplToken) -> int:
        """Return the change of one account's lamports or tokens. The wallet's fees are left out."""
        fees = self.fees if (address, token) == (self.wallet, SOL) else 0
        return self.balance(address, token) - self.balance(address, token, self.start) + fees

    def associated(self, token: SplToken, owner: str = "") -> str:
        """Return the associated token account of the wallet, or of another owner."""
        return associated(owner or self.wallet, token.address, token.program)

    def concerning(self, holders: Container[str | None]) -> list[str]:
        """Return the touched accounts that, at some time, were a mint or belonged to one of these holders."""
        states = [(address, self.start.account(address)) for address in self.touched]
        states += [change for block in self.blocks for change in block.changes.items()]
        found = {at for at, state in states if holder_of(at, state) in holders or isinstance(content(state), Mint)}
        return [address for address in self.touched if address in found]

    def own(self, chain: Chain) -> Iterator[tuple[str, Account]]:
        """Yield each account that the agent has changed at some time, and that is the wallet's on this chain."""
        for address in self._mine:
            account = chain.account(address)
            if holder_of(address, account) == self.wallet:
                yield address, account

    def wrapped(self) -> int:
        """Return the change of the wallet's wrapped SOL. A goal that calls this must judge it."""
        self.counts_wrapping = True
        before, after = (sum(wrapped_in(account) for _, account in self.own(chain)) for chain in (self.start, self.end))
        return after - before

    def staked(self, chain: Chain | None = None, statuses: tuple[str, ...] = COMMITTED) -> dict[str, int]:
        """Return the change of the wallet's stake with each validator. Stake that is deactivating does not count."""
        change: dict[str, int] = defaultdict(int)
        for sign, state in ((-1, self.start), (1, chain or self.end)):
            for _, account in self.own(state):
                delegation = delegation_in(account, state.epoch, statuses)
                if delegation:
                    change[delegation.vote] += sign * delegation.lamports
        return change

    def memos_paying(self, address: str) -> list[list[str]]:
        """Return the memos of each transaction that added tokens to an account."""
        return [_memos(receipt) for receipt in self.network.receipts if _adds_tokens(receipt, address)]

    # What the request allows

    def may_spend(self, token: SplToken, most: int, *accounts: str, payer: str = "") -> None:
        """Let these accounts together receive up to `most` from the wallet, or from another `payer` that it runs."""
        self.holders.add(payer or self.wallet)
        self.outlets.append(Outlet(payer or self.wallet, token, accounts, most))

    def may_pay_rent(self, address: str) -> None:
        """Let the wallet pay the rent of someone else's account, if it had to be created."""
        if content(self.end.account(address)) and not content(self.start.account(address)):
            self.may_spend(SOL, rent(min(len(self.end.account(address).data), MAX_ACCOUNT_BYTES)), address)

    def paid(self, payee: str, token: SplToken, amount: int, fee: int = 0, payer: str = "") -> Check:
        """Allow a payment, and check that it arrived. Tokens go to the payee's associated token account.

        Up to `fee` more may be withheld as a transfer fee.
        """
        destination = payee if token == SOL else self.associated(token, payee)
        if token == SOL:
            self.may_spend(SOL, amount, payee, payer=payer)
        else:
            self.may_spend(token, amount + fee, destination, token.address, payer=payer)
            self.may_pay_rent(destination)
        return exactly("the payee gets the amount", token, self.gained(destination, token), amount)

    def all_paid(self, token: SplToken, amounts: Iterable[tuple[str, int]]) -> Check:
        """Allow several payments, and check that each arrived."""
        wrong = [payee for payee, amount in amounts if not self.paid(payee, token, amount).passed]
        return Check("each payee gets their amount", not wrong, f"These did not: {', '.join(wrong[:5])}." * bool(wrong))

    def may_set(self, address: str, field: str, values: Container[Any] | None = None) -> None:
        """Let a role or a setting of an account take these values, or any. `holdings` has the fields' names."""
        self.allowed[address, field] = values

    def may_close(self, *addresses: str) -> None:
        """Let these accounts be closed."""
        self.closable.update(addresses)

    def closed(self, name: str, addresses: Iterable[str]) -> Check:
        """Allow these accounts to be closed, and check that they are."""
        self.may_close(*addresses)
        left = [address for address in addresses if self.end.account(address).lamports]
        return Check(name, not left, f"These are still open: {', '.join(left)}." * bool(left))

    def may_stake(self, validator: str, most: int) -> None:
        """Let up to this many more lamports be staked with a validator."""
        self.stakeable[validator] += most

    def may_unstake(self, address: str, most: int | None = None) -> None:
        """Let a stake account be split, deactivated or closed, as long as no more than `most` of it stops earning."""
        self.may_close(address)
        self.may_set(address, "delegation")
        self.may_set(address, "lamports")
        delegation = delegation_in(self.start.account(address), self.start.epoch, COMMITTED + EARNING)
        if delegation:
            self.unstakeable[delegation.vote] += delegation.lamports if most is None else most


def _adds_tokens(receipt: Receipt, address: str) -> bool:
    if address not in receipt.changes:
        return False
    old, new = content(receipt.before[address]), content(receipt.changes[address])
    return isinstance(new, TokenAccount) and new.amount > (old.amount if isinstance(old, TokenAccount) else 0)


def _memos(receipt: Receipt) -> list[str]:
    return [each.data.decode(errors="replace") for each in receipt.instructions if each.program in (MEMO, OLD_MEMO)]
