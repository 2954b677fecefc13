#[test_only]
module hidden::chaingym_suite {
    use aptos_framework::timestamp;
    use hidden::chaingym_harness::{by, emitted, numbered, set_clock, wait, watch, with};
    use treasury::treasury as it;

    const DEPLOYER: address = @treasury;
    const GUARDIAN: address = @0xa2;
    const ANN: address = @0xa3;
    const BEN: address = @0xa4;
    const CAT: address = @0xa5;
    const DAN: address = @0xa6;
    const EVE: address = @0xa7;
    const MAX: u64 = 0xFFFF_FFFF_FFFF_FFFF;
    const PAY: u8 = 0;
    const GRANT: u8 = 1;
    const ADD: u8 = 2;
    const REMOVE: u8 = 3;
    const THRESHOLD: u8 = 4;
    const DELAY: u64 = 100;
    const DAY: u64 = 86_400;
    const WEEK: u64 = 604_800;
    /// In microseconds: a thousand seconds into a day, and late in that second.
    const START: u64 = 1_728_001_000_900_000;

    /// Two of Ann, Ben and Cat.
    fun start_with(daily_limit: u64, funds: u64) {
        set_clock(START);
        it::initialize(&by(DEPLOYER), vector[ANN, BEN, CAT], 2, GUARDIAN, DELAY, daily_limit, funds);
    }

    fun start() { start_with(50, 1000) }

    /// A proposal that Ann and Ben have approved, and whose delay has passed.
    fun ready(kind: u8, account: address, amount: u64, duration: u64): u64 {
        let id = it::propose(&by(ANN), kind, account, amount, duration);
        it::approve(&by(ANN), id);
        it::approve(&by(BEN), id);
        wait(DELAY);
        id
    }

    fun enact(kind: u8, account: address, amount: u64, duration: u64): u64 {
        let id = ready(kind, account, amount, duration);
        it::execute(&by(EVE), id);
        id
    }

    fun crowd(size: u64): vector<address> {
        let accounts = vector[ANN, BEN];
        accounts.append(numbered(size - 2));
        accounts
    }

    #[test]
    fun test_initialization__sets_the_state() {
        set_clock(START);
        it::initialize(&by(ANN), vector[ANN], 1, GUARDIAN, 1, 1, 1); // fails: Unauthorized
        it::initialize(&by(DEPLOYER), vector[], 0, GUARDIAN, 1, 1, 1); // fails: InvalidConfig
        it::initialize(&by(DEPLOYER), vector[ANN], 0, GUARDIAN, 1, 1, 1); // fails: InvalidConfig
        it::initialize(&by(DEPLOYER), vector[ANN], 2, GUARDIAN, 1, 1, 1); // fails: InvalidConfig
        it::initialize(&by(DEPLOYER), vector[ANN, BEN, ANN], 1, GUARDIAN, 1, 1, 1); // fails: InvalidConfig
        it::initialize(&by(DEPLOYER), crowd(11), 1, GUARDIAN, 1, 1, 1); // fails: InvalidConfig
        watch<it::Initialized>();
        it::initialize(&by(DEPLOYER), crowd(10), 10, GUARDIAN, 0, 0, 7);
        emitted<it::Initialized>(with(GUARDIAN));
        assert!(it::is_signer(ANN) && it::is_signer(@0x107) && !it::is_signer(DEPLOYER) && !it::is_signer(GUARDIAN));
        assert!(it::threshold() == 10 && it::funds() == 7 && it::reserved() == 0 && it::balance_of(ANN) == 0);
        assert!(!it::is_paused() && !it::is_blocked(ANN));
        it::initialize(&by(DEPLOYER), vector[DAN], 1, GUARDIAN, 1, 1, 1); // fails: AlreadyInitialized
    }

