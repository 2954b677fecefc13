// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

interface IToken {
    function balanceOf(address) external view returns (uint256);
    function approve(address, uint256) external returns (bool);
    function transferFrom(address, address, uint256) external returns (bool);
    function permit(address, address, uint256, uint256, uint8, bytes32, bytes32) external;
}

interface IWrappedEther is IToken {
    function deposit() external payable;
    function withdraw(uint256) external;
}

interface IPool {
    function supply(address, uint256, address, uint16) external;
    function withdraw(address, uint256, address) external returns (uint256);
    function borrow(address, uint256, uint256, uint16, address) external;
    function repay(address, uint256, uint256, address) external returns (uint256);
}

/// A stand-in for Aave's WETH gateway since release 3.2, whose functions take no interest rate mode.
/// The makers' own calls functions that the world's older pool lacks. Each first argument is ignored, as in theirs.
contract Gateway {
    uint256 private constant VARIABLE_RATE = 2;

    IWrappedEther public immutable WETH;
    IPool public immutable POOL;
    IToken private immutable aToken;
    IToken private immutable debtToken;

    constructor(IWrappedEther weth, IPool pool, IToken deposits, IToken debts) {
        (WETH, POOL, aToken, debtToken) = (weth, pool, deposits, debts);
        weth.approve(address(pool), type(uint256).max);
    }

    receive() external payable {
        require(msg.sender == address(WETH), "Receive not allowed");
    }

    fallback() external payable {
        revert("Fallback not allowed");
    }

    function getWETHAddress() external view returns (address) {
        return address(WETH);
    }

    function depositETH(address, address onBehalfOf, uint16 referralCode) external payable {
        WETH.deposit{value: msg.value}();
        POOL.supply(address(WETH), msg.value, onBehalfOf, referralCode);
    }

    function withdrawETH(address, uint256 amount, address to) external {
        _withdraw(amount, to);
    }

    function withdrawETHWithPermit(
        address,
        uint256 amount,
        address to,
        uint256 deadline,
        uint8 permitV,
        bytes32 permitR,
        bytes32 permitS
    ) external {
        // Somebody else may have submitted the permit already.
        try aToken.permit(msg.sender, address(this), amount, deadline, permitV, permitR, permitS) {} catch {}
        _withdraw(amount, to);
    }

    function borrowETH(address, uint256 amount, uint16 referralCode) external {
        POOL.borrow(address(WETH), amount, VARIABLE_RATE, referralCode, msg.sender);
        WETH.withdraw(amount);
        _pay(msg.sender, amount);
    }

    function repayETH(address, uint256 amount, address onBehalfOf) external payable {
        uint256 debt = debtToken.balanceOf(onBehalfOf);
        if (amount > debt) amount = debt;
        require(msg.value >= amount, "msg.value is less than repayment amount");
        WETH.deposit{value: amount}();
        POOL.repay(address(WETH), amount, VARIABLE_RATE, onBehalfOf);
        if (msg.value > amount) _pay(msg.sender, msg.value - amount);
    }

    function _withdraw(uint256 amount, address to) private {
        if (amount == type(uint256).max) amount = aToken.balanceOf(msg.sender);
        aToken.transferFrom(msg.sender, address(this), amount);
        POOL.withdraw(address(WETH), amount, address(this));
        WETH.withdraw(amount);
        _pay(to, amount);
    }

    function _pay(address to, uint256 amount) private {
        (bool paid,) = to.call{value: amount}("");
        require(paid, "ETH_TRANSFER_FAILED");
    }
}
