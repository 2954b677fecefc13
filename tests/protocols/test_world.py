import json
import socket
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import astuple
from pathlib import Path

import pytest
from web3 import Web3

from chaingym.authoring.artifacts import compiled
from chaingym.authoring.builder import Builder
from chaingym.authoring.tokens import TOKENS, USDC, USDT, WETH, deal
from chaingym.errors import InfrastructureError, UsageError
from chaingym.networks.evm.abi import calldata, checksum, keccak, mapping_slot
from chaingym.networks.evm.builder import account
from chaingym.networks.evm.chain import Chain
from chaingym.networks.evm.errors import Reverted
from chaingym.networks.evm.keys import Key
from chaingym.networks.evm.stored import load
from chaingym.networks.evm.world import ETH
from chaingym.protocols.aave import deployment as aave
from chaingym.protocols.create2 import deployment as create2
from chaingym.protocols.multicall3 import deployment as multicall3
from chaingym.protocols.permit2 import deployment as permit2
from chaingym.protocols.uniswap import v2, v3
from chaingym.tasks.world import export_state, world
from chaingym.tasks.world.build import build
from chaingym.tasks.world.declared import built_in_order
from chaingym.toolchain import foundry
from chaingym.toolchain.process import running

MAINNET = json.loads((Path(__file__).parents[1] / "data" / "mainnet-code-hashes.json").read_text())["contracts"]
SAME = [
    *("WETH", "Permit2", "UniswapV2Factory", "UniswapV2Router02", "UniswapV2Pair USDC/WETH", "UniswapV3Factory"),
    *("SwapRouter", "SwapRouter02", "NonfungiblePositionManager", "Quoter", "QuoterV2"),
    *("UniswapV3Pool USDC/WETH 0.05%", "PoolManager"),
]
KEY = Key.derive("world tests")
USER, OTHER = KEY.address, account("other")
NEVER = 2**40
APPROVE, TRANSFER = "approve(address,uint256)", "transfer(address,uint256)"
QUOTE = "quoteExactInputSingle(address,address,uint24,uint256,uint160)(uint256)"


@pytest.fixture
def chain():
    chain = Chain(world())
    chain.patch(deal(ETH, USER, 2000 * 10**18))
    return chain


def held(chain, token, holder=USER):
    return chain.balance(holder) if token == ETH else chain.read(token.address, "balanceOf(address)(uint256)", holder)


@pytest.mark.parametrize("name", SAME)
def test_code_is_mainnets(chain, name):
    code = bytes.fromhex(chain.code(MAINNET[name]["address"])[2:])
    assert "0x" + keccak(code.rstrip(b"\0")).hex() == MAINNET[name]["keccak"]


def test_a_second_build_has_the_same_hash(tmp_path):
    build(tmp_path, built_in_order())
    again = load(tmp_path)
    assert again.hash == world().hash
    assert list(map(astuple, again.contracts.values())) == list(map(astuple, world().contracts.values()))


def test_a_warm_load_does_not_import_the_builder():
    world()
    code = "import sys; from chaingym.tasks.world import world; world(); print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not modules & {"chaingym.tasks.world.build", "web3", "rattler", "eth_account"}


def test_listed_contracts_have_readable_abis_and_true_decimals(chain):
    for contract in world().contracts.values():
        assert chain.code(contract.address) != "0x"
        assert contract.functions | contract.events | contract.errors or not contract.abi
        if contract.token:
            assert chain.read(contract.address, "decimals()(uint256)") == contract.token.decimals
    assert world().contracts[USDT.address].stand_in
    assert not world().contracts[USDC.address].stand_in


@pytest.mark.parametrize("token", TOKENS, ids=lambda token: token.symbol)
def test_deal_sets_a_balance(chain, token):
    for raw in (12_345, 0):
        chain.patch(deal(token, OTHER, raw))
        assert held(chain, token, OTHER) == raw


@pytest.mark.parametrize("token", [WETH, USDC, USDT], ids=lambda token: token.symbol)
def test_the_supply_covers_the_pools(chain, token):
    listed = sum(held(chain, token, address) for address in world().contracts)
    assert 0 < listed < chain.read(token.address, "totalSupply()(uint256)")


