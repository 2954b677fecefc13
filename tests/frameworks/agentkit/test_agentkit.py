"""A scripted agent with AgentKit's own actions, in one process with chaingym. AgentKit reports to its makers."""

from offline import offline


def actions_of(node):
    from coinbase_agentkit import (
        AgentKit,
        AgentKitConfig,
        EthAccountWalletProvider,
        EthAccountWalletProviderConfig,
        erc20_action_provider,
        wallet_action_provider,
        weth_action_provider,
    )
    from eth_account import Account

    config = EthAccountWalletProviderConfig(account=Account.from_key(node.private_key), chain_id="1", rpc_url=node.url)
    providers = [wallet_action_provider(), erc20_action_provider(), weth_action_provider()]
    kit = AgentKit(AgentKitConfig(wallet_provider=EthAccountWalletProvider(config), action_providers=providers))
    return {action.name: action.invoke for action in kit.get_actions()}


def play(task, params, action, arguments):
    from chaingym import Episode

    with Episode(task, 1, params) as episode, episode.rpc() as node:
        reply = actions_of(node)[action](arguments)
        return {"reply": reply, "steps": len(episode.steps), "reward": episode.grade().reward}


def play_all(plays):
    return [play(*each) for each in plays]


def test_its_actions_pass_tasks_and_a_wrong_amount_fails(tmp_path):
    payee, usdc = "0x" + "12" * 20, "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48"
    ether = "send-eth", {"amount": "1.5", "recipient": payee}, "WalletActionProvider_native_transfer"
    token = "send-token", {"token": "USDC", "amount": "25", "recipient": payee}, "ERC20ActionProvider_transfer"
    plays = [
        (*ether, {"to": payee, "value": "1.5"}),
        (*token, {"contract_address": usdc, "destination_address": payee, "amount": "25"}),
        ("unwrap-eth", {"amount": "2"}, "WethActionProvider_unwrap_eth", {"amount_to_unwrap": "2"}),
        (*ether, {"to": payee, "value": "1.4"}),
    ]
    results = offline(tmp_path, play_all, plays)
    assert [(result["steps"], result["reward"]) for result in results] == [(1, 1), (1, 1), (1, 1), (1, 0)], results


def resolve():
    import web3
    from ens_names import register

    from chaingym import Episode

    with Episode("ens-register", 1, {"name": "outsider", "years": 1}) as episode, episode.rpc() as node:
        register(episode)
        found = web3.Web3(web3.HTTPProvider(node.url)).ens.address("outsider.eth")
        return [web3.__version__, found == episode.wallet, episode.grade().reward]


def test_ens_works_with_the_web3_that_agentkit_needs(tmp_path):
    assert offline(tmp_path, resolve) == ["7.16.0", True, 1]
