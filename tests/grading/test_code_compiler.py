"""The resident compiler."""

import signal

import pytest

from chaingym.env.sandbox import solc
from chaingym.env.sandbox.foundry import LIBRARIES, REMAPPINGS
from chaingym.toolchain.solc_resident import CompilerOverrun, ResidentCompiler, borrow_compiler


@pytest.fixture
def compiler():
    resident = ResidentCompiler()
    yield resident
    resident.close()


def build(compiler, source, files=None, libraries=None, seconds=30):
    request = {
        "language": "Solidity",
        "sources": {"A.sol": {"content": source}},
        "settings": {"outputSelection": {"*": {"*": ["evm.bytecode.object"]}}},
    }
    return compiler.compile(request, files or {}, libraries or {}, seconds)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP])
def test_it_recovers_from_being_killed_or_hung(compiler, how):
    first = build(compiler, "contract A {}")
    compiler.child.process.send_signal(how)
    compiler.patience = 0.03
    assert build(compiler, "contract A {}") == first


def test_it_reads_only_this_request_and_its_libraries(compiler, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/L.sol").write_text("contract L {}")
    (tmp_path / "Secret.sol").write_text("contract Secret {}")
    libraries = {"lib/": tmp_path / "lib"}
    output = build(compiler, 'import "B.sol"; import "lib/L.sol";', {"B.sol": "// é\ncontract B {}"}, libraries)
    assert set(output["contracts"]) == {"B.sol", "lib/L.sol"}
    for name in ("B.sol", "lib/../Secret.sol", tmp_path / "Secret.sol", "constructor"):
        assert "not found" in str(build(compiler, f'import "{name}";', {}, libraries)["errors"])


def test_a_source_that_exhausts_it_is_the_sources_fault(compiler):
    nested = "".join(f"struct S{n + 1} {{ S{n} a; S{n} b; }}" for n in range(40))
    with pytest.raises(CompilerOverrun):
        build(
            compiler,
            f"struct S0 {{ uint x; }} {nested} contract A {{ function f(S40 memory) external {{}} }}",
            seconds=1,
        )
    assert "A" in build(compiler, "contract A {}")["contracts"]["A.sol"]


SUITE = """import "forge-std/Test.sol";
contract A is Test {
    using stdStorage for StdStorage;
    function test_it(address token, uint x) external {
        deal(token, makeAddr("a"), bound(x, 1, 9));
        stdstore.target(token).sig("owner()").checked_write(x);
        vm.expectRevert(stdError.arithmeticError);
        assertApproxEqRel(x, 1, 2, StdStyle.red("far"));
        console2.log("x", x);
    }
}"""


def test_pruning_forge_std_changes_no_code_and_no_source_map(compiler, monkeypatch):
    outputs = {"A.sol": {"A": ["abi", "evm.deployedBytecode.object", "evm.deployedBytecode.sourceMap"]}}
    settings = {"remappings": REMAPPINGS, "outputSelection": outputs, "metadata": {"appendCBOR": False}}
    request = {"language": "Solidity", "sources": {"A.sol": {"content": SUITE}}, "settings": settings}
    libraries = {f"{prefix}/": source() for prefix, source in LIBRARIES.items()}
    whole = compiler.compile(request, {}, libraries, 30)
    asked, compile = [], compiler.compile
    monkeypatch.setattr(compiler, "compile", lambda *arguments: asked.append(arguments) or compile(*arguments))
    assert solc.compile_pruned(compiler, request, {}, libraries, 30)["contracts"] == whole["contracts"]
    ((_, files, _, _),) = asked
    assert "function" not in files["lib/forge-std/src/safeconsole.sol"]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"[]",
        b'{"language": "Solidity", "settings": {}, "sources": {"A.sol": {"urls": ["A.sol"]}}}',
        b'{"language": "Solidity", "settings": {"viaIR": true}, "sources": {}}',
        b'{"language": "Solidity", "settings": {"outputSelection": 1}, "sources": {}}',
    ],
)
def test_the_host_leaves_odd_or_slow_input_to_the_sandbox(body):
    assert solc.answer(solc.MARK + body) == b""


def test_a_shell_never_gets_a_graders_compiler():
    with borrow_compiler() as graders:
        pass
    with borrow_compiler(for_shells=True) as shells:
        assert shells is not graders
