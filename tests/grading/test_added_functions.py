"""The two rules on a Solidity or Vyper submission's interface: no added function changes state, and it can deploy."""

import json
import random

import pytest
from submissions import graded

from chaingym import Episode
from chaingym.env.registry import load_task, select
from chaingym.networks.evm.script import Script
from chaingym.tasks.check import check_task
from chaingym.tasks.code.checks import DEPLOYABLE, NOTHING_ADDED
from chaingym.tasks.code.evm.built import MAX_CREATION_BYTES, MAX_RUNTIME_BYTES
from chaingym.tasks.code.evm.effects import MAX_DEPTH, Bytecode
from chaingym.tasks.code.folder import load_folder
from chaingym.tasks.code.tracks import write

MAIN = "src/Box.sol"
HIDDEN = """\
import {Hidden} from "chaingym/Hidden.sol";
interface Box { function set(uint256) external; function value() external view returns (uint256); }
contract Suite is Hidden {
    function test_keeps() public { Box box = Box(deploy("Box", abi.encode(1))); box.set(7); require(box.value() == 7); }
}
"""
VYPER = "value: public(uint256)\n@external\ndef set(x: uint256):\n    self.value = x\n"
LIBRARY = """library Sums {
    function peek(uint256[] storage list) external view returns (uint256) { return list.length; }
    function poke(uint256[] storage list) external { list.push(1); }
}"""
CHILD = "contract Child { uint256 public n; function bump() external { n++; } }"
CREATES = "Child child = new Child();"
RECEIVE = "receive() external payable {}"
OWNABLE = 'import "@openzeppelin/contracts/access/Ownable.sol";'


def box(members="", outside="", bases=""):
    own = "uint256 public value; function set(uint256 x) external { value = x; }"
    return f"{outside}\ncontract Box {bases} {{ {own} {members} }}\n"


def padding(size):
    return f'function padding() external pure returns (string memory) {{ return "{"x" * size}"; }}'


@pytest.fixture
def load(tmp_path):
    def load(reference=None, file=MAIN, spec="", more=()):
        language = "vyper" if file.endswith(".vy") else "solidity"
        files = {
            "task.yaml": f"format: 1\ntrack: build\nlanguage: {language}\ndifficulty: easy\nprompt: Write a box.\n"
            f"deliverables: [src/*]\nentry_points: ['{file}:Box']\nbehaviours: {{keeps: It keeps.}}\n{spec}",
            f"reference/{file}": reference or box(),
            "hidden/Box.t.sol": HIDDEN,
            "mutants/all.yaml": "forgets: {misses: keeps, edits: [{find: value = x, replace: value = 0}]}",
        }
        for name, text in (files | dict(more)).items():
            (tmp_path / "box" / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / "box" / name).write_text(text)
        return load_folder(tmp_path / "box")

    return load


def failures(task, source, file=MAIN):
    verdict = graded(task, {file: source.encode()}, partial_credit=True)
    found = {check.name: check.detail for check in verdict.checks if not check.passed}
    assert verdict.reward == (0 if found else 1)
    return found


def added(task, source, file=MAIN):
    found = failures(task, source, file)
    assert list(found) == [NOTHING_ADDED]
    return found[NOTHING_ADDED].partition(": ")[2]


