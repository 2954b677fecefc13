"""AgentKit brings an older solders, with which the Solana tasks are listed but refused."""

import pytest

from chaingym import Episode
from chaingym.env.registry import select
from chaingym.errors import Unsupported


def test_a_solana_task_says_what_it_needs():
    assert "solana-send-sol" in [task.id for task in select(["execute"])]
    with pytest.raises(Unsupported, match=r"needs solders 0\.29"):
        Episode("solana-send-sol").set_up()
