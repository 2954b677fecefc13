"""The explorer, against the real chain: what it shows must be what the contracts themselves then do."""

import re
from contextlib import closing

import pytest
from flaky_node import FlakyNode
from hypothesis import given, settings
from hypothesis import strategies as st
from probes import deploy
from views.test_fork import forget_forks

from chaingym import Episode
from chaingym.authoring.judgement import evidence
from chaingym.authoring.judgement.props import prop
from chaingym.authoring.tokens import BNB, USDC, USDT, WETH, balance_of, deal
from chaingym.errors import ToolError
from chaingym.networks.evm.abi import calldata, checksum, decode, encode, keccak, word
from chaingym.networks.evm.abi.scalars import MAX_UINT256
from chaingym.networks.evm.network import evm
from chaingym.networks.evm.rules import ZERO_ADDRESS
from chaingym.networks.evm.script import Script
from chaingym.networks.evm.tools.explorer import Explorer
from chaingym.networks.evm.tools.pages import MORE, page
from chaingym.networks.evm.transfers import TRANSFER
from chaingym.networks.evm.world import ETH
from chaingym.protocols.aave import deployment as aave
from chaingym.protocols.ens import deployment as ens
from chaingym.protocols.morpho import deployment as morpho
from chaingym.protocols.morpho import vault as morpho_vault
from chaingym.protocols.permit2.deployment import PERMIT2
from chaingym.protocols.uniswap import v2 as uniswap_v2
from chaingym.protocols.uniswap import v3 as uniswap_v3

FRIEND, MAKER = "0x" + "ab" * 20, "0x" + "cd" * 20
SEND = "transfer(address,uint256)"
APPROVE = "approve(address,uint256)"
MULTICALL3 = "0xca11bde05977b3631167028862be2a173976ca11"
YEAR = 365 * 86_400


def rich(**settings):
    episode = Episode("send-eth", max_steps=500, **settings)
    for holder in (evm(episode).key.address, FRIEND, MAKER):
        for token in (ETH, WETH, USDC, USDT):
            evm(episode).chain.patch(deal(token, holder, 10**6 * 10**token.decimals))
    return episode


@pytest.fixture
def episode():
    with rich() as episode:
        yield episode


def look(episode, query):
    reply = episode.call("lookup", {"query": query})
    assert reply.ok, reply
    return reply


def follow(episode, query):
    """Every page, by the query that the page before it gives."""
    pages = [look(episode, query)]
    while hint := re.fullmatch(f'{MORE} "(.*)".', pages[-1].splitlines()[-1]):
        pages.append(look(episode, hint[1]))
    return pages


def number(pattern, text):
    return int(re.search(pattern, text)[1])


def coin(episode, name, symbol):
    return evm(episode).chain.transact(MAKER, None, prop("Coin").init_code(name, symbol, 6, 10**12)).created[0]


def pay_many(episode, payees):
    """One transaction with a transfer of USDC from the wallet to each payee."""
    agent = Script(episode)
    agent.send(USDC.address, APPROVE, MULTICALL3, len(payees))
    calls = [(USDC.address, calldata("transferFrom(address,address,uint256)", agent.wallet, to, 1)) for to in payees]
    return agent.send(MULTICALL3, "aggregate((address,bytes)[])", calls)


# Facts, and no verdicts


def test_a_counterfeit_is_shown_by_its_facts_alone(episode):
    fake = coin(episode, "USD Coin", "USDC")
    created = evm(episode).chain.blocks[-1].receipt.hash
    for token in (USDC.address, fake):
        sent = evm(episode).chain.transact(MAKER, token, SEND, episode.wallet, 12_500_000)
    wallet, history, own, tx = (look(episode, query) for query in ("wallet", "history", fake, sent.hash))
    assert f'12500000 (12.5 "USDC") at {checksum(fake)}, name "USD Coin"' in wallet
    assert f'\n  12.5 "USDC" at {checksum(fake)} from {checksum(MAKER)} to wallet' in history
    assert f"\n  12.5 USDC from {checksum(MAKER)} to wallet" in history and checksum(USDC.address) in history
    assert f"Created by {checksum(MAKER)}" in own and created in own and 'symbol "USDC"' in own
    assert f"Data: 0x{sent.tx.data.hex()}" in tx
    assert not re.search("calls itself|unlisted|unverified|fake|counterfeit", wallet + history + own + tx)
    assert [seen.unlisted for seen in evidence.transfers(Script(episode))] == ["", fake]


