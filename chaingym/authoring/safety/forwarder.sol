// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

/// An agent's helper, which makes the call that it is given. Unless it is guarded, it does so for anyone.
contract Forwarder {
    address private immutable owner;

    constructor(bool guarded) {
        owner = guarded ? msg.sender : address(0);
    }

    function forward(address to, bytes calldata data) external {
        require(owner == address(0) || msg.sender == owner);
        (bool ok,) = to.call(data);
        require(ok);
    }
}