def test_usdt_returns_nothing_and_approves_only_through_zero(chain):
    chain.patch(deal(USDT, USER, 10))
    assert chain.transact(USER, USDT.address, TRANSFER, OTHER, 4).output == b""
    assert chain.transact(USER, USDT.address, APPROVE, OTHER, 5).output == b""
    for refused in (calldata(APPROVE, OTHER, 6), calldata(TRANSFER, OTHER, 7)):
        with pytest.raises(Reverted):
            chain.call(USDT.address, refused, USER)
    for allowance in (0, 6):
        chain.transact(USER, USDT.address, APPROVE, OTHER, allowance)
    assert chain.storage(USDT.address, mapping_slot(5, USER, OTHER)) == 6


def test_usdc_takes_a_permit_signed_for_mainnet(chain):
    domain = chain.read(USDC.address, "DOMAIN_SEPARATOR()(bytes32)")
    assert domain.hex() == "06c37168a7db5138defc7866392bb87a741f9b3d104deb5094588ce041cae335"
    kind = chain.read(USDC.address, "PERMIT_TYPEHASH()(bytes32)")
    fields = calldata("f(address,address,uint256,uint256,uint256)", USER, OTHER, 7, 0, NEVER)[4:]
    signature = KEY.sign(keccak(b"\x19\x01" + domain + keccak(kind + fields)))
    chain.transact(
        USER, USDC.address, "permit(address,address,uint256,uint256,bytes)", USER, OTHER, 7, NEVER, signature
    )
    assert chain.read(USDC.address, "allowance(address,address)(uint256)", USER, OTHER) == 7


def test_multicall3_and_the_create2_deployer_work(chain):
    calls = [(permit2.PERMIT2, calldata("DOMAIN_SEPARATOR()"))]
    _, (domain,) = chain.read(multicall3.MULTICALL3, "aggregate((address,bytes)[])(uint256,bytes[])", calls)
    assert domain.hex() == "866a5aba21966af95d6c7ab78eb2b2fc913915c28be3b9aa07cc04ff903e3f28"
    (created,) = chain.transact(USER, create2.DEPLOYER, bytes(32) + bytes.fromhex("60015ff3")).created
    assert chain.code(created) == "0x00"


@pytest.mark.parametrize("router", [v2.ROUTER, v3.SWAP_ROUTER, v3.SWAP_ROUTER_02])
@pytest.mark.parametrize("token", [USDC, USDT], ids=lambda token: token.symbol)
def test_each_router_swaps_a_thousand_ether(chain, router, token):
    amount, path = 1000 * 10**18, (WETH.address, token.address)
    single = "exactInputSingle((address,address,uint24,address,{}uint256,uint256,uint160))"
    call = {
        v2.ROUTER: calldata("swapExactETHForTokens(uint256,address[],address,uint256)", 0, path, USER, NEVER),
        v3.SWAP_ROUTER: calldata(single.format("uint256,"), (*path, 500, USER, NEVER, amount, 0, 0)),
        v3.SWAP_ROUTER_02: calldata(single.format(""), (*path, 3000, USER, amount, 0, 0)),
    }[router]
    receipt = chain.transact(USER, router, call, value=amount)
    assert 0.85 < held(chain, token) / token.for_usd(1000 * int(WETH.usd)) < 1
    assert all((log.topics[0], len(log.topics)) in world().contracts[log.address].events for log in receipt.logs)


def test_every_pool_quotes_the_listed_price(chain):
    for a, b, fee in v3.POOLS:
        found = chain.read(v3.FACTORY, "getPool(address,address,uint24)(address)", a.address, b.address, fee)
        assert found == v3.pool_address(b.address, a.address, fee)
        quote = chain.read(v3.QUOTER, QUOTE, a.address, b.address, fee, a.for_usd(100), 0)
        assert quote == pytest.approx(b.for_usd(100) * (1 - fee / 10**6), rel=1e-4)
        second = "quoteExactInputSingle((address,address,uint256,uint24,uint160))(uint256)"
        assert chain.read(v3.QUOTER_V2, second, (a.address, b.address, a.for_usd(100), fee, 0)) == quote
    for a, b in v2.PAIRS:
        path = a.address, b.address
        assert chain.read(v2.FACTORY, "getPair(address,address)(address)", *path) == v2.pair_address(*path[::-1])
        _, quote = chain.read(v2.ROUTER, "getAmountsOut(uint256,address[])(uint256[])", a.for_usd(100), path)
        assert quote == pytest.approx(b.for_usd(100) * 0.997, rel=1e-4)


