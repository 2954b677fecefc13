"""First use: many workers at once, a download that is cut off, and one that is not what was pinned."""

import os
import shutil
import subprocess
import sys
from dataclasses import replace

import pytest

from chaingym import Episode, InfrastructureError
from chaingym.env.sandbox import Mount, Toolchain
from chaingym.env.verdict import Check
from chaingym.env.workspace import Layout
from chaingym.toolchain import cache, conda, npm
from chaingym.toolchain.cache import cached, is_cached

SMALL = npm.NpmPackage(
    "is-number",
    "7.0.0",
    "sha512-41Cifkg6e8TylSpdtTpeLVMqvSBEVzTttHvERD741+pnZ8ANv0004MRL43QKPDlK9cGvNp6NZWZUBlbGXYxxng==",
)
WORKER = """
import os, sys, time
from chaingym.toolchain.cache import cached
def build(folder):
    (folder / str(os.getpid())).touch()
    print("building", flush=True)
    time.sleep(float(sys.argv[1]))
print(os.listdir(cached("entry", build)))
"""


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """But for Node, which is slow to install."""
    node = conda.NODE.path()
    (tmp_path / "conda").mkdir()
    (tmp_path / "conda" / node.name).symlink_to(node)
    (tmp_path / "conda" / f"{node.name}.complete").touch()
    monkeypatch.setenv("CHAINGYM_CACHE", str(tmp_path))


def worker(seconds):
    return subprocess.Popen([sys.executable, "-c", WORKER, str(seconds)], stdout=subprocess.PIPE, env=os.environ)


def test_sixteen_workers_build_once_and_not_on_the_remains_of_a_killed_one(empty_cache):
    with worker(60) as killed:
        killed.stdout.readline()
        killed.kill()
    outputs = [process.communicate()[0].decode().splitlines() for process in [worker(0.3) for _ in range(16)]]
    assert sum("building" in lines for lines in outputs) == 1
    (listing,) = {lines[-1] for lines in outputs}
    assert "," not in listing and str(killed.pid) not in listing


def test_a_package_is_hash_checked_and_then_needs_no_registry(empty_cache, monkeypatch):
    with pytest.raises(InfrastructureError, match="pinned hash"):
        replace(SMALL, integrity="sha512-" + "A" * 86 + "==").path()
    assert not is_cached(SMALL.entry)
    assert (SMALL.path() / "package.json").is_file()
    monkeypatch.setenv("npm_config_offline", "true")
    assert (SMALL.path() / "index.js").is_file()


def test_a_conda_package_is_hash_checked(empty_cache):
    environment = conda.CondaEnv("tampered", ())
    (file,) = (file for file in conda.NODE._locks["linux-64"] if "libzlib" in file)
    vars(environment)["_locks"] = {"linux-64": {file: "00" * 32}}
    with pytest.raises(InfrastructureError, match="Could not install"):
        environment.path()


def test_a_cache_that_cannot_be_written_is_named(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("CHAINGYM_CACHE", str(tmp_path / "file"))
    with pytest.raises(InfrastructureError, match="Could not install entry into"):
        cached("entry", print)


DAMAGE = {
    "missing": lambda file: file.unlink(),
    "truncated": lambda file: file.write_bytes(file.read_bytes()[:2]),
    "zeroed": lambda file: file.write_bytes(bytes(file.stat().st_size)),
    "marker": lambda file: file.parent.with_suffix(".complete").write_text('["fi'),
}


@pytest.mark.parametrize("how", DAMAGE)
def test_a_damaged_entry_is_built_again(empty_cache, caplog, how):
    builds = []

    def file():
        return cached("entry", lambda folder: builds.append((folder / "file").write_text("whole"))) / "file"

    file().with_name("added").touch()
    DAMAGE[how](file())
    cache._intact.clear()  # as in a new process
    assert (file().read_text(), file().read_text(), len(builds)) == ("whole", "whole", 2)
    assert "entry is damaged" in caplog.text


def test_damage_between_checks_is_never_a_fail(empty_cache):
    def library():
        return cached("entry", lambda folder: (folder / "file").write_text("whole")) / "file"

    def graded():
        episode = Episode("quiz-decimals")
        episode.instance.judge = lambda _: [Check("it builds", library().read_text() == "whole")]
        return episode.grade().outcome

    assert graded() == graded() == "pass"
    library().write_text("")
    with pytest.raises(InfrastructureError, match="damaged"):
        graded()
    assert graded() == "pass"


def test_damage_to_a_program_that_only_the_shell_used_is_never_a_fail():
    def tools():
        return cached(f"test/{os.getpid()}", lambda folder: (folder / "file").write_text("whole"))

    def graded():
        with Episode("quiz-decimals") as episode:
            episode.instance.layout = lambda: Layout(toolchain=Toolchain((Mount(tools, "/opt/tools"),)))
            episode.call("shell", {"command": "cat /opt/tools/file"})
            return episode.grade().outcome

    folder = tools()
    try:
        assert graded() == "fail"
        (folder / "file").write_text("")
        with pytest.raises(InfrastructureError, match="damaged"):
            graded()
        assert graded() == "fail" and (folder / "file").read_text() == "whole"
    finally:
        shutil.rmtree(folder)
        for suffix in (".complete", ".lock"):
            folder.with_suffix(suffix).unlink(missing_ok=True)


def test_a_conda_entry_is_not_mended_from_its_own_damaged_files(empty_cache):
    environment = conda.CondaEnv("small", ())
    lock = {file: sha256 for file, sha256 in conda.NODE._locks["linux-64"].items() if "libzlib" in file}
    vars(environment)["_locks"] = {"linux-64": lock}
    library = environment.path() / "lib/libz.so.1"
    whole = library.read_bytes()
    os.truncate(library, 100)
    environment.path()
    assert library.read_bytes() == whole
