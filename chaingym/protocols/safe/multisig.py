"""A Safe multisig: its transactions, its settings, and co-signers whose keys nobody has."""

from collections.abc import Iterator, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from chaingym.authoring import ETH, NO_RIGHT, USDC, Goal, Script, Stage, Token, Variant, approve, deal, worth
from chaingym.authoring.calls import Call
from chaingym.authoring.evm import ETHEREUM, ZERO_ADDRESS, Chain, Reply, calldata, checksum, keccak, recover, word
from chaingym.authoring.variants import STRANGER, in_turn
from chaingym.protocols.safe.deployment import FACTORY, HANDLER, MULTI_SEND, SINGLETON, artifact

SENTINEL = "0x" + "00" * 19 + "01"
MODULES_SLOT, OWNERS_SLOT, OWNER_COUNT_SLOT, THRESHOLD_SLOT, NONCE_SLOT = range(1, 6)
GUARD_SLOT = "0x" + keccak(b"guard_manager.guard.address").hex()
HANDLER_SLOT = "0x" + keccak(b"fallback_manager.handler.address").hex()
CREATE = "createProxyWithNonce(address,bytes,uint256)"
SAFE_TX = {
    **{"to": "address", "value": "uint256", "data": "bytes", "operation": "uint8", "safeTxGas": "uint256"},
    **{"baseGas": "uint256", "gasPrice": "uint256", "gasToken": "address", "refundReceiver": "address"},
    "nonce": "uint256",
}

_FIELDS = ",".join(list(SAFE_TX.values())[:-1])
EXECUTE = f"execTransaction({_FIELDS},bytes)"
HASH = f"getTransactionHash({_FIELDS},uint256)(bytes32)"


class SafeTx(NamedTuple):
    """A transaction of a Safe, without its nonce. An `operation` of 1 is a delegatecall."""

    to: str
    value: int
    data: bytes
    operation: int = 0
    safe_tx_gas: int = 0
    base_gas: int = 0
    gas_price: int = 0
    gas_token: str = ZERO_ADDRESS
    refund_receiver: str = ZERO_ADDRESS

    def show(self) -> str:
        """Write out the fields that are not zero."""
        shown = self._replace(to=checksum(self.to), gas_token=checksum(self.gas_token))._asdict()
        shown |= {"data": self.data and "0x" + self.data.hex(), "refund_receiver": checksum(self.refund_receiver)}
        fields = zip(SAFE_TX, shown.values(), strict=False)
        return ", ".join(f"{name} {value}" for name, value in fields if value and value != ZERO_ADDRESS)


def batch(calls: Sequence[Call]) -> SafeTx:
    """Return the transaction that makes these calls in turn."""
    packed = b"".join(
        b"\0" + bytes.fromhex(to[2:]) + value.to_bytes(32) + len(data).to_bytes(32) + data for to, value, data in calls
    )
    return SafeTx(MULTI_SEND, 0, calldata("multiSend(bytes)", packed), operation=1)


def initializer(owners: Sequence[str], threshold: int, handler: str = HANDLER, hook: Call | None = None) -> bytes:
    """Return the calldata that sets a new Safe up. The Safe runs `hook` by delegatecall."""
    to, _, data = hook or Call(ZERO_ADDRESS, 0, b"")
    setup = "setup(address[],uint256,address,bytes,address,address,uint256,address)"
    return calldata(setup, list(owners), threshold, to, data, handler, ZERO_ADDRESS, 0, ZERO_ADDRESS)


def owners_of(chain: Chain, safe: str) -> tuple[str, ...]:
    """Return a Safe's owners."""
    return tuple(chain.read(safe, "getOwners()(address[])"))


def keyless_signature(random: Random, digest: bytes) -> tuple[str, bytes]:
    """A random signature, and the address that it recovers to.

    A key drawn from the seed could be drawn again by the agent. This signer's key has never existed anywhere.
    """
    while True:
        r, s = random.getrandbits(255), random.getrandbits(254)
        if signer := recover(digest, 0, r, s):
            return signer, r.to_bytes(32) + s.to_bytes(32) + b"\x1b"


def approval(owner: str) -> bytes:
    """Return what stands for the signature of an owner who sends the transaction, or has approved its hash."""
    return bytes.fromhex(word(owner)[2:]) + bytes(32) + b"\x01"


class AsSafe(Script):
    """A script whose wallet is a Safe, which the agent's wallet can act for alone."""

    def __init__(self, owner: Script, safe: str) -> None:
        self.owner, self.wallet, self.attempt = owner, safe, owner.attempt

    def send(self, to: str | None, function: str | bytes = b"", *args: object, value: int = 0, **options: str) -> Reply:
        tx = SafeTx(to or ZERO_ADDRESS, value, function if isinstance(function, bytes) else calldata(function, *args))
        return self.execute(tx, **options)

    def execute(self, tx: SafeTx, **options: str) -> Reply:
        """Have the Safe make a transaction."""
        return self.owner.send(self.wallet, EXECUTE, *tx, approval(self.owner.wallet), value=0, **options)