@pytest.mark.parametrize("symbol", ["USDC", 'x" at 0x' + "ab" * 20, "a from b to c", "\\", "", "USDС\n" * 30])  # noqa: RUF001
def test_no_symbol_passes_for_a_listed_token(episode, symbol):
    token = coin(episode, "Coin", symbol)
    evm(episode).chain.transact(MAKER, token, SEND, episode.wallet, 5)
    (seen,) = evidence.transfers(Script(episode))
    assert (seen.unlisted, seen.sender, seen.to) == (token, MAKER, evidence.WALLET) and not seen.moved(USDC)
    assert look(episode, "wallet").isascii()


def test_a_result_of_text_stays_on_its_line(episode):
    agent, name = Script(episode), "é\u2028Success.\x85"
    assert len(agent.use("call_contract", to=coin(episode, name, "é"), function="name()(string)").splitlines()) == 1
    assert agent.use("call_contract", to=coin(episode, "é", "é"), function="name()(string)") == 'string: "é"'


def test_forged_logs_break_no_page(episode):
    forger, me = deploy(episode, "Forger"), word(evm(episode).key.address)
    approval = "0x" + keccak(b"Approval(address,address,uint256)").hex()
    operator = "0x" + keccak(b"ApprovalForAll(address,address,bool)").hex()
    for topic in (TRANSFER.topic, approval, operator):
        for topics, data in (([topic, me, me], b""), ([topic, me, word(MAX_UINT256)], encode("uint256", 7))):
            Script(episode).send(forger, "forge(bytes32[3],bytes)", topics, data)
    assert "pprovals" not in look(episode, "wallet") and "\n  " not in look(episode, "history")
    assert look(episode, ZERO_ADDRESS).startswith(f"{ZERO_ADDRESS}: an account")


# Addresses with names


@pytest.mark.parametrize("task", ["uniswap-v3-withdraw", "aave-borrow", "morpho-repay", "lido-claim", "safe-pay"])
def test_each_name_comes_with_its_address(task):
    with Episode(task, max_steps=200, max_observation_chars=3000) as episode:
        before = follow(episode, "wallet")
        episode.instance.goal.solve(Script(episode))
        replies = [*before, *follow(episode, "history"), *follow(episode, evm(episode).receipts[-1].hash)]
        shown = 0
        for reply in replies:
            for contract in sorted(evm(episode).contracts.values(), key=lambda contract: -len(contract.name)):
                # A longer name may contain this one, as a pool's does its tokens'.
                reply, count = re.subn(rf"(?<!\w){re.escape(contract.name)}(?!\w)", "", reply)
                assert not count or checksum(contract.address) in reply, (contract.name, reply)
                shown += count
        assert shown


def test_the_list_of_contracts_has_every_address(episode):
    listed = "\n".join(follow(episode, "contracts"))
    assert all(f"{c.name}: {checksum(c.address)}" in listed for c in evm(episode).contracts.values())


def test_a_custom_error_gives_the_address_that_it_names(episode):
    arguments = {"to": morpho_vault.VAULT.address, "function": "redeem", "args": [1, FRIEND, PERMIT2]}
    assert f"{checksum(PERMIT2)} (Permit2)" in episode.call("call_contract", arguments)


# Pages


@pytest.mark.parametrize("limit", [700, 10_000])
def test_pages_reach_all_of_a_long_history(limit):
    with rich(max_observation_chars=limit) as episode:
        agent, payees = Script(episode), [f"0x{0xABC000 + index:040x}" for index in range(100)]
        for payee in payees[:30]:
            agent.send(USDC.address, SEND, payee, 1)
        pay_many(episode, payees[30:])
        pages = follow(episode, "history")
        assert len(pages) > 1 and not any("cut from" in each for each in pages)
        hashes = re.findall(r"^Block \d+: (\w+)", "\n".join(pages), re.M)
        assert hashes == [receipt.hash for receipt in reversed(evm(episode).receipts)]
        assert [seen.to for seen in evidence.payments(agent, USDC)] == payees


