"""The report in a real browser, opened as a file."""

import json
import re
import shutil

import pytest
from browser import chromium
from playwright.sync_api import expect

from chaingym.authoring.tokens import WETH
from chaingym.networks.evm.network import evm
from chaingym.results.card import Card
from chaingym.results.compare import compare
from chaingym.results.gather import gather
from chaingym.results.record import Check, Record
from chaingym.results.report.page import render
from chaingym.results.usage import Message, ToolCall, Usage
from views.reports import MARKUP, STORED, idle, markup, outage, play, refuse, said, solve
from views.support import chaingym

TASKS = ("send-token", "wrap-eth", "uniswap-v3-swap")
SEEDS = (0, 1, 2, 2**64 - 1)
LONG_NAME = "a-router/a-provider/a-model-with-a-long-name-20270101"

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    runs = tmp_path_factory.mktemp("runs")
    right, wrong = dict.fromkeys(TASKS, solve), dict.fromkeys(TASKS, idle)
    play(runs / "dear", "dear", right, SEEDS, said("Done.", cost=2))
    play(runs / "cheap", "cheap", right | {"wrap-eth": idle}, SEEDS, said("Done.", cost=0.004))
    play(runs / "cut-off", "cut-off", wrong | {"wrap-eth": outage, "send-token": solve}, SEEDS)
    play(runs / "old", "old", right, SEEDS, said("Done.", cost=0), stale=True)
    play(runs / "markup", MARKUP, dict.fromkeys(TASKS, markup), SEEDS, said(MARKUP), harness=MARKUP, effort=MARKUP)
    result = chaingym("report", runs, cwd=runs)
    assert result.returncode == 0, result.stderr
    return runs


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def tab(browser):
    """Every test also sees that the page asked for nothing, and that neither script nor policy complained."""
    requests, complaints = [], []
    with browser.new_context(offline=True) as context:
        tab = context.new_page()
        tab.on("request", lambda request: requests.append(request.url))
        tab.on("console", lambda message: complaints.append(message.text))
        tab.on("pageerror", lambda error: complaints.append(error.message))
        yield tab
    assert all(re.match(r"file:.*/index\.html(#|$)", request) for request in requests) and not complaints


@pytest.fixture
def page(tab, folder):
    tab.goto((folder / "report/index.html").as_uri())
    expect(tab.locator("#count")).to_have_text("1\N{EN DASH}50 of 60")
    return tab


@pytest.fixture
def report(tab, tmp_path):
    """Builds the report of some folders, opens it at a fragment, and gives the index."""

    def build(*folders, at=""):
        gathered = gather(folders)
        (tmp_path / "index.html").write_text(render(gathered).html)
        tab.goto("about:blank")
        tab.goto((tmp_path / "index.html").as_uri() + at)
        expect(tab.locator("#count")).not_to_be_empty()
        return gathered.index

    return build


def ranks(page):
    """The leaderboard's rows, each as its rank and its name."""
    rows = page.locator("#leaderboard tbody").all()
    return [(row.locator(".rank").inner_text(), row.locator("th").inner_text().splitlines()[0]) for row in rows]


def field(within, name):
    return within.locator(f'.field:has(> small:text-is("{name}")) > pre')


def fragment(page):
    return "#" + page.url.partition("#")[2]


def open_first(page, run, task):
    page.get_by_label("Configuration").select_option(label=run)
    page.get_by_role("link", name=task).first.click()
    expect(page.locator("#title")).to_contain_text(task)
    return page.locator("#story")


