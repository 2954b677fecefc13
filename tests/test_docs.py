"""The Python examples in the manual run as they stand, its links hold, and its generated parts are current."""

import re
import runpy
import shlex

from examples import ROOT, examples, run_example
from typer.main import get_command

from chaingym.cli import app
from chaingym.env.registry import select, summaries, task_ids
from chaingym.harness_adapters.harbor.export import IMAGE

PAGES = [page.resolve() for page in (ROOT / "README.md", *ROOT.glob("docs/**/*.md"))]
# A framework's page is run by its own tests, where the framework is installed.
FRAMEWORKS = {path.parent.name for path in ROOT.glob("tests/frameworks/*/test_*.py")}


@examples(ROOT / "README.md", *sorted(page for page in ROOT.glob("docs/*.md") if page.stem not in FRAMEWORKS))
def test_example(code, tmp_path):
    run_example(code, tmp_path)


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
    for page in PAGES:
        for target, anchor in links(page):
            assert target.exists(), f"{page.name} links to {target}"
            assert not anchor or anchor in anchors(target), f"{page.name} links to {target.name}#{anchor}"


def test_every_page_is_linked_from_another():
    linked = {target for page in PAGES for target, _ in links(page) if target != page}
    assert set(PAGES[1:]) <= linked


def test_the_generated_parts_are_current():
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