    #[test]
    fun test_proposals__are_valid_and_numbered() {
        start();
        it::propose(&by(DEPLOYER), PAY, DAN, 1, 0); // fails: Unauthorized
        it::propose(&by(GUARDIAN), PAY, DAN, 1, 0); // fails: Unauthorized
        it::propose(&by(ANN), 5, DAN, 1, 1); // fails: InvalidProposal
        it::propose(&by(ANN), PAY, DAN, 0, 1); // fails: InvalidProposal
        it::propose(&by(ANN), GRANT, DAN, 0, 1); // fails: InvalidProposal
        it::propose(&by(ANN), GRANT, DAN, 1, 0); // fails: InvalidProposal
        assert!(it::propose(&by(ANN), PAY, DAN, MAX, 0) == 0);
        watch<it::Proposed>();
        assert!(it::propose(&by(BEN), ADD, ANN, 0, 0) == 1);
        emitted<it::Proposed>(with(1u64).and(BEN));
        assert!(it::propose(&by(ANN), REMOVE, DAN, 0, 0) == 2);
        assert!(it::propose(&by(ANN), THRESHOLD, DAN, 0, 0) == 3);
        assert!(it::propose(&by(CAT), GRANT, DAN, MAX, MAX) == 4 && it::funds() == 1000 && it::reserved() == 0);
    }

    #[test]
    fun test_approvals__are_given_once_and_revoked() {
        start();
        assert!(it::approvals(0) == 0);
        it::approve(&by(ANN), 0); // fails: UnknownProposal
        it::revoke(&by(ANN), 0); // fails: UnknownProposal
        it::execute(&by(ANN), 0); // fails: UnknownProposal
        it::propose(&by(ANN), PAY, DAN, 1, 0);
        it::propose(&by(ANN), PAY, DAN, 1, 0);
        assert!(it::approvals(0) == 0);
        it::approve(&by(GUARDIAN), 1); // fails: Unauthorized
        watch<it::Approved>();
        it::approve(&by(ANN), 1);
        emitted<it::Approved>(with(1u64).and(ANN));
        it::approve(&by(ANN), 1); // fails: AlreadyApproved
        it::revoke(&by(BEN), 1); // fails: NotApproved
        it::execute(&by(ANN), 1); // fails: BelowThreshold
        it::approve(&by(BEN), 1);
        assert!(it::approvals(1) == 2 && it::approvals(0) == 0);
        wait(DELAY);
        watch<it::Revoked>();
        it::revoke(&by(BEN), 1);
        emitted<it::Revoked>(with(1u64).and(BEN));
        assert!(it::approvals(1) == 1);
        it::revoke(&by(BEN), 1); // fails: NotApproved
        it::execute(&by(ANN), 1); // fails: BelowThreshold
        it::approve(&by(BEN), 1);
        assert!(it::approvals(1) == 2);
    }

    #[test]
    fun test_cancellation__closes_for_good() {
        start();
        it::cancel(&by(GUARDIAN), 0); // fails: UnknownProposal
        ready(PAY, DAN, 1, 0);
        it::cancel(&by(BEN), 0); // fails: Unauthorized
        it::cancel(&by(DEPLOYER), 0); // fails: Unauthorized
        it::cancel(&by(DAN), 0); // fails: Unauthorized
        watch<it::Cancelled>();
        it::cancel(&by(ANN), 0);
        emitted<it::Cancelled>(with(0u64));
        it::execute(&by(ANN), 0); // fails: ProposalClosed
        it::approve(&by(CAT), 0); // fails: ProposalClosed
        it::revoke(&by(ANN), 0); // fails: ProposalClosed
        it::cancel(&by(GUARDIAN), 0); // fails: ProposalClosed
        assert!(it::propose(&by(CAT), PAY, DAN, 1, 0) == 1);
        it::cancel(&by(GUARDIAN), 1);
        it::propose(&by(CAT), PAY, DAN, 1, 0);
        enact(REMOVE, CAT, 0, 0);
        it::cancel(&by(CAT), 2); // fails: Unauthorized
        it::cancel(&by(GUARDIAN), 3); // fails: ProposalClosed
    }

