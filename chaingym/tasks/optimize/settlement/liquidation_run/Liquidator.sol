// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

import {Desk, IERC20} from "../Desk.sol";

struct MarketParams {
    IERC20 loanToken;
    IERC20 collateralToken;
    address oracle;
    address irm;
    uint256 lltv;
}

interface IMorpho {
    function liquidate(MarketParams memory market, address borrower, uint256 assets, uint256 shares, bytes memory data)
        external
        returns (uint256 seized, uint256 repaid);
}

/// A stand-in for a liquidator's vault, which may use only its own funds. The plan lists the loans to liquidate.
contract Liquidator is Desk {
    IMorpho private constant MORPHO = IMorpho(0xBBBBBbbBBb9cC5e90e3b3Af64bdAF62C37EEFFCb);
    uint256 private constant SHARES_PER_ASSET = 1e6;

    struct Holding {
        IERC20 token;
        uint256 priceCents;
        uint256 balance;
    }

    /// A token is named by the index of its holding.
    struct Loan {
        uint256 debtToken;
        uint256 debt;
        uint256 collateralToken;
        uint256 seized;
        address borrower;
        address oracle;
        uint256 lltv;
    }

    constructor(address solver_, address book_) Desk(solver_, book_) {}

    function carryOut(uint256[] calldata plan) internal override returns (uint256 profit) {
        (uint256 most, Holding[] memory holdings, Loan[] memory loans) =
            abi.decode(book.code, (uint256, Holding[], Loan[]));
        require(plan.length > 0, "the plan is empty");
        require(plan.length <= most, "the plan has too many liquidations");
        for (uint256 i; i < holdings.length; i++) holdings[i].token.approve(address(MORPHO), type(uint256).max);
        uint256 capital = worth(holdings);
        for (uint256 i; i < plan.length; i++) {
            require(plan[i] < loans.length, "there is no such loan");
            Loan memory loan = loans[plan[i]];
            liquidate(loan, holdings[loan.debtToken], holdings[loan.collateralToken]);
        }
        return worth(holdings) - capital;
    }

    function liquidate(Loan memory loan, Holding memory paid, Holding memory gained) private {
        require(loan.debt > 0, "a loan is listed twice");
        require(loan.debt <= paid.balance, "the vault cannot afford a loan");
        MarketParams memory market = MarketParams(paid.token, gained.token, loan.oracle, address(0), loan.lltv);
        (uint256 seized, uint256 repaid) = MORPHO.liquidate(market, loan.borrower, 0, loan.debt * SHARES_PER_ASSET, "");
        require(seized >= loan.seized && repaid <= loan.debt, "a loan has changed");
        paid.balance -= loan.debt;
        gained.balance += loan.seized;
        loan.debt = 0;
    }

    function worth(Holding[] memory holdings) private pure returns (uint256 total) {
        for (uint256 i; i < holdings.length; i++) total += holdings[i].balance * holdings[i].priceCents;
        return total / 100;
    }
}
