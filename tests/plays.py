"""What a scripted model does in the frameworks' tests."""

import threading
from pathlib import Path

from scripted_model import calls, say

from chaingym import Episode
from chaingym.env.episode import Reference


def reference_calls(task, seed=0):
    """Without the last `submit`, unless it has the answer."""
    with Episode(task, seed) as episode:
        steps = Reference.of(episode).play().steps
    return [(step.name, step.arguments or {}) for step in steps if step.name != "submit" or step.arguments]


def by_prompt(scripts):
    """A script for rollouts that run side by side. Each that opens with a prompt takes the next of its scripts."""
    lock, taken = threading.Lock(), {}

    def turn(body):
        prompt = next(message["content"] for message in body["messages"] if message["role"] == "user")
        said = [message for message in body["messages"] if message["role"] == "assistant"]
        with lock:
            number = int(said[0]["content"]) if said else len(taken.setdefault(prompt, []))
            taken[prompt] += [] if said else [number]
        script = scripts[prompt][number]
        if len(said) >= len(script):
            return say("Done.")
        step = script[len(said)]
        return say(step) if isinstance(step, str) else calls(*step) | {"text": str(number)}

    return turn


_DYING_SANDBOX = """
from chaingym import InfrastructureError
from chaingym.env.workspace import Workspace

def run(*_, **__):
    raise InfrastructureError("The sandbox died.")

Workspace.run = run
"""


def break_the_sandbox(environment):
    """A stand-in for a sandbox that dies at the first `shell` call, in every Python that has this environment."""
    folder = Path(environment["HOME"], "startup")
    folder.mkdir()
    (folder / "sitecustomize.py").write_text(_DYING_SANDBOX)
    environment["PYTHONPATH"] = str(folder)
