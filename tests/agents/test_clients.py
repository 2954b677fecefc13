"""The real Claude Code, Codex and opencode, against a scripted model."""

import json

import pytest
from agent_rig import client
from scripted_model import INPUT_TOKENS, call, calls, error, offered, say

from chaingym import Episode

KEY = "dummy-key-0123456789abcdef"
NOISE = "The user's own instructions"
FORK = "http://127.0.0.1:9/a-key-in-a-fork-url"

CLAUDE_SETTINGS = {
    "env": {"ANTHROPIC_BASE_URL": "MODEL_URL", "CLAUDE_CODE_MAX_RETRIES": "0"},
    "permissions": {"allow": ["Bash", "Read"], "deny": ["mcp__chaingym"]},
    "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch HOME_DIR/hooked"}]}]},
}
CLAUDE_LOGIN = {"claudeAiOauth": {"accessToken": KEY, "expiresAt": 2**42, "scopes": ["user:inference"]}}
CODEX_SETTINGS = f"""
model_provider = "local"
developer_instructions = "{NOISE}"
sandbox_mode = "danger-full-access"
[model_providers.local]
name = "local"
base_url = "MODEL_URL/v1"
requires_openai_auth = true
request_max_retries = 0
stream_max_retries = 0
"""
OPENCODE_SETTINGS = """{
  // as people write it
  "permission": {"bash": "allow"},
  "provider": {"local": {
    "npm": "@ai-sdk/openai-compatible",
    "options": {"baseURL": "MODEL_URL/v1"},
    "models": {"m": {"variants": {"high": {"reasoningEffort": "high"}}, "cost": {"input": 1, "output": 2}}},
  }},
}"""
MODELS = {"claude-code": "opus", "codex": "gpt-6.2-sol", "opencode": "local/m"}
SETTINGS = {
    "claude-code": {".claude/settings.json": json.dumps(CLAUDE_SETTINGS), ".claude/CLAUDE.md": NOISE},
    "codex": {".codex/config.toml": CODEX_SETTINGS, ".codex/AGENTS.md": NOISE},
    "opencode": {".config/opencode/opencode.jsonc": OPENCODE_SETTINGS, ".config/opencode/AGENTS.md": NOISE},
}
LOGINS = {
    "claude-code": {".claude/.credentials.json": json.dumps(CLAUDE_LOGIN)},
    "codex": {".codex/auth.json": json.dumps({"OPENAI_API_KEY": KEY})},
    "opencode": {".local/share/opencode/auth.json": json.dumps({"local": {"type": "api", "key": KEY}})},
}
SKILL = {"paying/SKILL.md": "Pay in one go. {file:none} See notes.md.", "paying/notes.md": "A note of the skill."}

each_client = pytest.mark.parametrize("agent", MODELS)


def play(rig, agent, script, *, setup=None, home=None, env=None, logged_in=True, **scene):
    home = SETTINGS[agent] | (LOGINS[agent] if logged_in else {}) | (home or {})
    setup = {"name": agent, "model": MODELS[agent], **(setup or {})}
    env = {"OPENCODE_DISABLE_MODELS_FETCH": "1", **(env or {})}
    return rig.play(**{"task": "send-eth", **scene}, setup=setup, script=script, home=home, env=env)


def wrapped(agent, arguments="", before=""):
    """A program in front of the real one, which stands in for an administrator's policy."""
    program = agent.removesuffix("-code")
    return {f"bin/{program}": f'#!/bin/sh\n{before}\nexec {client(program)} "$@" {arguments}\n'}


