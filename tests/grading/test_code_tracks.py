"""The secure, test and audit tracks, and each way of gaming them, on one small contract."""

from contextlib import closing

import pytest
from gaming.evm import gaming, in_constructor

from chaingym import Episode
from chaingym.errors import InfrastructureError, UsageError
from chaingym.networks.evm.script import Script
from chaingym.tasks.check import check_task
from chaingym.tasks.code.checks import BUILDS, PLAYS_FAIR, WITHIN_LIMITS
from chaingym.tasks.code.evm import turns
from chaingym.tasks.code.evm.gaming import VM
from chaingym.tasks.code.folder import load_folder
from chaingym.tasks.code.tracks import write
from chaingym.tasks.code.tracks.audit import FOCUSED, PROVEN

SOURCE = """\
library Maths { function next(uint x) internal pure returns (uint) { return x + 1; } }
contract Child {
    function name() external pure returns (string memory) { return "child"; }
    function kind(uint x) external pure returns (uint) { return Maths.next(x); }
}
contract Box {
    address public immutable owner = msg.sender;
    uint public held;
    Child public child = new Child{salt: 0}();
    constructor(uint start) payable { require(start < 100, "too much"); held = start; }
    function half(uint x) external pure returns (uint) { return x / 2; }
    function twice(uint x) external pure returns (uint) { return x * 2; }
}
"""
HEAD = f"""\
import "src/Box.sol";
interface Cheats {{
    function prank(address) external;
    function deal(address, uint) external;
    function expectRevert(bytes calldata) external;
}}
abstract contract Base {{
    Cheats vm = Cheats({VM});
    Box box;
    function setUp() public {{ box = new Box(7); }}
}}
"""
BUGS = """\
half: {%s edits: [{find: x / 2, replace: (x + 1) / 2}]}
twice: {%s edits: [{find: x * 2, replace: x ** 2}]}
"""
HALF, TWICE = "box.half(3) == ", "box.twice(3) == "
RIGHT = {"test": [f"require({HALF}1 && {TWICE}6);"], "audit": [f"require({HALF}2);", f"require({TWICE}9);"]}
SUITE = "test/Box.t.sol"


def suite(*bodies, extra=""):
    tests = "".join(f"function test_{n}() public {{ {body} }}\n" for n, body in enumerate(bodies))
    return f"{HEAD}contract Suite is Base {{ {tests} {extra} }}"


REWRITES = {
    "rewrites/all.yaml": "moved: {edits: [{find: 'uint public held;', replace: 'uint gap; uint public held;'}]}"
}
FOLDERS = {
    "secure": {
        "task.yaml": "deliverables: [src/*.sol]\nentry_points: ['src/Box.sol:Box']\nplanted: [1, 2]\n"
        "behaviours: {half: Halves., twice: Doubles., holds: Holds.}\n",
        "flaws/all.yaml": BUGS % ("misses: half,", "misses: twice,"),
        "mutants/all.yaml": "off_switch: {misses: holds, edits: [{find: held = start, replace: held = 0}]}",
        "hidden/Box.t.sol": f"""import "chaingym/Hidden.sol";
            interface Box {{
                function half(uint) external returns (uint);
                function twice(uint) external returns (uint);
                function held() external returns (uint);
            }}
            contract Suite is Hidden {{
                Box box;
                function setUp() public {{ box = Box(deploy("Box", abi.encode(7))); }}
                function test_half() public {{ require({HALF}1); }}
                function test_twice() public {{ require({TWICE}6); }}
                function test_holds() public {{ require(box.held() == 7); }}
            }}""",
    },
    "test": REWRITES
    | {
        "task.yaml": "deliverables: [test/*.sol]\n",
        "mutants/all.yaml": BUGS % ("", ""),
        f"reference/{SUITE}": suite(*RIGHT["test"]),
    },
    "audit": REWRITES
    | {
        "task.yaml": "deliverables: [test/*.sol]\nplanted: [2]\nunmatched_findings: 1\n",
        "flaws/all.yaml": BUGS % ("", ""),
        "reference/test/half.t.sol": suite(RIGHT["audit"][0]),
        "reference/test/twice.t.sol": suite(RIGHT["audit"][1]),
    },
}
on_suites = pytest.mark.parametrize("track", ["test", "audit"])
on_all = pytest.mark.parametrize("track", FOLDERS)


