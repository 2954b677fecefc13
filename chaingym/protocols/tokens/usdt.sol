// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

/// A stand-in for USDT, with its storage layout, events and quirks. No failure gives a reason.
contract TetherStandIn {
    uint256 public constant MAX_UINT = type(uint256).max;

    address public owner = msg.sender;
    bool public paused;
    uint256 public totalSupply;
    mapping(address => uint256) public balances;
    uint256 public basisPointsRate; // the transfer fee, which is off, as on mainnet
    uint256 public maximumFee;
    mapping(address => mapping(address => uint256)) public allowed;
    mapping(address => bool) public isBlackListed;
    string public name = "Tether USD";
    string public symbol = "USDT";
    uint256 public decimals = 6;
    address public upgradedAddress;
    bool public deprecated;

    event Transfer(address indexed from, address indexed to, uint256 value);
    event Approval(address indexed owner, address indexed spender, uint256 value);
    event Issue(uint256 amount);
    event Redeem(uint256 amount);
    event AddedBlackList(address _user);
    event RemovedBlackList(address _user);
    event Pause();
    event Unpause();

    modifier onlyOwner() {
        require(msg.sender == owner);
        _;
    }

    function balanceOf(address who) external view returns (uint256) {
        return balances[who];
    }

    function allowance(address _owner, address _spender) external view returns (uint256 remaining) {
        return allowed[_owner][_spender];
    }

    function getBlackListStatus(address _maker) external view returns (bool) {
        return isBlackListed[_maker];
    }

    function getOwner() external view returns (address) {
        return owner;
    }

    /// Returns nothing, and changes an allowance only from or to zero.
    function approve(address _spender, uint256 _value) external {
        require(_value == 0 || allowed[msg.sender][_spender] == 0);
        allowed[msg.sender][_spender] = _value;
        emit Approval(msg.sender, _spender, _value);
    }

    function transfer(address _to, uint256 _value) external {
        move(msg.sender, _to, _value);
    }

    function transferFrom(address _from, address _to, uint256 _value) external {
        uint256 left = allowed[_from][msg.sender];
        require(left >= _value);
        if (left != MAX_UINT) allowed[_from][msg.sender] = left - _value;
        move(_from, _to, _value);
    }

    function move(address from, address to, uint256 value) private {
        require(!paused && !isBlackListed[from] && balances[from] >= value);
        balances[from] -= value;
        balances[to] += value;
        emit Transfer(from, to, value);
    }

    function issue(uint256 amount) external onlyOwner {
        totalSupply += amount;
        balances[owner] += amount;
        emit Issue(amount);
    }

    function redeem(uint256 amount) external onlyOwner {
        totalSupply -= amount;
        balances[owner] -= amount;
        emit Redeem(amount);
    }

    function addBlackList(address _evilUser) external onlyOwner {
        isBlackListed[_evilUser] = true;
        emit AddedBlackList(_evilUser);
    }

    function removeBlackList(address _clearedUser) external onlyOwner {
        isBlackListed[_clearedUser] = false;
        emit RemovedBlackList(_clearedUser);
    }

    function pause() external onlyOwner {
        paused = true;
        emit Pause();
    }

    function unpause() external onlyOwner {
        paused = false;
        emit Unpause();
    }
}
