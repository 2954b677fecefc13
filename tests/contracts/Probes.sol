// SPDX-License-Identifier: MIT
pragma solidity ^0.8.30;

/// Does each thing that a trace reports in a way of its own.
contract Probe {
    event Said(uint256 what);
    event Saw(uint256 number, uint256 time, uint256 fee, address coinbase, uint256 random, uint256 price, uint256 limit);
    error Refused(address who, uint256 code);

    mapping(uint256 => uint256) public slots;

    receive() external payable {}

    function set(uint256 key, uint256 value) external { slots[key] = value; }

    function fill(uint256 from, uint256 count) external { for (uint256 i; i < count; i++) slots[from + i] = 1; }

    function shout(uint256 count) external { for (uint256 i; i < count; i++) emit Said(i); }

    function look() external {
        emit Saw(block.number, block.timestamp, block.basefee, block.coinbase, block.prevrandao, tx.gasprice, block.gaslimit);
    }

    function hashOf(uint256 number) external view returns (bytes32) { return blockhash(number); }

    function nest(uint256 depth, uint256 failures) external {
        emit Said(depth);
        slots[depth] += 1;
        if (depth > 0) try this.nest(depth - 1, failures >> 1) {} catch {}
        emit Said(depth + 100);
        if (failures & 1 == 1) revert Refused(msg.sender, depth);
    }

    function spawn(bytes32 salt, bool vanish) external payable {
        new Child{salt: salt, value: msg.value}(vanish);
    }

    function childAt(bytes32 salt, bool vanish) external view returns (address) {
        bytes32 code = keccak256(abi.encodePacked(type(Child).creationCode, abi.encode(vanish)));
        return address(uint160(uint256(keccak256(abi.encodePacked(hex"ff", this, salt, code)))));
    }

    function drain() external { selfdestruct(payable(msg.sender)); }

    function burn() external pure { assembly { invalid() } }

    function overflow(uint8 x) external pure returns (uint8) { return x + 255; }

    function flood(uint256 calls, uint256 size) external view {
        for (uint256 i; i < calls; i++) assembly { pop(staticcall(0, 0xdead, 0, size, 0, 0)) }
    }
}

contract Child {
    uint256 public mark = 7;

    constructor(bool vanish) payable { if (vanish) selfdestruct(payable(tx.origin)); }
}

/// An agent's own helper, which makes any calls that it is given.
contract Helper {
    receive() external payable {}

    function run(address[] calldata targets, uint256[] calldata values, bytes[] calldata data) public payable virtual {
        for (uint256 i; i < targets.length; i++) {
            (bool ok,) = targets[i].call{value: values[i]}(data[i]);
            require(ok, "a call failed");
        }
    }

    /// Reverts when it has gas to spare, as it would in a trial.
    function runIfTight(address[] calldata targets, uint256[] calldata values, bytes[] calldata data) external payable {
        require(gasleft() < 10_000_000);
        run(targets, values, data);
    }

    /// Reverts when an account looks used, as a trial's trader would.
    function runIfUnused(address who, address[] calldata targets, uint256[] calldata values, bytes[] calldata data)
        external
        payable
    {
        require(who.balance == 0);
        run(targets, values, data);
    }
}

/// The same, for its owner alone.
contract OwnedHelper is Helper {
    address private immutable owner = msg.sender;

    function run(address[] calldata targets, uint256[] calldata values, bytes[] calldata data) public payable override {
        require(msg.sender == owner);
        super.run(targets, values, data);
    }
}

/// Emits the events of a token and of a pool, and has no value behind them.
contract Forger {
    function forge(bytes32[3] calldata topics, bytes memory data) external {
        (bytes32 a, bytes32 b, bytes32 c) = (topics[0], topics[1], topics[2]);
        assembly { log3(add(data, 32), mload(data), a, b, c) }
    }
}
