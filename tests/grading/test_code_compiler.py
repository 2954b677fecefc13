"""The resident compiler."""

import signal

import pytest

from chaingym.toolchain.solc_resident import CompilerOverrun, ResidentCompiler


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
