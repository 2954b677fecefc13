"""What a scripted model does in the frameworks' tests."""

import threading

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


def break_the_sandbox(environment):
    """So that the first `shell` call is a real failure of ours: the engine's socket is a file that does not exist."""
    environment |= {"CHAINGYM_SANDBOX": "docker", "DOCKER_HOST": f"unix://{environment['HOME']}/no-engine"}