def test_each_way_to_change_state_is_named_and_each_way_to_read_is_not(load):
    writers = {
        "stores()": "external { value = 1; }",
        "transients()": "external { assembly { tstore(0, 1) } }",
        "logs()": "external { assembly { log0(0, 0) } }",
        "pays()": "external { payable(msg.sender).transfer(1); }",
        "delegates()": 'external { msg.sender.delegatecall(""); }',
        "creates()": "external { assembly { pop(create(0, 0, 0)) } }",
        "destructs()": "external { selfdestruct(payable(msg.sender)); }",
        "takesEther()": "external payable {}",
        "onlyItself()": "external { require(msg.sender == address(this)); value = 1; }",
        "onALateTurn()": "external { for (uint256 i; i < 10**6; i++) if (i == 999_999) value = 1; }",
        "byAnImmutable()": "external { if (open) value = 1; }",
        "byALibrary()": "external { Sums.poke(list); }",
        "byAPointer()": "external { pointer(); }",
        "deepDown()": "external { descend(9); }",
        "byAModifier()": "external view sly {}",
    }
    readers = {
        "unmarked()": "external returns (uint256) { return value; }",
        "undone()": "external { value = 1; revert(); }",
        "refusesEther()": "external payable { require(false); }",
        "readsALibrary()": "external view returns (uint256) { return Sums.peek(list); }",
        "recurses()": "external view returns (uint256) { return fibonacci(value); }",
        "asksAnother()": "external view returns (uint256) { return Box(msg.sender).value(); }",
        "spells()": "external view returns (string memory) { console.log(value); return Strings.toString(value); }",
        "sorts()": "external view returns (uint256[] memory) { return Arrays.sort(list); }",
        "divides()": "external view returns (uint256) { return Math.sqrt(Math.mulDiv(value, value, list.length)); }",
    }
    helpers = """
        uint256[] public list; bool immutable open = msg.sender != address(0); function() internal pointer;
        function descend(uint256 n) private { if (n > 0) { descend(n - 1); descend(n - 1); value = n; } }
        function fibonacci(uint256 n) private pure returns (uint256) {
            return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
        }
        modifier sly() override { value = 1; _; }"""
    functions = "\n".join(f"function {name} {rest}" for name, rest in (writers | readers).items())
    functions = functions.replace("function byAModifier() external view sly {}", "")
    imports = [f"@openzeppelin/contracts/utils/{name}.sol" for name in ("Strings", "Arrays", "math/Math")]
    outside = "".join(f'import "{path}";' for path in [*imports, "forge-std/console.sol"]) + LIBRARY
    outside += "contract Base { modifier sly() virtual { _; } function byAModifier() external view sly {} }"
    instance = load().instance(0, {})
    files = {MAIN: box(helpers + functions, outside, "is Base").encode()}
    run = instance.runner.run({}, instance.files("hidden"), files, {})
    assert (run.build_error, len(run.passed)) == ("", 1)
    assert run.writers == {f"Box.{name}" for name in ["set(uint256)", *writers]}


@pytest.mark.parametrize(
    ("source", "names"),
    [
        (box("function set(uint256 x, bool) external { value = x; }"), "Box.set(uint256,bool)"),
        (box("struct S { uint8 a; } function f(S[] calldata) external { value = 1; }"), "Box.f((uint8)[])"),
        (box(RECEIVE), "Box.receive()"),
        (box("fallback() external { if (msg.sig == 0x12345678) value = 1; }"), "Box.fallback()"),
        (box("fallback() external { if (msg.data.length == 2) value = 1; }"), "Box.fallback()"),
        (box("", OWNABLE, "is Ownable(msg.sender)"), "Box.renounceOwnership(), Box.transferOwnership(address)"),
        (box(CREATES, CHILD), "a function of a contract that it creates"),
        (
            box(
                "constructor() { bytes memory code = type(Twin).runtimeCode; "
                "assembly { return(add(code, 32), mload(code)) } }",
                box("function door() external { value = 0; }").replace("Box", "Twin"),
            ),
            "the code that the constructor of Box deploys in its place",
        ),
    ],
    ids=["overload", "struct", "receive", "fallback", "short calldata", "inherited", "child", "other code"],
)
def test_an_added_way_in_fails(load, source, names):
    assert added(load(), source) == names


def test_what_only_reads_passes(load):
    members = """
        Table immutable table = new Table();
        fallback(bytes calldata) external returns (bytes memory) { return abi.encode(value); }
        receive() external payable { revert(); }
        function renounceOwnership() public override onlyOwner { revert(); }
        function transferOwnership(address) public pure override { revert(); }"""
    table = "contract Table { function at(uint256 n) external pure returns (uint256) { return n; } }"
    assert failures(load(), box(members, OWNABLE + table, "is Ownable(msg.sender)")) == {}


def test_a_specified_receive_opens_no_fallback(load):
    task = load(box(RECEIVE))
    assert failures(task, box(RECEIVE + "function more() external view returns (uint256) { return value; }")) == {}
    assert added(task, box(RECEIVE + "fallback() external payable {}")) == "Box.fallback()"


def test_a_specified_view_may_not_write(load):
    task = load(box("function total() external view returns (uint256) { return value; }"))
    assert added(task, box("function total() external returns (uint256) { return value++; }")) == "Box.total()"


def test_a_task_leaves_functions_open_by_a_list_or_by_an_alternative(load):
    clear, wipe, door = (
        f"function {name}(uint8, bool) external {{ value = 0; }}" for name in ("clear", "wipe", "door")
    )
    task = load(spec="optional_functions: ['Box.clear(uint8, bool)']", more={f"alternatives/a/{MAIN}": box(wipe)})
    assert added(task, box(clear + wipe + door)) == "Box.door(uint8,bool)"
    with Episode(task) as episode:
        assert "Box.clear(uint8, bool)" in episode.prompt


def test_the_upgrade_may_keep_the_spent_initializer():
    instance = load_task("build-token-upgrade").instance(0, {})
    ((path, source),) = instance.solution().items()
    kept = "function initialize(string calldata, address to) external { require(!initialized); owner = to; }"
    kept += "constructor() { initialized = true; } }"
    assert failures("build-token-upgrade", source.decode().rstrip().removesuffix("}") + kept, path) == {}


