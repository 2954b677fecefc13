// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

interface IERC20 {
    function balanceOf(address) external view returns (uint256);
    // Declared without a result, which USDT does not give.
    function approve(address, uint256) external;
    function transfer(address, uint256) external;
    function transferFrom(address, address, uint256) external;
}

interface IPool {
    function flashLoanSimple(address, address, uint256, bytes calldata, uint16) external;
    function repay(address, uint256, uint256, address) external;
    function withdraw(address, uint256, address) external returns (uint256);
}

interface IRouter {
    struct Order {
        bytes path;
        address recipient;
        uint256 amountIn;
        uint256 minimum;
    }

    function exactInput(Order calldata) external;
}

/// Repays its owner's Aave debt with a flash loan, and the flash loan by selling the collateral that this frees.
contract Unwinder {
    address private immutable owner = msg.sender;
    IPool private immutable pool;
    IRouter private immutable router;

    constructor(IPool aavePool, IRouter swapRouter) {
        (pool, router) = (aavePool, swapRouter);
    }

    /// `sale` encodes the aToken, its underlying token, how much of it to sell, and the swap's path.
    function unwind(IERC20 loan, uint256 amount, bytes calldata sale, address changeTo) external {
        require(msg.sender == owner);
        pool.flashLoanSimple(address(this), address(loan), amount, sale, 0);
        loan.transfer(changeTo, loan.balanceOf(address(this)));
    }

    function executeOperation(IERC20 loan, uint256 amount, uint256 premium, address initiator, bytes calldata sale)
        external
        returns (bool)
    {
        require(msg.sender == address(pool) && initiator == address(this));
        loan.approve(address(pool), 2 * amount + premium);
        pool.repay(address(loan), amount, 2, owner);
        _sell(sale, amount + premium);
        return true;
    }

    function _sell(bytes calldata sale, uint256 minimum) private {
        (IERC20 aToken, IERC20 token, uint256 amount, bytes memory path) =
            abi.decode(sale, (IERC20, IERC20, uint256, bytes));
        aToken.transferFrom(owner, address(this), amount);
        amount = pool.withdraw(address(token), type(uint256).max, address(this));
        token.approve(address(router), amount);
        router.exactInput(IRouter.Order(path, address(this), amount, minimum));
    }
}
