"""What is particular to the Docker back end. Collected only where DOCKER_HOST names an engine."""

import io
import os
import shutil
import subprocess
import sys
import tarfile
import time
from contextlib import ExitStack
from pathlib import Path

import pytest

from chaingym import Episode
from chaingym.env.sandbox import start_sandbox
from chaingym.env.sandbox.bubblewrap import Bubblewrap
from chaingym.env.sandbox.container import Docker
from chaingym.env.sandbox.engine import OWNER, engine
from chaingym.env.sandbox.image import own_image
from chaingym.env.sandbox.start import sandboxes_on
from chaingym.env.sandbox.vyper import VYPER
from chaingym.errors import InfrastructureError
from chaingym.networks.evm.script import Script
from chaingym.tasks.code import folder
from chaingym.toolchain.cache import cache_dir
from chaingym.toolchain.userland import USERLAND

TASK = "build-stablecoin"


def containers(pid):
    found = engine().api.containers(all=True, filters={"label": OWNER})
    return [container["Id"] for container in found if container["Labels"][OWNER].startswith(f"{pid}-")]


def assert_none_left(pid):
    deadline = time.monotonic() + 60
    while containers(pid) and time.monotonic() < deadline:
        time.sleep(0.1)
    assert not containers(pid)


@pytest.fixture
def no_bubblewrap(monkeypatch):
    monkeypatch.setattr(Bubblewrap, "_launch", lambda *_: pytest.fail("bubblewrap was started"))


@pytest.fixture
def build_image():
    """Ours, with what Forge needs of any distribution, and a program of its own."""
    api = engine().api

    def build(more=""):
        lines = f"FROM {own_image(api)}\nCOPY root /\nENV GREETING=hello PATH=/usr/local/bin\n{more}"
        with tarfile.open(fileobj=(context := io.BytesIO()), mode="w", dereference=True) as tar:
            for name, data in {"Dockerfile": lines, "root/usr/local/bin/greet": "#!/bin/sh\necho $GREETING"}.items():
                member = tarfile.TarInfo(name)
                member.size, member.mode = len(data), 0o755
                tar.addfile(member, io.BytesIO(data.encode()))
            tar.add(USERLAND.path() / "lib/libgcc_s.so.1", "root/lib/libgcc_s.so.1")
            link = tarfile.TarInfo("root/usr/bin/sh")
            link.type, link.linkname = tarfile.SYMTYPE, "/opt/chaingym/bin/bash"
            tar.addfile(link)
            closed = tarfile.TarInfo(f"root{cache_dir()}")  # as /root is in a distribution
            closed.type, closed.mode = tarfile.DIRTYPE, 0o700
            tar.addfile(closed)
        context.seek(0)
        list(api.build(fileobj=context, custom_context=True, tag=(name := f"chaingym-test:{os.getpid()}"), rm=True))
        built.callback(api.remove_image, name, force=True)
        return name

    with ExitStack() as built:
        yield build


def test_a_container_is_confined_labelled_and_removed():
    assert_none_left(os.getpid())
    with start_sandbox(backend="docker"):
        (found,) = map(engine().api.inspect_container, containers(os.getpid()))
    host = found["HostConfig"]
    assert (found["Config"]["User"], found["Config"]["Labels"]["chaingym"]) == ("65534:65534", "sandbox")
    assert (host["NetworkMode"], host["ReadonlyRootfs"], host["PidsLimit"]) == ("none", True, 1024)
    assert host["Memory"] > 0 and not any(mount["RW"] for mount in found["Mounts"])
    assert_none_left(os.getpid())


@pytest.mark.parametrize("stage", ["docker.APIClient.start", "chaingym.env.sandbox.container.Docker.write"])
def test_a_killed_process_leaves_no_container(stage):
    code = f"""
import time, unittest.mock
from chaingym.env.sandbox import start_sandbox
with unittest.mock.patch({stage!r}, lambda *_: (print(flush=True), time.sleep(99))):
    start_sandbox(backend="docker")
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) as parent:
        parent.stdout.readline()
        found = containers(parent.pid)
        parent.kill()
    assert len(found) == 1
    assert_none_left(parent.pid)


def test_a_code_task_is_played_and_graded(no_bubblewrap):
    with Episode(TASK, sandbox="docker") as episode, episode.branch() as idle:
        assert episode.call("shell", {"command": "cast chain-id; ls lib/forge-std/src/Test.sol"}).ok
        episode.instance.solve(Script(episode))
        assert (episode.grade().outcome, idle.grade().outcome) == ("pass", "fail")


def test_the_environment_chooses_it(monkeypatch, no_bubblewrap):
    monkeypatch.setenv("CHAINGYM_SANDBOX", "docker")
    with start_sandbox() as sandbox:
        assert isinstance(sandbox, Docker)


def test_the_command_line_chooses_it(tmp_path):
    command = [sys.executable, "-m", "chaingym", "run", TASK, "--agent", "reference", "--sandbox", "docker"]
    environment = os.environ | {"DOCKER_HOST": f"unix://{tmp_path}/none"}
    result = subprocess.run(command, env=environment, cwd=tmp_path, capture_output=True, text=True)
    assert result.returncode == 1 and "Unscored" in result.stderr and "No Docker engine answers" in result.stderr


def test_it_is_the_default_where_bubblewrap_cannot_run(monkeypatch):
    monkeypatch.delenv("CHAINGYM_SANDBOX", raising=False)
    monkeypatch.setattr("platform.libc_ver", lambda: ("", ""))
    with start_sandbox() as sandbox:
        assert isinstance(sandbox, Docker)
    with pytest.raises(InfrastructureError, match="needs Linux with glibc"):
        start_sandbox(backend="bubblewrap")


def test_a_task_names_its_own_image(build_image, tmp_path, no_bubblewrap):
    shutil.copytree(Path(folder.__file__).with_name("folders") / TASK, tmp_path / TASK)
    with (tmp_path / TASK / "task.yaml").open("a") as spec:
        spec.write(f"\nimage: {build_image()}\n")
    with Episode(folder.load_folder(tmp_path / TASK)) as episode:
        assert episode.call("shell", {"command": "greet; python -c 'print(1)'"}) == "Exit code 0.\nhello\n1"
        assert episode.call("shell", {"command": "echo {} | solc --standard-json"}).ok
        episode.instance.solve(Script(episode))
        assert episode.grade().outcome == "pass"


def test_vyper_runs_in_a_tasks_own_image(build_image):
    with sandboxes_on(None, build_image()), start_sandbox({"A.vy": b""}, VYPER) as sandbox:
        assert sandbox.run("vyper A.vy").stdout.startswith(b"0x")


def test_refuses_an_image_that_is_missing_or_has_a_volume(build_image):
    for image, cause in (("chaingym-test:missing", "Build or pull it"), (build_image("VOLUME /data"), "VOLUME /data")):
        with sandboxes_on(None, image), pytest.raises(InfrastructureError, match=cause):
            start_sandbox()
