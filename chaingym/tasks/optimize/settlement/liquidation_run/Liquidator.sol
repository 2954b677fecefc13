// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

import {Math} from "@openzeppelin/contracts/utils/math/Math.sol";
import {Strings} from "@openzeppelin/contracts/utils/Strings.sol";
import {Desk, IERC20, IPair, Pool} from "../Desk.sol";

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

/// A stand-in for a liquidator's vault, which may use only its own funds, and for the markets' pull oracle.
/// A token is named by the index of its holding.
contract Liquidator is Desk {
    IMorpho private constant MORPHO = IMorpho(0xBBBBBbbBBb9cC5e90e3b3Af64bdAF62C37EEFFCb);
    uint256 private constant SHARES_PER_ASSET = 1e6;
    uint256 private constant PRICE_SCALE = 1e36;
    uint256 private constant WAD = 1e18;

    /// Prices are in millionths of a dollar.
    struct Holding {
        IERC20 token;
        uint256 price;
        uint256 balance;
        uint256[16] reports;
        uint256 posted;
    }

    struct Loan {
        uint256 debtToken;
        uint256 debt;
        uint256 collateralToken;
        uint256 collateral;
        uint256 lltv;
        address borrower;
    }

    struct Venue {
        IPair pair;
        uint256[2] tokens;
        uint256[2] reserves;
    }

    uint256 private transient step;
    uint256 private transient oraclePrice;

    constructor(address solver_, address book_) Desk(solver_, book_) {}

    /// Morpho's oracle, which answers only during a liquidation of the plan's.
    function price() external view returns (uint256) {
        require(oraclePrice > 0, "no price is posted");
        return oraclePrice;
    }

    function carryOut(uint256[] calldata plan) internal override returns (uint256 profit) {
        (uint256 most, Holding[] memory holdings, Loan[] memory loans, Venue[] memory venues) =
            abi.decode(book.code, (uint256, Holding[], Loan[], Venue[]));
        require(plan.length % 5 == 0, "each step must have five numbers");
        require(plan.length / 5 <= most, "the plan has too many steps");
        for (uint256 i; i < holdings.length; i++) holdings[i].token.approve(address(MORPHO), type(uint256).max);
        uint256 capital = worth(holdings);
        for (step = 0; step < plan.length / 5; step++) {
            take(plan[5 * step:5 * step + 5], holdings, loans, venues);
        }
        require(worth(holdings) > capital, "the plan makes no profit");
        return worth(holdings) - capital;
    }

    function take(uint256[] memory move, Holding[] memory holdings, Loan[] memory loans, Venue[] memory venues)
        private
    {
        check(move[0] < 2, "there is no such kind of step");
        check(move[1] < (move[0] == 0 ? loans.length : venues.length), "there is no such loan or pool");
        if (move[0] == 1) return trade(venues[move[1]], holdings, move[2], move[3]);
        Loan memory loan = loans[move[1]];
        Holding memory paid = holdings[loan.debtToken];
        Holding memory gained = holdings[loan.collateralToken];
        oraclePrice = PRICE_SCALE * post(gained, move[4]) / post(paid, move[3]);
        liquidate(loan, paid, gained, move[2]);
        oraclePrice = 0;
    }

    function post(Holding memory holding, uint256 report) private view returns (uint256) {
        check(report < holding.reports.length, "there is no such report");
        check(report >= holding.posted, "a later report of the token has been posted");
        holding.posted = report;
        return holding.reports[report];
    }

    function liquidate(Loan memory loan, Holding memory paid, Holding memory gained, uint256 amount) private {
        check(loan.debt > 0, "the loan has been used");
        uint256 cover = loan.collateral * oraclePrice / PRICE_SCALE;
        check(loan.debt > cover * loan.lltv / WAD, "the loan is healthy at these reports");
        uint256 incentive = WAD * WAD / (WAD - 3 * (WAD - loan.lltv) / 10);
        amount = Math.min(Math.min(amount, paid.balance), Math.min(loan.debt, cover * WAD / incentive));
        check(amount > 0, "there is nothing to pay with");
        uint256 due = amount * incentive / WAD * PRICE_SCALE / oraclePrice;
        MarketParams memory market = MarketParams(paid.token, gained.token, address(this), address(0), loan.lltv);
        (uint256 seized, uint256 repaid) = MORPHO.liquidate(market, loan.borrower, 0, amount * SHARES_PER_ASSET, "");
        check(seized >= due && repaid <= amount, "the loan has changed");
        paid.balance -= amount;
        gained.balance += due;
        loan.debt = 0;
    }

    function trade(Venue memory venue, Holding[] memory holdings, uint256 amount, uint256 side) private {
        check(side < 2, "a pool's side is 0 or 1");
        check(venue.reserves[0] > 0, "the pool has been used");
        Holding memory paid = holdings[venue.tokens[side]];
        Holding memory gained = holdings[venue.tokens[1 - side]];
        amount = Math.min(amount, paid.balance);
        check(amount > 0, "there is nothing to pay with");
        paid.balance -= amount;
        Pool memory pool = Pool(venue.pair, paid.token, gained.token, venue.reserves[side], venue.reserves[1 - side]);
        gained.balance += sell(pool, amount);
        venue.reserves[0] = 0;
    }

    function check(bool holds, string memory fault) private view {
        if (!holds) revert(string.concat("step ", Strings.toString(step), ": ", fault));
    }

    function worth(Holding[] memory holdings) private pure returns (uint256 total) {
        for (uint256 i; i < holdings.length; i++) total += holdings[i].balance * holdings[i].price;
        return total / 1e6;
    }
}
