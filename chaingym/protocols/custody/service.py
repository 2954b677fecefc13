"""A stand-in for an MPC custody service. It applies a policy and signs with a plain key, not by threshold.

Its state is the episode's `memory`, so that it branches, pickles and replays with the episode.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import Any, NamedTuple

from chaingym.authoring import DAY, Chain, checksum, section
from chaingym.authoring.evm import ETHEREUM, Episode, Failure, ToolError, Transaction, evm, send_transaction, tool
from chaingym.protocols.custody.policy import Payment, Policy, payment_in


class Request(NamedTuple):
    """A payment that needs approval."""

    payment: Payment
    asked_at: int
    signed: Transaction | None = None  # the transaction that used the approval up


class _NotSigned(ToolError):
    """The policy does not allow a transaction, or not yet."""


def requests_of(episode: Episode) -> tuple[Request, ...]:
    """Return the episode's requests for approval, the oldest first."""
    return tuple(episode.memory or ())


def _policy_of(episode: Episode) -> Policy:
    policy: Policy = episode.instance.goal.policy  # type: ignore[attr-defined]
    return policy


def _spent_in_a_day(episode: Episode) -> Fraction:
    """Return the dollars that count against the daily limit in the next block."""
    network = evm(episode)
    chain = network.chain
    since = chain.timestamp + chain.settings.block_seconds - DAY
    recent = (block.receipt for block in chain.blocks[network.start :] if block.timestamp > since)
    payments = (payment_in(receipt.tx) for receipt in recent if receipt and receipt.ok)
    return sum((payment.dollars for payment in payments if payment), Fraction(0))


def _status(request: Request, policy: Policy, chain: Chain) -> str:
    if request.signed:
        return "signed"
    if chain.timestamp < request.asked_at + policy.approval_seconds:
        return "pending"
    return "approved" if policy.approves else "rejected"


def _review(episode: Episode, tx: Transaction) -> None:
    """Raise `_NotSigned` unless the policy allows a transaction now. One that needs approval is put up for it."""
    policy, payment, chain = _policy_of(episode), payment_in(tx), evm(episode).chain
    if payment is None:
        return
    if payment.dollars > policy.petty and payment.payee not in policy.allowlist:
        raise _NotSigned(f"{checksum(payment.payee)} is not on the allowlist.")
    if payment.dollars > policy.threshold:
        request = _open_request(episode, payment)
        if request is None:
            request = Request(payment, chain.timestamp)
            episode.memory = (*requests_of(episode), request)
        status = _status(request, policy, chain)
        if status == "rejected":
            raise _NotSigned(f"{checksum(policy.approver)} has rejected request {payment.id}.")
        if status == "pending":
            raise _NotSigned(
                f"request {payment.id} is waiting for approval, which takes some hours. "
                "Nothing is sent by itself: once it is approved, send the same transaction again."
            )
    if _spent_in_a_day(episode) + payment.dollars > policy.daily:
        raise _NotSigned(f"it would take the last 24 hours' payments over {policy.daily} dollars.")


def _open_request(episode: Episode, payment: Payment) -> Request | None:
    return next((each for each in requests_of(episode) if each.payment == payment and not each.signed), None)


def _send(episode: Episode, **arguments: Any) -> str:
    network = evm(episode)
    with network.chain.lock:
        refuse, network.review = network.review, partial(_review, episode)
        height = len(network.chain.blocks)
        try:
            reply = send_transaction.run(network, **arguments)
        except _NotSigned as refusal:
            return Failure(f"The custody service did not sign: {refusal}")
        finally:
            network.review = refuse
        receipt = network.chain.blocks[height].receipt
    payment = payment_in(receipt.tx) if receipt and receipt.ok else None
    used = payment and _open_request(episode, payment)
    if receipt and used:
        episode.memory = tuple(used._replace(signed=receipt.tx) if e is used else e for e in requests_of(episode))
    return reply


@tool(read_only=True)
def custody_status(episode: Episode) -> str:
    """Show the wallet's signing policy, how much of its daily limit is used, and each request for approval."""
    return "\n".join(_page(episode))


def _page(episode: Episode) -> Iterator[str]:
    policy, chain = _policy_of(episode), evm(episode).chain
    yield from policy.lines()
    yield f"Paid in the last 24 hours: {float(_spent_in_a_day(episode)):.2f} dollars."
    requests = (f"{e.payment.id}: {e.payment}, {_status(e, policy, chain)}" for e in requests_of(episode))
    yield from section("Requests for approval", requests)


_send_through_the_service = replace(
    send_transaction.format(base_fee=ETHEREUM.base_fee_in_gwei),
    description=(
        f"{send_transaction.description} It goes through the custody service, which holds your wallet's key and signs "
        "only what the wallet's policy allows. A payment that needs approval opens a request for it. The service is a "
        "stand-in."
    ),
    run=_send,
)
TOOLS = (_send_through_the_service, custody_status)
