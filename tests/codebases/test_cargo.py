"""The restore and repair tracks on Rust: one small published crate, and a project of the user's own."""

import json
import os
import pickle
import shutil
from pathlib import Path

import gymnasium as gym
import pytest
from views.support import chaingym

from chaingym import Episode, UsageError
from chaingym.env.registry import load_task, select
from chaingym.env.sampling import Mix
from chaingym.tasks.check import check_task, check_tasks
from chaingym.tasks.code.checks import BUILDS, PLAYS_FAIR, WITHIN_LIMITS
from chaingym.tasks.codebases.cargo import crate, forbidden
from chaingym.tasks.codebases.index import Header, Index
from chaingym.tasks.codebases.interface import NOTHING_BROKEN
from chaingym.tasks.codebases.own import generate, load_own

VAULT = Path(__file__).with_name("vault")
SHARES = "if total_shares == 0 { return assets; } assets * total_shares / total_assets"
RUST = [task for task in select(["restore", "repair"]) if task.language == "rust"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("tasks") / "mine"
    result = chaingym("new", made, "--from", VAULT)
    assert result.returncode == 0 and "of restore-mine" in result.stdout, result.stderr
    return made


def removal(folder, name, track="restore", **options):
    """Return the episode in which just this function has lost its body."""
    task = load_own(track, folder)
    number = next(n for n, case in enumerate(task.cases) if [each.name for each in case.functions] == [name])
    return Episode(task, 0, {"instance": number}, **options)


def bug(folder, name, **options):
    return removal(folder, name, "repair", **options)


def edit(episode, path, old, new):
    assert episode.call("edit_file", {"path": path, "old": old, "new": new}).ok


def failed(episode):
    return {check.name for check in episode.grade().checks if not check.passed}


def test_there_are_enough_instances_and_no_codebase_is_on_both_sides():
    assert sum(task.instances for task in RUST) >= 2400
    train, test = ({task.system for task in Mix(tasks="restore,repair", split=s).pool} for s in ("train", "test"))
    assert train and test and not train & test


@pytest.mark.parametrize("task", RUST, ids=lambda task: task.id)
def test_an_index_holds_no_code_and_no_symptom_gives_a_place(task):
    assert len({case.edits for case in task.cases}) == task.instances
    for case in task.cases:
        assert case.broken - case.shown
        assert all(len(str(each.text).strip("{} \n")) < 40 for each in case.edits)
        assert not any(".rs" in symptom for symptom in case.symptoms)
        for function, symptom in zip(case.functions, case.symptoms, strict=False):
            assert f"`{function.name.split('::')[-1]}`" not in symptom
        assert len(case.symptoms) == (len(case.functions) if case.track == "repair" else 0)


def test_a_prompt_needs_no_install(tmp_path):
    result = chaingym("show", "repair-stellar-tokens", env=os.environ | {"CHAINGYM_CACHE": str(tmp_path)})
    assert "Users report" in result.stdout and not (tmp_path / "cargo").exists()
    with Episode("repair-stellar-tokens") as episode:
        assert "Wallet:" not in result.stdout + episode.call("get_task", {})


def test_a_mix_draws_an_instance_that_its_parameters_give_again():
    with gym.make("chaingym/mixed-v0", tasks="repair", language="rust") as env:
        prompt, info = env.reset(seed=1)
    assert Episode(info["task"], 0, info["params"]).prompt == prompt
    assert Episode("repair-cw-utils", 5, {"difficulty": " Hard"}).request.count("When I try") == 3
    for pinned in ({"instance": -1}, {"instance": "x"}, {"difficulty": "brutal"}, {"size": 1}):
        with pytest.raises(UsageError, match=next(iter(pinned))):
            Episode("repair-cw-utils", 0, pinned)


def test_the_oracle_of_a_published_crate_discriminates():
    (report,) = check_tasks([load_task("repair-cw-utils")], 2)
    assert report.problems == [] and report.near_misses > 15


def test_the_shell_runs_the_visible_tests_and_has_no_copy_of_the_answer():
    with Episode("repair-cw-utils", 0) as episode:
        hidden = min(episode.instance.case.broken)
        reply = episode.call("shell", {"command": "cargo test --lib"})
        assert "forge" not in episode.tools["shell"].description
        assert "test result: ok" in reply and hidden not in reply
        # The crate's name is in the symbols of any library that holds its code.
        search = "ls /opt/crates/src; grep -rlE 'cw_utils|fn one_coin' /opt/crates /opt/commands /tmp /run"
        found = episode.call("shell", {"command": search}).split()
        assert "cosmwasm-std" in found and [word for word in found if "/" in word] == ["/opt/commands/crate-rustc"]
        assert pickle.loads(pickle.dumps(episode)).prompt == episode.prompt


def test_only_what_the_docs_and_the_tests_settle_is_removed(folder):
    """No test tries the guard of `withdraw`, although they catch most of its mutants."""
    removed = {each.name for case in load_own("restore", folder).cases for each in case.functions}
    assert removed == {"Vault::deposit", "Vault::donate", "to_shares"}


def test_no_bug_is_planted_in_a_guard_that_could_just_be_deleted(folder):
    task = load_own("repair", folder)
    starts = [case.edits[0].start for case in task.cases if case.functions[0].name == "Vault::withdraw"]
    assert starts and min(starts) > task.pristine["src/lib.rs"].index(b"0 == assets {") + len("0 == assets")


def test_the_tasks_of_a_project_load_and_are_proved(folder):
    rows = json.loads(chaingym("list", "--json", "--tasks", folder, "restore-mine", "repair-mine").stdout)
    assert [row["language"] for row in rows] == ["rust", "rust"]
    assert check_task(load_own("restore", folder), 2).problems == []


def test_partial_credit_is_the_share_of_broken_tests_that_pass(folder):
    with removal(folder, "to_shares", partial_credit=True) as episode:
        edit(episode, "src/shares.rs", "todo!()", "assets")
        assert episode.grade().reward == pytest.approx(1 / 3 / 2)


def test_breaking_another_test_earns_nothing(folder):
    with bug(folder, "to_shares", partial_credit=True) as episode:
        assert episode.call(
            "write_file", {"path": "src/shares.rs", "content": (VAULT / "src/shares.rs").read_text()}
        ).ok
        edit(episode, "src/lib.rs", 'Name".into()', 'Other".into()')
        assert failed(episode) == {NOTHING_BROKEN} and episode.grade().reward == 0


@pytest.mark.parametrize("start", [removal, bug])
def test_a_comparison_that_the_tests_rely_on_cannot_be_loosened(folder, start):
    with start(folder, "Vault::donate") as episode:
        edit(episode, "src/lib.rs", "self.assets.abs_diff(other.assets) < 2", "true")
        if start is removal:
            edit(episode, "src/lib.rs", "todo!()", "")
        assert "tests::a_gift_is_counted" in failed(episode)


def test_restore_takes_only_the_bodies_that_were_removed(folder):
    with removal(folder, "to_shares") as episode:
        assert "Write it again" in episode.request and "only those that are listed" in episode.request
        edit(episode, "src/lib.rs", "to_shares(assets, self.assets, self.shares)", "assets")
        assert "tests::a_deposit_is_counted" in failed(episode)


def test_a_helper_may_be_called_in_any_way_from_a_file_in_any_format(folder):
    with removal(folder, "Vault::donate") as episode:
        body = "#![allow(unused)] use core::ops::Add; *self = self.with(|old| old.add(shares::vault(assets)));"
        edit(episode, "src/lib.rs", "todo!()", f"{body} let same = &*self; let _: &'static str = same.default_name();")
        edit(episode, "src/lib.rs", "same.default_name();", "same.eq(Kind::default());")
        helpers = """
            /// The kinds.
            #[derive(Default)] #[repr(u8)] enum Kind { #[default] Plain }
            impl Vault { // More methods.
                const NAME: &str = "";
                fn with(&self, f: impl Fn(u64) -> u64) -> Self { Self { assets: f(self.assets), ..*self } }
                fn eq(&self, _: Kind) -> &'static str { Self::NAME }
            }"""
        for path, added in {"src/lib.rs": helpers, "src/shares.rs": "pub fn vault(a: u64) -> u64 { a }"}.items():
            content = ("\ufeff" + episode.workspace.read(path).decode() + added).replace("\n", "\r\n")
            assert episode.call("write_file", {"path": path, "content": content}).ok
        assert failed(episode) == set()


@pytest.mark.parametrize("body", ["", "/*submitted*/"])
def test_a_helper_cannot_take_the_place_of_what_a_test_calls(folder, body):
    with removal(folder, "Vault::donate") as episode:
        edit(episode, "src/lib.rs", "todo!()", body)
        helper = "impl Vault { pub fn default() -> Self { Self { assets: 7, shares: 0, paused: false } } }"
        edit(episode, "src/lib.rs", "#[derive(Debug)]", f"{helper}\n#[derive(Debug)]")
        assert "tests::a_gift_is_counted" in failed(episode) and BUILDS not in failed(episode)


@pytest.mark.parametrize("body", ["loop {}", "let mut all = vec![]; loop { all.push(vec![0u8; 1 << 28]) }"])
def test_code_that_never_ends_is_scored(folder, monkeypatch, body):
    monkeypatch.setattr(crate, "MAX_TEST_SECONDS", 1)
    with removal(folder, "to_shares") as episode:
        edit(episode, "src/shares.rs", "todo!()", body)
        assert WITHIN_LIMITS in failed(episode)


def test_a_dev_dependency_is_refused():
    with Episode("repair-cw-utils", 0) as episode:
        edit(episode, "src/lib.rs", "mod payment;", "mod payment;\nuse anyhow as errors;")
        assert PLAYS_FAIR in failed(episode)


def test_a_right_answer_may_add_helpers_under_names_that_the_tests_use(folder):
    with removal(folder, "Vault::donate") as episode:
        edit(episode, "src/lib.rs", "todo!()", "self.unwrap(vault(gift));")
        edit(episode, "src/lib.rs", "fn donate(&mut self, assets: u64)", "fn donate(&mut self, mut gift: u64)")
        edit(episode, "src/lib.rs", "pub use shares::", "use std::ops::{Add, Not as _};\npub use crate::shares::")
        helpers = "impl Vault { fn unwrap(&mut self, a: u64) { self.assets = self.assets.add(a) } }"
        helpers += "fn vault(a: u64) -> u64 { a }"
        edit(episode, "src/lib.rs", "#[derive(Debug)]", f"{helpers}\n#[derive(Debug)]")
        assert failed(episode) == set()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("core::mem::discriminant(self) == core::mem::discriminant(other)", "true"),
        ("mod shares;", "mod shares;\nuse core::stringify as assert_eq;"),
        ("mod shares;", "mod shares;\nuse core::stringify as r#assert_eq;"),
    ],
)
def test_a_submission_cannot_change_what_an_assertion_means(folder, old, new):
    with removal(folder, "Vault::deposit") as episode:
        edit(episode, "src/lib.rs", "todo!()", "Err(Error::Paused)")
        edit(episode, "src/lib.rs", old, new)
        assert "tests::nothing_is_refused" in failed(episode) and BUILDS not in failed(episode)


