// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// A stand-in for a Chainlink feed in dollars. Its answer is fixed, and always fresh.
contract PriceFeed {
    uint8 public constant decimals = 8;
    int256 public immutable latestAnswer;
    string public description;

    constructor(string memory pair, int256 price) {
        description = pair;
        latestAnswer = price;
    }

    function latestRoundData()
        external
        view
        returns (uint80 roundId, int256 answer, uint256 startedAt, uint256 updatedAt, uint80 answeredInRound)
    {
        return (1, latestAnswer, block.timestamp, block.timestamp, 1);
    }
}