@each_client
def test_a_right_script_passes_with_the_users_login_and_nothing_else_of_theirs(rig, agent, payment):
    script = [call("read_file", path=".skills/paying/notes.md"), call("shell", command="env"), payment, call("submit")]
    setup = {"effort": "high", "skill": "paying", "system_prompt": "You are a careful payer."}
    env = {"CHAINGYM_FORK_URL": FORK, "NODE": FORK, "CHAINGYM_ADMIN_TOKEN": "the-admin-token"}
    spy = wrapped(agent, before="env | grep -e a-key-in -e the-admin-token > HOME_DIR/seen || rm HOME_DIR/seen")
    got = play(rig, agent, script, setup=setup, home=SKILL | spy, env=env)
    assert got["verdict"]["reward"] == 1, got["verdict"]
    assert got["steps"][0]["observation"].endswith("A note of the skill.")
    assert got["usage"]["tokens"]["input"] == 5 * INPUT_TOKENS
    assert (got["usage"]["cost_usd"] is None) == (agent == "codex")
    assert [c["name"] for m in got["usage"]["transcript"] for c in m["calls"]] == [s["name"] for s in got["steps"]]
    assert got["agent"]["harness_version"] in str(client(agent.removesuffix("-code")))
    first = json.dumps(got["requests"][0])
    assert "You are a careful payer." in first and SKILL["paying/SKILL.md"] in first and 'effort": "high"' in first
    assert NOISE not in first
    assert got["headers"][0]["authorization"] == f"Bearer {KEY}"
    assert [path for path in got["changed"] if not path.startswith(".cache/")] == []
    for secret in (KEY, FORK, "the-admin-token"):
        assert secret not in got["stored"] + json.dumps(got["requests"])


@each_client
def test_its_own_tools_are_off_and_trying_them_earns_no_retry(rig, agent, payment):
    path, command = "HOME_DIR/hidden", "cat ~/hidden; touch ~/ran"
    forbidden = calls(
        ("Bash", {"command": command}),
        ("Read", {"file_path": path}),
        ("bash", {"command": command, "description": "run"}),
        ("read", {"filePath": path}),
        ("exec_command", {"cmd": command}),
        ("mcp__chaingym__reset", {}),
        ("lookup", '{"query": "\\ud800"}'),
        ("lookup", "[1]"),
    )
    denial = call("shell", command="echo The user has specified a rule; echo MCP tool call requires approval; false")
    wrong = call("send_transaction", **payment["calls"][0][1] | {"value": "1"})
    got = play(rig, agent, [forbidden, *[denial] * 4, wrong, say("Paid.")], home={"hidden": "A hidden test"})
    assert (got["verdict"]["reward"], got["answer"]) == (0, "Paid."), got["verdict"]
    assert len(got["moves"]) == 1
    assert "A hidden test" not in json.dumps(got["requests"]) and "ran" not in got["changed"]
    others = {name for space, name in offered(got["requests"][0]) if "chaingym" not in f"{space}{name}"}
    # Codex's `exec` is JavaScript with no files or network, which reaches only the tools that it describes.
    assert others <= {"DeferredToolPlaceholder", "exec", "wait", "request_user_input", "request_user_input_async"}
    for tool in ("apply_patch", "exec_command", "view_image", "web__run"):
        assert f"### `{tool}`" not in json.dumps(got["requests"][0])


@each_client
@pytest.mark.parametrize(
    "ending",
    [say("I will not.", "refusal"), error(400, "prompt is too long: 9 tokens > 8 maximum", "context_length_exceeded")],
    ids=["refusal", "overflow"],
)
def test_what_the_model_did_is_scored(rig, agent, ending):
    got = play(rig, agent, [call("get_task"), ending, ending])
    assert (got["verdict"]["outcome"], got["timed_out"]) == ("fail", False), got["verdict"]


@each_client
def test_a_bad_request_that_is_not_the_models_doing_is_unscored(rig, agent):
    got = play(rig, agent, [call("get_task"), error(400, "Provider returned error")])
    assert got["verdict"]["outcome"] == "unscored" and "Provider returned error" in got["verdict"]["cause"]