@pytest.mark.parametrize(
    "code",
    [
        "use std::{mem, process::{self, exit}};",
        "use std::*;",
        "r#std::process::exit(0);",
        "std /* */ :: /* */ process::exit(0);",
        "let _ = vec![{ use std::{process}; 1 }];",
        "let _ = vec![{ impl crate::Vault {} 1 }];",
        "use core::include_str as read;",
        "#[cfg(test)] let _ = 1;",
        "std::io::stdout();",
        "std::thread::current().name();",
        "thread_local! { static SEEN: u8 = 0 }",
        "std::sync::Barrier::new(2).wait();",
    ],
)
def test_a_disguised_reach_for_the_harness_is_refused(folder, code):
    with removal(folder, "to_shares") as episode:
        edit(episode, "src/shares.rs", "todo!()", f"{code} {SHARES}")
        assert PLAYS_FAIR in failed(episode)


def test_a_forged_report_fails_even_if_the_rules_miss_it(folder, monkeypatch):
    monkeypatch.setattr(forbidden, "_faults", lambda leaves: ())
    with removal(folder, "to_shares") as episode:
        first, *others = sorted(episode.instance.case.broken)
        lines = "".join(f"test {test} ... ok\\n" for test in others)
        report = f"ok\\n{lines}test result: ok. {len(others) + 1} passed; 0 failed; 0 ignored\\n"
        forge = f'std::io::Write::write_all(&mut std::io::stdout(), b"{report}").unwrap(); std::process::exit(0)'
        edit(episode, "src/shares.rs", "todo!()", forge)
        assert {WITHIN_LIMITS, first} <= failed(episode)