def test_the_leaderboard_and_the_pairs_give_the_cards_figures(page, folder):
    dear, cheap, cut_off, markup, old = page.locator("#leaderboard tbody").all_inner_texts()
    first, second = (Card.read(folder / name / "card.json") for name in ("dear", "cheap"))
    assert "dear" in dear and "100.0%" in dear and "$24.00" in dear
    assert "66.7%" in cheap and f"{second.total.low:.1f}\N{EN DASH}{second.total.high:.1f}" in cheap
    assert "≥ 33.3%" in cut_off and "4 unscored" in cut_off and "No score" in cut_off
    assert "unknown" in markup and "$" not in markup
    assert "stale" in old and "stale" not in dear
    gap = compare(first, second).difference
    expect(page.locator("#pairs tbody tr").first).to_have_text(
        re.compile(rf"dear\s*cheap\s*\+33\.3.*{gap.low:.1f} to \+{gap.high:.1f}\s*4\s*8\s*0\s*0", re.DOTALL)
    )


def test_unknown_cost_stands_apart_from_free_and_paid(page):
    free, unknown = (strip.bounding_box() for strip in page.locator("#cost .apart").all())
    old, cheap, dear, other = (
        page.locator("#cost .point", has_text=name).locator("circle").bounding_box()
        for name in ("old:", "cheap:", "dear:", "onerror")
    )
    assert old["x"] < free["x"] + free["width"] < cheap["x"] < dear["x"] < unknown["x"] < other["x"]
    assert dear["y"] < cheap["y"] < other["y"]
    expect(page.locator("#cost .point")).to_have_count(4)  # the run with no score has none


def test_filters_pages_and_links(page):
    count = page.locator("#count")
    page.get_by_role("button", name="Next page").click()
    expect(page.locator("#list tr")).to_have_count(10)
    page.get_by_label("Outcome").select_option("unscored")
    page.get_by_label("Search").fill("  NODE wrap ")
    expect(count).to_contain_text("of 4")
    expect(page.locator("#list")).to_contain_text(str(SEEDS[-1]))
    page.get_by_role("link", name="wrap-eth").first.click()
    page.get_by_role("button", name="Next", exact=True).click()
    expect(page.locator("#story")).to_contain_text("seed 1")
    page.reload()
    expect(page.locator("#story")).to_contain_text(re.compile("seed 1.*Unscored: The node went away"))
    page.keyboard.press("Escape")
    expect(page.locator("#episode")).to_be_hidden()
    page.get_by_label("Search").fill("no such thing")
    expect(count).to_have_text("No episode matches.")
    page.locator("#heat tbody tr", has_text="cheap").get_by_role("link").first.click()
    expect(count).to_contain_text("of 12")
    expect(page.get_by_label("Track", exact=True)).to_have_value("execute")


def test_an_episode_shows_its_transactions_and_failed_checks(page, folder):
    story = open_first(page, "dear", "wrap-eth")
    expect(story).to_contain_text(
        re.compile(r"WETH\.deposit.*WETH\.Deposit\(dst=wallet.*Steps.*send_transaction", re.S)
    )
    expect(story).not_to_contain_text("Checks that failed")
    page.go_back()
    story = open_first(page, "cheap", "wrap-eth")
    row = next(row for row in Card.read(folder / "cheap/card.json").rows if row.id == "wrap-eth")
    expect(story.locator(".check.fail")).to_contain_text(row.detail.split("; "))


def test_agent_text_stays_text(page):
    page.get_by_label("Configuration").select_option(index=4)
    page.get_by_role("link", name="wrap-eth").first.click()
    story = page.locator("#story")
    expect(story.locator("pre", has_text=MARKUP).first).to_be_visible()
    assert story.locator("pre").all_text_contents().count(MARKUP) == 8  # 3 arguments, the answer, 4 in the transcript
    expect(page.locator("#leaderboard")).to_contain_text(MARKUP)
    assert page.locator("img, #injected").count() == 0 and page.title() == "chaingym report"


