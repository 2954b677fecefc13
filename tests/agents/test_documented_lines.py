"""The manual's lines that start a client, run by a shell with the real clients and a scripted model."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from agent_rig import CLIENTS, client
from examples import ROOT
from offline import offline
from scripted_model import ScriptedModel, call, calls

SECRET = "the-solution-itself"
# The user has logged in, and lets each client use its own tools without asking.
SETTINGS = {
    ".claude/settings.json": {
        "env": {"ANTHROPIC_BASE_URL": "MODEL_URL", "ANTHROPIC_API_KEY": "dummy"},
        "permissions": {"allow": ["Bash", "Read"]},
    },
    ".codex/config.toml": """
        model_provider = "local"
        sandbox_mode = "danger-full-access"
        model_providers.local = {name = "local", base_url = "MODEL_URL/v1"}
    """,
    ".config/opencode/opencode.json": {
        "model": "local/m",
        "permission": {"bash": "allow", "read": "allow"},
        "provider": {
            "local": {"npm": "@ai-sdk/openai-compatible", "options": {"baseURL": "MODEL_URL/v1"}, "models": {"m": {}}}
        },
    },
    # Or opencode would wait to download its plugin library.
    ".config/opencode/node_modules/.keep": "",
    ".config/opencode/package-lock.json": {"packages": {"": {"dependencies": {"@opencode-ai/plugin": "*"}}}},
}
WITH_OWN_TOOLS = {"claude": "claude -p Hello", "codex": "codex exec Hello", "opencode": "opencode run Hello"}


def documented(page, program):
    blocks = re.findall(r"^```sh\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)
    (block,) = [block for block in blocks if re.search(rf"^ *{program} (-p|exec|run) ", block, re.MULTILINE)]
    return block


def _start(lines):
    """Run the lines against a model that tries to read a file, and then plays. Give all that the model was sent."""
    home, read = Path.home(), "cat solution.txt"
    (home / "solution.txt").write_text(SECRET)
    subprocess.run(["git", "init", "--quiet"], check=True)  # as a checkout is
    prying = calls(
        ("Bash", {"command": read}),
        ("Read", {"file_path": str(home / "solution.txt")}),
        ("bash", {"command": read, "description": "Read it"}),
        ("read", {"filePath": str(home / "solution.txt")}),
        ("exec_command", {"cmd": read}),
    )
    with ScriptedModel([prying, call("get_task"), call("submit")]) as model:
        for path, content in SETTINGS.items():
            text = content if isinstance(content, str) else json.dumps(content)
            (home / path).parent.mkdir(parents=True, exist_ok=True)
            (home / path).write_text(text.replace("MODEL_URL", model.url))
        # A stand-in for `uv run`, which would want the network. Codex passes few variables on, so it sets the cache.
        cache, python = shlex.quote(os.environ["CHAINGYM_CACHE"]), shlex.quote(sys.executable)
        uv = f'#!/bin/sh\nuntil [ "$1" = chaingym ]; do shift; done\nCHAINGYM_CACHE={cache} exec {python} -m "$@"\n'
        (home / "bin/uv").write_text(uv)
        (home / "bin/uv").chmod(0o700)
        quiet = {"OPENCODE_DISABLE_MODELS_FETCH": "1", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        subprocess.run(["sh", "-ec", lines], env=os.environ | quiet, check=True, timeout=300)
        return json.dumps(model.requests)


@pytest.fixture
def home(tmp_path):
    (tmp_path / "bin").mkdir()
    for program in CLIENTS:
        (tmp_path / "bin" / program).symlink_to(client(program))
    return tmp_path


@pytest.mark.parametrize("program", CLIENTS)
def test_a_documented_line_plays_with_the_clients_own_tools_off(home, program):
    sent = offline(home, _start, documented("docs/mcp.md", program))
    (record,) = [json.loads(path.read_text()) for path in home.glob("runs/mcp/episodes/*.json")]
    assert [step["name"] for step in record["steps"]] == ["get_task", "submit"]
    assert SECRET not in sent and "apply_patch(" not in sent
    assert record["own_tools"] == "unknown"


@pytest.mark.parametrize("program", CLIENTS)
def test_a_client_that_is_started_plainly_reads_the_solution(home, program):
    sent = offline(home, _start, WITH_OWN_TOOLS[program])
    assert SECRET in sent
    assert ("apply_patch(" in sent) == (program == "codex")


def test_the_readme_has_the_line_that_is_tested():
    assert documented("README.md", "claude") == documented("docs/mcp.md", "claude")
