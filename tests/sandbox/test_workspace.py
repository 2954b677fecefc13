"""The workspace, through the shell and the file tools."""

import gc
import multiprocessing
import pickle
import random
from contextlib import ExitStack, suppress

import psutil
import pytest

from chaingym.env.episode import Episode
from chaingym.env.sandbox import Limits, Mount, Toolchain
from chaingym.env.sandbox.interface import MB
from chaingym.env.task import Instance, Task
from chaingym.env.verdict import Check
from chaingym.env.workspace import Layout, Workspace, foundry_project
from chaingym.errors import InfrastructureError, ToolError, UsageError

SMALL = Limits(memory=200 * MB, processes=40, disk=4 * MB, files=200)
FILES = {"src/A.sol": b"one\ntwo\ntwo\n", "notes.txt": b"a\r\nb\r\n"}
SURVEY = "find . /tmp -printf '%p %y %m %l\n' | sort; find . /tmp -type f -readable -exec md5sum {} + | sort"


class Blank(Instance, Task):
    """A task that has only a workspace."""

    id, track, max_steps = "blank", "build", 1000

    def __init__(self, layout):
        self.layout, self.params = lambda: layout, {}

    def instance(self, seed, pinned):
        return self

    def judge(self, episode):
        return [Check("nothing", False)]

    world = prompt = solve = variants = None


@pytest.fixture
def open_episode():
    with ExitStack() as stack:
        yield lambda layout: stack.enter_context(Episode(Blank(layout)))


@pytest.fixture
def episode(open_episode):
    return open_episode(Layout(FILES, limits=SMALL))


def use(episode, tool, **arguments):
    reply = episode.call(tool, arguments)
    assert reply.ok, reply
    return reply


def refusal(episode, tool, **arguments):
    reply = episode.call(tool, arguments)
    assert not reply.ok, reply
    return reply


def shell(episode, command):
    return use(episode, "shell", command=command).removeprefix("Exit code 0.").strip()


def survey(workspace):
    return workspace.run(SURVEY)[0].stdout


def new_processes(action):
    before = set(psutil.Process().children(recursive=True))
    action()
    return [p for p in psutil.Process().children(recursive=True) if p not in before]


def test_file_tools_start_and_install_nothing(open_episode, tmp_path, monkeypatch):
    monkeypatch.setenv("CHAINGYM_CACHE", str(tmp_path))
    episode = open_episode(foundry_project(FILES))
    use(episode, "write_file", path="test/deep/B.sol", content="é")
    use(episode, "edit_file", path="src/A.sol", old="one", new="1")
    assert "test/deep/B.sol (2 bytes)" in use(episode, "list_files")
    assert episode.branch().workspace.collect(["src/*.sol"]) == {"src/A.sol": b"1\ntwo\ntwo\n"}
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("path", ["./src/A.sol", "/workspace/src/A.sol", "src//A.sol ", "x/../src/A.sol"])
def test_paths_as_models_write_them(episode, path):
    assert use(episode, "read_file", path=path) == "one\ntwo\ntwo\n"


@pytest.mark.parametrize("path", ["../x", "src/../../x", "/x", "/workspace2/x", "/tmp/x", "up/x", "root/x", "file"])
def test_file_tools_stay_in_the_workspace(episode, path):
    shell(episode, "ln -s .. up; ln -s / root; ln -s /tmp/x file; echo x > /tmp/x")
    assert "outside the workspace" in refusal(episode, "read_file", path=path)
    assert "outside the workspace" in refusal(episode, "list_files", path=path)
    assert "outside the workspace" in refusal(episode, "write_file", path=path, content="")


