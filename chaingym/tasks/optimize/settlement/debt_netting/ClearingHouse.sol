// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

import {IERC20Metadata} from "@openzeppelin/contracts/token/ERC20/extensions/IERC20Metadata.sol";
import {Strings} from "@openzeppelin/contracts/utils/Strings.sol";
import {Desk, IERC20, SafeERC20} from "../Desk.sol";

/// A stand-in for a clearing house, which its members have approved. It books the plan's payments round by round,
/// charges each member for the most credit that it needed, and then transfers the closing balances.
contract ClearingHouse is Desk {
    using SafeERC20 for IERC20;

    /// The fee is in dollars.
    struct Terms {
        IERC20[3] tokens;
        uint256 collateralPercent;
        uint256 largestRound;
        uint256 instalmentFee;
    }

    /// A member, and the price of its credit.
    struct Member {
        address account;
        uint256 creditBps;
    }

    /// Its amount is in dollars, and is what is left to pay. It waits for no other debt if `waitsFor` is negative.
    struct Debt {
        uint256 debtor;
        uint256 creditor;
        uint256 token;
        uint256 amount;
        bool divisible;
        int256 waitsFor;
    }

    /// A member's balances in dollars, and its highest exposure so far in cents.
    struct Position {
        int256[3] balances;
        uint256 peak;
    }

    /// A plan's entry is a payment, `DEBT * debt + amount`, plus `NETTED` if it joins the round of the one before it.
    uint256 private constant DEBT = 1e7;
    uint256 private constant NETTED = 1e12;

    constructor(address solver_, address book_) Desk(solver_, book_) {}

    function carryOut(uint256[] calldata plan) internal override returns (uint256 cost) {
        (Terms memory terms, Member[] memory members, Debt[] memory debts) =
            abi.decode(book.code, (Terms, Member[], Debt[]));
        Position[] memory positions = new Position[](members.length);
        for (uint256 start; start < plan.length;) {
            uint256 end = start + 1;
            while (end < plan.length && plan[end] >= NETTED) end++;
            if (end - start > terms.largestRound) refuse("too many payments are in the round at entry ", start);
            cost += 1e6 * playRound(plan[start:end], terms, debts, positions);
            start = end;
        }
        for (uint256 id; id < debts.length; id++) {
            if (debts[id].amount > 0) refuse("the plan does not pay all of debt ", id);
        }
        for (uint256 i; i < members.length; i++) {
            cost += positions[i].peak * members[i].creditBps;
        }
        for (uint256 token; token < 3; token++) {
            close(terms.tokens[token], token, members, positions);
        }
    }

    /// Book a round's payments, record the exposures that they leave, and return the round's fees in dollars.
    function playRound(uint256[] calldata round, Terms memory terms, Debt[] memory debts, Position[] memory positions)
        private
        pure
        returns (uint256 fees)
    {
        for (uint256 i; i < round.length; i++) {
            if (!pay(round[i] % NETTED / DEBT, round[i] % DEBT, debts, positions)) fees += terms.instalmentFee;
        }
        // A payment can raise only its debtor's exposure.
        for (uint256 i; i < round.length; i++) {
            Position memory position = positions[debts[round[i] % NETTED / DEBT].debtor];
            int256 exposure;
            for (uint256 token; token < 3; token++) {
                int256 balance = position.balances[token];
                exposure -= balance * (balance < 0 ? int256(100) : int256(terms.collateralPercent));
            }
            if (exposure > int256(position.peak)) position.peak = uint256(exposure);
        }
    }

    /// Book a payment, and return whether its debt is now paid in full.
    function pay(uint256 id, uint256 amount, Debt[] memory debts, Position[] memory positions)
        private
        pure
        returns (bool)
    {
        if (id >= debts.length) refuse("there is no debt ", id);
        Debt memory debt = debts[id];
        if (amount == 0 || amount > debt.amount) refuse("a payment is 0, or more than is left of debt ", id);
        if (amount < debt.amount && !debt.divisible) refuse("only a whole payment is allowed for debt ", id);
        if (debt.waitsFor >= 0 && debts[uint256(debt.waitsFor)].amount > 0) refuse("it is too early to pay debt ", id);
        debt.amount -= amount;
        positions[debt.debtor].balances[debt.token] -= int256(amount);
        positions[debt.creditor].balances[debt.token] += int256(amount);
        return debt.amount == 0;
    }

    /// Collect the overdrafts in one token, and pay out the other balances.
    function close(IERC20 coin, uint256 token, Member[] memory members, Position[] memory positions) private {
        uint256 unit = 10 ** IERC20Metadata(address(coin)).decimals();
        for (uint256 i; i < members.length; i++) {
            int256 balance = positions[i].balances[token];
            if (balance < 0) coin.safeTransferFrom(members[i].account, address(this), uint256(-balance) * unit);
        }
        for (uint256 i; i < members.length; i++) {
            int256 balance = positions[i].balances[token];
            if (balance > 0) coin.safeTransfer(members[i].account, uint256(balance) * unit);
        }
    }

    function refuse(string memory reason, uint256 index) private pure {
        revert(string.concat(reason, Strings.toString(index)));
    }
}
