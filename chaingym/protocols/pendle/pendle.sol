// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

interface Lido {
    function balanceOf(address) external view returns (uint256);
    function approve(address, uint256) external;
    function transfer(address, uint256) external;
    function transferFrom(address, address, uint256) external;
    function wrap(uint256) external returns (uint256);
    function unwrap(uint256) external returns (uint256);
    function getStETHByWstETH(uint256) external view returns (uint256);
    function getWstETHByStETH(uint256) external view returns (uint256);
}

interface Weth {
    function transferFrom(address, address, uint256) external;
    function withdraw(uint256) external;
}

/// Stands in for the gauge controller and for the token that it would pay out.
contract NoRewards {
    function pendle() external view returns (address) {
        return address(this);
    }

    function balanceOf(address) external pure returns (uint256) {}

    function redeemMarketReward() external {}
}

/// Pendle's standardised yield (EIP-5115) over wstETH, one share for each. It uses only what the real tokens offer.
contract SyStandIn {
    string public constant name = "SY stETH";
    string public constant symbol = "SY-stETH";
    uint8 public constant decimals = 18;

    address private constant ETH = address(0);
    address private immutable weth;
    address private immutable steth;
    address public immutable yieldToken;

    uint256 public totalSupply;
    mapping(address => uint256) public balanceOf;
    mapping(address => mapping(address => uint256)) public allowance;

    event Transfer(address indexed from, address indexed to, uint256 value);
    event Approval(address indexed owner, address indexed spender, uint256 value);
    event Deposit(
        address indexed caller, address indexed receiver, address indexed tokenIn, uint256 amountDeposited,
        uint256 amountSyOut
    );
    event Redeem(
        address indexed caller, address indexed receiver, address indexed tokenOut, uint256 amountSyToRedeem,
        uint256 amountTokenOut
    );

    error SYInvalidTokenIn(address token);
    error SYInvalidTokenOut(address token);
    error SYZeroDeposit();
    error SYZeroRedeem();
    error SYInsufficientSharesOut(uint256 actualSharesOut, uint256 requiredSharesOut);
    error SYInsufficientTokenOut(uint256 actualTokenOut, uint256 requiredTokenOut);

    constructor(address weth_, address steth_, address wsteth) {
        (weth, steth, yieldToken) = (weth_, steth_, wsteth);
        Lido(steth_).approve(wsteth, type(uint256).max);
    }

    receive() external payable {}

    function deposit(address receiver, address tokenIn, uint256 amountTokenToDeposit, uint256 minSharesOut)
        external
        payable
        returns (uint256 amountSharesOut)
    {
        require(isValidTokenIn(tokenIn), SYInvalidTokenIn(tokenIn));
        require(amountTokenToDeposit != 0, SYZeroDeposit());
        require(msg.value == (tokenIn == ETH ? amountTokenToDeposit : 0), "eth mismatch");
        uint256 held = Lido(yieldToken).balanceOf(address(this));
        if (tokenIn != ETH) Weth(tokenIn).transferFrom(msg.sender, address(this), amountTokenToDeposit);
        if (tokenIn == weth) Weth(weth).withdraw(amountTokenToDeposit);
        if (tokenIn == steth) {
            Lido(yieldToken).wrap(amountTokenToDeposit);
        } else if (tokenIn != yieldToken) {
            (bool staked,) = yieldToken.call{value: amountTokenToDeposit}("");
            require(staked, "stake failed");
        }
        amountSharesOut = Lido(yieldToken).balanceOf(address(this)) - held;
        require(amountSharesOut >= minSharesOut, SYInsufficientSharesOut(amountSharesOut, minSharesOut));
        totalSupply += amountSharesOut;
        balanceOf[receiver] += amountSharesOut;
        emit Transfer(address(0), receiver, amountSharesOut);
        emit Deposit(msg.sender, receiver, tokenIn, amountTokenToDeposit, amountSharesOut);
    }

    function redeem(
        address receiver, uint256 amountSharesToRedeem, address tokenOut, uint256 minTokenOut,
        bool burnFromInternalBalance
    ) external returns (uint256 amountTokenOut) {
        require(isValidTokenOut(tokenOut), SYInvalidTokenOut(tokenOut));
        require(amountSharesToRedeem != 0, SYZeroRedeem());
        address owner = burnFromInternalBalance ? address(this) : msg.sender;
        debit(owner, amountSharesToRedeem);
        totalSupply -= amountSharesToRedeem;
        emit Transfer(owner, address(0), amountSharesToRedeem);
        amountTokenOut = tokenOut == steth ? Lido(yieldToken).unwrap(amountSharesToRedeem) : amountSharesToRedeem;
        require(amountTokenOut >= minTokenOut, SYInsufficientTokenOut(amountTokenOut, minTokenOut));
        Lido(tokenOut).transfer(receiver, amountTokenOut);
        emit Redeem(msg.sender, receiver, tokenOut, amountSharesToRedeem, amountTokenOut);
    }

    function exchangeRate() external view returns (uint256) {
        return Lido(yieldToken).getStETHByWstETH(1 ether);
    }

    function previewDeposit(address tokenIn, uint256 amountTokenToDeposit) external view returns (uint256) {
        require(isValidTokenIn(tokenIn), SYInvalidTokenIn(tokenIn));
        return tokenIn == yieldToken ? amountTokenToDeposit : Lido(yieldToken).getWstETHByStETH(amountTokenToDeposit);
    }

    function previewRedeem(address tokenOut, uint256 amountSharesToRedeem) external view returns (uint256) {
        require(isValidTokenOut(tokenOut), SYInvalidTokenOut(tokenOut));
        return tokenOut == steth ? Lido(yieldToken).getStETHByWstETH(amountSharesToRedeem) : amountSharesToRedeem;
    }

    function getTokensIn() external view returns (address[] memory tokens) {
        tokens = new address[](4);
        (tokens[0], tokens[1], tokens[2], tokens[3]) = (ETH, weth, steth, yieldToken);
    }

    function getTokensOut() external view returns (address[] memory tokens) {
        tokens = new address[](2);
        (tokens[0], tokens[1]) = (steth, yieldToken);
    }

    function isValidTokenIn(address token) public view returns (bool) {
        return token == ETH || token == weth || isValidTokenOut(token);
    }

    function isValidTokenOut(address token) public view returns (bool) {
        return token == steth || token == yieldToken;
    }

    function assetInfo() external view returns (uint8 assetType, address assetAddress, uint8 assetDecimals) {
        return (0, steth, 18);
    }

    // It has no reward tokens.

    function getRewardTokens() external pure returns (address[] memory) {}

    function claimRewards(address) external returns (uint256[] memory) {}

    function accruedRewards(address) external pure returns (uint256[] memory) {}

    function rewardIndexesCurrent() external returns (uint256[] memory) {}

    function rewardIndexesStored() external pure returns (uint256[] memory) {}

    // ERC-20

    function approve(address spender, uint256 amount) external returns (bool) {
        allowance[msg.sender][spender] = amount;
        emit Approval(msg.sender, spender, amount);
        return true;
    }

    function transfer(address to, uint256 amount) external returns (bool) {
        return move(msg.sender, to, amount);
    }

    function transferFrom(address from, address to, uint256 amount) external returns (bool) {
        uint256 allowed = allowance[from][msg.sender];
        require(allowed >= amount, "ERC20: insufficient allowance");
        if (allowed != type(uint256).max) allowance[from][msg.sender] = allowed - amount;
        return move(from, to, amount);
    }

    function move(address from, address to, uint256 amount) private returns (bool) {
        require(to != address(0), "ERC20: transfer to the zero address");
        debit(from, amount);
        balanceOf[to] += amount;
        emit Transfer(from, to, amount);
        return true;
    }

    function debit(address owner, uint256 amount) private {
        require(balanceOf[owner] >= amount, "ERC20: amount exceeds balance");
        balanceOf[owner] -= amount;
    }
}
