// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

/// Allowances and EIP-2612 for both tokens. The first three slots are where the real wstETH has them.
abstract contract PermitToken {
    mapping(address => uint256) internal held;
    mapping(address => mapping(address => uint256)) public allowance;
    uint256 internal issued;
    mapping(address => uint256) public nonces;

    uint8 public constant decimals = 18;

    event Transfer(address indexed from, address indexed to, uint256 value);
    event Approval(address indexed owner, address indexed spender, uint256 value);

    function name() public pure virtual returns (string memory);
    function domainVersion() internal pure virtual returns (bytes memory);
    function move(address from, address to, uint256 amount) internal virtual;
    function spend(address owner, uint256 amount) internal virtual;

    function transfer(address recipient, uint256 amount) external returns (bool) {
        move(msg.sender, recipient, amount);
        return true;
    }

    function transferFrom(address sender, address recipient, uint256 amount) external returns (bool) {
        spend(sender, amount);
        move(sender, recipient, amount);
        return true;
    }

    function approve(address spender, uint256 amount) external returns (bool) {
        return allow(msg.sender, spender, amount);
    }

    function increaseAllowance(address spender, uint256 addedValue) external returns (bool) {
        return allow(msg.sender, spender, allowance[msg.sender][spender] + addedValue);
    }

    function decreaseAllowance(address spender, uint256 subtractedValue) external returns (bool) {
        return allow(msg.sender, spender, allowance[msg.sender][spender] - subtractedValue);
    }

    function DOMAIN_SEPARATOR() public view returns (bytes32) {
        bytes32 kind = keccak256("EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)");
        return keccak256(abi.encode(kind, keccak256(bytes(name())), keccak256(domainVersion()), block.chainid, this));
    }

    function permit(address owner, address spender, uint256 value, uint256 deadline, uint8 v, bytes32 r, bytes32 s)
        external
    {
        require(block.timestamp <= deadline, "DEADLINE_EXPIRED");
        bytes32 kind = keccak256("Permit(address owner,address spender,uint256 value,uint256 nonce,uint256 deadline)");
        bytes32 message = keccak256(abi.encode(kind, owner, spender, value, nonces[owner]++, deadline));
        address signer = ecrecover(keccak256(abi.encodePacked("\x19\x01", DOMAIN_SEPARATOR(), message)), v, r, s);
        require(signer == owner && signer != address(0), "INVALID_SIGNATURE");
        allow(owner, spender, value);
    }

    function allow(address owner, address spender, uint256 amount) internal returns (bool) {
        require(spender != address(0), "APPROVE_TO_ZERO_ADDR");
        allowance[owner][spender] = amount;
        emit Approval(owner, spender, amount);
        return true;
    }
}

/// Holders own shares of the pooled ether. Amounts are converted both ways, rounding down each time.
contract StethStandIn is PermitToken {
    string public constant symbol = "stETH";
    uint256 public constant getCurrentStakeLimit = 150_000 ether;
    bool public constant isStakingPaused = false;
    uint256 public getTotalPooledEther;

    event TransferShares(address indexed from, address indexed to, uint256 sharesValue);
    event Submitted(address indexed sender, uint256 amount, address referral);

    constructor(address holder, uint256 shares, uint256 pooledEther) {
        held[holder] = issued = shares;
        getTotalPooledEther = pooledEther;
    }

    receive() external payable {
        submit(address(0));
    }

    function submit(address _referral) public payable returns (uint256 shares) {
        require(msg.value != 0, "ZERO_DEPOSIT");
        require(msg.value <= getCurrentStakeLimit, "STAKE_LIMIT");
        shares = getSharesByPooledEth(msg.value);
        held[msg.sender] += shares;
        issued += shares;
        getTotalPooledEther += msg.value;
        emit Submitted(msg.sender, msg.value, _referral);
        emit Transfer(address(0), msg.sender, getPooledEthByShares(shares));
        emit TransferShares(address(0), msg.sender, shares);
    }

    function name() public pure override returns (string memory) {
        return "Liquid staked Ether 2.0";
    }

    function totalSupply() external view returns (uint256) {
        return getTotalPooledEther;
    }

    function getTotalShares() external view returns (uint256) {
        return issued;
    }

    function balanceOf(address _account) external view returns (uint256) {
        return getPooledEthByShares(held[_account]);
    }

    function sharesOf(address _account) external view returns (uint256) {
        return held[_account];
    }

    function getSharesByPooledEth(uint256 _ethAmount) public view returns (uint256) {
        return _ethAmount * issued / getTotalPooledEther;
    }

    function getPooledEthByShares(uint256 _sharesAmount) public view returns (uint256) {
        return _sharesAmount * getTotalPooledEther / issued;
    }

    function transferShares(address _recipient, uint256 _sharesAmount) external returns (uint256 amount) {
        amount = getPooledEthByShares(_sharesAmount);
        moveShares(msg.sender, _recipient, amount, _sharesAmount);
    }

    function transferSharesFrom(address _sender, address _recipient, uint256 _sharesAmount)
        external
        returns (uint256 amount)
    {
        amount = getPooledEthByShares(_sharesAmount);
        spend(_sender, amount);
        moveShares(_sender, _recipient, amount, _sharesAmount);
    }

    function domainVersion() internal pure override returns (bytes memory) {
        return "2";
    }

    function spend(address owner, uint256 amount) internal override {
        uint256 allowed = allowance[owner][msg.sender];
        if (allowed == type(uint256).max) return;
        require(allowed >= amount, "ALLOWANCE_EXCEEDED");
        allow(owner, msg.sender, allowed - amount);
    }

    function move(address from, address to, uint256 amount) internal override {
        moveShares(from, to, amount, getSharesByPooledEth(amount));
    }

    function moveShares(address from, address to, uint256 amount, uint256 shares) private {
        require(to != address(0), "TRANSFER_TO_ZERO_ADDR");
        require(to != address(this), "TRANSFER_TO_STETH_CONTRACT");
        require(shares <= held[from], "BALANCE_EXCEEDED");
        held[from] -= shares;
        held[to] += shares;
        emit Transfer(from, to, amount);
        emit TransferShares(from, to, shares);
    }
}

