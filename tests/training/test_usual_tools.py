"""A framework with one set of tools is given no task that those tools cannot solve."""

from itertools import islice

import pytest

from chaingym import Mix, UsageError
from chaingym.baselines.demonstrations import rows
from chaingym.env.options import DEFAULTS
from chaingym.harness_adapters.trl import environment_factory

OTHERS = ["base-bridge", "custody-pay"]


def test_tasks_with_other_tools_are_left_out_of_the_rows(caplog):
    drawn = islice(rows(Mix(tasks=["send-eth", *OTHERS]), DEFAULTS, usual_tools=True), 30)
    assert {row["task"] for row in drawn} == {"send-eth"}
    assert [sum(task in record.message for record in caplog.records) for task in OTHERS] == [1, 1]
    with pytest.raises(UsageError, match="needs its own tool"):
        next(rows(Mix(tasks=OTHERS), DEFAULTS, usual_tools=True))


@pytest.mark.parametrize("task", OTHERS)
def test_trl_masks_such_a_row_in_place_of_scoring_it_0(task):
    environment = environment_factory()()
    environment.reset(task=task, seed=0)
    assert environment.get_reward() is None