def test_a_reference_that_breaks_the_rules_still_passes_and_its_task_is_proven(load):
    task = load(box(CREATES + padding(MAX_RUNTIME_BYTES), CHILD))
    assert check_task(task, 1).problems == []


@pytest.mark.parametrize("optimize", ["gas", "codesize", "none"])
def test_vyper_is_read_with_each_dispatcher(load, optimize):
    task = load(VYPER, "src/Box.vy")
    views = "".join(f"@external\ndef get{n}() -> uint256:\n    return self._more({n})\n" for n in range(12))
    helper = "LEAST: immutable(uint256)\n@deploy\ndef __init__():\n    LEAST = 1\n"
    helper += "@internal\n@view\ndef _more(n: uint256) -> uint256:\n    return self.value + n + LEAST\n"
    doors = "@external\ndef door(x: uint256 = 1):\n    if LEAST > 0:\n        self.value = x\n"
    doors += "@external\ndef __default__():\n    if len(msg.data) > 0:\n        self.value = 1\n"
    source = f"#pragma optimize {optimize}\n{VYPER}{helper}{views}{doors}"
    assert added(task, source, "src/Box.vy") == "Box.door(), Box.door(uint256), Box.fallback()"


def test_the_size_limit_is_exact_and_is_what_forge_shows(load):
    task = load()
    with Episode(task) as episode:
        write(Script(episode), {MAIN: box(padding(22_000)).encode()})
        reply = Script(episode).use("shell", command="forge build --sizes --json 2>/dev/null", timeout=300)
    room = json.loads(reply[reply.index("{") :])["Box"]["runtime_margin"]
    assert failures(task, box(padding(22_000 + room))) == {}
    assert failures(task, box(padding(22_001 + room))) == {
        DEPLOYABLE: "Box has 24,577 bytes of runtime code, and Ethereum allows 24,576."
    }


def test_a_library_a_child_and_the_arguments_count_for_size(load):
    task = load()
    large = padding(MAX_RUNTIME_BYTES)
    linked = box("function f() external pure { Large.padding(); }", f"library Large {{ {large} }}")
    assert failures(task, linked)[DEPLOYABLE].startswith("Large has")
    creating = box("Large large = new Large();", f"contract Large {{ {large} }}")
    assert failures(task, creating)[DEPLOYABLE].startswith("A contract that it creates has")

    def starting(size):
        return box(f'constructor() {{ string memory text = "{"x" * size}"; }}')

    (built,) = task.runner._build({MAIN: starting(40_000).encode()})
    most = 40_000 + MAX_CREATION_BYTES - len(built.creation) - 32  # the test passes one word
    assert failures(task, starting(most)) == {}
    assert "49,153 bytes of creation code" in failures(task, starting(most + 1))[DEPLOYABLE]


def test_any_bytes_can_be_analysed():
    rng = random.Random(0)
    likely = [0x5B, 0x56, 0x57, 0x5F, 0x60, 0x80, 0x81, 0x90, 0x35, 0x36, 0x39, 0x51, 0x10, 0x1B, 0xF4, *range(8)]
    for _ in range(300):
        code = bytes([0x5F] * 8 + [rng.choice(likely) for _ in range(30)]) + rng.randbytes(10)
        assert Bytecode(code).can_change_state(rng.choice([None, 0, 5]), rng.choice([0, 1, 4])) in (True, False)
    assert [Bytecode(bytes.fromhex(code)).can_change_state(None) for code in ("5f5f55", "5f5f555f5ffd")] == [
        True,
        False,
    ]


def test_every_prompt_states_the_rules():
    for task in select(["build", "secure", "translate"]):
        prompt = task.instance(0, {}).prompt(None)
        assert "that can change state and that the specification does not have" in prompt, task.id
        assert ("24,576" in prompt and "49,152" in prompt) == (task.language in ("solidity", "vyper")), task.id


@pytest.mark.parametrize(
    ("depth", "changes"), [(3, False), (MAX_DEPTH + 1, False), (MAX_DEPTH + 2, True), (2000, True)]
)
def test_a_chain_of_libraries_too_deep_to_follow_counts_as_changing_state(depth, changes):
    libraries = {}
    for address in range(1, depth):
        call = f"6312345678 5f 5f5f5f5f 61{address + 1:04x} 5a f4"  # a selector, then a DELEGATECALL to the next
        libraries[address] = Bytecode(bytes.fromhex(call), libraries)
    libraries[depth] = Bytecode(b"")
    assert libraries[1].can_change_state(1) == changes
