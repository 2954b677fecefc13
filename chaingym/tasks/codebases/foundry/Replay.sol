// SPDX-License-Identifier: MIT
pragma solidity ^0.8.24;

import {Vm} from "forge-std/Vm.sol";

/// Replays recorded calls on a harness, and compares what happens with what should.
abstract contract Replay {
    Vm private constant VM = Vm(address(uint160(uint256(keccak256("hevm cheat code")))));
    address private harness;

    function deploy(address factory, address expected, uint256 balance, bytes memory code) internal {
        enter(1);
        VM.chainId(1);
        VM.deal(expected, balance);
        VM.prank(factory);
        address created;
        assembly {
            created := create(0, add(code, 32), mload(code))
        }
        require(created == expected, "creating the harness reverted");
        harness = created;
    }

    function enter(uint256 number) internal {
        VM.roll(number - 1); // The first block has the number 0.
        VM.warp(1_000_000 + 100 * number);
    }

    /// `events` is the sum of the hashes of the events' topics and data, so their order does not matter.
    function succeeds(string memory what, address sender, bytes memory data, bytes memory result, uint256 events)
        internal
    {
        VM.recordLogs();
        VM.prank(sender);
        (bool ok, bytes memory output) = harness.call(data);
        require(ok, string.concat("It reverted. Expected: ", what));
        require(keccak256(output) == keccak256(result), string.concat("The result differs. Expected: ", what));
        Vm.Log[] memory logs = VM.getRecordedLogs();
        for (uint256 i; i < logs.length; i++) {
            unchecked {
                events -= uint256(keccak256(abi.encodePacked(logs[i].topics, logs[i].data)));
            }
        }
        require(events == 0, string.concat("The events differ. Expected: ", what));
    }

    function reverts(string memory what, address sender, bytes memory data) internal {
        VM.prank(sender);
        (bool ok,) = harness.call(data);
        require(!ok, string.concat("It did not revert. Expected: ", what));
    }
}
