import pytest

from chaingym.env.registry import load_task
from chaingym.tasks.check import check_task

FAMILIES = ["fee-hook", "loan-keeper", "order-executor"]


@pytest.mark.parametrize("name", FAMILIES)
def test_the_oracle_tells_strategies_apart(name):
    assert check_task(load_task(f"optimize-{name}"), params={"size": 3}).problems == []
