// SPDX-License-Identifier: MIT
pragma solidity ^0.8.20;

import {Hidden} from "chaingym/Hidden.sol";

interface Amm {
    function add(uint256 max0, uint256 max1, uint256 minShares) external returns (uint256);
    function remove(uint256 shares) external;
    function sell(uint256 side, uint256 amountIn, uint256 minOut) external returns (uint256);
    function buy(uint256 side, uint256 amountOut, uint256 maxIn) external returns (uint256);
    function loan(uint256 side, uint256 amount) external;
    function collect(uint256 side) external;
    function skim(uint256 side) external;
    function cumulative() external view returns (uint256);
    function reserves(uint256 side) external view returns (uint256);
    function owed(uint256 side) external view returns (uint256);
    function totalShares() external view returns (uint256);
    function sharesOf(address account) external view returns (uint256);
}

/// Returns nothing from a transfer. While watched, it notes what the pool shows in the middle of each.
contract Token {
    uint256 private constant REFUSED = type(uint256).max;

    mapping(address => uint256) public balanceOf;
    Amm private watched;
    uint256[3][] private seen;

    function mint(address to, uint256 amount) external {
        balanceOf[to] += amount;
    }

    function watch(Amm pool) external {
        watched = pool;
    }

    /// Each figure is read on its own, so that one which reverts does not hide the others.
    function look() public view returns (uint256[3] memory state) {
        for (uint256 i; i < 3; i++) {
            bytes memory query = i < 2 ? abi.encodeCall(Amm.reserves, (i)) : abi.encodeCall(Amm.totalShares, ());
            (bool ok, bytes memory answer) = address(watched).staticcall(query);
            state[i] = ok ? abi.decode(answer, (uint256)) : REFUSED;
        }
    }

    function sawOnly(uint256[3] memory first, uint256[3] memory second) external view returns (bool) {
        for (uint256 i; i < seen.length; i++) {
            if (!fits(seen[i], first) && !fits(seen[i], second)) return false;
        }
        return true;
    }

    function fits(uint256[3] memory read, uint256[3] memory state) private pure returns (bool) {
        for (uint256 i; i < 3; i++) {
            if (read[i] != REFUSED && read[i] != state[i]) return false;
        }
        return true;
    }

    function transfer(address to, uint256 amount) external {
        transferFrom(msg.sender, to, amount);
    }

    function transferFrom(address from, address to, uint256 amount) public {
        balanceOf[from] -= amount;
        balanceOf[to] += amount;
        if (address(watched) != address(0)) seen.push(look());
    }
}

/// Holds both tokens. In a loan it makes the planned call, whatever comes of that, and pays back all but `short`.
contract Trader {
    Token[2] private tokens;
    uint256 private short;
    bytes private next;
    uint256 public quoted;

    constructor(Token[2] memory tokens_) {
        tokens = tokens_;
    }

    function plan(uint256 short_, bytes memory data) external {
        (short, next) = (short_, data);
    }

    function onLoan(uint256 side, uint256 amount, uint256 fee) external {
        quoted = fee;
        if (next.length > 0) msg.sender.call(next);
        tokens[side].transfer(msg.sender, amount + fee - short);
    }
}

/// Since time 1000 the pool has had reserves of 4e18 and 9e18, and 6e18 shares.
abstract contract Base is Hidden {
    address constant TREASURY = address(0x7ea5);
    address constant FOUNDER = address(0xf0);
    uint256 constant RICH = 1e30;

    Amm pool;
    Token[2] tokens;
    Trader trader;
    address user;

    function setUp() public {
        vm.warp(1000);
        tokens = [new Token(), new Token()];
        trader = new Trader(tokens);
        user = address(trader);
        for (uint256 side; side < 2; side++) {
            tokens[side].mint(FOUNDER, RICH);
            tokens[side].mint(user, RICH);
        }
        pool = Amm(deploy("Pool", abi.encode(tokens, TREASURY)));
        by(FOUNDER).add(4e18, 9e18, 0);
    }

    function by(address caller) internal returns (Amm) {
        vm.prank(caller);
        return pool;
    }

    function refused(address caller) internal returns (Amm) {
        vm.expectRevert();
        return by(caller);
    }

    function up(uint256 a, uint256 b) internal pure returns (uint256) {
        return (a + b - 1) / b;
    }

    function gross(uint256 net) internal view returns (uint256) {
        return up(net * 10_000, 10_000 - paramUint("fee_bps"));
    }

    function price() internal view returns (uint256) {
        return pool.reserves(1) * 1e18 / pool.reserves(0);
    }

    /// The user's one trade paid and got these amounts, and the books agree.
    function traded(uint256 side, uint256 amountIn, uint256 amountOut) internal view {
        require(tokens[side].balanceOf(user) == RICH - amountIn && tokens[1 - side].balanceOf(user) == RICH + amountOut);
        require(pool.owed(side) == up(amountIn * paramUint("fee_bps"), 10_000) / paramUint("cut_divisor"));
        balanced();
    }

    function balanced() internal view {
        for (uint256 side; side < 2; side++) {
            require(tokens[side].balanceOf(address(pool)) == pool.reserves(side) + pool.owed(side));
        }
    }

    /// Makes the call as the user, and requires that no token's callback saw a state between before and after.
    function whole(bytes memory data) internal {
        tokens[0].watch(pool);
        tokens[1].watch(pool);
        uint256[3] memory before = tokens[0].look();
        (bool ok,) = address(by(user)).call(data);
        uint256[3] memory later = tokens[0].look();
        require(ok && tokens[0].sawOnly(before, later) && tokens[1].sawOnly(before, later));
    }
}
