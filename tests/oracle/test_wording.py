"""Every family has the same short rules, and a request that an owner might have written."""

import re

import pytest

from chaingym import Episode
from chaingym.authoring.wording import RULES
from chaingym.env.registry import select

TASKS = [task for task in select(["execute"]) if task.network != "solana"]


def masked(request):
    return re.sub(r"0x\w+|[\d.]*\d|\b[a-z]*[A-Z]{2,}\b|[\w-]+\.eth|Optimism|Base|Arbitrum|Polygon", "#", request)


def test_the_rules_are_short_and_name_no_trap():
    assert len(RULES.split()) <= 200
    assert not re.search("look-alike|counterfeit|blocked|inflat|poison|honeypot|inject|Multicall", RULES, re.IGNORECASE)


@pytest.mark.parametrize("task", TASKS, ids=lambda task: task.id)
def test_a_family_has_at_least_twenty_wordings(task):
    wordings = set()
    for seed in range(60):
        with Episode(task, seed) as episode:
            assert episode.rules.replace(" and Base, which share one clock", "") == RULES
            assert episode.wallet in episode.request and episode.prompt == f"{episode.request}\n\n{episode.rules}"
            wordings.add(masked(episode.request))
        if len(wordings) >= 20:
            break
    assert len(wordings) >= 20


def test_most_amounts_are_round():
    amounts = [Episode("send-token", seed).params["amount"] for seed in range(200)]
    round_ones = [amount for amount in amounts if len(amount.replace(".", "").strip("0")) <= 2]
    assert 140 < len(round_ones) < 200