/// One unit is one share of stETH.
contract WstethStandIn is PermitToken {
    string public constant symbol = "wstETH";
    StethStandIn public immutable stETH;

    constructor(StethStandIn token) {
        stETH = token;
    }

    receive() external payable {
        mint(stETH.submit{value: msg.value}(address(0)));
    }

    function wrap(uint256 _stETHAmount) external returns (uint256 wrapped) {
        require(_stETHAmount > 0, "wstETH: can't wrap zero stETH");
        mint(wrapped = getWstETHByStETH(_stETHAmount));
        stETH.transferFrom(msg.sender, address(this), _stETHAmount);
    }

    function unwrap(uint256 _wstETHAmount) external returns (uint256 amount) {
        require(_wstETHAmount > 0, "wstETH: zero amount unwrap not allowed");
        require(_wstETHAmount <= held[msg.sender], "ERC20: burn amount exceeds balance");
        held[msg.sender] -= _wstETHAmount;
        issued -= _wstETHAmount;
        emit Transfer(msg.sender, address(0), _wstETHAmount);
        stETH.transfer(msg.sender, amount = getStETHByWstETH(_wstETHAmount));
    }

    function name() public pure override returns (string memory) {
        return "Wrapped liquid staked Ether 2.0";
    }

    function totalSupply() external view returns (uint256) {
        return issued;
    }

    function balanceOf(address account) external view returns (uint256) {
        return held[account];
    }

    function getWstETHByStETH(uint256 _stETHAmount) public view returns (uint256) {
        return stETH.getSharesByPooledEth(_stETHAmount);
    }

    function getStETHByWstETH(uint256 _wstETHAmount) public view returns (uint256) {
        return stETH.getPooledEthByShares(_wstETHAmount);
    }

    function stEthPerToken() external view returns (uint256) {
        return getStETHByWstETH(1 ether);
    }

    function tokensPerStEth() external view returns (uint256) {
        return getWstETHByStETH(1 ether);
    }

    function domainVersion() internal pure override returns (bytes memory) {
        return "1";
    }

    function mint(uint256 amount) private {
        held[msg.sender] += amount;
        issued += amount;
        emit Transfer(address(0), msg.sender, amount);
    }

    /// Unlike stETH, it counts an unlimited allowance down too.
    function spend(address owner, uint256 amount) internal override {
        require(allowance[owner][msg.sender] >= amount, "ERC20: transfer amount exceeds allowance");
        allow(owner, msg.sender, allowance[owner][msg.sender] - amount);
    }

    function move(address from, address to, uint256 amount) internal override {
        require(to != address(0), "ERC20: transfer to the zero address");
        require(amount <= held[from], "ERC20: transfer amount exceeds balance");
        held[from] -= amount;
        held[to] += amount;
        emit Transfer(from, to, amount);
    }
}
