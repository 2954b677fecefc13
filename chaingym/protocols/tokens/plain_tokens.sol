// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

// Stand-ins with the real tokens' events and quirks. Balances, allowances and the supply are in the real slots.

abstract contract Transfers {
    event Transfer(address indexed from, address indexed to, uint256 value);
}

abstract contract Approvals is Transfers {
    event Approval(address indexed owner, address indexed spender, uint256 value);
}

/// Its permit is older than EIP-2612: it allows all or nothing, and an expiry of 0 means never.
contract DaiStandIn is Approvals {
    string public constant name = "Dai Stablecoin";
    string public constant symbol = "DAI";
    string public constant version = "1";
    uint8 public constant decimals = 18;
    bytes32 public constant PERMIT_TYPEHASH =
        keccak256("Permit(address holder,address spender,uint256 nonce,uint256 expiry,bool allowed)");

    mapping(address => uint256) public wards;
    uint256 public totalSupply;
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;
    mapping(address => uint256) public nonces;
    bytes32 public DOMAIN_SEPARATOR;

    constructor(uint256 chainId) {
        bytes32 kind = keccak256("EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)");
        DOMAIN_SEPARATOR = keccak256(abi.encode(kind, keccak256(bytes(name)), keccak256(bytes(version)), chainId, this));
    }

    function approve(address usr, uint256 wad) external returns (bool) {
        allow(msg.sender, usr, wad);
        return true;
    }

    function permit(
        address holder, address spender, uint256 nonce, uint256 expiry, bool allowed, uint8 v, bytes32 r, bytes32 s
    ) external {
        bytes32 message = keccak256(abi.encode(PERMIT_TYPEHASH, holder, spender, nonce, expiry, allowed));
        address signer = ecrecover(keccak256(bytes.concat(hex"1901", DOMAIN_SEPARATOR, message)), v, r, s);
        require(holder != address(0), "Dai/invalid-address-0");
        require(signer == holder, "Dai/invalid-permit");
        require(expiry == 0 || expiry >= block.timestamp, "Dai/permit-expired");
        require(nonces[holder]++ == nonce, "Dai/invalid-nonce");
        allow(holder, spender, allowed ? type(uint256).max : 0);
    }

    function transfer(address dst, uint256 wad) external returns (bool) {
        return transferFrom(msg.sender, dst, wad);
    }

    function transferFrom(address src, address dst, uint256 wad) public returns (bool) {
        debit(src, wad);
        balanceOf[dst] += wad;
        emit Transfer(src, dst, wad);
        return true;
    }

    function push(address usr, uint256 wad) external {
        transferFrom(msg.sender, usr, wad);
    }

    function pull(address usr, uint256 wad) external {
        transferFrom(usr, msg.sender, wad);
    }

    function move(address src, address dst, uint256 wad) external {
        transferFrom(src, dst, wad);
    }

    function burn(address usr, uint256 wad) external {
        debit(usr, wad);
        totalSupply -= wad;
        emit Transfer(usr, address(0), wad);
    }

    function allow(address holder, address spender, uint256 wad) private {
        allowance[holder][spender] = wad;
        emit Approval(holder, spender, wad);
    }

    function debit(address holder, uint256 wad) private {
        require(wad <= balanceOf[holder], "Dai/insufficient-balance");
        balanceOf[holder] -= wad;
        uint256 left = allowance[holder][msg.sender];
        if (holder == msg.sender || left == type(uint256).max) return;
        require(wad <= left, "Dai/insufficient-allowance");
        allowance[holder][msg.sender] = left - wad;
    }
}

/// No failure gives a reason, and even the largest allowance is used up.
contract WbtcStandIn is Approvals {
    string public constant name = "Wrapped BTC";
    string public constant symbol = "WBTC";
    uint8 public constant decimals = 8;
    bool public constant paused = false;

    mapping(address => uint256) public balanceOf;
    uint256 public totalSupply;
    mapping(address => mapping(address => uint256)) public allowance;

    function approve(address _spender, uint256 _value) public returns (bool) {
        allowance[msg.sender][_spender] = _value;
        emit Approval(msg.sender, _spender, _value);
        return true;
    }

    function increaseApproval(address _spender, uint256 _addedValue) external returns (bool) {
        return approve(_spender, allowance[msg.sender][_spender] + _addedValue);
    }

    function decreaseApproval(address _spender, uint256 _subtractedValue) external returns (bool) {
        uint256 left = allowance[msg.sender][_spender];
        return approve(_spender, left > _subtractedValue ? left - _subtractedValue : 0);
    }

    function transfer(address _to, uint256 _value) external returns (bool) {
        return move(msg.sender, _to, _value);
    }

    function transferFrom(address _from, address _to, uint256 _value) external returns (bool) {
        require(_value <= allowance[_from][msg.sender]);
        allowance[_from][msg.sender] -= _value;
        return move(_from, _to, _value);
    }

    function move(address from, address to, uint256 value) private returns (bool) {
        require(to != address(0) && value <= balanceOf[from]);
        balanceOf[from] -= value;
        balanceOf[to] += value;
        emit Transfer(from, to, value);
        return true;
    }
}

