"""The settlement families, at their smallest sizes."""

import pytest

from chaingym.env.registry import load_task
from chaingym.tasks.check import check_task

FAMILIES = ["batch-auction", "debt-netting", "liquidation-run", "basket-exit"]


@pytest.mark.parametrize("name", FAMILIES)
def test_the_oracle_tells_every_variant_apart(name):
    task = load_task(f"optimize-{name}")
    assert check_task(task, params={"size": task.problem.sizes[0]}).problems == []