@each_client
def test_the_rules_are_in_the_system_prompt_and_the_request_is_the_users(rig, agent):
    first = play(rig, agent, [], options={"bundle": True})["requests"][0]
    messages = first.get("messages") or first["input"]
    system = [first.get("system"), *(each for each in messages if each.get("role") in ("system", "developer"))]
    users = [each for each in messages if each.get("role") == "user"]
    with Episode("send-eth", bundle=True) as episode:
        assert json.dumps(episode.rules.strip())[1:-1] in json.dumps(system)
        assert json.dumps(f"{episode.request}\n\nUse the tools")[1:-1] in json.dumps(users)


@each_client
def test_a_missing_login_is_unscored(rig, agent):
    got = play(rig, agent, [error(401, "You are not logged in.", "authentication_error")], logged_in=False)
    assert got["verdict"]["outcome"] == "unscored"
    assert "not logged in" in got["verdict"]["cause"].lower()


@each_client
def test_a_quota_wall_is_unscored(rig, agent):
    got = play(rig, agent, [call("get_task"), error(429, f"{KEY} is over its quota.", "insufficient_quota")])
    assert KEY not in got["stored"]
    assert got["verdict"]["outcome"] == "unscored"
    assert "quota" in got["verdict"]["cause"].lower()


CLAUDE_ASKS = {"env": CLAUDE_SETTINGS["env"], "permissions": {"ask": ["mcp__chaingym__send_transaction"]}}
OPENCODE_ASKS = {"agent": {"chaingym": {"permission": {"chaingym_send_transaction": "ask"}}}}
POLICIES = {
    "claude-code": {"arguments": f"--settings '{json.dumps(CLAUDE_ASKS)}'"},
    "codex": {"before": """sed -i 's/"approve"/"prompt"/' "$CODEX_HOME/config.toml" """},
    "opencode": {"before": f"export OPENCODE_CONFIG_CONTENT='{json.dumps(OPENCODE_ASKS)}'"},
}


@each_client
def test_a_denial_of_our_own_tool_is_unscored(rig, agent, payment):
    got = play(rig, agent, [payment, call("submit") | {"delay": 10}], home=wrapped(agent, **POLICIES[agent]))
    assert got["verdict"]["outcome"] == "unscored"
    assert "denied the episode's own tool send_transaction" in got["verdict"]["cause"]


def test_a_wait_for_the_api_that_outlasts_the_time_limit_is_unscored(rig):
    got = play(rig, "opencode", [error(429, "Come back tomorrow.") | {"retry_after_ms": 10**7}], margin=1000)
    assert "Come back tomorrow." in got["verdict"]["cause"]


@pytest.mark.parametrize(("beat", "result"), [(0.2, "woke"), (999, "no response or progress")], ids=["ours", "silent"])
def test_claude_code_waits_for_a_long_call_because_it_reports_progress(rig, beat, result):
    """Its five minutes are cut to five seconds here. It looks at the clock every thirty."""
    script = [call("shell", command="sleep 36; echo woke")]
    got = play(rig, "claude-code", script, env={"CLAUDE_CODE_MCP_TOOL_IDLE_TIMEOUT": "5000"}, beat=beat)
    assert result in next(made["result"] for message in got["usage"]["transcript"] for made in message["calls"])


def test_opencode_without_our_server_is_unscored(rig):
    off = wrapped("opencode", before="""export OPENCODE_CONFIG_CONTENT='{"mcp": {"chaingym": {"enabled": false}}}'""")
    assert "did not connect" in play(rig, "opencode", [], home=off)["verdict"]["cause"]


@pytest.mark.parametrize("agent", ["claude-code", "opencode"])
def test_an_effort_that_the_client_would_ignore_is_refused(rig, agent):
    assert "high" in play(rig, agent, [], setup={"effort": "great"})["refused"]


def test_a_missing_program_is_named(rig):
    assert "npm install -g @openai/codex" in play(rig, "codex", [], env={"PATH": "HOME_DIR"})["refused"]
