// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

import {IERC20Metadata} from "@openzeppelin/contracts/token/ERC20/extensions/IERC20Metadata.sol";
import {Desk, IERC20, SafeERC20} from "../Desk.sol";

/// A stand-in for a clearing house, which its members have approved. The plan gives each debt's token.
contract ClearingHouse is Desk {
    using SafeERC20 for IERC20;

    struct Member {
        address account;
        uint256[3] fundingBps;
    }

    /// Its amount is in millionths of a dollar.
    struct Debt {
        uint256 debtor;
        uint256 creditor;
        uint256 amount;
        uint256[2] tokens;
    }

    constructor(address solver_, address book_) Desk(solver_, book_) {}

    function carryOut(uint256[] calldata plan) internal override returns (uint256 cost) {
        (IERC20[3] memory tokens, uint256 fee, Member[] memory members, Debt[] memory debts) =
            abi.decode(book.code, (IERC20[3], uint256, Member[], Debt[]));
        int256[3][] memory nets = net(plan, debts, members.length);
        for (uint256 token; token < 3; token++) {
            uint256 scale = 10 ** (IERC20Metadata(address(tokens[token])).decimals() - 6);
            for (uint256 i; i < members.length; i++) {
                if (nets[i][token] >= 0) continue;
                uint256 owed = uint256(-nets[i][token]);
                cost += fee + owed * members[i].fundingBps[token] / 10_000;
                tokens[token].safeTransferFrom(members[i].account, address(this), owed * scale);
            }
            for (uint256 i; i < members.length; i++) {
                if (nets[i][token] > 0) tokens[token].safeTransfer(members[i].account, uint256(nets[i][token]) * scale);
            }
        }
    }

    /// Return what each member is owed in each token, less what it owes.
    function net(uint256[] calldata plan, Debt[] memory debts, uint256 members)
        private
        pure
        returns (int256[3][] memory nets)
    {
        require(plan.length == debts.length, "the plan must give a token for each debt");
        nets = new int256[3][](members);
        for (uint256 i; i < debts.length; i++) {
            Debt memory debt = debts[i];
            require(plan[i] == debt.tokens[0] || plan[i] == debt.tokens[1], "a creditor does not take that token");
            nets[debt.debtor][plan[i]] -= int256(debt.amount);
            nets[debt.creditor][plan[i]] += int256(debt.amount);
        }
    }
}
