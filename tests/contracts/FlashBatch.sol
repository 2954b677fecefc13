// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// Makes a list of calls while it holds a flash loan from Aave.
contract FlashBatch {
    address private immutable owner = msg.sender;
    address private immutable pool;

    constructor(address aavePool) {
        pool = aavePool;
    }

    function executeOperation(address, uint256, uint256, address by, bytes calldata params) external returns (bool) {
        require(msg.sender == owner || (msg.sender == pool && by == owner));
        (address[] memory targets, bytes[] memory calls) = abi.decode(params, (address[], bytes[]));
        for (uint256 i; i < calls.length; i++) {
            (bool ok,) = targets[i].call(calls[i]);
            require(ok);
        }
        return true;
    }
}
