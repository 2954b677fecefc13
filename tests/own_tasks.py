"""Small evals in cenobench's format."""

import yaml

from chaingym import Episode, add_tasks

HEAD = "// SPDX-License-Identifier: MIT\npragma solidity ^0.8.20;\n"
VM = """interface Vm { function assume(bool) external; function skip(bool) external; function prank(address) external;
function store(address, bytes32, bytes32) external; function expectRevert() external; }
Vm constant vm = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));
"""
CONFIG = '[profile.default]\nlibs = []\nsolc = "0.8.28"\n[fuzz]\nruns = 32\n[invariant]\nruns = 2\ndepth = 20\n'


def box(body="value = x > 9 ? 9 : x;", extra=""):
    return f"{HEAD}{extra}contract Box {{ uint public value; function set(uint x) external {{ {body} }} }}\n"


def suite(*functions):
    start = f'{HEAD}import "src/Box.sol";\n{VM}contract T {{ Box box; function setUp() public {{ box = new Box(); }}\n'
    return start + "\n".join(functions) + "}\n"


KEEPS = "function test_keeps() public { box.set(4); require(box.value() == 4); }"
CAPS = "function testFuzz_caps(uint x) public { vm.assume(x > 9); box.set(x); require(box.value() == 9); }"
BOUNDED = "function invariant_bounded() public view { require(box.value() <= 9); }"
MUTANTS = {"mutants/no-cap/src/Box.sol": box("value = x;"), "mutants/always/src/Box.sol": box("value = 9; x;")}

BUILD = {"kind": "exec", "deliverable": "src/Box.sol", "frozen": ["foundry.toml"], "fixture": "box"}
BUILD_FILES = MUTANTS | {
    "workspace/foundry.toml": CONFIG,
    "workspace/test/Visible.t.sol": HEAD + "contract V { function test_is_not_matched() public pure { revert(); } }",
    "reference/src/Box.sol": box(),
    "hidden/test/ceno/Box.t.sol": suite(KEEPS, CAPS, BOUNDED),
}
MUTATION = BUILD | {"grading": "mutation", "deliverable": "test/", "frozen": ["src/Box.sol"], "exec": {"min_tests": 2}}
MUTATION_FILES = MUTANTS | {
    "workspace/foundry.toml": CONFIG,
    "workspace/src/Box.sol": box(),
    "reference/test/gold/Box.t.sol": suite(KEEPS, CAPS),
}
QUIZ = {"kind": "quiz", "grader": {"type": "bigint", "expect": "6"}, "reference": "Answer: 6"}
GOAL = {"kind": "goal", "fixture": "box", "expect": ["It names the cap.", "It invents nothing."]}
GOAL_FILES = {"workspace/src/Box.sol": box("value = x;"), "reference/findings.json": '["no cap"]'}


def write_eval(root, id, fields, files=None):
    path = root / "benchmarks/demo/evals/build" / f"{id}.yaml"
    texts = {root / "benchmarks/demo/fixtures/box" / name: text for name, text in (files or {}).items()}
    texts[path] = yaml.safe_dump({"id": id, "benchmark": "demo", "track": "build", "prompt": "Do it."} | fields)
    for file, text in texts.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
    return path


def add_eval(root, id, fields, files=None):
    write_eval(root, id, fields, files)
    add_tasks(root)
    return id


def failed(id, files=None, answer=None):
    """The names of the checks that this submission fails."""
    with Episode(id) as episode:
        for path, content in (files or {}).items():
            assert episode.call("write_file", {"path": path, "content": content}).ok
        if answer is not None:
            episode.call("submit", {"answer": answer})
        return [check.name for check in episode.grade().checks if not check.passed]
