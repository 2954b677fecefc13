// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// A stand-in for a market's oracle: a unit of collateral in units of the loan token, times 1e36.
contract FixedOracle {
    uint256 public immutable price;

    constructor(uint256 fixedPrice) {
        price = fixedPrice;
    }
}

/// A stand-in for AdaptiveCurveIrm. It has the curve, but the rate at the target does not adapt.
contract CurveIrm {
    struct MarketParams {
        address loanToken;
        address collateralToken;
        address oracle;
        address irm;
        uint256 lltv;
    }

    struct Market {
        uint128 totalSupplyAssets;
        uint128 totalSupplyShares;
        uint128 totalBorrowAssets;
        uint128 totalBorrowShares;
        uint128 lastUpdate;
        uint128 fee;
    }

    event BorrowRateUpdate(bytes32 indexed id, uint256 avgBorrowRate, uint256 rateAtTarget);

    uint256 private constant TARGET = 0.9e18;
    uint256 private constant RATE = uint256(0.04e18) / 365 days;

    address public immutable MORPHO;

    constructor(address morpho) {
        MORPHO = morpho;
    }

    function rateAtTarget(bytes32) external pure returns (int256) {
        return int256(RATE);
    }

    /// Per second: a quarter of the target's rate when nothing is lent, and four times it when all is.
    function borrowRateView(MarketParams calldata, Market calldata market) public pure returns (uint256) {
        if (market.totalSupplyAssets == 0) return RATE / 4;
        uint256 used = uint256(market.totalBorrowAssets) * 1e18 / market.totalSupplyAssets;
        if (used <= TARGET) return RATE / 4 + 3 * RATE * used / (4 * TARGET);
        return RATE + 3 * RATE * (used - TARGET) / (1e18 - TARGET);
    }

    function borrowRate(MarketParams calldata marketParams, Market calldata market) external returns (uint256 rate) {
        require(msg.sender == MORPHO, "not Morpho");
        rate = borrowRateView(marketParams, market);
        emit BorrowRateUpdate(keccak256(abi.encode(marketParams)), rate, RATE);
    }
}