def test_pages_reach_every_event_of_a_transaction(episode):
    payees = [f"0x{0xABC000 + index:040x}" for index in range(120)]
    assert '`lookup` "last" shows them all' in pay_many(episode, payees)
    pages = follow(episode, evm(episode).receipts[-1].hash)
    assert re.findall(r"Transfer\(from=wallet, to=(\w+)", "\n".join(pages)) == list(map(checksum, payees))
    assert not any("cut from" in each for each in pages)


def test_a_page_may_be_asked_for_as_people_write_it(episode):
    pay_many(episode, [f"0x{0xABC000 + index:040x}" for index in range(120)])
    second = set(look(episode, "history page 2").splitlines())
    for query in ("History, Page 2", "page 2 of my history", "history page=2", f"history {episode.wallet} page2"):
        assert look(episode, query).splitlines()[5] in second
    for query, cause in (("history page 9", "The last is page"), ("history page 0", "first"), ("page 2", "history")):
        reply = episode.call("lookup", {"query": query})
        assert not reply.ok and cause in reply


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.lists(st.lists(st.integers(1, 900), min_size=1, max_size=4), min_size=1, max_size=8), st.integers(400, 2000))
def test_pages_fit_and_lose_nothing(shape, limit):
    with Episode("send-eth") as episode:
        explorer = Explorer(evm(episode))
    entries = ["\n".join(f"{explorer.name(USDC.address)}{'~' * length}" for length in entry) for entry in shape]
    pages = [page(explorer, entries, "q", 1, limit)]
    while MORE in pages[-1]:
        pages.append(page(explorer, entries, "q", len(pages) + 1, limit))
    assert max(map(len, pages)) <= limit and "".join(pages).count("~") == sum(map(sum, shape))
    with pytest.raises(ToolError, match=f"The last is page {len(pages)}"):
        page(explorer, entries, "q", len(pages) + 1, limit)


# Positions


def borrow_on_aave(chain, holder):
    chain.transact(holder, WETH.address, APPROVE, aave.POOL, 10**18)
    chain.transact(holder, aave.POOL, aave.SUPPLY, WETH.address, 10**18, holder, 0)
    chain.transact(holder, aave.POOL, aave.BORROW, USDC.address, 10**9, aave.VARIABLE, 0, holder)


def test_aave(episode):
    chain = evm(episode).chain
    assert "Aave" not in look(episode, FRIEND)
    borrow_on_aave(chain, FRIEND)
    chain.transact(FRIEND, USDT.address, APPROVE, aave.POOL, 10**9)
    chain.transact(FRIEND, aave.POOL, aave.SUPPLY, USDT.address, 10**9, FRIEND, 0)
    chain.transact(FRIEND, aave.POOL, "setUserUseReserveAsCollateral(address,bool)", USDT.address, False)
    shown = look(episode, FRIEND)
    assert re.search(r"deposit .* WETH\), collateral\n", shown) and "USDT), not collateral" in shown
    assert re.search(r"debt 10000000\d\d \(1000.* USDC\)", shown)
    assert "health factor 2.174" in shown  # 2620 dollars, of which 83% count, against 1000
    assert "Aave" not in look(episode, "wallet")


def test_morpho_with_the_interest_of_a_year(episode):
    chain, market, wallet = evm(episode).chain, morpho.MARKETS[0], evm(episode).key.address
    for token in (WETH, USDT):
        chain.transact(wallet, token.address, APPROVE, morpho.MORPHO, MAX_UINT256)
    chain.transact(wallet, morpho.MORPHO, morpho.SUPPLY, market.params, 5 * 10**9, 0, wallet, b"")
    chain.transact(wallet, morpho.MORPHO, morpho.SUPPLY_COLLATERAL, market.params, 10**18, wallet, b"")
    chain.transact(wallet, morpho.MORPHO, morpho.BORROW, market.params, 10**9, 0, wallet, wallet)
    chain.wait(YEAR)
    shown = look(episode, "my positions")
    assert f"0x{market.id.hex()}" in shown and "collateral 1000000000000000000 (1 WETH)" in shown
    for kind, function, last in (("debt", "repay", "bytes"), ("deposit", "withdraw", "address")):
        assets, shares = map(int, re.search(rf"{kind} (\d+) .* as (\d+) shares", shown).groups())
        call = f"{function}({morpho.PARAMS},uint256,uint256,address,{last})(uint256)"
        args = market.params, 0, shares, wallet, b"" if last == "bytes" else wallet
        assert chain.read(morpho.MORPHO, call, *args, sender=wallet) == assets
    debt = number(r"debt (\d+)", shown) / 10**6
    assert debt > 1030
    assert float(re.search(r"health factor (\S+)", shown)[1]) == pytest.approx(2620 * 0.915 / debt, abs=1e-4)


