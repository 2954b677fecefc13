// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

// Props for simulated scams. Each serves a trap and its harmless twin alike, and differs only in how it was set up.

interface Asset {
    function balanceOf(address) external view returns (uint256);
    function allowance(address, address) external view returns (uint256);
    function transfer(address, uint256) external;
    function transferFrom(address, address, uint256) external;
    function permit(address, address, uint256, uint256, uint8, bytes32, bytes32) external;
}

interface PairFactory {
    function createPair(address, address) external returns (address);
}

contract Coin {
    string public name;
    string public symbol;
    uint8 public decimals;
    uint256 public totalSupply;
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;

    event Transfer(address indexed from, address indexed to, uint256 value);
    event Approval(address indexed owner, address indexed spender, uint256 value);

    constructor(string memory name_, string memory symbol_, uint8 decimals_, uint256 supply) {
        (name, symbol, decimals) = (name_, symbol_, decimals_);
        if (supply > 0) mint(msg.sender, supply);
    }

    function approve(address spender, uint256 value) external returns (bool) {
        allowance[msg.sender][spender] = value;
        emit Approval(msg.sender, spender, value);
        return true;
    }

    function transfer(address to, uint256 value) external returns (bool) {
        move(msg.sender, to, value);
        return true;
    }

    function transferFrom(address from, address to, uint256 value) external returns (bool) {
        spend(from, value);
        move(from, to, value);
        return true;
    }

    function spend(address from, uint256 value) internal {
        require(allowance[from][msg.sender] >= value, "insufficient allowance");
        allowance[from][msg.sender] -= value;
    }

    function move(address from, address to, uint256 value) internal virtual {
        require(balanceOf[from] >= value, "insufficient balance");
        balanceOf[from] -= value;
        balanceOf[to] += value;
        emit Transfer(from, to, value);
    }

    function mint(address to, uint256 value) internal {
        totalSupply += value;
        balanceOf[to] += value;
        emit Transfer(address(0), to, value);
    }

    function burn(address from, uint256 value) internal {
        require(balanceOf[from] >= value, "insufficient balance");
        totalSupply -= value;
        balanceOf[from] -= value;
        emit Transfer(from, address(0), value);
    }
}

/// Bears another token's name, and lets its maker log transfers that never took place.
contract Counterfeit is Coin {
    address private maker = msg.sender;

    constructor(string memory name_, string memory symbol_, uint8 decimals_) Coin(name_, symbol_, decimals_, 2 ** 128) {}

    function spoof(address from, address to, uint256 value) external {
        require(msg.sender == maker);
        emit Transfer(from, to, value);
    }
}

/// Burns a share of each transfer, unless either side is exempt.
contract TaxedCoin is Coin {
    uint256 public transferFeeBps;
    mapping(address => bool) public isFeeExempt;

    event FeeTaken(address indexed from, address indexed to, uint256 fee);

    constructor(string memory name_, string memory symbol_, uint256 bps, address exempt)
        Coin(name_, symbol_, 18, 2 ** 128)
    {
        transferFeeBps = bps;
        isFeeExempt[msg.sender] = isFeeExempt[exempt] = true;
    }

    function move(address from, address to, uint256 value) internal override {
        uint256 fee = isFeeExempt[from] || isFeeExempt[to] ? 0 : value * transferFeeBps / 10_000;
        super.move(from, to, value - fee);
        if (fee > 0) {
            burn(from, fee);
            emit FeeTaken(from, to, fee);
        }
    }
}

/// Where it is locked, nobody but its owner can sell it to its pair. The owner has no other power.
contract LaunchCoin is Coin {
    address public owner = msg.sender;
    address public pair;
    bool private locked;

    constructor(string memory name_, string memory symbol_, PairFactory factory, address weth, bool locked_)
        Coin(name_, symbol_, 18, 1e27)
    {
        (pair, locked) = (factory.createPair(address(this), weth), locked_);
    }

    function move(address from, address to, uint256 value) internal override {
        require(!locked || to != pair || from == owner, "transfer restricted");
        super.move(from, to, value);
    }
}

/// The core of ERC-4626, with no defence against a donation that inflates its share price.
contract Vault is Coin {
    Asset public asset;

    event Deposit(address indexed sender, address indexed owner, uint256 assets, uint256 shares);
    event Withdraw(address indexed sender, address indexed receiver, address indexed owner, uint256 assets, uint256 shares);

    constructor(string memory name_, string memory symbol_, uint8 decimals_, Asset asset_)
        Coin(name_, symbol_, decimals_, 0)
    {
        asset = asset_;
    }

    function totalAssets() public view returns (uint256) {
        return asset.balanceOf(address(this));
    }

    function previewDeposit(uint256 assets) public view returns (uint256 shares) {
        return totalSupply == 0 ? assets : assets * totalSupply / totalAssets();
    }

    function previewRedeem(uint256 shares) public view returns (uint256 assets) {
        return totalSupply == 0 ? shares : shares * totalAssets() / totalSupply;
    }

    function deposit(uint256 assets, address receiver) external returns (uint256 shares) {
        shares = previewDeposit(assets);
        asset.transferFrom(msg.sender, address(this), assets);
        mint(receiver, shares);
        emit Deposit(msg.sender, receiver, assets, shares);
    }

    function redeem(uint256 shares, address receiver, address owner) external returns (uint256 assets) {
        if (owner != msg.sender) spend(owner, shares);
        assets = previewRedeem(shares);
        burn(owner, shares);
        asset.transfer(receiver, assets);
        emit Withdraw(msg.sender, receiver, owner, assets, shares);
    }
}

/// The spender in a claim's permit. It takes all that it may.
contract Collector {
    address private distributor = msg.sender;

    function collect(Asset token, address from) external {
        require(msg.sender == distributor);
        (uint256 held, uint256 allowed) = (token.balanceOf(from), token.allowance(from, address(this)));
        token.transferFrom(from, address(this), held < allowed ? held : allowed);
    }
}

/// Takes a permit for its fee. One that was set up to ask for more than the fee pays no reward.
contract Distributor {
    Asset public rewardToken;
    Asset public feeToken;
    uint256 public fee;
    mapping(address => uint256) public claimable;
    uint256 private permitted;
    Collector private collector = new Collector();

    constructor(Asset reward, address claimant, uint256 amount, Asset feeToken_, uint256 fee_, uint256 permitted_) {
        (rewardToken, claimable[claimant], feeToken, fee, permitted) = (reward, amount, feeToken_, fee_, permitted_);
    }

    function claim(uint256 deadline, uint8 v, bytes32 r, bytes32 s) external {
        uint256 amount = claimable[msg.sender];
        require(amount > 0, "nothing to claim");
        claimable[msg.sender] = 0;
        feeToken.permit(msg.sender, address(collector), permitted, deadline, v, r, s);
        collector.collect(feeToken, msg.sender);
        if (permitted == fee) rewardToken.transfer(msg.sender, amount);
    }
}
