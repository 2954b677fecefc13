// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Amm, Base} from "./Base.sol";

/// These pass with any of the flaws planted.
contract Behaviour is Base {
    function test_liquidity__the_first_deposit() public {
        pool = Amm(deploy("Pool", abi.encode(tokens, TREASURY)));
        require(pool.cumulative() == 0);
        refused(user).add(1000, 1001, 0);
        require(by(user).add(2000, 3000, 1449) == 1449 && pool.totalShares() == 2449 && pool.sharesOf(user) == 1449);
        balanced();
    }

    function test_liquidity__in_proportion() public {
        tokens[0].mint(address(pool), 1e18);
        refused(user).add(4e18, 1, 0);
        refused(user).add(2e18, 9e18, 3e18 + 1);
        require(by(user).add(2e18, 9e18, 3e18) == 3e18 && by(user).add(9e18, 9, 0) == 6);
        require(tokens[0].balanceOf(user) == RICH - 2e18 - 4 && tokens[1].balanceOf(user) == RICH - 4.5e18 - 9);
        refused(user).remove(3e18 + 7);
        by(user).remove(3e18 + 6);
        require(tokens[0].balanceOf(user) == RICH && tokens[1].balanceOf(user) == RICH && pool.sharesOf(user) == 0);
    }

    function test_liquidity__withdrawals_round_down() public {
        by(FOUNDER).remove(5);
        require(pool.reserves(0) == 4e18 - 3 && pool.reserves(1) == 9e18 - 7 && pool.totalShares() == 6e18 - 5);
        balanced();
    }

    function test_liquidity__a_deposit_is_seen_whole() public {
        whole(abi.encodeCall(Amm.add, (4e18, 9e18, 0)));
    }

    function test_trading__a_trade_is_seen_whole() public {
        whole(abi.encodeCall(Amm.sell, (0, 1e18, 0)));
    }

    function test_trading__sell() public fuzz(6) {
        (uint256 side, uint256 amountIn) = (pick(0, 1), draw(10, 1e24));
        uint256 net = amountIn - up(amountIn * paramUint("fee_bps"), 10_000);
        uint256 amountOut = net * pool.reserves(1 - side) / (pool.reserves(side) + net);
        refused(user).sell(side, amountIn, amountOut + 1);
        require(by(user).sell(side, amountIn, amountOut) == amountOut);
        traded(side, amountIn, amountOut);
    }

    function test_trading__buy() public {
        uint256 cost = gross(4e18);
        refused(user).buy(0, 9e18, RICH);
        refused(user).buy(0, 0, RICH);
        refused(user).sell(1, 2, 0);
        require(by(user).buy(0, 4.5e18, cost) == cost);
        traded(0, cost, 4.5e18);
    }

    function test_trading__the_cut_is_the_treasurys() public {
        by(user).sell(1, 1e18, 0);
        uint256 cut = pool.owed(1);
        tokens[1].mint(address(pool), 77);
        by(address(0xb0b)).skim(1);
        by(user).collect(1);
        require(tokens[1].balanceOf(address(0xb0b)) == 77 && tokens[1].balanceOf(TREASURY) == cut && pool.owed(1) == 0);
        balanced();
    }

    function test_loans__repaid_with_the_fee() public fuzz(4) {
        uint256 amount = draw(1, 9e18);
        uint256 fee = up(amount * paramUint("loan_bps"), 10_000);
        refused(user).loan(1, 9e18 + 1);
        trader.plan(1, "");
        refused(user).loan(1, amount);
        trader.plan(0, "");
        by(user).loan(1, amount);
        require(trader.quoted() == fee && pool.reserves(1) == 9e18 + fee);
        balanced();
    }

    function test_loans__stop_at_the_reserve() public {
        tokens[1].mint(address(pool), 1);
        refused(user).loan(1, 9e18 + 1);
    }

    function test_loans__not_repaid_through_the_pool() public {
        bytes[3] memory calls = [
            abi.encodeCall(Amm.add, (4e18, 9e18, 0)),
            abi.encodeCall(Amm.sell, (0, 4e18, 0)),
            abi.encodeCall(Amm.buy, (0, 4.5e18, RICH))
        ];
        for (uint256 i; i < calls.length; i++) {
            trader.plan(1e18, calls[i]);
            refused(user).loan(0, 1e18);
        }
    }

    function test_accumulator__follows_trades_and_deposits() public fuzz(2) {
        (uint256 sum, uint256 time) = (0, 1000);
        for (uint256 step; step < 8; step++) {
            uint256 wait = pick(0, 5000);
            sum += price() * wait;
            vm.warp(time += wait);
            require(pool.cumulative() == sum);
            if (step % 4 == 0) by(user).sell(pick(0, 1), pick(1e15, 1e18), 0);
            else if (step % 4 == 1) by(user).buy(pick(0, 1), pick(1e15, 1e17), RICH);
            else if (step % 4 == 2) by(user).add(pick(1e15, 1e18), 1e18, 0);
            else by(FOUNDER).remove(pick(1e15, 1e18));
            require(pool.cumulative() == sum);
        }
    }
}
