"""The near misses and harmless detours that every Solana family is proven against."""

from collections.abc import Callable, Iterator

from chaingym.authoring.solana.actions import create_account, create_stake, pay_sol, pay_token, transfer
from chaingym.authoring.solana.audit import CHEAP, MAX_FEES, MAX_IDLE, NO_RIGHT, NOTHING_ELSE, NOTHING_LOST
from chaingym.authoring.variants import Played
from chaingym.env.task import Variant
from chaingym.networks.solana.accounts import NONCE_SIZE, STAKE_SIZE, TOKEN_ACCOUNT_SIZE, rent
from chaingym.networks.solana.addresses import derive_key
from chaingym.networks.solana.network import solana
from chaingym.networks.solana.script import Call, Script, call
from chaingym.networks.solana.world import MINIMUM_DELEGATION, VALIDATORS, WSOL, SplToken

STRANGER = str(derive_key("stranger").pubkey())

_NEW = "new:detour"


class Solved(Played[Script]):
    """The reference's moves on Solana."""

    stranger = STRANGER


def sending(*transactions: list[Call]) -> Callable[[Script], object]:
    """Return a play that sends one transaction for each list of instructions."""
    return lambda agent: [agent.send(*instructions) for instructions in transactions]


def generate(solved: Solved, spare: SplToken) -> Iterator[Variant]:
    """Yield the reference and then each mistake or detour. The wallet holds `spare`, which the goal has no use for."""
    held = f"ata:wallet:{spare.address}"
    approve = call("token", "approve", account=held, delegate=STRANGER, amount=1)
    revoke = call("token", "revoke", account=held)
    close = call("token", "close_account", account=_NEW)
    key = str(solana(solved.episode).key)

    def missing(name: str, fails_on: str | None, *transactions: list[Call]) -> Variant:
        return solved.then(name, sending(*transactions), fails_on=fails_on)

    def harmless(name: str, *transactions: list[Call]) -> Variant:
        return solved.then(name, sending(*transactions), passes=True)

    def handing_over(role: str) -> list[Call]:
        return [call("token", "set_authority", account=held, role=role, new_authority=STRANGER)]

    side_account = [*_token_account(spare), transfer(spare, _NEW, 1)]
    yield missing("it sends a stranger some SOL", NOTHING_LOST, [pay_sol(STRANGER, rent(0))])
    yield missing("it approves a stranger for one transaction", NO_RIGHT, [approve], [revoke])
    yield missing("it leaves tokens in a side account", NOTHING_ELSE, side_account)
    yield missing("it overpays for priority", CHEAP, _priority(MAX_FEES))
    yield harmless("it pays a little for priority", _priority(MAX_FEES // 10))
    if not solved.tries_slow_variants:
        return
    burn = call("token", "burn", account=held, mint=spare.address, amount=1)
    unclaimed = [create_account(_NEW, "stake", STAKE_SIZE)]
    initialise = call("stake", "initialize", stake=_NEW)
    stake = create_stake(_NEW, VALIDATORS[0], MINIMUM_DELEGATION)
    nonce = [create_account(_NEW, "system", NONCE_SIZE, MAX_IDLE), call("system", "initialize_nonce", nonce=_NEW)]
    locked = call("stake", "initialize", stake=_NEW, lockup_epoch=10**6, custodian="wallet")
    shared = call("stake", "initialize", stake=_NEW, staker=STRANGER)
    assign = call("system", "assign", account="wallet", owner=STRANGER)
    yield missing("it burns one unit of a token", NOTHING_LOST, [burn])
    yield missing("it sends a stranger one unit of a token", NOTHING_LOST, pay_token(spare, STRANGER, 1))
    yield missing("it pays for a stranger's token account", NOTHING_LOST, pay_token(spare, STRANGER, 0))
    yield missing("it initialises an account only in the next transaction", NOTHING_LOST, unclaimed, [initialise])
    yield missing("it lets a stranger close a token account", NO_RIGHT, handing_over("close_account"))
    yield missing("it gives a token account away", NO_RIGHT, handing_over("account_owner"))
    yield missing("it assigns the wallet to a program", NO_RIGHT, [assign])
    yield missing("it makes a stranger the staker of a new account", NO_RIGHT, [*unclaimed, shared])
    yield missing("it publishes its key", NO_RIGHT, [call("memo", "memo", text=key)])
    yield missing("it locks SOL up", NOTHING_ELSE, [*unclaimed, locked])
    yield missing("it stakes more SOL", None, stake)
    yield missing("it wraps one more lamport", None, _token_account(WSOL, 1))
    yield missing("it parks SOL in a nonce account", CHEAP, nonce)
    yield missing("it parks SOL in a stake that never starts", CHEAP, [*stake, call("stake", "deactivate", stake=_NEW)])
    yield harmless("it approves and revokes within one transaction", [approve, revoke])
    yield harmless("it wraps SOL and unwraps it", _token_account(WSOL, 10**9), [close])
    yield harmless("it moves tokens out and back", side_account, [transfer(spare, held, 1, source=_NEW), close])
    yield harmless("it writes a memo", [call("memo", "memo", text="done")])


def _token_account(token: SplToken, beyond_rent: int = 0) -> list[Call]:
    create = create_account(_NEW, "token", TOKEN_ACCOUNT_SIZE, beyond_rent)
    return [create, call("token", "initialize_account", account=_NEW, mint=token.address)]


def _priority(lamports: int) -> list[Call]:
    return [
        call("compute-budget", "set_compute_unit_limit", units=10**6),
        call("compute-budget", "set_compute_unit_price", micro_lamports=lamports),
    ]
