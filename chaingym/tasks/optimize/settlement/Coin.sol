// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";

/// A stand-in for a little-traded token. Each such token is a clone of it, whose storage the setup writes.
contract Coin is ERC20("", "") {
    function decimals() public pure override returns (uint8) {
        return 6;
    }
}