def test_odd_files_get_a_message(episode):
    shell(episode, "mkfifo pipe; ln -s loop loop; ln -s src/A.sol link; truncate -s 2M sparse; seq 99999 > long")
    assert use(episode, "read_file", path="link").startswith("one")
    assert "sed -n '2182,$p'" in use(episode, "read_file", path="long")
    for path, cause in {"pipe": "FIFO", "loop": "loop", "sparse": "binary", "src": "folder", "no": "no 'no'"}.items():
        assert cause in refusal(episode, "read_file", path=path)
    for path, cause in {
        "pipe": "FIFO",
        "": "folder",
        "long/x": "not a folder",
        "a\0": "NUL",
        "é" * 200: "long",
    }.items():
        assert cause in refusal(episode, "write_file", path=path, content="")
    assert {"link -> src/A.sol", "pipe (FIFO)", "src/"} < set(use(episode, "list_files").splitlines())


def test_an_edit_needs_exactly_one_match(episode):
    for old, cause in {"two": "lines 2 and 3", "six": "does not occur", "one two": "white space", "": "empty"}.items():
        assert cause in refusal(episode, "edit_file", path="src/A.sol", old=old, new="x")
    assert episode.workspace.changes() == {}
    use(episode, "edit_file", path="notes.txt", old="a\nb", new="c\nd")
    assert episode.workspace.read("notes.txt") == b"c\r\nd\r\n"


def test_the_shell_and_the_file_tools_share_files(episode):
    shell(episode, "echo 'echo one' > go; chmod +x go")
    use(episode, "edit_file", path="go", old="one", new="two")
    assert shell(episode, "./go") == "two"


@pytest.mark.parametrize("timeout", [0.1, "0.1", "0.1s", "100 ms"])
def test_a_timeout_is_a_failure(episode, timeout):
    reply = refusal(episode, "shell", command="echo hi; sleep 99", timeout=timeout)
    assert reply == "Timed out after 0.1 s. The argument `timeout` gives up to 600.\nhi"


def test_the_shell_names_what_went_wrong(episode):
    assert refusal(episode, "shell", command="echo no >&2; exit 2") == "Exit code 2.\nno"
    assert "printed more than" in refusal(episode, "shell", command="yes")
    assert "NUL" in refusal(episode, "shell", command="a\0")
    assert "write_file" in refusal(episode, "shell", command="é" * 70_000)
    for timeout in (-1, "soon", True, float("nan")):
        assert "seconds" in refusal(episode, "shell", command="true", timeout=timeout)


@pytest.mark.parametrize(
    ("command", "limit"),
    [
        ("exec 2> /dev/null; for i in {1..100}; do sleep 99 & done; wait", "40 processes and threads"),
        ("touch {1..500}; sleep 99", "200 files"),
        ("head -c 9M /dev/zero > big; rm big", "4 MB"),
        ("for i in 1 2; do head -c 3M /dev/zero > $i; done; rm 1 2", "4 MB"),
        ("""python -c 'files = [open("notes.txt") for _ in range(2000)]'""", "1024 files open"),
    ],
)
def test_the_shell_names_the_limit_that_was_met(episode, command, limit):
    assert limit in episode.call("shell", {"command": command}).splitlines()[0]
    assert use(episode, "shell", command="true") == "Exit code 0."


@pytest.mark.parametrize(
    "command",
    [
        "kill -9 -1; kill -9 0",
        "for i in {1..100}; do sleep 99 & done; wait",
        "python -c 'import time; x = b\"x\" * 3 * 10**8; time.sleep(99)'",
        "cat /dev/zero > big; cat /dev/zero > /tmp/big",
        "truncate -s 3M {a..z}",
        "touch {1..300}",
        "python -c 'import resource, time; resource.prlimit(1, resource.RLIMIT_NOFILE, (0, 0)); time.sleep(9)'",
        'python -c \'import os\nfor _ in range(150): os.mkdir("d" * 99); os.chdir("d" * 99)\'',
        "chmod 0 src/A.sol src . /tmp; false",
    ],
)
def test_a_wrecked_sandbox_keeps_its_files_and_is_scored(episode, command):
    use(episode, "write_file", path="mine", content="kept")
    refusal(episode, "shell", command=command, timeout=1)
    with episode.branch() as twin:
        assert shell(episode, "cat mine") == shell(twin, "cat mine") == "kept"
    assert episode.workspace.collect(FILES) == FILES
    assert episode.grade().outcome == "fail"


