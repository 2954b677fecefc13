// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {ERC20, IERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC20Permit} from "@openzeppelin/contracts/token/ERC20/extensions/ERC20Permit.sol";
import {ERC4626} from "@openzeppelin/contracts/token/ERC20/extensions/ERC4626.sol";

/// A stand-in for a MetaMorpho vault of USDC. It keeps its assets, where the real one lends them out.
contract VaultStandIn is ERC4626, ERC20Permit {
    uint8 public constant DECIMALS_OFFSET = 12;

    constructor(IERC20 usdc) ERC20("Steakhouse USDC", "steakUSDC") ERC4626(usdc) ERC20Permit("Steakhouse USDC") {}

    function decimals() public view override(ERC20, ERC4626) returns (uint8) {
        return ERC4626.decimals();
    }

    function _decimalsOffset() internal pure override returns (uint8) {
        return DECIMALS_OFFSET;
    }
}
