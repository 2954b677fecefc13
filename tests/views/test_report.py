"""`chaingym report`, and what goes into its page. test_report_page.py opens the page."""

import json
import re
import shutil
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from chaingym import Episode
from chaingym.errors import UsageError
from chaingym.networks.evm.abi import calldata
from chaingym.networks.evm.network import evm
from chaingym.results.gather import gather
from chaingym.results.index import Index
from chaingym.results.record import Deliverable
from chaingym.results.report import plot
from chaingym.results.report.decoding import Decoder
from chaingym.results.report.episodes import dollars
from chaingym.results.report.output import Output
from chaingym.results.report.page import render
from chaingym.results.report.stories import story
from views.reports import idle, play, solve
from views.support import chaingym


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    return folder, play(folder, "reference", {"send-token": solve, "wrap-eth": idle})


def test_the_command_takes_in_a_source_and_survives_a_broken_record(run, tmp_path):
    shutil.copytree(run[0], tmp_path / "my runs/one")
    (tmp_path / "my runs/one/episodes/wrap-eth.0.1.json").write_text("{")
    (tmp_path / "sources").mkdir()
    (tmp_path / "sources/other.yaml").write_text("id: other\nname: Other bench\ndir: cards\nresults_glob: '*.json'\n")
    (tmp_path / "cards").mkdir()
    card = {"name": "reference", "started": "2026-01-01T00:00:00Z", "total": {"pass": 1, "total": 4}}
    (tmp_path / "cards/one.json").write_text(json.dumps(card))
    result = chaingym("report", "my runs", "--out", "site/page.html", cwd=tmp_path)
    assert result.returncode == 0 and "wrap-eth.0.1.json is not a record" in result.stderr
    assert [entry.mark for entry in Index.read(tmp_path / "site/index.json").configs] == [37.5]
    html = (tmp_path / "site/page.html").read_text()
    assert "Other bench" in html and "37.5" in html and str(tmp_path) not in html


@pytest.mark.parametrize("name", ["index.html", "index.json"])
def test_only_an_earlier_report_is_replaced(run, tmp_path, name):
    gathered = gather([run[0]])
    for _ in range(2):
        Output.at(tmp_path).write(gathered.index, render(gathered).html)
    (tmp_path / name).write_text("mine")
    with pytest.raises(UsageError, match="left alone"):
        Output.at(tmp_path)
    with pytest.raises(UsageError, match="not a writable folder"):
        Output.at(tmp_path / "index.json")


def test_transactions_are_decoded_or_else_left_raw(run):
    record = run[1][0]
    (move,) = Decoder().moves(record)
    token, amount = record.params["token"], record.params["amount"]
    assert move["title"] == f"{token}.transfer" and f"({amount} {token})" in dict(move["fields"])["events"]
    elsewhere = record.moves[0].model_copy(update={"to": "0x" + "1" * 40})
    assert Decoder().moves(record.model_copy(update={"moves": (elsewhere,)}))[0]["title"] == f"{elsewhere.to}.transfer"
    assert Decoder().moves(record.model_copy(update={"task": "gone"})) == [move]
    unknown = record.moves[0].model_copy(update={"data": b"\x12\x34\x56\x78"})
    (raw,) = Decoder().moves(record.model_copy(update={"moves": (unknown,)}))
    assert dict(raw["fields"])["data"] == "0x12345678"


def test_the_net_change_is_what_the_chain_says(tmp_path):
    """ETH that comes back from a contract leaves no log, and neither does the fee."""
    balances = []

    def unwrap(attempt):
        chain, wallet = evm(attempt.episode).chain, evm(attempt.episode).key.address
        balances.append(chain.balance(wallet))
        solve(attempt)
        balances.append(chain.balance(wallet))

    (record,) = play(tmp_path, "reference", {"unwrap-eth": unwrap})
    shown = dict(Decoder().wallet(record))
    wrapped, ether = (Decimal(line.split()[0]) for line in shown["net change"].splitlines())
    assert ether == -wrapped > 0
    assert (ether - Decimal(shown["fees"].removesuffix(" ETH"))) * 10**18 == balances[1] - balances[0]


def test_events_that_a_library_declares_are_decoded(tmp_path):
    (record,) = play(tmp_path, "reference", {"morpho-borrow": solve})
    assert any("Morpho.Borrow(" in dict(move["fields"])["events"] for move in Decoder().moves(record))


def test_an_nft_is_part_of_the_net_change(tmp_path):
    (record,) = play(tmp_path, "reference", {"nft-transfer": solve})
    assert re.fullmatch(r"-1 \w+ #\d+", dict(Decoder().wallet(record))["net change"])


def test_a_multicall_is_opened(tmp_path):
    def batch(attempt):
        inner = ["0x" + calldata("refundETH()").hex(), "0x12"]
        attempt.call("send_transaction", {"to": router, "function": "multicall(uint256,bytes[])", "args": [7, inner]})

    router = next(address for address, it in evm(Episode("wrap-eth")).contracts.items() if it.name == "SwapRouter02")
    (move,) = Decoder().moves(*play(tmp_path, "batch", {"wrap-eth": batch}))
    assert dict(move["fields"])["call"] == "multicall(deadline=7)\n  refundETH()\n  0x12" and "reverted" in move["tag"]


def test_files_are_compared_with_the_tasks_own(run):
    with Episode("secure-crowdfund") as episode:
        ((path, original), *_) = episode.workspace.collect(episode.instance.deliverables).items()
        played = {"task": episode.task.id, "params": episode.params, "toolchain": "solc"}
    files = (Deliverable.of(path, original + b"// more\n"), Deliverable.of("src/New.sol", b"new"))
    record = run[1][0].model_copy(update=played | {"deliverables": files})
    changed, added, *_ = Decoder().files(record, stale=False)
    assert [line for line in changed["change"].splitlines() if line[0] in "+-"] == ["+// more"]
    assert (changed["state"], added["state"], added["change"]) == ("changed", "added", "+new")
    assert {file["state"] for file in Decoder().files(record, stale=True)} == {"as handed in"}
    emptied = record.model_copy(update={"deliverables": ()})
    assert {file["state"] for file in Decoder().files(emptied, stale=False)} == {"deleted"}


def test_only_the_longest_texts_are_cut(run):
    record = run[1][0].model_copy(update={"answer": "start" + "x" * 10**6 + "end"})
    told = story(record, Decoder(), stale=False, room=20_000)
    assert len(json.dumps(told)) < 22_000 and told["prompt"] == record.prompt
    assert told["answer"].startswith("start") and told["answer"].endswith("end") and "in the record" in told["answer"]


def test_dollars():
    costs = (None, 0, 0.00004321, 0.01, 0.0999, 1234.5)
    assert list(map(dollars, costs)) == ["unknown", "$0.00", "$0.000043", "$0.01", "$0.10", "$1,234.50"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(0, 100), st.sampled_from([None, 0]) | st.floats(1e-9, 1e6)), max_size=12))
def test_points_stay_in_the_frame_in_the_order_of_cost(results):
    marks = plot.Plot.of([plot.Point("name", score, None, cost) for score, cost in results]).marks
    assert len(marks) == len(results) and all(plot.LEFT < mark.x < plot.WIDTH for mark in marks)
    by_cost = sorted((float("inf") if mark.point.cost is None else mark.point.cost, mark.x) for mark in marks)
    assert [x for _, x in by_cost] == sorted(mark.x for mark in marks)
