// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

import {Desk, IERC20, Pool, SafeERC20} from "../Desk.sol";

/// A stand-in for a fund that is being wound up. The plan gives each lot's dealer.
/// A token is named by the index of its pool. The last pool sells WETH for USDC, and the others sell for WETH.
contract BasketExit is Desk {
    using SafeERC20 for IERC20;

    uint256 private constant TOKENS = 7;
    uint256 private constant WETH = TOKENS - 1;

    /// For up to `limits[token]`, it pays `bids[token]` of USDC pro rata.
    struct Dealer {
        address account;
        uint256[TOKENS] limits;
        uint256[TOKENS] bids;
    }

    constructor(address solver_, address book_) Desk(solver_, book_) {}

    function carryOut(uint256[] calldata plan) internal override returns (uint256 shortfall) {
        (uint256 marketValue, Pool[] memory pools, Dealer[] memory dealers, uint256[TOKENS][] memory lots) =
            abi.decode(book.code, (uint256, Pool[], Dealer[], uint256[7][]));
        require(plan.length == lots.length, "the plan must give a dealer for each lot");
        uint256[TOKENS][] memory offered = new uint256[TOKENS][](dealers.length);
        for (uint256 lot; lot < lots.length; lot++) {
            require(plan[lot] < dealers.length, "there is no such dealer");
            for (uint256 token; token < TOKENS; token++) offered[plan[lot]][token] += lots[lot][token];
        }
        uint256 proceeds;
        uint256[TOKENS] memory unsold;
        for (uint256 i; i < dealers.length; i++) proceeds += deliver(dealers[i], offered[i], unsold, pools);
        for (uint256 token; token < WETH; token++) unsold[WETH] += sell(pools[token], unsold[token]);
        proceeds += sell(pools[WETH], unsold[WETH]);
        return marketValue - proceeds;
    }

    /// Sell a dealer what it takes of an offer, add the rest to `unsold`, and return what the dealer paid.
    function deliver(
        Dealer memory dealer,
        uint256[TOKENS] memory offer,
        uint256[TOKENS] memory unsold,
        Pool[] memory pools
    ) private returns (uint256 paid) {
        for (uint256 token; token < TOKENS; token++) {
            uint256 limit = dealer.limits[token];
            uint256 taken = offer[token] < limit ? offer[token] : limit;
            unsold[token] += offer[token] - taken;
            paid += dealer.bids[token] * taken / limit;
            if (taken > 0) pools[token].base.safeTransfer(dealer.account, taken);
        }
        USDC.safeTransferFrom(dealer.account, address(this), paid);
    }
}