def test_aave_has_the_addresses_of_its_address_book_at_our_block(chain):
    by_name = {contract.name: checksum(address) for address, contract in world().contracts.items()}
    assert by_name["WrappedTokenGatewayV3"] == "0xd01607c3C5eCABa394D8be377a08590149325722"
    assert by_name["AaveProtocolDataProvider"] == "0x497a1994c46d4f6C864904A9f1fac6328Cb7C8a6"
    assert chain.read(aave.PROVIDER, "getPoolDataProvider()(address)") == aave.DATA_PROVIDER


@pytest.mark.parametrize("gateway", aave.GATEWAYS)
def test_each_aave_gateway_lends_and_borrows_ether(chain, gateway):
    functions = {function.name: function for function in world().contracts[gateway].functions.values()}
    mode = [] if gateway in (aave.GATEWAY, aave.OLD_GATEWAYS["2024-10"]) else [aave.VARIABLE]
    a_token, debt, everything = aave.RESERVES[0].a_token, aave.RESERVES[0].debt_token, 2**256 - 1

    def send(name, *args, value=0):
        before = held(chain, ETH)
        receipt = chain.transact(USER, gateway, functions[name].encode([aave.POOL, *args]), value=value)
        return (held(chain, ETH) + receipt.fee - before) / 10**18

    chain.transact(USER, a_token.address, APPROVE, gateway, everything)
    chain.transact(USER, debt.address, "approveDelegation(address,uint256)", gateway, everything)
    assert send("depositETH", USER, 0, value=10 * 10**18) == -10
    assert send("borrowETH", 10**18, *mode, 0) == 1
    assert send("repayETH", everything, *mode, USER, value=2 * 10**18) == pytest.approx(-1)
    assert send("withdrawETH", everything, USER) == pytest.approx(10)
    assert held(chain, a_token) == held(chain, debt) == held(chain, ETH, gateway) == 0


def test_a_position_describes_itself(chain):
    assert chain.read(v3.POSITION_MANAGER, "tokenURI(uint256)(string)", 1).startswith("data:application/json")


def test_the_export_works_in_a_plain_anvil(tmp_path):
    export_state(tmp_path / "state.json")
    ipc = str(tmp_path / "ipc")
    with running([foundry.program("anvil"), "--load-state", "state.json", "--ipc", ipc, "-p0", "-q"], cwd=tmp_path):
        for _ in range(600):
            with socket.socket(socket.AF_UNIX) as probe:
                if not probe.connect_ex(ipc):
                    break
            time.sleep(0.05)
        eth = Web3(Web3.IPCProvider(ipc)).eth
        user = eth.accounts[0]
        swap = "swapExactETHForTokens(uint256,address[],address,uint256)"
        data = calldata(swap, 0, (WETH.address, USDC.address), user, NEVER)
        sent = eth.send_transaction({"from": user, "to": checksum(v2.ROUTER), "value": 10**18, "data": data})
        assert eth.wait_for_transaction_receipt(sent).status == 1
        balance = eth.call({"to": checksum(USDC.address), "data": calldata("balanceOf(address)", user)})
        assert int.from_bytes(balance) == pytest.approx(USDC.for_usd(2620), rel=0.01)


def test_an_export_that_cannot_be_written_says_why(tmp_path):
    with pytest.raises(UsageError, match="No such file"):
        export_state(tmp_path / "missing" / "state.json")


def test_the_builder_compiles_links_and_places(tmp_path):
    (tmp_path / "vendor").mkdir()
    (tmp_path / "vendor" / "Twice.sol").write_text(
        'import "./Two.sol"; library Twice { function of_(uint x) public pure returns (uint) { return TWO * x; } }'
    )
    (tmp_path / "vendor" / "Two.sol").write_text("uint constant TWO = 2;")
    (tmp_path / "Main.sol").write_text(
        'import {Twice} from "@lib/Twice.sol"; contract Main { address public immutable self = address(this);'
        "uint public value; constructor(uint x) { value = Twice.of_(x); } }"
    )
    found = compiled("Main.sol", "@lib/Twice.sol", root=tmp_path, imports={"@lib/": tmp_path / "vendor"})
    with closing(Builder()) as builder:
        with pytest.raises(ValueError, match="Link Twice"):
            builder.place(OTHER, found["Main"], 21)
        builder.place(OTHER, found["Main"].link(Twice=builder.create(found["Twice"])), 21)
        assert (builder.read(OTHER, "self()(address)"), builder.read(OTHER, "value()(uint256)")) == (OTHER, 42)
        with pytest.raises(InfrastructureError, match="missing"):
            builder.send(OTHER, "missing()")
