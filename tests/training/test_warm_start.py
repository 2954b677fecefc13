"""Reference solutions as conversations that a model could have written."""

import json
import re
from itertools import islice

import gymnasium as gym
import pyarrow.parquet as pq
import pytest

from chaingym import Chat, Episode, Mix, Options, UsageError
from chaingym.baselines import dataset_files
from chaingym.baselines.casting import Caster
from chaingym.baselines.demonstrations import demonstrate, rows
from chaingym.env.registry import summaries
from chaingym.env.script import ScriptError
from chaingym.networks.evm.abi import calldata, encode, keccak
from chaingym.networks.evm.abi.recipes import recording
from chaingym.networks.evm.tools.functions import ERC20

FAMILIES = [summary.id for summary in summaries(["execute", "quiz"])]


def unexplained(messages):
    """The runs of 16 or more hex digits that a call writes before any prompt or reply has shown them."""
    shown = ""
    for message in messages:
        if message["role"] != "assistant":
            shown += f"\n{message['content'].lower()}"
            continue
        for digits in re.findall(r"0x([0-9a-f]{16,})", json.dumps(message).lower()):
            is_zero_or_a_precompile = len(digits) <= 64 and int(digits, 16) < 256
            if digits not in shown and not is_zero_or_a_precompile:
                yield digits


def calls_of(messages):
    return [message["tool_calls"][0]["function"] for message in messages if "tool_calls" in message]


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_has_a_solution_that_writes_no_long_hex_before_it_is_shown(family):
    with Episode(family, 1) as episode:
        messages = demonstrate(episode, with_mistake=True)
    assert episode.verdict.reward == 1 and list(unexplained(messages)) == []
    assert {call["name"] for call in calls_of(messages)} <= episode.listed.keys()


@pytest.mark.parametrize("family", ["aave-borrow-share", "dao-vote", "pay-exact-net", "uniswap-v3-swap"])
def test_a_function_is_asked_for_once_it_is_named_and_called_once_its_signature_is_shown(family):
    with Episode(family, 0) as episode:
        messages = demonstrate(episode)
    shown = ""
    for message in messages:
        shown += message["content"].lower()
        for call in calls_of([message]):
            arguments = json.loads(call["arguments"])
            for query in arguments.get("query", "").lower().split("; "):
                assert all(word in shown or word == "abi" for word in re.split("[ .,]", query)[1:])
            function = arguments.get("function", "approve").partition("(")[0]
            assert function in ERC20 or f"{function.lower()}(" in shown


def test_rows_replay_and_recover_from_their_mistakes():
    mix = Mix(tasks="send-eth,aave-supply,dao-propose,uniswap-v2-swap")
    errors = []
    for row in islice(rows(mix, Options(), solutions=True, mistakes=1), 20):
        with Chat(gym.make(f"chaingym/{row['task']}-v0")) as env:
            replayed, _ = env.reset(seed=row["seed"])
            assert replayed == row["prompt"]
            *turns, last = (message for message in row["messages"] if message["role"] == "assistant")
            for message in turns:
                replies, reward, _, _, info = env.step(message)
                replayed += [message, *replies]
                if "weight" in message:
                    assert not info["ok"] and message["weight"] == 0
                    errors.append(replies[0]["content"])
        assert reward == 1 and last == {"role": "assistant", "content": ""} and [*replayed, last] == row["messages"]
    assert len(errors) > 10 and all(any(words in error for error in errors) for words in ("revert", "not an address"))


def test_raw_calldata_is_shown_as_a_function_with_arguments():
    with Episode("pendle-buy-pt", 1, tools="lookup,call_contract,send_transaction") as episode:
        sent = [json.loads(call["arguments"]) for call in calls_of(demonstrate(episode)) if "send" in call["name"]]
    assert sent and all("function" in arguments and "data" not in arguments for arguments in sent)


def test_an_instance_that_needs_the_shell_is_left_out_without_it_and_named_once(caplog):
    drawn = rows(
        Mix(tasks="safe-create,send-eth"), Options(tools="lookup,call_contract,send_transaction"), solutions=True
    )
    assert {row["task"] for row in islice(drawn, 8)} == {"send-eth"}
    assert caplog.text.count("safe-create: The tool shell is off") == 1


def test_cast_gives_the_same_bytes_and_text_stays_text():
    text = 'it\'s $(exit) `exit` "so"'
    with recording() as recipes:
        inner = calldata("f(string,int24,bool)", text, -60, True)
        values = [inner, keccak(text.encode()), encode("(bytes,bytes32)[]", [(inner, keccak(b"0x12 apples"))])]
    caster = Caster(recipes, "")
    with Episode("send-eth") as episode:
        printed = episode.call("shell", {"command": "\n".join(map(caster.command, values))})
    assert printed.split("\n")[1:] == [f"0x{value.hex()}" for value in values]


def test_a_hash_from_nowhere_is_not_passed_off_as_numbers():
    with pytest.raises(ScriptError, match="never shown"):
        Caster({}, "").command(keccak(b"unknown"))


def without_nulls(message):
    return {key: value for key, value in message.items() if value is not None}


@pytest.mark.parametrize("solutions", [True, False])
def test_parquet_holds_the_rows_that_json_lines_does(tmp_path, monkeypatch, solutions):
    monkeypatch.setattr(dataset_files, "ROWS_IN_A_GROUP", 2)
    drawn = list(islice(rows(Mix(tasks="send-eth,wrap-eth"), Options(), solutions=solutions, mistakes=1), 5))
    for name in ("rows.jsonl", "rows.PARQUET"):
        dataset_files.write_rows(drawn, tmp_path / name)
    read = pq.read_table(tmp_path / "rows.PARQUET").to_pylist()
    for row in read:
        row["tools"] = json.loads(row["tools"])
        if solutions:
            row["messages"] = list(map(without_nulls, row["messages"]))
    assert read == drawn == list(map(json.loads, (tmp_path / "rows.jsonl").read_text().splitlines()))


def test_a_parquet_file_that_could_not_be_filled_is_removed(tmp_path):
    with pytest.raises(UsageError, match="can be played"):
        dataset_files.write_rows(
            rows(Mix(tasks="send-eth"), Options(tools="wait"), solutions=True), tmp_path / "x.parquet"
        )
    assert not any(tmp_path.iterdir())