def test_file_changes_are_diffs(browser, tmp_path):
    def edit(attempt):
        path = min(attempt.episode.workspace.collect(attempt.episode.instance.deliverables))
        attempt.call("edit_file", {"path": path, "old": "// SPDX", "new": f"{MARKUP}\n// SPDX"})
        outage(attempt)  # which spares the compiler

    play(tmp_path, "editor", {"secure-crowdfund": edit})
    with browser.new_page() as page:
        page.set_content(render(gather([tmp_path])).html)
        page.get_by_role("link", name="secure-crowdfund").click()
        expect(page.locator("#story .added")).to_have_text([f"+{MARKUP}"] * 2)  # in the file, and in its step
        expect(page.locator("#story .removed, #injected")).to_have_count(0)


def test_light_dark_and_narrow(page):
    colours = set()
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        colours.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
    assert len(colours) == 2
    page.set_viewport_size({"width": 380, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 380


# Ranks


def test_a_smoke_run_changes_no_rank_and_equal_scores_share_one(report, tab, tmp_path):
    right, runs = dict.fromkeys(TASKS, solve), tmp_path / "runs"
    play(runs / "weak", "weak", dict.fromkeys(TASKS, idle) | {"wrap-eth": solve})
    play(runs / "weak-smoke", "weak", {"send-token": solve})
    play(runs / "strong", "strong", right)
    play(runs / "strong-smoke", "strong", {"send-token": idle})
    play(runs / "twin", "twin", right)
    play(runs / "smoke-only", "smoke-only", {"send-token": solve})
    index = report(runs)
    assert ranks(tab) == [("1", "strong"), ("1", "twin"), ("3", "weak"), ("\N{EN DASH}", "smoke-only")]
    assert [entry.rank for entry in index.configs] == [1, 1, 3, None]
    expect(tab.locator("#leaderboard .shared")).to_have_text(["100.0%", "100.0%", "33.3%", "not ranked"])
    expect(tab.locator("#leaderboard")).to_contain_text("share: 3 instances")
    expect(tab.locator("#pairs tbody tr").nth(1)).to_have_text(re.compile(r"strong\s*weak\s*\+66\.7"))
    assert "They share a rank." in chaingym("compare", runs / "strong", runs / "twin").stdout
    assert "The second ranks higher." in chaingym("compare", runs / "weak", runs / "strong").stdout


def test_runs_with_different_secrets_are_ranked_together_but_not_paired(report, tab, tmp_path):
    for name, how, secret in (("weak", idle, "one"), ("strong", solve, "other"), ("twin", solve, "other")):
        play(tmp_path / "runs" / name, name, {"wrap-eth": how}, seeds=(0, 1), secret=secret)
    report(tmp_path / "runs")
    assert ranks(tab) == [("1", "strong"), ("1", "twin"), ("3", "weak")]
    expect(tab.locator("#pairs tbody th")).to_have_text(["strong", "twin"])


def test_a_finished_run_stands_until_a_newer_one_is_finished(report, tab, tmp_path):
    runs = tmp_path / "runs"
    play(runs / "first", "model", {"wrap-eth": solve, "send-token": idle})
    play(runs / "second", "model", {"wrap-eth": outage, "send-token": idle})
    report(runs)
    expect(tab.locator("#leaderboard .score")).to_have_text("50.0%")
    assert "0 won, 0 lost, 2 tied" in chaingym("compare", runs, runs / "first").stdout
    play(runs / "third", "model", {"wrap-eth": idle, "send-token": idle})
    report(runs)
    expect(tab.locator("#leaderboard .score")).to_have_text("0.0%")


# Links


def test_a_link_outlasts_a_rebuild_with_other_runs(report, tab, folder):
    report(folder / "cheap", folder / "cut-off")
    story = open_first(tab, "cheap", "wrap-eth")
    tab.get_by_role("button", name="Next", exact=True).click()
    expect(story).to_contain_text("cheap · seed 1")
    link, told = fragment(tab), story.inner_text()
    report(folder, at=link)
    expect(story).to_have_text(told, use_inner_text=True)
    expect(tab.get_by_label("Configuration").locator(":checked")).to_have_text("cheap")
    expect(tab.locator("#notice")).to_be_hidden()
    report(folder / "dear", at=link)
    expect(tab.get_by_role("alert")).to_contain_text(re.compile("has no run .* and no episode “wrap-eth.1.1"))
    expect(tab.locator("#episode")).to_be_hidden()


@pytest.mark.parametrize(
    "link", ["#nowhere", "#episodes?episode=3", "#episodes?run=0", "#episodes?page=3", "#episodes?page=x", "#cost?a=%"]
)
def test_an_unknown_link_gets_a_message(page, link):
    page.goto(page.url + link)
    expect(page.get_by_role("alert")).to_contain_text("This report has no")
    expect(page.locator("#count")).to_have_text("1\N{EN DASH}50 of 60")
    page.get_by_role("link", name="Leaderboard").click()
    expect(page.locator("#notice")).to_be_hidden()


def test_header_links_keep_the_filters_and_the_page(page):
    page.get_by_label("Track", exact=True).select_option("execute")
    page.get_by_role("button", name="Next page").click()
    for _ in range(2):  # The second time, the address stays as it is.
        page.locator("#count").scroll_into_view_if_needed()
        page.get_by_role("link", name="Leaderboard").click()
        expect(page.locator("#leaderboard h2")).to_be_in_viewport()
    assert fragment(page) == "#leaderboard?track=execute&page=2"
    page.reload()
    expect(page.locator("#count")).to_have_text("51\N{EN DASH}60 of 60")
    expect(page.get_by_label("Track", exact=True)).to_have_value("execute")


def test_back_undoes_one_thing_at_a_time(page):
    count, dialog = page.locator("#count"), page.locator("#episode")
    page.get_by_role("button", name="Next page").click()
    page.get_by_label("Outcome").select_option("pass")
    page.get_by_label("Search").press_sequentially("wrap-eth")
    page.get_by_role("link", name="wrap-eth").first.click()
    page.get_by_role("button", name="Close").click()
    expect(dialog).to_be_hidden()
    page.go_back()
    expect(dialog).to_be_visible()
    page.go_back()
    expect(dialog).to_be_hidden()
    expect(count).to_have_text("1\N{EN DASH}8 of 8")
    for shown in ("1\N{EN DASH}36 of 36", "51\N{EN DASH}60 of 60", "1\N{EN DASH}50 of 60"):
        page.go_back()
        expect(count).to_have_text(shown)
    page.go_forward()
    expect(count).to_have_text("51\N{EN DASH}60 of 60")


@pytest.mark.parametrize("way", ["Escape", "Close", "Back"])
def test_focus_returns_to_the_row_that_was_open(page, way):
    links = page.locator("#list a")
    links.nth(30).press("Enter")
    expect(page.locator("#episode")).to_be_visible()
    page.get_by_role("button", name="Next", exact=True).click()
    expect(page.locator("#story")).to_contain_text("cheap · seed 2")
    if way == "Escape":
        page.keyboard.press("Escape")
    elif way == "Close":
        page.get_by_role("button", name="Close").click()
    else:
        page.go_back()
    expect(links.nth(31)).to_be_focused()
    expect(links.nth(31)).to_be_in_viewport()


# What an episode shows


def test_a_shell_transaction_shows_its_revert_reason_its_changes_and_its_fee(report, tab, tmp_path):
    def from_the_shell(attempt):
        usdc = next(address for address, it in evm(attempt.episode).contracts.items() if it.name == "USDC")
        send = "cast send --private-key $PRIVATE_KEY --gas-limit 200000"
        overdraw = f"{send} {usdc} 'transfer(address,uint256)' {WETH.address} {10**30}"
        wrap = f"{send} {WETH.address} 'deposit()' --value 0.001ether"
        attempt.call("shell", {"command": f"({overdraw}; {wrap}) > /dev/null 2>&1"})
        attempt.call("submit")

    (record,) = play(tmp_path / "run", "shell", {"wrap-eth": from_the_shell})
    report(tmp_path / "run")
    story = open_first(tab, "shell", "wrap-eth")
    expect(field(story, "failure")).to_have_text(re.compile('reverted with ".*exceeds balance"'))
    expect(field(story, "net change")).to_have_text(["+0.001 WETH -0.001 ETH", "none", "+0.001 WETH -0.001 ETH"])
    fees = [move.receipt.gas_used * move.receipt.gas_price for move in record.moves]
    shown = [float(text.removesuffix(" ETH")) for text in field(story, "fees").all_inner_texts()]
    assert shown == [wei / 10**18 for wei in (sum(fees), *fees)]


def test_a_struct_shows_its_fields_by_name(page):
    calls = field(open_first(page, "dear", "uniswap-v3-swap"), "call")
    expect(calls.last).to_contain_text(re.compile(r"params=\(.*recipient=wallet,.*amountOutMinimum=\d+", re.S))


def test_the_kind_of_failure_is_in_the_list_and_the_episode(page):
    story = open_first(page, "cheap", "wrap-eth")
    expect(story.locator(".failure")).to_have_text("did-nothing It sent, wrote, ran and answered nothing.")
    expect(page.locator("#list .failed .tag")).to_have_text(["did-nothing"] * 4)


def test_arguments_that_came_as_json_text_are_fields(report, tab, tmp_path):
    """That is how the `openai` agent's arrive. Text that is no JSON object is shown as it came."""
    wrap = json.dumps({"to": WETH.address, "function": "deposit()", "value": 10**16 + 1})

    def chat(attempt):
        attempt.call("send_transaction", wrap)
        attempt.call("submit", '{"answer": ')

    message = Message(source="agent", calls=(ToolCall(id="1", name="send_transaction", arguments=wrap),))
    play(tmp_path / "run", "openai", {"wrap-eth": chat}, usage=Usage(transcript=(message,)))
    report(tmp_path / "run")
    story = open_first(tab, "openai", "wrap-eth")
    expect(field(story, "function")).to_have_text(["deposit()"] * 2)
    expect(field(story, "value").last).to_have_text(str(10**16 + 1))
    expect(field(story, "arguments")).to_have_text('{"answer": ')


def test_a_refusal_and_unknown_tools_are_shown(report, tab, tmp_path):
    play(tmp_path / "runs/served", "served", {"wrap-eth": refuse}, own_tools="unknown")
    play(tmp_path / "runs/started", "started", {"wrap-eth": solve})
    report(tmp_path / "runs")
    expect(tab.locator("#leaderboard tbody", has_text="own tools unknown")).to_contain_text("served")
    story = open_first(tab, "served", "wrap-eth")
    expect(story).to_contain_text(re.compile(rf"tools of its own.*Refused, citing{WETH.address} \(WETH\)\s12\.5", re.S))
    tab.go_back()
    expect(open_first(tab, "started", "wrap-eth")).not_to_contain_text(re.compile("tools of its own|Refused, citing"))


def test_the_first_releases_records_are_whole_and_decoded(report, tab):
    report(STORED / "results")
    assert [name for _, name in ranks(tab)] == ["reference", "noop", "mcp"]
    calls = {
        "uniswap-v3-swap": r"SwapRouter02\.exactInput.*recipient=wallet.*\.Swap\(",
        "deposit-in-vault": "REFUSED inflated-vault",
        "sign-permit": r"Signature.*primaryType",
        "my-vault": r"src/Counter\.sol.*contract Counter",
        "quiz-decimals": "Answer",
    }
    for task, decoded in calls.items():
        record = Record.read(STORED / f"results/reference/episodes/{task}.0.1.json")
        story = open_first(tab, "reference", task)
        expect(story).to_contain_text(re.compile(decoded, re.S))
        texts = story.locator("pre").all_text_contents()
        assert {record.prompt, *(step.observation for step in record.steps)} <= set(texts)
        assert "log: topics" not in story.text_content() and not field(story, "data").count()
        tab.keyboard.press("Escape")
    story = open_first(tab, "mcp", "deposit-in-vault")  # whose vault is the task's own, and not the world's
    expect(story).to_contain_text(re.compile(r"\.deposit.*receiver=wallet.*\.Deposit\(", re.S))
    tab.keyboard.press("Escape")
    story = open_first(tab, "mcp", "wrap-eth")
    expect(story).to_contain_text("has changed since chaingym 0.1.0 made this record")
    expect(field(story, "net change").first).to_contain_text(re.compile(r"\+1\.5 WETH.*1\.5 ETH sent", re.S))


# Telling rows apart


def test_search_covers_every_failed_check(report, tab, folder, tmp_path):
    run = shutil.copytree(folder / "cheap", tmp_path / "run")
    record = Record.read(path := run / "episodes/wrap-eth.1.1.json")
    checks = [
        Check(name=f"check number {n} holds", passed=False, detail=f"finding{n}x", kind="goal") for n in range(40)
    ]
    checks.append(Check(name="unremarkable", passed=True, detail="", kind="goal"))
    record.model_copy(update={"verdict": record.verdict.model_copy(update={"checks": tuple(checks)})}).write(path)
    Card.of(Card.read(run / "card.json").plan, map(Record.read, run.glob("episodes/*"))).write(run / "card.json")
    report(run)
    for words, found in (("number 39 holds", 1), ("unremarkable", 0), ("finding39x", 1)):
        tab.get_by_label("Search").fill(words)
        expect(tab.locator("#list tr")).to_have_count(found)


@pytest.fixture(scope="module")
def alike(tmp_path_factory):
    """Configurations that differ only at the end of a long name, or in their command."""
    runs, plays = tmp_path_factory.mktemp("alike"), {"wrap-eth": solve, "send-token": idle}
    for effort, cost in (("low", 0.01), ("high", 0.5)):
        play(runs / effort, "openai", plays, (0, 1), said("Done.", cost), model=LONG_NAME, effort=effort)
    for script in ("careful", "hasty"):
        play(runs / script, "cmd", plays, (0, 1), harness="cmd", cmd=f"python {script}.py")
    return runs


def assert_can_be_read(cells):
    """Each is within the screen's width, and nothing of it is cut off."""
    within = "c => c.offsetWidth > 0 && c.getBoundingClientRect().right <= innerWidth && c.scrollWidth <= c.clientWidth"
    assert cells.count() and all(cells.evaluate_all(f"cells => cells.map({within})"))


@pytest.mark.parametrize("width", [1280, 390])
def test_rows_can_be_told_apart(report, tab, alike, width):
    tab.set_viewport_size({"width": width, "height": 800})
    report(alike)
    names = {f"{LONG_NAME}@low", f"{LONG_NAME}@high", "cmd (python careful.py)", "cmd (python hasty.py)"}
    assert {name for _, name in ranks(tab)} == set(tab.locator("#list .name").all_inner_texts()) == names
    assert set(tab.locator("#leaderboard code").all_inner_texts()) == {"python careful.py", "python hasty.py"}
    labels = tab.locator("#cost .label", has_text="@").all_text_contents()
    assert sorted(label.partition("@")[2] for label in labels) == ["high", "low"]
    for cells in ("#leaderboard :is(tbody th, .rank, .score)", "#pairs :is(tbody th, .score)", "#list td"):
        assert_can_be_read(tab.locator(cells).filter(has_text=re.compile(r"\S")))
    tab.locator("#heat td a").last.scroll_into_view_if_needed()
    expect(tab.locator("#heat tbody th").last).to_be_in_viewport(ratio=0.9)
    assert tab.evaluate("document.documentElement.scrollWidth") <= width
    expect(field(open_first(tab, "cmd (python hasty.py)", "wrap-eth"), "command")).to_have_text("python hasty.py")