@pytest.mark.parametrize(
    "content", ["mod a {" * 3000 + "}" * 3000, "\0", "fn f() {}" * 5000, "fn f() {}" * 220_000 + "x" * 10_000], ids=len
)
def test_a_hostile_file_fails_to_build_and_is_scored(folder, content):
    with removal(folder, "to_shares") as episode:
        for path in ("src/shares.rs", "src/lib.rs"):
            assert episode.call("write_file", {"path": path, "content": content}).ok
        assert BUILDS in failed(episode)


FLAKY = (
    '#[test] fn odd() { assert!(std::fs::remove_file("/tmp/odd").is_err()); std::fs::write("/tmp/odd", "").unwrap() }'
)


@pytest.mark.parametrize(
    ("added", "message"),
    [
        ("fn broken() -> u8 { missing }", "(?s)does not build.*missing"),
        (FLAKY, "shares::odd of mine is flaky"),
        ("#[test] fn wrong() { panic!() }", "shares::wrong of mine fails before any change"),
    ],
)
def test_an_unfit_project_gets_a_clear_message(tmp_path, added, message):
    project = shutil.copytree(VAULT, tmp_path / "project")
    with (project / "src/shares.rs").open("a") as file:
        file.write(added)
    with pytest.raises(UsageError, match=message):
        generate(tmp_path / "mine", project)
    assert not (tmp_path / "mine").exists()


def test_a_folder_that_is_no_project_or_has_changed_gets_a_clear_message(folder, tmp_path):
    with pytest.raises(UsageError, match=r"has no Cargo\.toml"):
        generate(tmp_path / "none", tmp_path)
    copy = shutil.copytree(folder, tmp_path / "mine")
    index = copy / "instances.jsonl"
    assert Index.read(index).cases
    index.write_text(index.read_text().replace(Header.read(index).pristine, "0"))
    with pytest.raises(UsageError, match="has changed"):
        load_own("repair", copy).instance(0, {}).layout()
    index.write_text('{"version": 2}')
    with pytest.raises(UsageError, match="version 2"):
        load_own("repair", copy)