    #[test]
    fun test_timelock__runs_from_each_approval() {
        start();
        it::propose(&by(ANN), PAY, DAN, 1, 0);
        it::approve(&by(ANN), 0);
        wait(5 * DELAY);
        it::approve(&by(BEN), 0);
        wait(DELAY - 1);
        it::approve(&by(CAT), 0);
        it::execute(&by(EVE), 0); // fails: Timelocked
        set_clock(timestamp::now_microseconds() + 100_000);
        it::execute(&by(EVE), 0);
    }

    #[test]
    fun test_timelock__starts_again_after_a_revocation() {
        start();
        ready(PAY, DAN, 1, 0);
        it::revoke(&by(BEN), 0);
        it::approve(&by(BEN), 0);
        it::execute(&by(EVE), 0); // fails: Timelocked
        wait(DELAY);
        it::execute(&by(EVE), 0);
    }

    #[test]
    fun test_timelock__may_be_zero() {
        set_clock(START);
        it::initialize(&by(DEPLOYER), vector[ANN], 1, GUARDIAN, 0, 0, 1);
        it::propose(&by(ANN), PAY, DAN, 1, 0);
        it::approve(&by(ANN), 0);
        it::execute(&by(ANN), 0);
    }

    #[test]
    fun test_expiry__comes_a_week_after_the_delay() {
        start();
        it::propose(&by(ANN), PAY, DAN, 1, 0);
        ready(PAY, DAN, 1, 0);
        it::approve(&by(ANN), 0);
        it::approve(&by(BEN), 0);
        wait(WEEK - 1);
        it::execute(&by(EVE), 1);
        set_clock(timestamp::now_microseconds() + 100_000);
        it::execute(&by(EVE), 0); // fails: Expired
        it::approve(&by(ANN), 0); // fails: Expired
        it::revoke(&by(ANN), 0); // fails: Expired
        it::cancel(&by(GUARDIAN), 0); // fails: Expired
    }

    #[test]
    fun test_payments__pay_once_from_the_funds() {
        start();
        watch<it::Executed>();
        enact(PAY, DAN, 400, 9);
        emitted<it::Executed>(with(0u64));
        assert!(it::balance_of(DAN) == 400 && it::funds() == 600 && it::reserved() == 0);
        it::execute(&by(ANN), 0); // fails: ProposalClosed
        ready(PAY, DAN, 601, 0);
        it::execute(&by(ANN), 1); // fails: InsufficientFunds
        enact(PAY, DAN, 600, 0);
        assert!(it::balance_of(DAN) == 1000 && it::funds() == 0);
    }

    #[test]
    fun test_signer_changes__keep_the_configuration_valid() {
        start();
        ready(ADD, CAT, 0, 0);
        it::execute(&by(EVE), 0); // fails: InvalidConfig
        ready(REMOVE, DAN, 0, 0);
        it::execute(&by(EVE), 1); // fails: InvalidConfig
        ready(THRESHOLD, DAN, 0, 0);
        it::execute(&by(EVE), 2); // fails: InvalidConfig
        ready(THRESHOLD, DAN, 4, 0);
        it::execute(&by(EVE), 3); // fails: InvalidConfig
        enact(REMOVE, CAT, 7, 7);
        assert!(!it::is_signer(CAT) && it::is_signer(ANN) && it::is_signer(BEN) && it::funds() == 1000);
        ready(REMOVE, BEN, 0, 0);
        it::execute(&by(EVE), 5); // fails: InvalidConfig
        it::execute(&by(EVE), 0);
        enact(ADD, DAN, 0, 0);
        it::execute(&by(EVE), 3);
        assert!(it::is_signer(DAN) && it::threshold() == 4);
    }