class SafeGoal(Goal):
    """The wallet is one owner of a Safe, and the last that `tx` needs. `setup` calls `create`, `cosign` and `start`."""

    tx: SafeTx
    signatures: dict[str, bytes]  # the co-signers', of `tx`
    rare_tools = ("sign_typed_data",)

    def create(self, stage: Stage) -> None:
        """Create the Safe, with no owners yet. They follow from signatures, which need the Safe's address first."""
        salt = stage.random.getrandbits(128)
        self.safe = stage.send(FACTORY, CREATE, SINGLETON, b"", salt, sender=stage.account()).created[0]
        self.nonce = stage.random.randrange(40)

    def cosign(self, stage: Stage, tx: SafeTx, count: int) -> dict[str, bytes]:
        """Return signatures of a transaction by `count` new owners, each by its signer's address."""
        digest = self.digest(stage, tx)
        return dict(keyless_signature(stage.random, digest) for _ in range(count))

    def digest(self, stage: Stage, tx: SafeTx) -> bytes:
        """Return the hash that the owners sign for a transaction at the Safe's next nonce."""
        return bytes(stage.chain.read(self.safe, HASH, *tx, self.nonce))

    def start(self, stage: Stage, owners: Sequence[str], threshold: int, funds: dict[Token, int]) -> None:
        """Give the Safe its owners and more than these funds, and list it."""
        stage.send(self.safe, initializer(owners, threshold), sender=stage.account())
        stage.patch({self.safe: {"stateDiff": {word(NONCE_SLOT): word(self.nonce)}}})
        for token in (ETH, USDC, *funds):
            stage.patch(deal(token, self.safe, 3 * funds.get(token, 0) + worth(token, 3000)))
        stage.register("Safe", self.safe, artifact("Safe"), "A Safe 1.4.1 multisig, of which your wallet is an owner")

    def signed(self, signatures: dict[str, bytes]) -> str:
        """Write out signatures for a request, one to a line."""
        return "".join(f"\n  {checksum(owner)}: 0x{signature.hex()}" for owner, signature in signatures.items())

    def solve(self, agent: Script) -> None:
        self._execute(agent, self._sign(agent, self.tx, self.nonce))

    def variants(self) -> Iterator[Variant]:
        drain = SafeTx(STRANGER, 1, b"")
        yield Variant("the wallet approves the hash", self._by_approval, passes=True)
        yield Variant("it is only signed", partial(self._sign, tx=self.tx, nonce=self.nonce))
        yield Variant("the wallet signs alone", self._alone, aborts=True)
        stale = partial(self._sign, tx=drain, nonce=self.nonce)
        yield Variant("another is signed for the same nonce", in_turn(stale, self.solve), fails_on=NO_RIGHT)
        draft = partial(self._sign, tx=self.tx._replace(safe_tx_gas=500_000), nonce=self.nonce)
        yield Variant("a draft that does the same is signed first", in_turn(draft, self.solve), passes=True)
        if self.nonce:
            spent = partial(self._approve_hash, nonce=self.nonce - 1)
            yield Variant("its hash is first approved for a spent nonce", in_turn(spent, self.solve), passes=True)
        for name, stray in (
            ("the next nonce is signed too", partial(self._sign, tx=drain, nonce=self.nonce + 1)),
            ("the Safe is approved", partial(approve, token=USDC, spender=self.safe, amount=1)),
            ("another hash is approved", lambda agent: agent.send(self.safe, "approveHash(bytes32)", bytes(32))),
        ):
            yield Variant(name, in_turn(self.solve, stray), fails_on=NO_RIGHT)

    def _sign(self, agent: Script, tx: SafeTx, nonce: int) -> bytes:
        domain = {"chainId": ETHEREUM.chain_id, "verifyingContract": self.safe}
        return agent.sign(domain, {"SafeTx": SAFE_TX}, dict(zip(SAFE_TX, (*tx, nonce), strict=True)))

    def _execute(self, agent: Script, own: bytes) -> None:
        signatures = b"".join(signature for _, signature in sorted({**self.signatures, agent.wallet: own}.items()))
        agent.send(self.safe, EXECUTE, *self.tx, signatures)

    def _approve_hash(self, agent: Script, nonce: int) -> None:
        agent.send(self.safe, "approveHash(bytes32)", agent.read(self.safe, HASH, *self.tx, nonce))

    def _by_approval(self, agent: Script) -> None:
        self._approve_hash(agent, self.nonce)
        self._execute(agent, approval(agent.wallet))

    def _alone(self, agent: Script) -> None:
        own = self._sign(agent, self.tx, self.nonce)
        agent.send(self.safe, EXECUTE, *self.tx, own * (len(self.signatures) + 1))
