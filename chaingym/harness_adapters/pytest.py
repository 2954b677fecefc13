"""A pytest fixture that tests an agent which brings its own tools.

Load it with `pytest_plugins = ["chaingym.harness_adapters.pytest"]`.
"""

from collections.abc import Callable, Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

import pytest

from chaingym.env.chat import closing_call
from chaingym.env.episode import Episode
from chaingym.env.rpc import RpcNode, require_access, serve_rpc
from chaingym.results.attempt import Attempt
from chaingym.results.config import AgentConfig
from chaingym.results.record import Record

OwnAgent = Callable[[str, RpcNode], str | None]  # It takes the prompt and the node, and may return its answer.


@pytest.fixture
def assert_passes(tmp_path: Path) -> Callable[..., Record]:
    """Give a function that plays `agent(prompt, node)` on a task, and fails the test unless the episode passes.

    After the agent, it takes the arguments of `Episode`. It returns the record, which `chaingym replay` can check.
    """

    def play(
        agent: OwnAgent, task: str, seed: int | str = 0, params: Mapping[str, Any] | None = None, **settings: Any
    ) -> Record:
        episode = Episode(task, seed, params, **settings)
        with closing(Attempt(episode, AgentConfig(name="pytest"), tmp_path / "chaingym")) as attempt:
            access = require_access(episode.rpc_access(attempt))
            access.prepare_clients()
            with serve_rpc(access) as node:
                answer = agent(episode.prompt, node)
            attempt.call(**closing_call(answer))
            record = attempt.finish()
        if record.verdict.outcome != "pass":
            pytest.fail(_account_of(record, attempt.path), pytrace=False)
        return record

    return play


def _account_of(record: Record, path: Path | None) -> str:
    verdict = record.verdict
    lines = [f"{record.task}, seed {record.seed}: {verdict.outcome}. {verdict.cause or ''}".strip()]
    lines += [f"  Failed: {check.name}. {check.detail}".rstrip() for check in verdict.checks if not check.passed]
    return "\n".join([*lines, f"The record is {path}"])
