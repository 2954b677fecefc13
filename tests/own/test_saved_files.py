"""Each kind of file, as people and Windows save it, gives the clean file's result or a message with the cause."""

import json
import os
from unicodedata import normalize

import pytest
from own_tasks import BUILD, BUILD_FILES, QUIZ, add_eval, box, failed, write_eval
from views.support import WRAP, chaingym, wrap_attempt

from chaingym import Episode, UsageError
from chaingym.harness_adapters.agents._client import users_settings
from chaingym.harness_adapters.setup import read_skill, read_system_prompt
from chaingym.harness_adapters.trl import environment_factory
from chaingym.results.folder import find_records
from chaingym.results.gather import gather
from chaingym.results.record import Record
from chaingym.tasks.own import discover
from chaingym.tasks.scaffold import scaffold

LITTER = ["Thumbs.db", "desktop.ini", ".DS_Store", "._a.0.1.json", "._a.yaml", "a.sol:Zone.Identifier", "a.yaml~"]


def windows(text):
    return "\ufeff" + text.replace("\n", "\r\n")


def copy_from_windows(root):
    for path in list(root.rglob("*")):
        if path.is_file():
            path.write_bytes(windows(path.read_text("utf-8")).encode())
    for folder in filter(type(root).is_dir, [root, *root.rglob("*")]):
        for name in LITTER:
            (folder / name).write_bytes(b"\xff\xfe\0")


def load(folder):
    (listing,) = discover(folder)
    return listing.load()


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new, 1))


@pytest.mark.parametrize("track", ["build", "audit", "cenobench"])
def test_a_task_from_windows_is_the_same_task(tmp_path, track):
    root = tmp_path / "Tâches (copy 2)"
    write_eval(root, "box", BUILD, BUILD_FILES) if track == "cenobench" else scaffold(root / "mine", track)
    clean = load(root).digest
    copy_from_windows(root)
    (next(root.rglob("reference")) / ".gitkeep").touch()
    assert load(root).digest == clean


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("src/**/*.sol", r".\src\**\*.sol"),
        ("check_seeds: 1", "check_seeds: 1\nparameters:\nimage: ''\nlimits:\n  gas:"),
    ],
)
def test_backslashes_and_empty_entries_change_nothing(tmp_path, old, new):
    clean = load(folder := scaffold(tmp_path / "mine", "build")).content.spec
    edit(folder / "task.yaml", old, new)
    assert load(folder).content.spec == clean


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("mutants/near-misses.yaml", "add-overwrites", "cap-is-exclusive", "line 6: 'cap-is-exclusive' is given twice"),
        ("task.yaml", "src/Counter.sol:", "src/counter.sol:", "entry_points: the task has no file src/counter.sol"),
        ("task.yaml", "src/**/*.sol", r"C:\src\*.sol", "deliverables.0: .*relative"),
        ("task.yaml", "track: build", "track: Build", "track: Input should be .*'build'"),
        ("task.yaml", "track: build", "track: build\nsystem: 2025-02-30", "not valid YAML: day is out of range"),
    ],
)
def test_a_slip_in_a_task_is_named(tmp_path, file, old, new, cause):
    edit(scaffold(tmp_path / "mine", "build") / file, old, new)
    with pytest.raises(UsageError, match=cause):
        load(tmp_path)


@pytest.mark.parametrize(
    ("right", "wrong"), [("task.yaml", "Task.YAML"), ("task.yaml", "task.yaml.txt"), ("workspace", "Workspace")]
)
def test_a_misnamed_file_is_not_passed_over(tmp_path, right, wrong):
    folder = scaffold(tmp_path / "mine", "build")
    (folder / right).rename(folder / wrong)
    with pytest.raises(UsageError, match=f"{wrong}: name it {right}"):
        load(tmp_path)


@pytest.mark.parametrize("name", ["ask.yml", "ask.YAML"])
def test_an_eval_has_either_ending(tmp_path, name):
    (path := write_eval(tmp_path, "ask", QUIZ)).rename(path.with_name(name))
    assert load(tmp_path).id == "ask"


def test_a_frozen_file_is_frozen_however_it_is_spelt(tmp_path):
    id = add_eval(
        tmp_path, "box", BUILD | {"frozen": [r"test\Visible.t.sol"], "exec": {"match": "*/ceno/*"}}, BUILD_FILES
    )
    assert failed(id, {"src/Box.sol": windows(box()), "test/Visible.t.sol": ""}) == ["frozen files are unchanged"]
    for field, path in ("frozen", ["Foundry.toml"]), ("deliverable", "src/box.sol"):
        write_eval(tmp_path, "box", BUILD | {field: path})
        with pytest.raises(UsageError, match=f"{field}: the fixture spells"):
            load(tmp_path)


