"""What the tool `lookup` knows: accounts, transactions, programs and the clock."""

import re

from chaingym.env.reading import quote
from chaingym.errors import ToolError
from chaingym.networks.solana import accounts, clock, runtime, transactions
from chaingym.networks.solana.accounts import Account, LookupTable, Mint, Multisig, Nonce, Stake, TokenAccount, content
from chaingym.networks.solana.addresses import PROGRAM_NAMES, PROGRAMS, STAKE, SYSTEM, TOKEN, TOKEN_2022
from chaingym.networks.solana.names import Names
from chaingym.networks.solana.network import SolanaNetwork
from chaingym.networks.solana.programs import CHOICES, INSTRUCTIONS, Field
from chaingym.networks.solana.render import Renderer, date, section
from chaingym.networks.solana.world import SOL, VALIDATORS

QUERIES = (
    "an address or a symbol; a program's name, for its named instructions; a signature; a base64 transaction, or "
    '@PATH of a file that has one; "history"; "epoch"; "rent BYTES"; or "world", for tokens, programs and validators'
)
SHOWN_TRANSACTIONS = 30

_SIGNATURE = re.compile(r"[1-9A-HJ-NP-Za-km-z]{80,88}")
_TOKEN_SIZES = {"mint": accounts.MINT_SIZE, "token account": accounts.TOKEN_ACCOUNT_SIZE}
_SIZES = {
    SYSTEM: {"nonce account": accounts.NONCE_SIZE},
    TOKEN: _TOKEN_SIZES,
    TOKEN_2022: _TOKEN_SIZES,
    STAKE: {"stake account": accounts.STAKE_SIZE},
}


def answer(network: SolanaNetwork, query: str) -> list[str]:
    """Return the lines that answer a query. Raises `ToolError`."""
    word, _, rest = query.strip().partition(" ")
    if word.lower() == "history":
        return _history(network, Names(network).resolve(rest or "wallet"))
    if word.lower() in ("epoch", "clock", "slot", "block"):
        return [now(network)]
    if word.lower() in ("world", "tokens", "programs", "validators"):
        return _world(network)
    if word.lower() == "rent" and re.fullmatch(r"[0-9]{1,8}", rest.strip()):
        return [f"An account with {int(rest)} bytes of data must hold {accounts.rent(int(rest))} lamports."]
    if _SIGNATURE.fullmatch(word):
        return _landed(network, word)
    if len(query) > 150 and ":" not in query:
        return _decoded(network, query)
    try:
        address = Names(network).resolve(query)
    except ToolError as error:
        raise ToolError(f"{error} The query may be {QUERIES}.") from None
    return _program(address) if address in PROGRAM_NAMES else _account(network, address)


def now(network: SolanaNetwork) -> str:
    """Say what time it is on the chain."""
    slot = network.chain.slot
    return (
        f"Slot {slot}, epoch {network.chain.epoch}, {date(clock.timestamp_of(slot))}. "
        f"The next epoch starts in {clock.seconds_to_next_epoch(slot)} seconds."
    )


def _world(network: SolanaNetwork) -> list[str]:
    tokens = [
        f"{token.symbol}: mint {token.address}, {token.decimals} decimals, program {PROGRAM_NAMES[token.program]}"
        for token in network.tokens.values()
    ]
    return [
        *section("Tokens", tokens),
        *section("Programs", [f"{name}: {address}" for name, address in PROGRAMS.items()]),
        *section("Validators' vote accounts", list(VALIDATORS)),
    ]


def _program(address: str) -> list[str]:
    lines = [f"The program {PROGRAM_NAMES[address]}, at {address}."]
    named = []
    for name, each in INSTRUCTIONS.get(address, {}).items():
        fields = [_field(field, "") for field in each.accounts if not field.name.startswith("_")]
        fields += [_field(field, field.type) for field in each.data]
        named.append(f"{name}({', '.join(fields)})")
    lines += section("Named instructions, and their `args`", named) or ["It takes only raw instructions."]
    lines += [f"A {type} is one of: {', '.join(names)}." for type, (_, names) in CHOICES.items() if type in str(named)]
    if address in (TOKEN, TOKEN_2022):
        lines.append("Amounts are in the smallest unit. If `authority` is a multisig, add `signers`, a list.")
    for kind, size in _SIZES.get(address, {}).items():
        lines.append(f"A plain {kind} has {size} bytes of space, and needs {accounts.rent(size)} lamports for rent.")
    return lines


def _field(field: Field, type: str) -> str:
    default = "derived" if field.default and "{" in field.default else field.default
    return field.name + (f": {type}" if type and type != field.name else "") + (f" = {default}" if default else "")


def _account(network: SolanaNetwork, address: str) -> list[str]:
    render, chain = Renderer(network), network.chain
    if address in runtime.built_ins():
        return [f"{address} is a program, or one of the runtime's own accounts."]
    lines = [f"address: {address}"]
    if address in network.tokens:
        lines.append(f"symbol: {network.tokens[address].symbol}")
    lines += [f"{name}: {text}" for name, text in render.fields(address, chain.account(address)).items()]
    if address == network.wallet and network.other_keys:
        lines.append(f"other keys that you can sign with: {', '.join(str(k.pubkey()) for k in network.other_keys)}")
    related = []
    for other, account in chain.accounts():
        if address in _authorities(account):
            fields = render.fields(other, account)
            related.append("; ".join([f"address: {other}", *(f"{name}: {text}" for name, text in fields.items())]))
    return lines + section("Accounts that it owns or has a say in", sorted(related))


def _authorities(account: Account) -> list[str | None]:
    match content(account):
        case TokenAccount() as held:
            return [held.owner, held.delegate, held.close_authority]
        case Mint() as mint:
            return list(mint.authorities.values())
        case Multisig(_, signers):
            return list(signers)
        case Stake(staker, withdrawer):
            return [staker, withdrawer]
        case Nonce(authority) | LookupTable(authority):
            return [authority]
    return []


def _history(network: SolanaNetwork, address: str) -> list[str]:
    lines = []
    for receipt in reversed(network.chain.receipts):
        if address in receipt.before:
            after = receipt.changes.get(address, receipt.before[address])
            outcome = "succeeded" if receipt.ok else "failed"
            lines.append(f"{receipt.signature}: slot {receipt.slot}, {outcome}, left {SOL.show(after.lamports)}")
    return section("The latest transactions", lines[:SHOWN_TRANSACTIONS]) or [
        "No transaction has involved this account."
    ]


def _landed(network: SolanaNetwork, signature: str) -> list[str]:
    render = Renderer(network)
    for receipt in network.chain.receipts:
        if receipt.signature == signature:
            outcome = "succeeded" if receipt.ok else f"failed: {render.error(receipt)}"
            return [f"In slot {receipt.slot}, it {outcome}.", *render.receipt(receipt, with_instructions=True)]
    raise ToolError(f"No transaction has the signature {quote(signature)}.")


def _decoded(network: SolanaNetwork, text: str) -> list[str]:
    render, tx = Renderer(network), transactions.from_base64(text)
    metas = transactions.accounts_of(tx, network.chain.account)
    signers = [
        f"{render.name(meta.address)}: {'has signed' if has_signed else 'has not signed'}"
        for meta, has_signed in zip(metas, tx.verify_with_results(), strict=False)
    ]
    return [
        f"Fee payer: {render.name(metas[0].address)}. Blockhash or durable nonce: {tx.message.recent_blockhash}.",
        *section("Signers", signers),
        *section("Instructions", [render.instruction(each) for each in transactions.instructions_of(tx, metas)]),
    ]