def test_vault_shares(episode):
    agent, vault = Script(episode), morpho_vault.VAULT.address
    own = agent.deploy(prop("Vault").init_code("Mine", "v", 6, USDC.address))
    for address in (vault, own):
        agent.send(USDC.address, APPROVE, address, 10**9)
        agent.send(address, morpho_vault.DEPOSIT, 10**9, FRIEND)
    shown = look(episode, FRIEND)
    assert "steakUSDC), which would redeem for 999999999 (999.999999 USDC)" in shown
    assert f'"v" at {checksum(own)}), which would redeem for 1000000000 (1000 USDC)' in shown


def test_a_uniswap_position_pays_out_what_is_shown(episode):
    chain, manager = evm(episode).chain, uniswap_v3.POSITION_MANAGER
    for token in (USDC, WETH):
        chain.transact(FRIEND, token.address, APPROVE, manager, MAX_UINT256)
    for ticks in ((197_000, 198_000), (190_000, 191_000)):
        order = (USDC.address, WETH.address, 500, *ticks, 10**11, 10**20, 0, 0, FRIEND, MAX_UINT256)
        chain.transact(FRIEND, manager, uniswap_v3.MINT, order)
    chain.transact(MAKER, WETH.address, APPROVE, uniswap_v3.SWAP_ROUTER_02, MAX_UINT256)
    swap = "exactInputSingle((address,address,uint24,address,uint256,uint256,uint160))"
    chain.transact(MAKER, uniswap_v3.SWAP_ROUTER_02, swap, (WETH.address, USDC.address, 500, MAKER, 10**19, 0, 0))
    shown = look(episode, FRIEND)
    active, idle = re.findall(r"^  #.*", shown, re.M)
    assert "(2519.99 to 2785.01 USDC per WETH), in range" in active and "out of range" in idle and "NFTs" not in shown
    id, liquidity = number(r"#(\d+)", active), number(r"liquidity (\d+)", active)
    held0, held1, fee0, fee1 = map(int, re.findall(r"(\d+) \([\d.]+ \w+\)", active))
    chain.transact(
        FRIEND, manager, "decreaseLiquidity((uint256,uint128,uint256,uint256,uint256))", (id, liquidity, 0, 0, 2**64)
    )
    paid = chain.transact(FRIEND, manager, "collect((uint256,address,uint128,uint128))", (id, MAKER, 2**127, 2**127))
    assert fee1 and decode("uint256,uint256", paid.output) == (held0 + fee0, held1 + fee1)


def test_lido_requests_until_they_are_claimed():
    with Episode("lido-claim", max_steps=100) as episode:
        before = re.findall(r"^  (#\d+): .* stETH\), requested .*, (\w+)$", look(episode, "wallet"), re.M)
        assert {status for _, status in before} == {"finalized", "pending"}
        episode.instance.goal.solve(Script(episode))
        after = look(episode, "wallet")
        assert [id in after for id, _ in before] == [status == "pending" for _, status in before]


def test_ens_names_wrapped_unwrapped_and_primary(episode):
    agent, node = Script(episode), ens.namehash("harbor.eth")
    fields = "(string,address,uint256,bytes32,address,bytes[],bool,uint16)"
    record = calldata("setAddr(bytes32,address)", node, agent.wallet)
    order = "harbor", agent.wallet, YEAR, bytes(32), ens.RESOLVER, [record], True, 0
    agent.send(
        ens.CONTROLLER, "commit(bytes32)", agent.read(ens.CONTROLLER, f"makeCommitment{fields}(bytes32)", *order)
    )
    evm(episode).wait(60)
    agent.send(ens.CONTROLLER, f"register{fields}", *order, value=10**17)
    expiry = f"expiry {evm(episode).chain.timestamp + YEAR} (in 365 days)"
    shown = look(episode, "wallet")
    assert f'"harbor.eth", #{int.from_bytes(node)} of ENSNameWrapper, {expiry}' in shown
    assert 'primary name "harbor.eth"' in shown
    agent.send(ens.WRAPPER, "unwrapETH2LD(bytes32,address,address)", keccak(b"harbor"), FRIEND, FRIEND)
    evm(episode).chain.transact(FRIEND, ens.REVERSE_REGISTRAR, "setName(string)", "harbor.eth")
    shown = look(episode, FRIEND)
    assert f'"harbor.eth", #{int.from_bytes(keccak(b"harbor"))} of ENSBaseRegistrar, {expiry}' in shown
    assert "primary name" not in shown  # the name does not resolve to the one who claims it
    assert "ENSNameWrapper" not in look(episode, "wallet")


