// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

struct PoolKey {
    address currency0;
    address currency1;
    uint24 fee;
    int24 tickSpacing;
    address hooks;
}

struct Change {
    int24 tickLower;
    int24 tickUpper;
    int256 liquidity;
    bytes32 salt;
}

interface Manager {
    function unlock(bytes calldata data) external returns (bytes memory);
    function modifyLiquidity(PoolKey memory key, Change memory change, bytes calldata) external returns (int256, int256);
    function sync(address currency) external;
    function settle() external payable returns (uint256);
}

interface Token {
    function transfer(address to, uint256 amount) external;
}

/// Adds the world's V4 liquidity out of its own balances. Its code is removed afterwards.
contract Provider {
    function add(Manager manager, PoolKey calldata key, Change calldata change) external {
        manager.unlock(abi.encode(key, change));
    }

    function unlockCallback(bytes calldata data) external returns (bytes memory) {
        (PoolKey memory key, Change memory change) = abi.decode(data, (PoolKey, Change));
        (int256 delta,) = Manager(msg.sender).modifyLiquidity(key, change, "");
        pay(key.currency0, uint256(-(delta >> 128)));
        pay(key.currency1, uint128(-int128(delta)));
        return "";
    }

    function pay(address currency, uint256 amount) private {
        Manager(msg.sender).sync(currency);
        if (currency != address(0)) Token(currency).transfer(msg.sender, amount);
        Manager(msg.sender).settle{value: currency == address(0) ? amount : 0}();
    }
}
