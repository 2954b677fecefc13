"""The tools of a Solana task. They have the names of the EVM's, and take Solana's terms."""

from solders.transaction import VersionedTransaction

from chaingym.env.reading import read_text
from chaingym.env.tools.tool import TEXT, Arg, Failure, is_filler, optional, tool
from chaingym.errors import ToolError
from chaingym.networks.evm.tools import transactions as evm_tools
from chaingym.networks.solana import clock, codec, explorer, transactions
from chaingym.networks.solana.names import HELP, Names
from chaingym.networks.solana.network import SolanaNetwork
from chaingym.networks.solana.render import Renderer

_FLAG = {"type": "boolean"}
_ACCOUNT = {"type": "object", "properties": {"address": TEXT, "signer": _FLAG, "writable": _FLAG}}
_INSTRUCTION = {
    "type": "object",
    "properties": {
        "program": TEXT,
        "name": TEXT,
        "args": {"type": "object", "additionalProperties": True},
        "accounts": {"type": "array", "items": _ACCOUNT},
        "data": TEXT,
    },
    "required": ["program"],
}


def _read_instructions(given: object) -> object:
    """They are read in full only by the tool, since their names depend on the chain."""
    return None if is_filler(given) or given in ([], "[]") else given


_INSTRUCTIONS = Arg(
    'A list. Each is named, as {"program": "system", "name": "transfer", "args": {"to": ADDRESS, "lamports": "1000"}}, '
    'or raw, as {"program", "accounts": [{"address", "signer", "writable"}], "data": "0x..."}. `lookup` lists the '
    f"named ones of system, token, token-2022, associated-token, memo, stake and compute-budget. {HELP}",
    _read_instructions,
    schema={"type": "array", "items": _INSTRUCTION},
)
_TRANSACTION = Arg(
    "In place of `instructions`: a whole transaction in base64, or @PATH of a file that has it.",
    optional(read_text),
    takes_file=True,
)


def _built(network: SolanaNetwork, names: Names, instructions: object, transaction: str | None) -> VersionedTransaction:
    if (instructions is None) == (transaction is None):
        raise ToolError("Give either `instructions` or `transaction`.")
    if transaction is not None:
        return transactions.from_base64(transaction)
    read = codec.read_instructions(instructions, names.resolve)
    return transactions.unsigned(read, network.wallet, clock.blockhash_of(network.chain.slot))


def _new_accounts(names: Names) -> list[str]:
    return [f"new:{name} is {key.pubkey()}." for name, key in names.new_keys.items()]


@tool(instructions=_INSTRUCTIONS, transaction=_TRANSACTION)
def send_transaction(network: SolanaNetwork, instructions: object = None, transaction: str | None = None) -> str:
    """Sign a transaction of up to 1232 bytes with your keys, and send it. It is final at once. One that would fail is
    not sent, and costs nothing. The fee is 5000 lamports a signature, and no priority fee is needed."""
    names, render = Names(network), Renderer(network)
    tx = _built(network, names, instructions, transaction)
    tx = transactions.signed(tx, [network.key, *network.other_keys, *names.new_keys.values()])
    receipt = network.send(tx, verify=transaction is not None)
    details = render.receipt(receipt, with_instructions=transaction is not None)
    if not receipt.ok:
        return Failure("\n".join([f"Not sent, because it would fail: {render.error(receipt)}.", *details]))
    return "\n".join([f"Success. Signature: {receipt.signature}", *_new_accounts(names), *details])


@tool(read_only=True, instructions=Arg("As in send_transaction.", *_INSTRUCTIONS[1:]), transaction=_TRANSACTION)
def call_contract(network: SolanaNetwork, instructions: object = None, transaction: str | None = None) -> str:
    """Simulate a transaction, without signing or sending it. Shows its instructions, changes, cost and logs."""
    names, render = Names(network), Renderer(network)
    tx = _built(network, names, instructions, transaction)
    network.chain.require_valid(tx)
    receipt = network.chain.simulate(tx)
    details = render.receipt(receipt, with_instructions=True)
    if not receipt.ok:
        return Failure("\n".join([f"It would fail: {render.error(receipt)}.", *details]))
    return "\n".join(["It would succeed, given its signatures. Nothing was sent.", *_new_accounts(names), *details])


@tool(
    read_only=True,
    query=Arg(f"One of: {explorer.QUERIES}. Default: your wallet.", optional(read_text), takes_file=True),
)
def lookup(network: SolanaNetwork, query: str = "wallet") -> str:
    """Look something up, as in a block explorer. An account is decoded, and listed with the token, stake and other
    accounts that it controls."""
    return "\n".join(explorer.answer(network, query))


@tool(seconds=evm_tools.wait.args["seconds"])
def wait(network: SolanaNetwork, seconds: int) -> str:
    """Let time pass. A slot takes 0.4 seconds, and an epoch two days."""
    network.wait(seconds)
    return explorer.now(network)


TOOLS = (send_transaction, call_contract, lookup, wait)
