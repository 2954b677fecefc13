"""The user's own command: the prompt on stdin, the reply on stdout, and the files in its working directory."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from chaingym.baselines.faults import is_models_doing
from chaingym.env.chat import closing_call
from chaingym.env.reading import read_json
from chaingym.env.rpc import serve_rpc
from chaingym.env.tools.control import MAX_ANSWER_CHARS
from chaingym.errors import InfrastructureError, ToolError, UsageError
from chaingym.harness_adapters.agent import Agent, Turn
from chaingym.harness_adapters.agents._briefing import environment, give_skill, paragraphs
from chaingym.harness_adapters.agents._jail import jail
from chaingym.harness_adapters.agents._mirror import Mirror
from chaingym.harness_adapters.agents._program import lines, started
from chaingym.results.attempt import Attempt
from chaingym.results.usage import Message, Usage
from chaingym.toolchain.machine import is_linux
from chaingym.toolchain.process import run, scratch

UNSCORED = 75  # EX_TEMPFAIL: how a command says that its own machinery failed
_USERS_WALLET = ("ETH_RPC_URL", "PRIVATE_KEY")  # With these, an agent would carry a task out on a real chain.


class Cmd(Agent):
    """The agent `cmd`, which runs `--cmd` once for each episode."""

    harness = "cmd"
    takes = ("model", "effort", "skill", "system_prompt")
    needs = ("cmd",)
    own_tools = "unknown"  # The jail hides this machine's copy of the solutions, but it leaves the network open.

    def check(self) -> None:
        if not is_linux():
            raise UsageError("The agent cmd needs Linux, where bubblewrap keeps the hidden files from it.")
        with tempfile.TemporaryDirectory(dir=scratch()) as work:
            try:
                run([*jail(Path(work).resolve(), (), ()), "/bin/sh", "-n", "-c", self.setup.cmd or ""])
            except InfrastructureError as error:
                raise UsageError(f"--cmd cannot be run: {error}") from None

    def play(self, turn: Turn) -> Usage:
        attempt, setup, ticket = turn.attempt, self.setup, turn.serve()
        episode = attempt.episode
        prompt = paragraphs(setup.system_prompt, give_skill(setup.skill, episode), episode.prompt)
        given = {"MCP_URL": ticket.url, "MCP_TOKEN": ticket.token, "MODEL": setup.model, "EFFORT": setup.effort}
        env = environment(episode) | {f"CHAINGYM_{name}": value for name, value in given.items() if value}
        for variable in _USERS_WALLET:
            env.pop(variable, None)
        output = {True: "", False: ""}
        with tempfile.TemporaryDirectory(dir=scratch(), ignore_cleanup_errors=True) as name:
            work = Path(name).resolve()
            mirror = Mirror(episode.workspace, work)
            attempt.sync = mirror.sync
            # Records hold earlier solutions. A folder that holds the user's own files too is left in view.
            records = [attempt.folder, Path("runs")]
            hidden = [path for path in records if not Path.cwd().is_relative_to(path.resolve())]
            command = [*jail(work, episode.workspace.layout.toolchain.mounts, hidden), "/bin/sh", "-c", setup.cmd or ""]
            with _chain_variables(attempt) as chain, started(command, prompt, env={**env, **chain}) as process:
                for is_reply, line in lines(process, turn, lambda: not turn.seconds_left):
                    output[is_reply] = f"{output[is_reply]}{line}\n"[-MAX_ANSWER_CHARS:]
                code = process.poll()
            reply, errors = output[True].strip(), output[False].strip()
            turn.usage = Usage(transcript=(Message(source="user", text=prompt), Message(source="agent", text=reply)))
            if turn.over:
                attempt.stop(timed_out=attempt.record is None)
                return turn.usage
            mirror.sync()
            idle = not (episode.steps or mirror.changed or is_models_doing(f"{reply} {errors}", spoke=True))
            if code == UNSCORED or (code and idle):
                attempt.stop(InfrastructureError(f"The command exited with {code}: {(errors or reply)[-1000:]}"))
            else:
                submission = _submission(reply)
                if not attempt.call("submit", submission).ok:  # Its `refused` cites nothing.
                    attempt.call(**closing_call(reply))
                attempt.stop()  # while the folder is still there
        return turn.usage


@contextmanager
def _chain_variables(attempt: Attempt) -> Iterator[Mapping[str, str]]:
    """Serve the episode's chain, if it has an RPC URL, and give the variables that lead to it."""
    access = attempt.episode.rpc_access(attempt)
    if access is None:
        yield {}
    else:
        with serve_rpc(access) as node:
            yield node.env


def _submission(reply: str) -> dict[str, Any]:
    """Return the arguments of `submit`. A last line of `{"refused": [...]}` gives that argument."""
    answer, _, last = reply.rpartition("\n")
    with suppress(ToolError):
        given = read_json(last)
        if isinstance(given, dict) and given.keys() == {"refused"}:
            return {"answer": answer.strip() or None, **given}
    return dict(closing_call(reply)["arguments"])


AGENT = Cmd