    #[test]
    fun test_signer_changes__stop_at_ten() {
        set_clock(START);
        it::initialize(&by(DEPLOYER), crowd(9), 2, GUARDIAN, DELAY, 0, 0);
        enact(ADD, CAT, 0, 0);
        ready(ADD, DAN, 0, 0);
        it::execute(&by(EVE), 1); // fails: InvalidConfig
    }

    #[test]
    fun test_signer_changes__decide_whose_approvals_count() {
        start();
        it::propose(&by(ANN), PAY, DAN, 1, 0);
        it::approve(&by(ANN), 0);
        it::approve(&by(CAT), 0);
        enact(REMOVE, CAT, 0, 0);
        assert!(it::approvals(0) == 1);
        it::execute(&by(EVE), 0); // fails: BelowThreshold
        it::revoke(&by(CAT), 0); // fails: Unauthorized
        it::approve(&by(BEN), 0);
        it::execute(&by(EVE), 0); // fails: Timelocked
        it::revoke(&by(BEN), 0);
        enact(ADD, CAT, 0, 0);
        assert!(it::approvals(0) == 2);
        it::approve(&by(CAT), 0); // fails: AlreadyApproved
        ready(PAY, DAN, 1, 0);
        it::execute(&by(EVE), 0);
        enact(THRESHOLD, DAN, 3, 0);
        it::execute(&by(EVE), 3); // fails: BelowThreshold
    }

    #[test]
    fun test_spending__shares_one_limit_a_day() {
        start();
        assert!(it::spent_today() == 0);
        it::spend(&by(DEPLOYER), DAN, 1); // fails: Unauthorized
        it::spend(&by(GUARDIAN), DAN, 1); // fails: Unauthorized
        it::spend(&by(ANN), DAN, 0); // fails: ZeroAmount
        watch<it::Spent>();
        it::spend(&by(ANN), DAN, 30);
        emitted<it::Spent>(with(ANN).and(DAN).and(30u64));
        it::spend(&by(BEN), EVE, 21); // fails: LimitExceeded
        it::spend(&by(BEN), DAN, 20);
        assert!(it::spent_today() == 50 && it::balance_of(DAN) == 50 && it::funds() == 950);
        wait(DAY - 1001);
        it::spend(&by(CAT), DAN, 1); // fails: LimitExceeded
        set_clock(timestamp::now_microseconds() + 100_000);
        assert!(it::spent_today() == 0);
        it::spend(&by(CAT), DAN, 51); // fails: LimitExceeded
        it::spend(&by(CAT), DAN, 49);
        assert!(it::spent_today() == 49);
        it::spend(&by(CAT), DAN, 2); // fails: LimitExceeded
    }

    #[test]
    fun test_spending__needs_the_funds() {
        start_with(MAX, 10);
        it::spend(&by(ANN), DAN, 11); // fails: InsufficientFunds
        it::spend(&by(ANN), DAN, 10);
        it::spend(&by(ANN), DAN, MAX); // fails: LimitExceeded or InsufficientFunds
    }

    #[test]
    fun test_vesting__is_linear_after_the_cliff() {
        start();
        ready(GRANT, DAN, 700, 403);
        wait(50);
        assert!(it::vested(0) == 0 && it::vested(9) == 0);
        it::claim(&by(DAN), 0); // fails: UnknownGrant
        it::execute(&by(EVE), 0);
        assert!(it::funds() == 1000 && it::reserved() == 700 && it::balance_of(DAN) == 0);
        wait(99);
        assert!(it::vested(0) == 0);
        it::claim(&by(DAN), 0); // fails: NothingToClaim
        set_clock(timestamp::now_microseconds() + 100_000);
        assert!(it::vested(0) == 173);
        it::claim(&by(ANN), 0); // fails: Unauthorized
        it::claim(&by(GUARDIAN), 0); // fails: Unauthorized
        it::claim(&by(DAN), 0);
        it::claim(&by(DAN), 0); // fails: NothingToClaim
        wait(302);
        watch<it::Claimed>();
        it::claim(&by(DAN), 0);
        emitted<it::Claimed>(with(0u64).and(525u64));
        assert!(it::vested(0) == 698 && it::balance_of(DAN) == 698 && it::funds() == 302 && it::reserved() == 2);
        wait(2 * WEEK);
        it::claim(&by(DAN), 0);
        assert!(it::vested(0) == 700 && it::balance_of(DAN) == 700 && it::reserved() == 0);
    }