def test_a_dead_sandbox_is_replaced(episode):
    started = new_processes(lambda: shell(episode, "echo kept > mine"))
    started[-1].kill()
    psutil.wait_procs(started[-1:], timeout=10)
    started = new_processes(lambda: episode.workspace.run("true"))
    post = r"printf 'POST / HTTP/1.1\r\n\r\n' > /dev/tcp/127.0.0.1/8545"
    with pytest.raises(ToolError, match="fresh sandbox"):
        episode.workspace.run(f"rm mine; {post}; sleep 99", relay=lambda _: started[-1].kill() or b"")
    assert shell(episode, "cat mine") == "kept"


def test_an_interrupted_command_is_refused_and_the_files_stay(episode):
    episode.interrupt()
    shell(episode, "echo kept > mine")
    with pytest.raises(ToolError, match="was stopped"):
        episode.workspace.run("rm mine; curl -d a 127.0.0.1:8545; sleep 99", relay=lambda _: episode.interrupt() or b"")
    assert shell(episode, "cat mine") == "kept"


def test_removed_files_are_gone_from_the_shell_too(episode):
    assert shell(episode, "ls src") == "A.sol"
    episode.workspace.remove(["src/**"])
    assert (shell(episode, "ls src"), episode.workspace.changes()) == ("", {"src/A.sol": None})


def test_the_back_end_is_named_as_people_type_it(monkeypatch):
    assert Episode(Blank(Layout()), sandbox=" Docker\n").options.sandbox == "docker"
    with pytest.raises(UsageError, match="bubblewrap or docker, not 'podman'"):
        Episode(Blank(Layout()), sandbox="podman")
    monkeypatch.setenv("CHAINGYM_SANDBOX", "podman")
    with pytest.raises(UsageError, match="CHAINGYM_SANDBOX must be"):
        Episode(Blank(Layout()))