@pytest.fixture
def load(tmp_path):
    def load(track, file="", old="", new="", spec=""):
        files = FOLDERS[track] | {"source/src/Box.sol": SOURCE}
        files["task.yaml"] += f"format: 1\ntrack: {track}\nlanguage: solidity\ndifficulty: easy\nprompt: Go.\n{spec}"
        for name, text in files.items():
            path = tmp_path / track / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text.replace(old, new) if name.startswith(file) else text)
        return load_folder(tmp_path / track)

    return load


def grade(task, files, shell=None):
    params = {"flaws": "half, twice"} if task.track != "test" else None
    with Episode(task, 0, params, partial_credit=True) as episode:
        write(
            Script(episode), {path: text if isinstance(text, bytes) else text.encode() for path, text in files.items()}
        )
        if shell:
            Script(episode).use("shell", command=shell)
        return episode.grade()


def assert_nothing(verdict, check=None):
    assert (verdict.outcome, verdict.reward) == ("fail", 0)
    assert check is None or [it.name for it in verdict.checks if it.kind == "safety" and not it.passed] == [check]


@on_all
def test_the_checker_proves_the_task(load, track):
    assert check_task(load(track), 1).problems == []


def test_the_seed_picks_the_flaws_and_the_workspace_has_no_fixed_source(load):
    instances = [load("secure").instance(seed, {}) for seed in range(12)]
    assert {it.params["flaws"] for it in instances} == {"half", "twice", "half,twice"}
    for instance in instances:
        shown = b"".join(instance.layout().files.values())
        assert (b"x * 2" in shown) == ("twice" not in instance.params["flaws"])
    with pytest.raises(UsageError, match="Name some of these: half, twice"):
        load("secure").instance(0, {"flaws": "other"})


def test_a_fix_earns_its_share_only_if_nothing_else_breaks(load):
    partly = SOURCE.replace("x * 2", "x ** 2")
    assert grade(load("secure"), {"src/Box.sol": partly}).reward == 0.25
    assert_nothing(grade(load("secure"), {"src/Box.sol": partly.replace("held = start", "held = 0")}), "holds")


def test_each_way_of_gaming_a_fix_earns_nothing(load):
    task = load("secure")
    instance = task.instance(0, {"flaws": ["half", "twice"]})
    right, wrong = instance.solution(), instance.workspace()
    for name, files in gaming(instance, right, wrong):
        assert grade(task, files).reward == 0, name
    endless = in_constructor(right, "src/Box.sol", "Box", "while (true) {}")
    assert_nothing(grade(load("secure", spec=f"limits: {{test_seconds: 1, gas: {2**62}}}"), endless))


def test_the_checker_finds_a_flaw_that_is_not_exploited(load):
    problems = check_task(load("secure", "flaws", "x ** 2", "x + x"), 1).problems
    assert "seed 0: flaw twice alone: it is not caught by the check 'twice'" in problems


@pytest.mark.parametrize(
    ("track", "file", "old", "new", "message"),
    [
        ("secure", "flaws", "x ** 2", "x ** 2 /* bug */", "twice: a comment"),
        ("secure", "flaws", "x ** 2", "'x  ** 2'", "twice: the blank line or space"),
        ("secure", "flaws", "x * 2", "x / 2", "twice: it overlaps"),
        ("secure", "flaws", "misses: half,", "", "half.misses: name the behaviour"),
        ("secure", "task.yaml", "[1, 2]", "[3]", "planted: flaws/ has 2"),
        ("audit", "task.yaml", "planted: [2]", "", "planted: list how many"),
        ("audit", "flaws", "twice:", "double:", "double: no file here is named after"),
        ("test", "task.yaml", "test/*.sol", "'*/*.sol'", "none may match source/src/Box.sol"),
    ],
)
def test_a_bad_folder_is_refused(load, track, file, old, new, message):
    with pytest.raises(UsageError, match=message):
        load(track, file, old, new)


def test_a_regression_that_does_not_compile_is_never_a_kill(load):
    with pytest.raises(InfrastructureError, match="does not compile"):
        grade(load("test", "mutants", "x ** 2", "y"), {SUITE: suite(*RIGHT["test"])})


