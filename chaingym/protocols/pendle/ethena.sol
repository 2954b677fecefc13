// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {ERC20, IERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC4626} from "@openzeppelin/contracts/token/ERC20/extensions/ERC4626.sol";

/// A stand-in for Ethena's USDe: a plain token with a fixed supply.
contract UsdeStandIn is ERC20 {
    constructor(uint256 supply) ERC20("USDe", "USDe") {
        _mint(msg.sender, supply);
    }
}

/// A stand-in for Ethena's sUSDe. It earns nothing, and has no cooldown.
contract StakedUsdeStandIn is ERC4626 {
    constructor(IERC20 usde) ERC20("Staked USDe", "sUSDe") ERC4626(usde) {}
}

/// Pendle's standardised yield (EIP-5115), one share for each `yieldToken`. That is the asset, or a vault of it.
contract VaultSyStandIn is ERC20 {
    address private immutable asset;
    address public immutable yieldToken;

    event Deposit(
        address indexed caller, address indexed receiver, address indexed tokenIn, uint256 amountDeposited,
        uint256 amountSyOut
    );
    event Redeem(
        address indexed caller, address indexed receiver, address indexed tokenOut, uint256 amountSyToRedeem,
        uint256 amountTokenOut
    );

    error SYInvalidTokenIn(address token);
    error SYInvalidTokenOut(address token);
    error SYInsufficientSharesOut(uint256 actualSharesOut, uint256 requiredSharesOut);
    error SYInsufficientTokenOut(uint256 actualTokenOut, uint256 requiredTokenOut);

    constructor(string memory symbol_, address asset_, address yieldToken_) ERC20(symbol_, symbol_) {
        (asset, yieldToken) = (asset_, yieldToken_);
        if (asset_ != yieldToken_) IERC20(asset_).approve(yieldToken_, type(uint256).max);
    }

    function deposit(address receiver, address tokenIn, uint256 amountTokenToDeposit, uint256 minSharesOut)
        external
        returns (uint256 amountSharesOut)
    {
        amountSharesOut = previewDeposit(tokenIn, amountTokenToDeposit);
        if (amountSharesOut < minSharesOut) revert SYInsufficientSharesOut(amountSharesOut, minSharesOut);
        IERC20(tokenIn).transferFrom(msg.sender, address(this), amountTokenToDeposit);
        if (tokenIn != yieldToken) ERC4626(yieldToken).deposit(amountTokenToDeposit, address(this));
        _mint(receiver, amountSharesOut);
        emit Deposit(msg.sender, receiver, tokenIn, amountTokenToDeposit, amountSharesOut);
    }

    function redeem(
        address receiver, uint256 amountSharesToRedeem, address tokenOut, uint256 minTokenOut,
        bool burnFromInternalBalance
    ) external returns (uint256 amountTokenOut) {
        amountTokenOut = previewRedeem(tokenOut, amountSharesToRedeem);
        if (amountTokenOut < minTokenOut) revert SYInsufficientTokenOut(amountTokenOut, minTokenOut);
        _burn(burnFromInternalBalance ? address(this) : msg.sender, amountSharesToRedeem);
        IERC20(tokenOut).transfer(receiver, amountTokenOut);
        emit Redeem(msg.sender, receiver, tokenOut, amountSharesToRedeem, amountTokenOut);
    }

    function exchangeRate() external view returns (uint256) {
        return asset == yieldToken ? 1 ether : ERC4626(yieldToken).convertToAssets(1 ether);
    }

    function previewDeposit(address tokenIn, uint256 amountTokenToDeposit) public view returns (uint256) {
        if (!isValidTokenIn(tokenIn)) revert SYInvalidTokenIn(tokenIn);
        return tokenIn == yieldToken ? amountTokenToDeposit : ERC4626(yieldToken).previewDeposit(amountTokenToDeposit);
    }

    function previewRedeem(address tokenOut, uint256 amountSharesToRedeem) public view returns (uint256) {
        if (!isValidTokenOut(tokenOut)) revert SYInvalidTokenOut(tokenOut);
        return amountSharesToRedeem;
    }

    function getTokensIn() external view returns (address[] memory tokens) {
        tokens = new address[](asset == yieldToken ? 1 : 2);
        (tokens[0], tokens[tokens.length - 1]) = (asset, yieldToken);
    }

    function getTokensOut() external view returns (address[] memory tokens) {
        tokens = new address[](1);
        tokens[0] = yieldToken;
    }

    function isValidTokenIn(address token) public view returns (bool) {
        return token == asset || token == yieldToken;
    }

    function isValidTokenOut(address token) public view returns (bool) {
        return token == yieldToken;
    }

    function assetInfo() external view returns (uint8 assetType, address assetAddress, uint8 assetDecimals) {
        return (0, asset, 18);
    }

    // It has no reward tokens.

    function getRewardTokens() external pure returns (address[] memory) {}

    function claimRewards(address) external returns (uint256[] memory) {}

    function accruedRewards(address) external pure returns (uint256[] memory) {}

    function rewardIndexesCurrent() external returns (uint256[] memory) {}

    function rewardIndexesStored() external pure returns (uint256[] memory) {}
}