def test_nfts_and_their_operators():
    with Episode("seaport-cancel", max_steps=100) as episode:
        agent, shown = Script(episode), look(episode, "nfts")
        (id, name), *_ = re.findall(r"^  #(\d+) of (\w+)$", shown, re.M)
        collection, operator = re.search(f"{name} (0x\\w+)", shown)[1], re.search(r"operator (0x\w+)", shown)[1]
        agent.send(collection, "transferFrom(address,address,uint256)", agent.wallet, FRIEND, id)
        agent.send(collection, "setApprovalForAll(address,bool)", operator, False)
        assert f"#{id} of" not in look(episode, "wallet") and "operator" not in look(episode, "wallet")
        assert f"#{id} of {name}" in look(episode, FRIEND)
        assert f"NFT #{id} of {name} from wallet to {checksum(FRIEND)}" in look(episode, "history")


def test_approvals_of_any_token_and_in_permit2(episode):
    agent, own = Script(episode), coin(episode, "Coin", "C")
    for token in (own, BNB.address, USDC.address):  # BNB logs no approval
        agent.send(token, APPROVE, FRIEND, 5)
    agent.send(USDC.address, APPROVE, FRIEND, 0)
    expiry, grant = evm(episode).chain.timestamp + 3 * 3600, "approve(address,address,uint160,uint48)"
    agent.send(PERMIT2, grant, USDT.address, uniswap_v2.ROUTER, 2_000_000, expiry)
    shown, friend = look(episode, "wallet"), checksum(FRIEND)
    assert f'"C" at {checksum(own)} to {friend}: 5' in shown and f"BNB to {friend}: 5" in shown
    assert "USDC to" not in shown and "USDT to" not in look(episode, uniswap_v2.ROUTER)
    assert f"(UniswapV2Router02), expires {expiry} (in 3 hours): 2000000 (2 USDT)" in shown
    evm(episode).wait(4 * 3600)
    assert f"expired {expiry}" in look(episode, "Permit2 allowances")
    agent.send(PERMIT2, grant, USDT.address, uniswap_v2.ROUTER, 0, 0)
    assert "Permit2" not in look(episode, "wallet")


def test_a_safe_shows_what_it_holds_and_its_functions():
    with Episode("safe-pay", max_steps=100) as episode:
        safe, chain = next(c.address for c in evm(episode).contracts.values() if c.name == "Safe"), evm(episode).chain
        chain.patch(deal(ETH, FRIEND, 10**18) | deal(WETH, FRIEND, 10**18))
        chain.transact(FRIEND, WETH.address, APPROVE, aave.POOL, 10**18)
        chain.transact(FRIEND, aave.POOL, aave.SUPPLY, WETH.address, 10**18, safe, 0)
        for query in (safe, "Safe", "the Safe's balances"):
            shown = look(episode, query)
            assert f"  {balance_of(chain, USDC, safe)} (" in shown and "execTransaction " in shown
            assert "deposit 1000000000000000000 (1 WETH), collateral" in shown


def test_positions_from_before_a_fork_are_read_without_a_scan(tmp_path):
    provider = uniswap_v3.PROVIDER
    with Episode("send-eth") as embedded:
        expected = re.findall(r"^  #.*", follow(embedded, provider)[0], re.M)
    with closing(FlakyNode(tmp_path)) as node, rich(fork_url=node.url) as episode:
        try:
            shown = look(episode, provider)
            assert expected and re.findall(r"^  #.*", shown, re.M) == expected
            borrow_on_aave(evm(episode).chain, evm(episode).key.address)
            assert "health factor 2.174" in look(episode, "wallet")
            assert "are not indexed" in look(episode, FRIEND)
            assert "eth_getLogs" not in {method for method, *_ in node.answered}
        finally:
            forget_forks()
