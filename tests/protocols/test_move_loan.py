"""A loan can be moved in one transaction, on a flash loan whose fee the new debt pays."""

from pathlib import Path

import pytest

from chaingym import Episode
from chaingym.authoring.artifacts import compiled
from chaingym.authoring.tokens import USDT, WETH
from chaingym.networks.evm.abi import calldata, encode
from chaingym.networks.evm.script import Script
from chaingym.protocols.aave.deployment import BORROW, POOL, SUPPLY, VARIABLE
from chaingym.protocols.aave.positions import delegate
from chaingym.protocols.morpho.deployment import MORPHO, PARAMS
from chaingym.protocols.morpho.positions import authorize


@pytest.mark.parametrize(("stranded", "outcome"), [(0, "pass"), (1, "fail")])
def test_by_a_flash_loan(stranded, outcome):
    artifact = compiled("FlashBatch.sol", root=Path(__file__).parent.parent / "contracts")["FlashBatch"]
    with Episode("move-loan", 0, {"market": "WETH/USDT", "source": "morpho", "amount": "10000"}) as episode:
        agent, goal = Script(episode), episode.instance.goal
        wallet, market, batch = agent.wallet, goal.market.params, agent.deploy(artifact.init_code(POOL))
        loan, fee = 10_010 * 10**6, 5_005_000
        authorize(agent, batch)
        delegate(agent, USDT, batch, loan + fee)
        repay = f"repay({PARAMS},uint256,uint256,address,bytes)"
        shares, approve = goal.debt.held(agent, wallet), "approve(address,uint256)"
        calls = [
            (USDT.address, calldata(approve, MORPHO, loan)),
            (MORPHO, calldata(repay, market, 0, shares, wallet, b"")),
            (USDT.address, calldata(approve, MORPHO, 0)),
            (
                MORPHO,
                calldata(f"withdrawCollateral({PARAMS},uint256,address,address)", market, goal.backing, wallet, batch),
            ),
            (WETH.address, calldata(approve, POOL, goal.backing)),
            (POOL, calldata(SUPPLY, WETH.address, goal.backing, wallet, 0)),
            (POOL, calldata(BORROW, USDT.address, loan + fee, VARIABLE, 0, wallet)),
            (USDT.address, calldata(approve, POOL, loan + fee)),
        ]
        params = encode("address[],bytes[]", *map(list, zip(*calls, strict=True)))
        agent.send(POOL, "flashLoanSimple(address,address,uint256,bytes,uint16)", batch, USDT.address, loan, params, 0)
        left = agent.read(USDT.address, "balanceOf(address)(uint256)", batch)
        sweep = encode(
            "address[],bytes[]", [USDT.address], [calldata("transfer(address,uint256)", wallet, left - stranded)]
        )
        agent.send(batch, "executeOperation(address,uint256,uint256,address,bytes)", batch, 0, 0, batch, sweep)
        authorize(agent, batch, False)
        assert episode.grade().outcome == outcome, episode.grade().checks