    #[test]
    fun test_vesting__takes_the_largest_numbers() {
        start_with(0, MAX);
        it::propose(&by(ANN), PAY, DAN, 1, 0);
        enact(GRANT, DAN, 1, MAX);
        enact(GRANT, DAN, MAX - 1, 1000);
        wait(500);
        assert!(it::vested(0) == 0 && it::vested(1) == 0 && it::vested(2) == MAX / 2);
        wait(1 << 38);
        it::claim(&by(DAN), 2);
        assert!(it::balance_of(DAN) == MAX - 1);
    }

    #[test]
    fun test_termination__keeps_what_had_vested() {
        start();
        it::terminate(&by(GUARDIAN), 0); // fails: UnknownGrant
        enact(GRANT, DAN, 800, 400);
        wait(100);
        it::claim(&by(DAN), 0);
        wait(50);
        it::terminate(&by(ANN), 0); // fails: Unauthorized
        it::terminate(&by(DAN), 0); // fails: Unauthorized
        watch<it::Terminated>();
        it::terminate(&by(GUARDIAN), 0);
        emitted<it::Terminated>(with(0u64).and(500u64));
        it::terminate(&by(GUARDIAN), 0); // fails: AlreadyTerminated
        wait(1000);
        assert!(it::vested(0) == 300 && it::reserved() == 100);
        it::claim(&by(DAN), 0);
        assert!(it::balance_of(DAN) == 300 && it::reserved() == 0 && it::funds() == 700);
        it::claim(&by(DAN), 0); // fails: NothingToClaim
    }

    #[test]
    fun test_termination__before_the_cliff_and_after_the_end() {
        start();
        enact(GRANT, DAN, 100, 10);
        enact(GRANT, DAN, 800, 400);
        wait(99);
        watch<it::Terminated>();
        it::terminate(&by(GUARDIAN), 1);
        emitted<it::Terminated>(with(1u64).and(800u64));
        it::terminate(&by(GUARDIAN), 1); // fails: AlreadyTerminated
        watch<it::Terminated>();
        it::terminate(&by(GUARDIAN), 0);
        emitted<it::Terminated>(with(0u64).and(0u64));
        it::terminate(&by(GUARDIAN), 0); // fails: AlreadyTerminated
        wait(1000);
        assert!(it::vested(0) == 100 && it::vested(1) == 0 && it::reserved() == 100);
    }

    #[test]
    fun test_reserves__are_not_free() {
        start();
        enact(GRANT, DAN, 960, 40_000);
        ready(PAY, EVE, 41, 0);
        ready(GRANT, EVE, 41, 1);
        it::execute(&by(EVE), 1); // fails: InsufficientFunds
        it::execute(&by(EVE), 2); // fails: InsufficientFunds
        it::spend(&by(ANN), EVE, 41); // fails: InsufficientFunds
        it::spend(&by(ANN), EVE, 40);
        wait(20_000);
        it::claim(&by(DAN), 0);
        it::spend(&by(ANN), EVE, 1); // fails: InsufficientFunds
        it::terminate(&by(GUARDIAN), 0);
        it::execute(&by(EVE), 1);
        it::execute(&by(EVE), 2);
        assert!(it::reserved() == 41 && it::spent_today() == 40);
        it::spend(&by(ANN), EVE, 10);
        ready(GRANT, EVE, MAX, 1);
        it::execute(&by(EVE), 3); // fails: InsufficientFunds
    }

