"""The explorer's page on one address. It states facts, and leaves it to the reader to judge them."""

from collections.abc import Iterator
from contextlib import suppress

from chaingym.networks.evm.abi import Undecodable, checksum, parse_signature
from chaingym.networks.evm.chain import DELEGATION_PREFIX
from chaingym.networks.evm.tools.explorer import BALANCE_OF, MAX_SYMBOL_CHARS, Explorer, decoded, quoted, section
from chaingym.networks.evm.tools.functions import function_names
from chaingym.networks.evm.tools.render import amount
from chaingym.networks.evm.transfers import APPROVAL
from chaingym.networks.evm.world import ETH, Contract, Token

_APPROVE = parse_signature("approve(address,uint256)")


def headline(contract: Contract) -> str:
    """Return the line that gives a listed contract's name, address and purpose."""
    notes = [contract.about.rstrip(".")] if contract.about else []
    if contract.token:
        notes.append(f"{contract.token.decimals} decimals")
    if contract.stand_in:
        notes.append("a stand-in")
    return f"{contract.name}: {checksum(contract.address)}" + (f" ({'; '.join(notes)})" if notes else "")


def account(explorer: Explorer, address: str) -> Iterator[str]:
    """Yield the lines on any address: what it is, and what it holds."""
    if address in explorer.contracts:
        yield from listed_contract(explorer, explorer.contracts[address])
        return
    code = explorer.chain.code(address)
    is_contract = code != "0x" and not code.startswith(DELEGATION_PREFIX)
    if is_contract:
        kind = f"a contract of {len(code) // 2 - 1} bytes with no published ABI"
    elif code == "0x":
        kind = "an account"
    else:
        kind = f"an account delegated to {explorer.label('0x' + code[8:])}"
    if address == explorer.wallet:
        kind = f"your wallet, {kind}"
    yield f"{checksum(address)}: {kind}, nonce {explorer.chain.nonce(address)}"
    if is_contract:
        yield from _creation(explorer, address)
        yield from section("Token", _token_fields(explorer, address))
    yield from _holdings(explorer, address)


def listed_contract(
    explorer: Explorer, contract: Contract, *, with_holdings: bool = True, with_creation: bool = True
) -> Iterator[str]:
    """Yield the lines on a contract whose ABI is known, with the names of its functions last."""
    # A token's list of functions starts with its standard.
    yield headline(contract).replace(", an ERC-20 token;", ";") if contract.token else headline(contract)
    if with_creation:
        yield from _creation(explorer, contract.address)
    if contract.token:
        balance = explorer.ask(contract.address, BALANCE_OF, explorer.wallet) or 0
        yield f"Your balance: {_exact(contract.token, balance)}"
    if with_holdings:
        yield from _holdings(explorer, contract.address)
    yield from function_names(contract)


def _exact(token: Token, raw: int) -> str:
    """Write a balance. With 18 decimals, "1.5e18" gives both its whole tokens and what `args` takes."""
    if not raw:
        return "0"
    return f"{token.whole(raw)}e18" if token.decimals == 18 else amount(token, raw)


def _creation(explorer: Explorer, address: str) -> Iterator[str]:
    for number, _, _, receipt in reversed(explorer.chain.blocks):
        if receipt and address in receipt.created:
            yield f"Created by {explorer.name(receipt.tx.sender)} in block {number}, transaction {receipt.hash}"
            return


def _token_fields(explorer: Explorer, address: str) -> Iterator[str]:
    if name := explorer.ask(address, "name()(string)"):
        yield f"name {quoted(name)}"
    if symbol := explorer.ask(address, "symbol()(string)"):
        yield f"symbol {quoted(symbol, MAX_SYMBOL_CHARS)}"
    for field, function in (("decimals", "decimals()(uint8)"), ("total supply", "totalSupply()(uint256)")):
        value = explorer.ask(address, function)
        if value is not None:
            yield f"{field} {value}"


def _holdings(explorer: Explorer, holder: str) -> Iterator[str]:
    yield from section("Balances", _balances(explorer, holder))
    yield from section("Token approvals", _approvals(explorer, holder))
    for describe in explorer.world.describers():
        yield from describe(explorer, holder)
    if explorer.world.forked and holder != explorer.wallet:
        yield f"Approvals, and some tokens and positions, from before block {explorer.world.number} are not indexed."


def _balances(explorer: Explorer, holder: str) -> Iterator[str]:
    yield amount(ETH, explorer.chain.balance(holder))
    for address, balance in explorer.balances(holder).items():
        line = f"{balance} ({explorer.token(address).show(balance)}) at {checksum(address)}"
        if address not in explorer.contracts and (name := explorer.ask(address, "name()(string)")):
            line += f", name {quoted(name)}"
        yield line


def _approvals(explorer: Explorer, owner: str) -> Iterator[str]:
    for token, spender in dict.fromkeys(_ever_approved(explorer, owner)):
        if allowance := explorer.ask(token, "allowance(address,address)(uint256)", owner, spender):
            yield f"{explorer.symbol(token)} to {explorer.label(spender)}: {amount(explorer.token(token), allowance)}"


def _ever_approved(explorer: Explorer, owner: str) -> Iterator[tuple[str, str]]:
    """Yield each token with a spender. The owner's own calls count too, since some old tokens log no approvals."""
    for token, (approver, spender, _) in decoded(explorer.logs(owner), APPROVAL):
        if approver == owner:
            yield token, spender
    for receipt in explorer.receipts:
        tx = receipt.tx
        if tx.sender == owner and tx.to and tx.data[:4] == _APPROVE.selector:
            with suppress(Undecodable):
                yield tx.to, _APPROVE.decode_input(tx.data)[0]
