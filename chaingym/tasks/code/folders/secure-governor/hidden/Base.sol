// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Hidden} from "chaingym/Hidden.sol";
import {Actor} from "chaingym/Scenario.sol";

struct Call {
    address target;
    uint256 value;
    bytes data;
}

interface Council {
    function stake(uint256 amount) external;
    function unstake(uint256 amount) external;
    function delegate(address to) external;
    function propose(Call[] memory calls) external returns (uint256);
    function vote(uint256 id, uint8 choice) external;
    function cancel(uint256 id) external;
    function execute(uint256 id, Call[] memory calls) external;
    function stakeOf(address account) external view returns (uint256);
    function delegateOf(address account) external view returns (address);
    function votesAt(address account, uint256 time) external view returns (uint256);
    function totalAt(uint256 time) external view returns (uint256);
    function endOf(uint256 id) external view returns (uint256);
    function tally(uint256 id, uint8 choice) external view returns (uint256);
    function passing(uint256 id) external view returns (bool);
}

contract Token {
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;

    function mint(address to, uint256 amount, address spender) external {
        balanceOf[to] += amount;
        allowance[to][spender] += amount;
    }

    function approve(address spender, uint256 amount) external returns (bool) {
        allowance[msg.sender][spender] = amount;
        return true;
    }

    function increaseAllowance(address spender, uint256 amount) external returns (bool) {
        allowance[msg.sender][spender] += amount;
        return true;
    }

    function trust(address spender) external {
        allowance[msg.sender][spender] = type(uint256).max;
    }

    function transfer(address to, uint256 amount) external returns (bool) {
        return transferFrom(msg.sender, to, amount);
    }

    function transferFrom(address from, address to, uint256 amount) public returns (bool) {
        if (from != msg.sender) allowance[from][msg.sender] -= amount;
        balanceOf[from] -= amount;
        balanceOf[to] += amount;
        return true;
    }
}

/// A second before `START`, 1000 was staked: Alice and Bob 300 each, Carol 1, Dave one short of the quorum, and the rest idle.
/// `calls` pays `PAYEE` 1 ether.
abstract contract Base is Hidden {
    address constant ALICE = address(0xa11ce);
    address constant BOB = address(0xb0b);
    address constant CAROL = address(0xca401);
    address constant DAVE = address(0xda7e);
    address constant PAYEE = address(0xfee1);
    uint256 constant START = 1000;
    uint8 constant AGAINST = 1;
    uint8 constant FOR = 2;
    uint8 constant ABSTAIN = 3;

    Council council;
    Token token;
    Call[] calls;
    uint256 end;

    function setUp() public {
        token = new Token();
        council = Council(deploy("Governor", abi.encode(token)));
        vm.deal(address(this), 10 ether);
        (bool ok,) = address(council).call{value: 10 ether}("");
        require(ok);
        uint256 quorum = paramUint("quorum_percent") * 10;
        vm.warp(START - 1);
        stake(ALICE, 300);
        stake(BOB, 300);
        stake(CAROL, 1);
        stake(DAVE, quorum - 1);
        stake(address(0x1d1e), 400 - quorum);
        vm.warp(START);
        end = START + paramUint("voting_days") * 1 days;
        calls.push(Call(PAYEE, 1 ether, ""));
    }

    function by(address caller) internal returns (Council) {
        vm.prank(caller);
        return council;
    }

    function refused(address caller) internal returns (Council) {
        vm.expectRevert();
        return by(caller);
    }

    function stake(address staker, uint256 amount) internal {
        token.mint(staker, amount, address(council));
        by(staker).stake(amount);
    }

    /// Proposal 0, with Alice's vote for it.
    function backed() internal {
        by(ALICE).propose(calls);
        by(ALICE).vote(0, FOR);
    }
}