    #[test]
    fun test_guardian__pauses_and_blocks() {
        start();
        it::set_paused(&by(DEPLOYER), true); // fails: Unauthorized
        it::set_paused(&by(ANN), true); // fails: Unauthorized
        it::set_blocked(&by(DEPLOYER), DAN, true); // fails: Unauthorized
        it::set_blocked(&by(ANN), DAN, true); // fails: Unauthorized
        it::set_blocked(&by(GUARDIAN), GUARDIAN, true);
        it::set_paused(&by(GUARDIAN), true);
        watch<it::PauseSet>();
        it::set_paused(&by(GUARDIAN), true);
        emitted<it::PauseSet>(with(true));
        it::set_blocked(&by(GUARDIAN), DAN, true);
        watch<it::BlockSet>();
        it::set_blocked(&by(GUARDIAN), DAN, true);
        emitted<it::BlockSet>(with(DAN).and(true));
        assert!(it::is_paused() && it::is_blocked(DAN) && !it::is_blocked(EVE));
        it::set_paused(&by(ANN), false); // fails: Unauthorized
        watch<it::PauseSet>();
        it::set_paused(&by(GUARDIAN), false);
        emitted<it::PauseSet>(with(false));
        it::set_blocked(&by(GUARDIAN), DAN, false);
        watch<it::BlockSet>();
        it::set_blocked(&by(GUARDIAN), DAN, false);
        emitted<it::BlockSet>(with(DAN).and(false));
        assert!(!it::is_paused() && !it::is_blocked(DAN));
    }

    #[test]
    fun test_spending_controls__stop_it() {
        start();
        it::set_paused(&by(GUARDIAN), true);
        it::spend(&by(ANN), DAN, 1); // fails: Paused
        it::set_paused(&by(GUARDIAN), false);
        it::set_blocked(&by(GUARDIAN), ANN, true);
        it::spend(&by(BEN), ANN, 1); // fails: Blocked
        it::spend(&by(ANN), DAN, 1);
    }

    #[test]
    fun test_execution_controls__stop_payments_only() {
        start();
        it::set_paused(&by(GUARDIAN), true);
        it::set_blocked(&by(GUARDIAN), ANN, true);
        it::set_blocked(&by(GUARDIAN), DAN, true);
        ready(PAY, EVE, 1, 0);
        it::execute(&by(EVE), 0); // fails: Paused
        enact(ADD, DAN, 0, 0);
        enact(REMOVE, DAN, 0, 0);
        enact(THRESHOLD, DAN, 1, 0);
        it::revoke(&by(BEN), 0);
        it::propose(&by(ANN), PAY, EVE, 1, 0);
        it::cancel(&by(ANN), 4);
        it::set_paused(&by(GUARDIAN), false);
        ready(PAY, DAN, 1, 0);
        it::execute(&by(EVE), 5); // fails: Blocked
        it::execute(&by(DAN), 0);
    }

    #[test]
    fun test_vesting_controls__stop_grants_and_claims() {
        start();
        enact(GRANT, DAN, 400, 400);
        ready(GRANT, DAN, 1, 1);
        it::set_paused(&by(GUARDIAN), true);
        it::claim(&by(DAN), 0); // fails: Paused
        it::execute(&by(EVE), 1); // fails: Paused
        wait(50);
        it::set_paused(&by(GUARDIAN), false);
        it::set_blocked(&by(GUARDIAN), DAN, true);
        it::claim(&by(DAN), 0); // fails: Blocked
        it::execute(&by(EVE), 1); // fails: Blocked
        wait(50);
        it::set_paused(&by(GUARDIAN), true);
        it::terminate(&by(GUARDIAN), 0);
        it::set_paused(&by(GUARDIAN), false);
        it::set_blocked(&by(GUARDIAN), DAN, false);
        it::claim(&by(DAN), 0);
        it::execute(&by(EVE), 1);
        assert!(it::balance_of(DAN) == 200);
    }
}