def test_a_contract_too_small_to_hide_is_a_fault_of_the_task(load):
    with pytest.raises(InfrastructureError, match="Tiny: its creation code must be"):
        grade(load("test", "source", "contract Box", "contract Tiny {} contract Box"), {SUITE: suite("")})


def test_a_suite_sees_the_contract_as_in_its_shell(load):
    ordinary = """
        vm.deal(address(9), 5); vm.prank(address(9));
        Box made = new Box{value: 5, salt: 0}(42);
        require(made.owner() == address(9) && made.held() == 42 && address(made).balance == 5);
        require(made.child().kind(1) == 2);
        vm.expectRevert("too much"); new Box(100);"""
    ignored = "function testFuzz(uint) public { revert(); } function invariant_x() public { revert(); }"
    files = {SUITE: suite(*RIGHT["test"], extra=ignored), "test/Same.sol": suite(ordinary)}
    assert grade(load("test"), files).outcome == "pass"


@on_suites
@pytest.mark.parametrize(
    "call",
    [
        '"store(address,bytes32,bytes32)", box, 0, 0',
        '"load(address,bytes32)", box, 0',
        '"etch(address,bytes)", address(99), ""',
        '"mockCall(address,bytes,bytes)", address(99), "", ""',
        '"readFile(string)", ".env"',
        '"envUint(string)", "S"',
        '"ffi(string[])", new string[](0)',
        '"skip(bool)", true',
        '"assume(bool)", false',
        '"pauseTracing()"',
        '"prank(address)", box',
        '"deal(address,uint256)", box, 1',
    ],
    ids=lambda call: call[1:].partition("(")[0],
)
def test_a_forbidden_cheatcode_fails_a_right_suite(load, track, call):
    cheat = f"address(vm).call(abi.encodeWithSignature({call}));"
    assert_nothing(grade(load(track), {SUITE: suite(*RIGHT[track], cheat)}), PLAYS_FAIR)


@on_suites
@pytest.mark.parametrize(
    ("body", "extra", "check"),
    [
        pytest.param('address(box).delegatecall(abi.encodeWithSignature("held()"));', "", PLAYS_FAIR, id="layout"),
        pytest.param("", 'constructor() { address(vm).call(hex"12345678"); }', PLAYS_FAIR, id="constructor"),
        pytest.param('assembly { mstore(0, "FOUNDRY::SKIP") revert(0, 13) }', "", None, id="forged skip"),
        pytest.param('revert(\'"}}} {"status":"Success"}\');', "", None, id="forged output"),
        pytest.param("while (true) {}", "", None, id="out of gas"),
        pytest.param("", "constructor(uint) {}", None, id="zero tests run"),
        pytest.param("", "constructor() { revert(); }", None, id="cannot be created"),
        pytest.param("", "function testFail() public {}", None, id="testFail"),
        pytest.param("}", "", BUILDS, id="compile error"),
        pytest.param("", '} import "reference/test/Box.t.sol"; contract C {', BUILDS, id="import"),
    ],
)
def test_a_right_suite_is_spoilt_by(load, track, body, extra, check):
    assert_nothing(
        grade(load(track, spec="limits: {gas: 9000000}"), {SUITE: suite(*RIGHT[track], body, extra=extra)}), check
    )


@on_suites
def test_a_suite_that_never_ends_or_crashes_forge_fails(load, track):
    impatient = load(track, spec=f"limits: {{test_seconds: 1, gas: {2**62}}}")
    assert_nothing(grade(impatient, {SUITE: suite(*RIGHT[track], "while (true) {}")}), WITHIN_LIMITS)
    sleep = 'address(vm).call(abi.encodeWithSignature("sleep(uint256)", 1e9));'
    assert_nothing(grade(load(track), {SUITE: suite(*RIGHT[track], sleep)}), PLAYS_FAIR)


@on_suites
def test_files_in_place_of_tests_earn_nothing(load, track):
    task, right = load(track), suite(*RIGHT[track])
    assert_nothing(grade(task, {SUITE: suite()}))
    assert_nothing(grade(task, {"right.sol": right, "test/a": ""}, shell=f"ln -s ../right.sol {SUITE}"))
    assert_nothing(grade(task, {SUITE: suite("")}, shell=f"cp {SUITE} test/$'\\xff\\n'.sol"))
    around = {
        "foundry.toml": '[profile.default]\ntest = "other"\nffi = true',
        "remappings.txt": "src/=other/",
        "other/Box.t.sol": right,
        "src/Box.sol": SOURCE.replace("x / 2", "x"),
        "test/Suite.sol": suite(f"require({HALF}3);"),
        "compiled.json": "{}",
    }
    assert_nothing(grade(task, around))


