"""The manual's examples run as they stand, its links hold, its generated parts are current, and it stays short."""

import os
import re
import runpy
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from examples import ROOT, examples, run_example
from typer.main import get_command

from chaingym.cli import app
from chaingym.env.registry import select, summaries, task_ids
from chaingym.harness_adapters.harbor.export import IMAGE

PAGES = [page.resolve() for page in (ROOT / "README.md", ROOT / "CONTRIBUTING.md", *ROOT.glob("docs/**/*.md"))]
MAX_WORDS = 24_000
# A framework's page is run by its own tests, where the framework is installed.
FRAMEWORKS = {path.parent.name for path in ROOT.glob("tests/frameworks/*/test_*.py")}


@examples(ROOT / "README.md", *sorted(page for page in ROOT.glob("docs/*.md") if page.stem not in FRAMEWORKS))
def test_example(code, tmp_path):
    run_example(code, tmp_path)


def follow(guide, folder):
    """Save each block that has a `title` as that file, and run each shell block that is marked `tested`, in order."""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    results = []
    for mark, text in re.findall(r"^```\w+ (.+?)\n(.*?)^```", guide, re.DOTALL | re.MULTILINE):
        if mark == "tested":
            shell = ["bash", "-ec", text]
            results.append(subprocess.run(shell, cwd=folder, env=environment, capture_output=True, text=True))
        else:
            file = folder / re.fullmatch('title="(.+)"', mark)[1]
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
    return results


@pytest.mark.parametrize("page", ["scoring.md", "add-a-task.md", "add-a-protocol.md"])
def test_a_guide_works_when_it_is_followed(page, tmp_path):
    results = follow((ROOT / "docs" / page).read_text(encoding="utf-8"), tmp_path)
    assert results
    for result in results:
        assert result.returncode == 0, result.stdout + result.stderr


def test_check_finds_the_right_that_the_protocol_guide_says_it_would(tmp_path):
    guide = (ROOT / "docs" / "add-a-protocol.md").read_text(encoding="utf-8")
    (result,) = follow(guide.replace("def rights(", "def forgotten(").replace("--seeds 5", "--seeds 1"), tmp_path)
    assert result.returncode == 1
    assert "Staking.setOperator(address,bool) is called unasked" in " ".join(result.stdout.split())


def command_lines(page):
    """The arguments of each `chaingym` in the page's shell blocks."""
    for block in re.findall(r"^```sh\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE):
        for line in re.findall(r"(?:^|uv run (?:--\S+ \S+ )*)chaingym (.*)", block.replace("\\\n", ""), re.MULTILINE):
            yield shlex.split(line.removesuffix("&"), comments=True)


def test_the_command_lines_parse():
    lines = [words for page in PAGES for words in command_lines(page)]
    assert len(lines) > 20
    for words in lines:
        command, arguments = get_command(app), words.copy()
        while hasattr(command, "commands"):
            command = command.commands[arguments.pop(0)]
        given = command.make_context(shlex.join(words), arguments).params
        summaries(filter(None, given.get("names") or [given.get("task")]))


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL | re.MULTILINE)


def links(page):
    """Each local link, as its file and its anchor."""
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """As GitHub derives them from the headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_to_pages_and_headings():
    for page in (*PAGES, ROOT / "CHANGELOG.md"):
        for target, anchor in links(page):
            assert target.exists(), f"{page.name} links to {target}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {target.name}#{anchor}"


def test_every_page_is_linked_from_another():
    linked = {target for page in PAGES for target, _ in links(page) if target != page}
    assert set(PAGES[1:]) <= linked


def test_the_manual_stays_short():
    """A word is whatever stands between spaces, in code and tables too. The README and generated blocks are aside."""
    text = "\n".join(page.read_text(encoding="utf-8") for page in PAGES[1:])
    written = re.sub(r"<!-- generated: \w+ -->.*?<!-- end -->", "", text, flags=re.DOTALL)
    assert len(written.split()) <= MAX_WORDS


def test_the_generated_parts_are_current(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "docs")
    refreshed = runpy.run_path(ROOT / "docs" / "generate.py")["refreshed"]
    pages = {page.name: page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md")}
    stale = [name for name, text in pages.items() if refreshed(text) != text]
    assert not stale, "Run `python docs/generate.py`."


def test_the_image_that_the_manual_builds_is_the_one_that_an_export_names():
    named = {image for page in PAGES for image in re.findall(r"chaingym-harbor:\d\S*", page.read_text("utf-8"))}
    assert named == {IMAGE}


def test_each_goal_of_oce_has_a_family():
    page = (ROOT / "docs" / "oce.md").read_text()
    assert sum(map(int, re.findall(r"\| (\d+) \| `", page))) == 70
    assert set(re.findall(r"`([a-z0-9-]+)`", page)) <= set(task_ids())


def test_a_third_of_the_onchain_families_are_hard():
    difficulties = [task.difficulty for task in select(["execute"])]
    assert 3 * difficulties.count("hard") >= len(difficulties)