/// As OpenZeppelin's early tokens: every `transferFrom` lowers the allowance, and logs what is left of it.
abstract contract Burnable is Approvals {
    uint8 public constant decimals = 18;

    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;
    uint256 public totalSupply;

    function approve(address spender, uint256 amount) external returns (bool) {
        return allow(msg.sender, spender, amount);
    }

    function increaseAllowance(address spender, uint256 addedValue) external returns (bool) {
        return allow(msg.sender, spender, allowance[msg.sender][spender] + addedValue);
    }

    function decreaseAllowance(address spender, uint256 subtractedValue) external returns (bool) {
        uint256 left = less(allowance[msg.sender][spender], subtractedValue, "ERC20: decreased allowance below zero");
        return allow(msg.sender, spender, left);
    }

    function transfer(address recipient, uint256 amount) external returns (bool) {
        move(msg.sender, recipient, amount);
        return true;
    }

    function transferFrom(address sender, address recipient, uint256 amount) external returns (bool) {
        move(sender, recipient, amount);
        uint256 left = less(allowance[sender][msg.sender], amount, "ERC20: transfer amount exceeds allowance");
        return allow(sender, msg.sender, left);
    }

    function burn(uint256 value) external {
        balanceOf[msg.sender] = less(balanceOf[msg.sender], value, "ERC20: burn amount exceeds balance");
        totalSupply -= value;
        emit Transfer(msg.sender, address(0), value);
    }

    function allow(address holder, address spender, uint256 amount) private returns (bool) {
        require(spender != address(0), "ERC20: approve to the zero address");
        allowance[holder][spender] = amount;
        emit Approval(holder, spender, amount);
        return true;
    }

    function move(address from, address to, uint256 amount) private {
        require(to != address(0), "ERC20: transfer to the zero address");
        balanceOf[from] = less(balanceOf[from], amount, "ERC20: transfer amount exceeds balance");
        balanceOf[to] += amount;
        emit Transfer(from, to, amount);
    }

    function less(uint256 a, uint256 b, string memory reason) internal pure virtual returns (uint256) {
        require(b <= a, reason);
        return a - b;
    }
}

abstract contract Renounced {
    address public owner;
}

contract PepeStandIn is Renounced, Burnable {
    string public constant name = "Pepe";
    string public constant symbol = "PEPE";
}

contract ShibStandIn is Burnable {
    string public constant name = "SHIBA INU";
    string public constant symbol = "SHIB";

    function less(uint256 a, uint256 b, string memory) internal pure override returns (uint256) {
        return super.less(a, b, "SafeMath: subtraction overflow");
    }
}

/// `transfer` returns nothing, `approve` logs nothing, and every function refuses an amount of zero, with no reason.
contract BnbStandIn is Transfers {
    string public name = "BNB";
    string public symbol = "BNB";
    uint8 public decimals = 18;
    uint256 public totalSupply;
    address public owner = msg.sender;
    mapping(address => uint256) public balanceOf;
    mapping(address => uint256) public freezeOf;
    mapping(address => mapping(address => uint256)) public allowance;

    event Burn(address indexed from, uint256 value);
    event Freeze(address indexed from, uint256 value);
    event Unfreeze(address indexed from, uint256 value);

    /// It keeps any ether, and a call of a function that it lacks succeeds.
    fallback() external payable {}

    function approve(address _spender, uint256 _value) external returns (bool success) {
        require(_value > 0);
        allowance[msg.sender][_spender] = _value;
        return true;
    }

    function transfer(address _to, uint256 _value) external {
        move(msg.sender, _to, _value);
    }

    function transferFrom(address _from, address _to, uint256 _value) external returns (bool success) {
        require(_value <= allowance[_from][msg.sender]);
        allowance[_from][msg.sender] -= _value;
        move(_from, _to, _value);
        return true;
    }

    function burn(uint256 _value) external returns (bool success) {
        debit(msg.sender, _value);
        totalSupply -= _value;
        emit Burn(msg.sender, _value);
        return true;
    }

    function freeze(uint256 _value) external returns (bool success) {
        debit(msg.sender, _value);
        freezeOf[msg.sender] += _value;
        emit Freeze(msg.sender, _value);
        return true;
    }

    function unfreeze(uint256 _value) external returns (bool success) {
        require(_value > 0 && _value <= freezeOf[msg.sender]);
        freezeOf[msg.sender] -= _value;
        balanceOf[msg.sender] += _value;
        emit Unfreeze(msg.sender, _value);
        return true;
    }

    function move(address from, address to, uint256 value) private {
        require(to != address(0));
        debit(from, value);
        balanceOf[to] += value;
        emit Transfer(from, to, value);
    }

    function debit(address holder, uint256 value) private {
        require(value > 0 && value <= balanceOf[holder]);
        balanceOf[holder] -= value;
    }
}
