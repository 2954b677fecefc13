// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

import {Strings} from "@openzeppelin/contracts/utils/Strings.sol";
import {Desk, IERC20, IPair, Pool, SafeERC20} from "../Desk.sol";

/// A stand-in for a fund that is being wound up. A token is named by the index of its holding, and the first is USDC.
contract BasketExit is Desk {
    using SafeERC20 for IERC20;

    struct Holding {
        IERC20 token;
        uint256 balance;
    }

    /// A dealer pays `bid` of USDC for each lot. An entry of `basket` is a token's amount times 256, plus its index.
    struct Dealer {
        uint256 maxLots;
        uint256 bid;
        uint256[] basket;
    }

    struct Venue {
        IPair pair;
        uint256[2] tokens;
        uint256[2] reserves;
    }

    /// `custodian` takes delivery for all dealers, and pays for them.
    struct Terms {
        uint256 marketValue;
        uint256 maxDealers;
        address custodian;
    }

    constructor(address solver_, address book_) Desk(solver_, book_) {}

    function carryOut(uint256[] calldata plan) internal override returns (uint256 shortfall) {
        (Terms memory terms, Holding[] memory holdings, Dealer[] memory dealers, Venue[] memory venues) =
            abi.decode(book.code, (Terms, Holding[], Dealer[], Venue[]));
        require(plan.length >= dealers.length, "the plan must give the lots of each dealer");
        require((plan.length - dealers.length) % 3 == 0, "each swap must have three numbers");
        for (uint256 i = dealers.length; i < plan.length; i += 3) {
            check(plan[i] < venues.length, "there is no pool ", plan[i]);
            trade(venues[plan[i]], holdings, plan[i:i + 3]);
        }
        deliver(terms, holdings, dealers, plan);
        return terms.marketValue - holdings[0].balance;
    }

    function trade(Venue memory venue, Holding[] memory holdings, uint256[] memory order) private {
        (uint256 side, uint256 amount) = (order[1], order[2]);
        check(side < 2, "the side must be 0 or 1 in pool ", order[0]);
        check(venue.reserves[0] > 0, "there is a second swap in pool ", order[0]);
        Holding memory paid = holdings[venue.tokens[side]];
        Holding memory gained = holdings[venue.tokens[1 - side]];
        check(amount <= paid.balance, "the fund cannot afford the swap in pool ", order[0]);
        paid.balance -= amount;
        Pool memory pool = Pool(venue.pair, paid.token, gained.token, venue.reserves[side], venue.reserves[1 - side]);
        gained.balance += sell(pool, amount);
        venue.reserves[0] = 0;
    }

    function deliver(Terms memory terms, Holding[] memory holdings, Dealer[] memory dealers, uint256[] memory lots)
        private
    {
        uint256[] memory owed = new uint256[](holdings.length);
        uint256 used;
        uint256 proceeds;
        for (uint256 i; i < dealers.length; i++) {
            if (lots[i] == 0) continue;
            check(lots[i] <= dealers[i].maxLots, "there are too many lots for dealer ", i);
            used++;
            proceeds += lots[i] * dealers[i].bid;
            uint256[] memory basket = dealers[i].basket;
            for (uint256 j; j < basket.length; j++) owed[basket[j] % 256] += lots[i] * (basket[j] / 256);
        }
        require(used > 0, "the plan sells no lot");
        require(used <= terms.maxDealers, "the plan uses too many dealers");
        for (uint256 token; token < holdings.length; token++) {
            check(owed[token] <= holdings[token].balance, "after the swaps, the fund lacks enough of token ", token);
            if (owed[token] > 0) holdings[token].token.safeTransfer(terms.custodian, owed[token]);
        }
        USDC.safeTransferFrom(terms.custodian, address(this), proceeds);
        holdings[0].balance += proceeds;
    }

    function check(bool holds, string memory fault, uint256 index) private pure {
        if (!holds) revert(string.concat(fault, Strings.toString(index)));
    }
}
