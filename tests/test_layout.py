"""What import-linter cannot say of the package's layout."""

from graphlib import TopologicalSorter
from pathlib import Path

import grimp
import pytest

import chaingym
from chaingym.env.registry import load_task
from chaingym.tasks.fingerprint import covered

PACKAGE = Path(chaingym.__file__).parent
CAIRO, SOLIDITY = "build-bridge-attesters-cairo", "build-bridge-attesters-solidity"


def test_no_modules_import_each_other_in_a_circle():
    graph = grimp.build_graph("chaingym", cache_dir=None)
    graph.remove_import(importer="chaingym.env.task", imported="chaingym.env.episode")  # only for annotations
    imports = {module: graph.find_modules_directly_imported_by(module) - {module} for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports)


@pytest.mark.parametrize(
    ("file", "stale"),
    [
        ("env/verdict.py", {"send-eth", "aave-supply", "quiz-decimals", CAIRO, SOLIDITY}),
        ("protocols/aave/families/aave_supply.py", {"aave-supply"}),
        ("protocols/morpho/ledger.py", {"send-eth", "aave-supply"}),
        ("protocols/lido/lido.sol", {"send-eth", "aave-supply"}),
        ("authoring/safety/guards.py", {"send-eth", "aave-supply"}),
        ("networks/evm/tools/transactions.py", {"send-eth", "aave-supply"}),
        ("tasks/quiz/generators/decimals.py", {"quiz-decimals"}),
        ("toolchain/cairo/patches.mjs", {CAIRO}),
        ("results/record.py", set()),
    ],
)
def test_a_fingerprint_covers_what_the_reward_depends_on(file, stale):
    assert (PACKAGE / file).exists()
    ids = ["send-eth", "aave-supply", "quiz-decimals", CAIRO, SOLIDITY]
    assert {id for id in ids if PACKAGE / file in covered(load_task(id))} == stale