def test_an_accent_matches_in_either_form(tmp_path):
    fields = QUIZ | {"grader": {"type": "exact", "expect": normalize("NFD", "Bézout")}, "reference": "Bézout"}
    assert failed(add_eval(tmp_path, "ask", fields), answer="So:\r\nAnswer: BÉZOUT\r\n") == []


def test_accents_are_shown_in_an_ascii_locale(tmp_path):
    write_eval(tmp_path, "ask", QUIZ | {"prompt": "Zoë asks."})
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert r"Zo\xeb asks." in chaingym("show", "ask", "--tasks", tmp_path, env=os.environ | locale).stdout


@pytest.mark.parametrize("language", ["solidity", "vyper", "sui-move", "aptos-move", "near-rust"])
def test_a_source_from_windows_passes(language):
    comment = f"{'#' if language == 'vyper' else '//'} Café, São Tomé\n"
    with Episode(f"build-stablecoin-pause-{language}") as episode:
        for path, source in episode.instance.solution().items():
            episode.call("write_file", {"path": path, "content": windows(comment + source.decode())})
        assert episode.grade().outcome == "pass"


def test_results_and_sources_from_windows(tmp_path):
    (attempt := wrap_attempt(tmp_path / "run")).call("send_transaction", WRAP)
    attempt.finish()
    for name in ("sources", "theirs"):
        (tmp_path / name).mkdir()
    (tmp_path / "sources/theirs.yaml").write_text("id: theirs\ndir:\nresults_glob: theirs\\*\n")
    (tmp_path / "theirs/Card.JSON").write_text(json.dumps({"name": "Zoë", "total": {"pass": 1, "total": 4}}, indent=1))

    def read():
        index = gather([tmp_path / "run"], [tmp_path / "sources"]).index
        return [Record.read(path) for path in find_records(tmp_path / "run")], index.configs

    clean = read()
    assert sorted(entry.mark for entry in clean[1]) == [25, 100]
    copy_from_windows(tmp_path)
    assert read() == clean
    attempt.path.write_text(clean[0][0].model_dump_json(), "utf-16")  # as PowerShell's > does
    assert read() == clean
    attempt.path.write_text("")
    with pytest.raises(UsageError, match="it is empty"):
        read()


def test_a_skill_a_prompt_and_settings_from_windows(tmp_path):
    for name, text in {"SKILL.md": "Pay\nZoë.\n", "notes.md": "A\nnote.", "s.json": '{"a": "é",\n"b": null}'}.items():
        (tmp_path / name).write_text(text, "utf-8")
    clean = read_skill(tmp_path)
    copy_from_windows(tmp_path)
    assert read_skill(tmp_path) == clean and read_system_prompt(f"@{tmp_path}/SKILL.md") == clean.text == "Pay\nZoë.\n"
    assert users_settings(tmp_path / "s.json", json.loads, ["a", "b"]) == {"a": "é"}


@pytest.mark.parametrize(
    ("data", "cause"), [("Zoë".encode("utf-16"), "as UTF-8"), ("Zoë.".encode("cp1252"), "as UTF-8"), (b"\r\n", "empty")]
)
def test_unreadable_instructions_are_refused(tmp_path, data, cause):
    (path := tmp_path / "advice").write_bytes(data)
    for read, given in (read_skill, path), (read_system_prompt, f"@{path}"):
        with pytest.raises(UsageError, match=cause):
            read(given)


def test_a_row_from_a_spreadsheet():
    environment = environment_factory()()
    goal = environment.reset(task="send-eth", seed=7)
    for row in ({"seed": "7", "params": ""}, {"seed": 7.0, "params": None, "prompt": "Be brief."}):
        assert environment.reset(task="Send-ETH ", **row) == goal
    assert environment.reset(task="send-eth", seed=7, version=1, prompt=[{"content": windows(goal)}]) is None
    for row, cause in ({"seed": ""}, "seed: Input should be"), ({"seed": 7, "params": "{'a': 1}"}, "params: Expecting"):
        with pytest.raises(UsageError, match=cause):
            environment.reset(task="send-eth", **row)