def test_says_when_neither_back_end_runs(open_episode, monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")
    monkeypatch.delenv("CHAINGYM_SANDBOX", raising=False)
    monkeypatch.setattr("platform.system", lambda: "Darwin")
    episode = open_episode(Layout())
    episode.instance.deliverables = ["src/*"]
    with pytest.raises(InfrastructureError, match=r"needs a sandbox(.|\n)*No Docker engine answers"):
        episode.call("list_files")


def test_a_sandbox_that_cannot_start_is_our_fault(open_episode, tmp_path):
    episode = open_episode(Layout(toolchain=Toolchain((Mount(lambda: tmp_path / "missing", "/opt/x"),))))
    with pytest.raises(InfrastructureError, match="did not start"):
        episode.call("shell", {"command": "true"})


def test_libraries_are_read_only(open_episode, tmp_path):
    (tmp_path / "library").mkdir(0o755)
    (tmp_path / "library/L.sol").write_text("library")
    (tmp_path / "library/link").symlink_to("../beside")
    (tmp_path / "beside").write_text("not mounted")
    episode = open_episode(Layout(toolchain=Toolchain((Mount(lambda: tmp_path / "library", "lib/l"),))))
    assert use(episode, "list_files") == "lib/\nlib/l/"
    assert "lib/l/L.sol (7 bytes)" in use(episode, "list_files", path="lib/l")
    assert use(episode, "read_file", path="lib/l/L.sol") == "library"
    assert "There is no" in refusal(episode, "read_file", path="lib/l/link")
    assert "read-only" in refusal(episode, "write_file", path="lib/l/L.sol", content="")
    for command in ("mv lib a; echo > lib", "mv lib b; mkdir -p lib/l; echo > lib/l/L.sol"):
        shell(episode, command)
        assert shell(episode, "cat lib/l/L.sol") == "library"


@pytest.mark.parametrize("seed", range(4))
def test_a_pickled_branch_has_the_same_files(seed):
    rng, layout = random.Random(seed), Layout(FILES, limits=SMALL)
    names = ["a", "b", "a/b", "a/b/c", "a.b", "src", "src/A.sol", "notes.txt", "/tmp/t", "/tmp/t/u", "$'\\xff\\n'"]
    forms = ["head -c 9 /dev/urandom > {0}", "mkdir -p {0}", "rm -rf {0}", "mv {0} {1}", "ln -s {0} {1}", "ln {0} {1}"]
    forms += ["chmod 755 {0}", "chmod 0 {0}", "rm -rf {0}; mkfifo {0}"]
    workspace = Workspace(layout)
    for _ in range(8):
        for _ in range(6):
            command = rng.choice(forms).format(*rng.sample(names, 2))
            workspace.run(command, timeout=0.1)
        with suppress(ToolError):
            workspace.write(rng.choice(names), rng.randbytes(5))
        twin = Workspace(layout, pickle.loads(pickle.dumps(workspace.changes())))
        assert survey(twin) == survey(workspace)
        twin.close()
    workspace.close()


def test_branches_are_independent(episode):
    shell(episode, "echo 1 > n")
    with episode.branch() as twin:
        shell(twin, "echo 2 >> n")
        shell(episode, "echo 3 >> n")
        assert (shell(twin, "cat n"), shell(episode, "cat n")) == ("1\n2", "1\n3")


def test_collects_only_regular_files(episode):
    shell(episode, "mkdir src/x; echo b > src/x/B.sol; ln -s A.sol src/L.sol; ln -s src via; mkfifo src/P.sol")
    shell(episode, "touch /tmp/T.sol src/$'\\xff'.sol")
    episode.close()
    collect = episode.workspace.collect
    assert list(collect(["src/*.sol"])) == ["src/A.sol"]
    assert list(collect(["**/*.sol"])) == list(collect(["./src/**"])) == ["src/A.sol", "src/x/B.sol"]
    assert collect(["via/A.sol", "src/L.sol", "src", "missing"]) == collect([]) == {}


def test_sizes_are_capped(episode):
    episode.workspace.write("big", bytes(3 * MB))
    with pytest.raises(ToolError, match="deliverables"):
        episode.workspace.collect(["*"])
    assert "no room" in refusal(episode, "write_file", path="more", content="x" * 1_500_000)


def test_a_dropped_workspace_leaves_no_process():
    kept = [Workspace(Layout())]
    started = new_processes(lambda: kept[0].run("true"))
    kept.clear()
    gc.collect()
    assert started
    assert not psutil.wait_procs(started, timeout=10)[1]


def test_a_forked_process_gets_its_own_sandbox(episode):
    shell(episode, "echo 1 > n")

    def play():
        assert shell(episode, "echo 2 >> n; cat n") == "1\n2"
        episode.close()

    child = multiprocessing.get_context("fork").Process(target=play)
    child.start()
    child.join()
    assert child.exitcode == 0
    assert shell(episode, "cat n") == "1"


def test_the_default_project_builds_and_tests_offline(open_episode):
    episode = open_episode(foundry_project())
    source = """pragma solidity ^0.8.20;
import {Test} from "forge-std/Test.sol";
import {Math} from "@openzeppelin/contracts/utils/math/Math.sol";
contract RootTest is Test { function test_root() public pure { assertEq(Math.sqrt(49), 7); } }
"""
    use(episode, "write_file", path="test/Root.t.sol", content=source)
    assert "[PASS] test_root" in shell(episode, "forge build && forge test")
    assert "library Math" in use(episode, "read_file", path="lib/openzeppelin-contracts/contracts/utils/math/Math.sol")
    listed = use(episode, "list_files").splitlines()
    assert [line for line in listed if line.startswith(("out", "cache"))] == ["cache/", "out/"]
    with episode.branch() as twin:
        assert "compilation skipped" in shell(twin, "forge build")
