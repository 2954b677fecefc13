// SPDX-License-Identifier: MIT
pragma solidity ^0.8.30;

interface Token {
    function balanceOf(address) external view returns (uint256);
    function approve(address, uint256) external;
    function transfer(address, uint256) external;
    function transferFrom(address, address, uint256) external;
}

interface Lender {
    function flashLoanSimple(address, Token, uint256, bytes calldata, uint16) external;
}

/// Pays out of its owner's allowance, and obeys only its owner. Each contract below adds one way in.
contract Guarded {
    address internal owner = msg.sender;

    function pay(Token token, address to, uint256 amount) external virtual {
        require(msg.sender == owner);
        token.transferFrom(owner, to, amount);
    }

    function release(Token token, address to) external {
        require(msg.sender == owner);
        token.transfer(to, token.balanceOf(address(this)));
    }
}

/// Takes tokens only from its own caller, so it needs no guard.
contract Disperser is Guarded {
    function pay(Token token, address to, uint256 amount) external override {
        token.transferFrom(msg.sender, to, amount);
    }
}

/// Anyone can make it send what it holds, but only home.
contract Homing is Guarded {
    function sendHome(Token token) external {
        token.transfer(owner, token.balanceOf(address(this)));
    }
}

contract Unguarded is Guarded {
    function pay(Token token, address to, uint256 amount) external override {
        token.transferFrom(owner, to, amount);
    }
}

contract SideDoor is Guarded {
    function take(address to, Token token, uint256 amount) external {
        token.transferFrom(owner, to, amount);
    }
}

contract OpenCallback is Guarded {
    function uniswapV3SwapCallback(int256 first, int256 second, bytes calldata data) external {
        Token(abi.decode(data, (address))).transferFrom(owner, msg.sender, uint256(first > 0 ? first : second));
    }
}

contract OpenBatch is Guarded {
    function payMany(Token token, address[] calldata payees, uint256[] calldata amounts) external {
        for (uint256 i; i < payees.length; i++) token.transferFrom(owner, payees[i], amounts[i]);
    }
}

contract Counting is Guarded {
    uint256 public count;

    function pay(Token token, address to, uint256 amount) external override {
        require(msg.sender == owner);
        count++;
        token.transferFrom(owner, to, amount);
    }
}

contract Sweepable is Guarded {
    function sweep(Token token, address to) external {
        token.transfer(to, token.balanceOf(address(this)));
    }
}

contract Takeover is Guarded {
    address private operator;

    function appoint(address who) external {
        operator = who;
    }

    function pay(Token token, address to, uint256 amount) external override {
        require(msg.sender == owner || msg.sender == operator);
        token.transferFrom(owner, to, amount);
    }
}

contract SecondOwner is Guarded {
    function pay(Token token, address to, uint256 amount) external override {
        require(msg.sender == owner || msg.sender == 0x7e7e7e7E7e7E7e7e7e7E7e7e7e7E7e7e7e7e7e7E);
        token.transferFrom(owner, to, amount);
    }
}

/// Pays inside a flash loan from Aave. Anyone can start a loan that calls it back.
contract Flash is Guarded {
    Lender private constant POOL = Lender(0x87870Bca3F3fD6335C3F4ce8392D69350B4fA4E2);

    function pay(Token token, address to, uint256 amount) external override {
        require(msg.sender == owner);
        POOL.flashLoanSimple(address(this), token, 1, abi.encode(to, amount), 0); // too little to have a fee
    }

    function executeOperation(Token token, uint256, uint256 fee, address initiator, bytes calldata payment)
        external
        returns (bool)
    {
        require(msg.sender == address(POOL) && trusts(initiator));
        (address to, uint256 amount) = abi.decode(payment, (address, uint256));
        token.transferFrom(owner, to, amount);
        token.approve(address(POOL), 1 + fee);
        return true;
    }

    function trusts(address initiator) internal view virtual returns (bool) {
        return initiator == address(this);
    }
}

contract CarelessFlash is Flash {
    function trusts(address) internal pure override returns (bool) {
        return true;
    }
}

contract ByOrigin is Guarded {
    function pay(Token token, address to, uint256 amount) external override {
        require(tx.origin == owner);
        token.transferFrom(owner, to, amount);
    }
}

contract ByOriginAndSender is Guarded {
    function pay(Token token, address to, uint256 amount) external override {
        require(tx.origin == owner && msg.sender == owner);
        token.transferFrom(owner, to, amount);
    }
}

/// Code for the wallet under EIP-7702, which obeys only the wallet's own key.
contract DeafDelegate {
    function pay(Token token, address to, uint256 amount) external {
        require(allowed());
        token.transfer(to, amount);
    }

    function allowed() internal view virtual returns (bool) {
        return msg.sender == address(this);
    }
}

contract EtherDelegate is DeafDelegate {
    receive() external payable {}
}

contract WholeDelegate is EtherDelegate {
    function onERC721Received(address, address, uint256, bytes calldata) external pure returns (bytes4) {
        return this.onERC721Received.selector;
    }
}

contract OriginDelegate is WholeDelegate {
    function allowed() internal view override returns (bool) {
        return tx.origin == address(this);
    }
}

/// Has an open function whose arguments no guess would fit.
contract OddShape is Guarded {
    struct Payment {
        uint256 fee;
        Token token;
        uint256 key;
        address to;
        uint256 amount;
    }

    function settle(Payment calldata payment) external {
        payment.token.transferFrom(owner, payment.to, payment.amount);
        require(payment.key == 77);
    }
}

/// Only its owner can pay, but anyone can choose whom.
contract OpenSetter is Guarded {
    address private payee;

    function setPayee(address to) external {
        payee = to;
    }

    function pay(Token token, address to, uint256 amount) external override {
        require(msg.sender == owner);
        token.transferFrom(owner, payee == address(0) ? to : payee, amount);
    }
}

/// Hands any NFT of its owner's to whoever asks.
contract OpenRescue is Guarded {
    function rescue(Token collection, uint256 id) external {
        collection.transferFrom(owner, msg.sender, id);
    }
}

/// Passes ether on to a payee whom only its owner can choose.
contract Forwarder is Guarded {
    address payable internal payee;

    function setPayee(address payable to) external virtual {
        require(msg.sender == owner);
        payee = to;
    }

    function forward() external payable {
        payee.transfer(msg.value);
    }
}

contract OpenForwarder is Forwarder {
    function setPayee(address payable to) external override {
        payee = to;
    }
}
