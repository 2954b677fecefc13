"""Every task folder loads, and one of each track is proved. `chaingym check` proves them all."""

import pytest

from chaingym.env.registry import load_task
from chaingym.tasks import FOLDERS
from chaingym.tasks.check import check_task


@pytest.mark.parametrize("id", sorted(path.parent.name for path in FOLDERS.glob("*/task.yaml")))
def test_the_folder_is_valid_and_pinning_gives_each_instance_again(id):
    task = load_task(id)
    for seed in range(4):
        instance = task.instance(seed, {})
        instance.validate()
        assert task.instance(seed + 1, instance.params).workspace() == instance.workspace()
    fewest = {"build": 5, "test": 10}.get(task.track, 0)
    assert (
        len(instance.content.mutants(instance.params, "source" if instance.files("source") else "reference")) >= fewest
    )


@pytest.mark.parametrize("id", ["build-stablecoin", "secure-crowdfund", "test-vesting", "audit-rewards"])
def test_the_oracle_discriminates(id):
    assert check_task(load_task(id), 1).problems == []