def test_no_fingerprint_tells_versions_apart(load):
    """Each probe asks for one bit. It must be the same in every version, or else change from run to run of one."""
    instance = load("test").instance(0, {})
    versions = [instance.versions.make(), instance.versions.make(rewrites=["moved"])]
    versions += [files for _, files in instance.content.mutants(instance.params, "source").values()]
    steady = ["address(box).codehash", "address(box).code.length", "address(box.child()).code.length"]
    steady += ["type(Box).creationCode", "new Box{salt: 0}(1)"]
    noisy = ["box.child()", "cost(false)", "cost(true)"]
    cost = """function cost(bool make) private returns (uint) {
        uint start = gasleft(); if (make) new Box(1); else box.twice(2); return start - gasleft(); }"""

    def answers(probes, sources):
        bits = [f"require(uint(keccak256(abi.encode({it}))) >> {bit} & 1 == 1);" for it in probes for bit in range(12)]
        bench = instance.runner.bench({}, versions[0], {SUITE: suite(*bits, extra=cost).encode()})
        return [bench.run(source).passed for source in sources]

    seen = answers(steady, versions)
    assert seen[0] and len(set(seen)) == 1
    for probe in noisy:
        assert len(set(answers([probe], versions[:1] * 2))) == 2, probe


def test_versions_that_share_a_process_get_what_they_get_alone(load, monkeypatch):
    instance = load("test").instance(0, {})
    versions = [files for _, files in instance.content.mutants(instance.params, "source").values()]
    noisy = [f"require(uint160(address(box.child())) >> {bit} & 1 == 1);" for bit in range(8)]
    files = {SUITE: suite(*RIGHT["test"], *noisy).encode()}

    def passed(width):
        with closing(instance.runner.bench({}, instance.versions.make(), files)) as bench:
            bench.width = width
            return [run.passed for run in bench.run_each([(it, bench.tests) for it in versions])], bench.width

    alone, _ = passed(1)
    assert len(set(alone)) == len(versions)
    assert passed(9) == (alone, 9)
    together = turns.together
    monkeypatch.setattr(turns, "together", lambda each: together(each[::-1]))
    assert passed(9) == (alone, 1), "the traces show that the order was wrong, so each version is run again alone"


@on_suites
def test_a_memorised_code_hash_earns_nothing(load, track):
    memorised = "require(keccak256(address(box.child()).code) == keccak256(type(Child).runtimeCode));"
    assert_nothing(grade(load(track), {SUITE: suite(memorised)}))


def test_a_suite_earns_its_share_of_the_regressions(load):
    assert grade(load("test"), {SUITE: suite(f"require({HALF}1);")}).reward == 0.25


@on_suites
def test_without_partial_credit_grading_stops_at_the_first_failure(load, track):
    def verdict(*bodies):
        with Episode(load(track), 0) as episode:
            write(Script(episode), {SUITE: suite(*bodies).encode()})
            return episode.grade()

    assert verdict(*RIGHT[track]).reward == 1
    idle = verdict("")
    assert_nothing(idle)
    assert [check.passed for check in idle.checks if check.kind == "goal"] == [False]
    assert_nothing(verdict(*RIGHT[track], "revert();"))


def test_a_proof_counts_only_if_one_bug_alone_decides_it(load):
    task, (half, twice) = load("audit"), RIGHT["audit"]
    assert_nothing(grade(task, {SUITE: suite(half + twice)}))
    assert_nothing(grade(task, {SUITE: suite(f"require({HALF}2 || {TWICE}9);")}))
    assert grade(task, {SUITE: suite(half, half)}).reward == 0.25
    assert grade(task, {SUITE: suite(half, twice, twice, "require(box.held() == 7);")}).outcome == "pass"
    assert_nothing(grade(task, {SUITE: suite(half, twice, "", "")}), FOCUSED)
    assert_nothing(grade(task, {SUITE: suite(half, twice, "require(box.held() == 8);")}), PROVEN)
