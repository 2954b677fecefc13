"""The list of third-party works is whole and true to their packages, and an exported world carries it."""

import ast
import re

from examples import ROOT
from views.support import chaingym

from chaingym.tasks.protocols import built_in
from chaingym.tasks.world.build import packages

NOTICES = (ROOT / "chaingym" / "NOTICES.md").read_text()


def pinned():
    """The name and version of each npm package that the source pins."""
    for path in (ROOT / "chaingym").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            is_pin = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "NpmPackage"
            if is_pin and isinstance(node.args[0], ast.Constant):
                yield node.args[0].value, node.args[1].value


def test_every_pinned_package_is_listed_with_its_version():
    found = set(pinned())
    assert {(package.name, package.version) for package in packages(built_in())} < found
    assert [pin for pin in found if "`{}` {}".format(*pin) not in NOTICES] == []


def test_each_business_source_licence_is_listed_with_its_own_change_date():
    dated = set()
    for package in packages(built_in()):
        rows = "".join(line for line in NOTICES.splitlines() if f"`{package.name}`" in line)
        for file in (*package.path().glob("LICENSE*"), *package.path().glob("lib/v4-core/licenses/*")):
            date = re.search(r"Change Date:.*?(\d{4}-\d\d-\d\d|27 January 2023)", file.read_text(), re.DOTALL)
            if date:
                assert date[1].replace("27 January 2023", "2023-01-27") in rows, package.name
                dated.add(package.name)
    assert {"@across-protocol/contracts", "@uniswap/v4-periphery"} < dated


def test_an_exported_world_has_the_list_and_the_licences_beside_it(tmp_path):
    result = chaingym("world", "export", tmp_path / "state.json")
    notices = tmp_path / "state.NOTICES.md"
    assert result.returncode == 0 and str(notices) in result.stdout
    text = notices.read_text()
    assert text.startswith(NOTICES)
    assert re.search(r"Licensed Work:\s+Across", text) and re.search(r"Licensed Work:\s+Uniswap V4 Core", text)
