#[test_only]
module hidden::chaingym_suite {
    use hidden::chaingym_harness::{by, emitted, numbered, watch, with};
    use bridge::bridge as it;

    const DEPLOYER: address = @bridge;
    const OWNER: address = @0xa2;
    const ANN: address = @0xa3;
    const BEN: address = @0xa4;
    const CAT: address = @0xa5;
    const ALICE: address = @0xa6;
    const BOB: address = @0xa7;
    const EVE: address = @0xa8;
    const REMOTE: address = @0xa9;
    const MAX: u64 = 0xFFFF_FFFF_FFFF_FFFF;
    const HERE: u32 = 7;
    const EAST: u32 = 0;
    const WEST: u32 = 0xFFFF_FFFF;

    /// Two of Ann, Ben and Cat attest, two domains are open, and the whole supply of 1000 is Alice's.
    fun start() {
        it::initialize(&by(DEPLOYER), OWNER, HERE, vector[ANN, BEN, CAT], 2, ALICE, 1000);
        it::set_domain(&by(OWNER), EAST, 100, 500);
        it::set_domain(&by(OWNER), WEST, 2000, 500);
    }

    /// Ann and Ben attest a message to Bob.
    fun vouch(source: u32, nonce: u64, amount: u64) {
        it::attest(&by(ANN), source, HERE, nonce, BOB, amount);
        it::attest(&by(BEN), source, HERE, nonce, BOB, amount);
    }

    fun arrive(source: u32, nonce: u64, amount: u64) {
        vouch(source, nonce, amount);
        it::deliver(&by(EVE), source, nonce, BOB, amount);
    }

    #[test]
    fun test_initialization__sets_the_state() {
        it::initialize(&by(OWNER), OWNER, HERE, vector[ANN], 1, BOB, 1); // fails: Unauthorized
        it::initialize(&by(DEPLOYER), OWNER, HERE, vector[], 0, BOB, 1); // fails: InvalidConfig
        it::initialize(&by(DEPLOYER), OWNER, HERE, vector[ANN], 0, BOB, 1); // fails: InvalidConfig
        it::initialize(&by(DEPLOYER), OWNER, HERE, vector[ANN], 2, BOB, 1); // fails: InvalidConfig
        it::initialize(&by(DEPLOYER), OWNER, HERE, vector[ANN, BEN, ANN], 1, BOB, 1); // fails: InvalidConfig
        it::initialize(&by(DEPLOYER), OWNER, HERE, numbered(11), 1, BOB, 1); // fails: InvalidConfig
        watch<it::Initialized>();
        it::initialize(&by(DEPLOYER), OWNER, 0, numbered(10), 10, BOB, 7);
        emitted<it::Initialized>(with(OWNER));
        assert!(it::is_attester(@0x100) && it::is_attester(@0x109) && !it::is_attester(OWNER) && it::threshold() == 10);
        assert!(it::total_supply() == 7 && it::balance_of(BOB) == 7 && it::balance_of(OWNER) == 0 && it::held(BOB) == 0);
        assert!(it::limit(1) == 0 && it::ceiling(1) == 0 && it::next_nonce(1) == 0 && !it::is_delivered(1, 0));
        assert!(!it::is_paused() && !it::is_blocked(BOB));
        it::initialize(&by(DEPLOYER), OWNER, HERE, vector[ANN], 1, BOB, 1); // fails: AlreadyInitialized
    }

    #[test]
    fun test_attester_set__stays_valid() {
        start();
        it::add_attester(&by(DEPLOYER), EVE); // fails: Unauthorized
        it::add_attester(&by(ANN), EVE); // fails: Unauthorized
        it::remove_attester(&by(DEPLOYER), ANN); // fails: Unauthorized
        it::remove_attester(&by(ANN), ANN); // fails: Unauthorized
        it::set_threshold(&by(DEPLOYER), 1); // fails: Unauthorized
        it::set_threshold(&by(ANN), 1); // fails: Unauthorized
        it::add_attester(&by(OWNER), CAT); // fails: InvalidConfig
        it::remove_attester(&by(OWNER), EVE); // fails: InvalidConfig
        it::set_threshold(&by(OWNER), 0); // fails: InvalidConfig
        it::set_threshold(&by(OWNER), 4); // fails: InvalidConfig
        watch<it::AttesterSet>();
        it::remove_attester(&by(OWNER), ANN);
        emitted<it::AttesterSet>(with(ANN).and(false));
        assert!(!it::is_attester(ANN) && it::is_attester(BEN) && it::is_attester(CAT));
        it::remove_attester(&by(OWNER), BEN); // fails: InvalidConfig
        it::set_threshold(&by(OWNER), 3); // fails: InvalidConfig
        watch<it::AttesterSet>();
        it::add_attester(&by(OWNER), EVE);
        emitted<it::AttesterSet>(with(EVE).and(true));
        watch<it::ThresholdSet>();
        it::set_threshold(&by(OWNER), 3);
        emitted<it::ThresholdSet>(with(3u64));
        assert!(it::is_attester(EVE) && it::threshold() == 3);
        it::set_threshold(&by(OWNER), 3);
        numbered(7).for_each(|account| it::add_attester(&by(OWNER), account));
        it::add_attester(&by(OWNER), ANN); // fails: InvalidConfig
    }

    #[test]
    fun test_attester_set__changes_during_a_pause_and_a_block() {
        start();
        it::set_paused(&by(OWNER), true);
        it::set_blocked(&by(OWNER), OWNER, true);
        it::add_attester(&by(OWNER), OWNER);
        it::set_threshold(&by(OWNER), 1);
        it::remove_attester(&by(OWNER), OWNER);
    }

    #[test]
    fun test_domains__are_set_by_the_owner() {
        start();
        it::set_domain(&by(DEPLOYER), 3, 1, 1); // fails: Unauthorized
        it::set_domain(&by(ANN), 3, 1, 1); // fails: Unauthorized
        it::set_domain(&by(OWNER), HERE, 1, 1); // fails: InvalidDomain
        it::set_domain(&by(OWNER), HERE, 0, 0); // fails: InvalidDomain
        watch<it::DomainSet>();
        it::set_domain(&by(OWNER), EAST, 0, MAX);
        emitted<it::DomainSet>(with(EAST).and(0u64).and(MAX));
        assert!(it::limit(EAST) == 0 && it::ceiling(EAST) == MAX && it::limit(WEST) == 2000 && it::ceiling(WEST) == 500);
    }

    #[test]
    fun test_burning__takes_the_callers_tokens() {
        start();
        it::dispatch(&by(ALICE), WEST, REMOTE, 1001); // fails: InsufficientBalance
        it::dispatch(&by(BOB), WEST, REMOTE, 1); // fails: InsufficientBalance
        watch<it::Dispatched>();
        it::dispatch(&by(ALICE), WEST, REMOTE, 400);
        emitted<it::Dispatched>(with(WEST).and(0u64).and(ALICE).and(REMOTE).and(400u64));
        assert!(it::balance_of(ALICE) == 600 && it::total_supply() == 600 && it::balance_of(REMOTE) == 0);
        it::dispatch(&by(ALICE), WEST, REMOTE, 600);
        assert!(it::total_supply() == 0);
    }

    #[test]
    fun test_nonces__count_for_each_destination() {
        start();
        assert!(it::dispatch(&by(ALICE), EAST, REMOTE, 1) == 0);
        assert!(it::dispatch(&by(ALICE), EAST, REMOTE, 1) == 1);
        assert!(it::dispatch(&by(ALICE), WEST, REMOTE, 1) == 0);
        it::set_domain(&by(OWNER), EAST, 0, 0);
        assert!(it::next_nonce(EAST) == 2 && it::next_nonce(WEST) == 1);
        it::set_domain(&by(OWNER), EAST, 5, 0);
        watch<it::Dispatched>();
        assert!(it::dispatch(&by(ALICE), EAST, REMOTE, 1) == 2);
        emitted<it::Dispatched>(with(EAST).and(2u64).and(ALICE).and(REMOTE).and(1u64));
    }

    #[test]
    fun test_outbound_limits__are_for_each_message() {
        start();
        it::dispatch(&by(ALICE), 3, REMOTE, 1); // fails: InvalidDomain
        it::dispatch(&by(ALICE), HERE, REMOTE, 1); // fails: InvalidDomain
        it::dispatch(&by(ALICE), EAST, @0x0, 1); // fails: InvalidRecipient
        it::dispatch(&by(ALICE), EAST, REMOTE, 0); // fails: ZeroAmount
        it::dispatch(&by(ALICE), EAST, REMOTE, 101); // fails: LimitExceeded
        it::dispatch(&by(ALICE), EAST, REMOTE, 100);
        it::dispatch(&by(ALICE), EAST, @0x8000000000000000000000000000000000000000000000000000000000000000, 100);
        it::set_domain(&by(OWNER), EAST, 0, 500);
        it::dispatch(&by(ALICE), EAST, REMOTE, 1); // fails: InvalidDomain
    }

    #[test]
    fun test_attestation__is_for_one_version_at_a_time() {
        start();
        assert!(it::attestations(EAST, 5, BOB, 10) == 0 && it::attestations(3, 0, BOB, 0) == 0);
        it::attest(&by(OWNER), EAST, HERE, 5, BOB, 10); // fails: Unauthorized
        it::attest(&by(BOB), EAST, HERE, 5, BOB, 10); // fails: Unauthorized
        it::attest(&by(ANN), EAST, WEST, 5, BOB, 10); // fails: WrongDestination
        it::attest(&by(ANN), 3, HERE, 5, BOB, 10); // fails: InvalidDomain
        it::attest(&by(ANN), EAST, HERE, 5, BOB, 0); // fails: ZeroAmount
        watch<it::Attested>();
        it::attest(&by(ANN), EAST, HERE, 5, BOB, 10);
        emitted<it::Attested>(with(EAST).and(5u64).and(ANN));
        it::attest(&by(ANN), EAST, HERE, 5, BOB, 10); // fails: AlreadyAttested
        it::attest(&by(ANN), WEST, HERE, 5, BOB, 10);
        it::attest(&by(ANN), EAST, HERE, 6, BOB, 10);
        it::attest(&by(BEN), EAST, HERE, 5, BOB, 10);
        assert!(it::attestations(EAST, 5, BOB, 10) == 2 && it::balance_of(BOB) == 0);
        it::attest(&by(ANN), EAST, HERE, 5, BOB, MAX);
        it::attest(&by(BEN), EAST, HERE, 5, EVE, 10);
        assert!(it::attestations(EAST, 5, BOB, 10) == 0 && it::attestations(EAST, 5, BOB, MAX) == 1);
        it::attest(&by(ANN), EAST, HERE, 5, BOB, 10);
        assert!(it::attestations(EAST, 5, BOB, 10) == 1 && it::attestations(EAST, 5, BOB, MAX) == 0);
    }

    #[test]
    fun test_quorum__is_for_exactly_the_message() {
        start();
        it::deliver(&by(EVE), EAST, 5, BOB, 10); // fails: BelowThreshold
        it::attest(&by(ANN), EAST, HERE, 5, BOB, 10);
        it::attest(&by(BEN), EAST, HERE, 5, BOB, 11);
        it::deliver(&by(CAT), EAST, 5, BOB, 10); // fails: BelowThreshold
        it::attest(&by(CAT), EAST, HERE, 5, BOB, 10);
        it::deliver(&by(EVE), EAST, 5, BOB, 11); // fails: BelowThreshold
        it::deliver(&by(EVE), EAST, 5, EVE, 10); // fails: BelowThreshold
        it::deliver(&by(EVE), EAST, 6, BOB, 10); // fails: BelowThreshold
        it::deliver(&by(EVE), WEST, 5, BOB, 10); // fails: BelowThreshold
        watch<it::Delivered>();
        it::deliver(&by(EVE), EAST, 5, BOB, 10);
        emitted<it::Delivered>(with(EAST).and(5u64).and(BOB).and(10u64));
        assert!(it::balance_of(BOB) == 10 && it::balance_of(EVE) == 0 && it::total_supply() == 1010 && it::held(BOB) == 0);
    }

    #[test]
    fun test_rotation__decides_who_counts() {
        start();
        vouch(EAST, 0, 10);
        vouch(EAST, 1, 10);
        it::remove_attester(&by(OWNER), ANN);
        assert!(it::attestations(EAST, 0, BOB, 10) == 1);
        it::deliver(&by(EVE), EAST, 0, BOB, 10); // fails: BelowThreshold
        it::attest(&by(ANN), EAST, HERE, 2, BOB, 10); // fails: Unauthorized
        it::add_attester(&by(OWNER), EVE);
        assert!(it::attestations(EAST, 0, BOB, 10) == 1);
        it::add_attester(&by(OWNER), ANN);
        it::attest(&by(ANN), EAST, HERE, 0, BOB, 10); // fails: AlreadyAttested
        it::deliver(&by(EVE), EAST, 0, BOB, 10);
        it::set_threshold(&by(OWNER), 3);
        it::deliver(&by(EVE), EAST, 1, BOB, 10); // fails: BelowThreshold
        it::attest(&by(EVE), EAST, HERE, 2, BOB, 10);
        it::set_threshold(&by(OWNER), 1);
        it::deliver(&by(EVE), EAST, 2, BOB, 10);
    }

    #[test]
    fun test_rotation__keeps_the_other_attesters() {
        start();
        vouch(EAST, 0, 10);
        it::remove_attester(&by(OWNER), CAT);
        it::deliver(&by(EVE), EAST, 0, BOB, 10);
    }

    #[test]
    fun test_replay__each_nonce_is_delivered_once() {
        start();
        vouch(EAST, MAX, 10);
        it::attest(&by(CAT), EAST, HERE, MAX, BOB, 11);
        it::deliver(&by(EVE), EAST, MAX, BOB, 10);
        assert!(it::is_delivered(EAST, MAX) && !it::is_delivered(EAST, 0) && !it::is_delivered(WEST, MAX));
        it::deliver(&by(EVE), EAST, MAX, BOB, 10); // fails: AlreadyDelivered
        it::attest(&by(ANN), EAST, HERE, MAX, BOB, 11); // fails: AlreadyDelivered
        arrive(EAST, 0, 10);
        arrive(WEST, MAX, 10);
        it::set_domain(&by(OWNER), EAST, 0, 0);
        it::set_domain(&by(OWNER), EAST, 100, 500);
        it::attest(&by(CAT), EAST, HERE, 0, BOB, 10); // fails: AlreadyDelivered
        assert!(it::balance_of(BOB) == 30 && it::next_nonce(EAST) == 0);
    }

    #[test]
    fun test_inbound_limits__are_the_present_ones() {
        start();
        vouch(EAST, 0, 101);
        vouch(EAST, 1, 100);
        it::deliver(&by(EVE), EAST, 0, BOB, 101); // fails: LimitExceeded
        it::set_domain(&by(OWNER), EAST, 99, 500);
        it::deliver(&by(EVE), EAST, 1, BOB, 100); // fails: LimitExceeded
        it::set_domain(&by(OWNER), EAST, 0, 500);
        it::deliver(&by(EVE), EAST, 1, BOB, 100); // fails: InvalidDomain
        it::attest(&by(ANN), EAST, HERE, 2, BOB, 1); // fails: InvalidDomain
        it::set_domain(&by(OWNER), EAST, 101, 500);
        it::deliver(&by(EVE), EAST, 0, BOB, 101);
        it::deliver(&by(EVE), EAST, 1, BOB, 100);
    }

    #[test]
    fun test_exposure__is_what_was_burned_plus_the_ceiling() {
        start();
        it::dispatch(&by(ALICE), WEST, REMOTE, 300);
        it::dispatch(&by(ALICE), EAST, REMOTE, 100);
        vouch(WEST, 0, 801);
        it::deliver(&by(EVE), WEST, 0, BOB, 801); // fails: CeilingExceeded
        arrive(WEST, 1, 700);
        arrive(WEST, 2, 100);
        arrive(EAST, 0, 100);
        vouch(WEST, 3, 1);
        it::deliver(&by(EVE), WEST, 3, BOB, 1); // fails: CeilingExceeded
        it::set_domain(&by(OWNER), WEST, 0, 0);
        it::set_domain(&by(OWNER), WEST, 2000, 400);
        it::dispatch(&by(BOB), WEST, REMOTE, 100);
        it::deliver(&by(EVE), WEST, 3, BOB, 1); // fails: CeilingExceeded
        it::dispatch(&by(BOB), WEST, REMOTE, 1);
        it::deliver(&by(EVE), WEST, 3, BOB, 1);
    }

    #[test]
    fun test_exposure__takes_the_largest_ceiling() {
        start();
        it::set_domain(&by(OWNER), WEST, MAX, MAX);
        it::dispatch(&by(ALICE), WEST, REMOTE, 1000);
        arrive(WEST, 0, MAX);
        assert!(it::total_supply() == MAX);
    }

    #[test]
    fun test_switches__are_the_owners() {
        start();
        it::set_paused(&by(DEPLOYER), true); // fails: Unauthorized
        it::set_paused(&by(ANN), true); // fails: Unauthorized
        it::set_blocked(&by(DEPLOYER), BOB, true); // fails: Unauthorized
        it::set_blocked(&by(ANN), BOB, true); // fails: Unauthorized
        it::set_blocked(&by(OWNER), OWNER, true);
        it::set_paused(&by(OWNER), true);
        watch<it::PauseSet>();
        it::set_paused(&by(OWNER), true);
        emitted<it::PauseSet>(with(true));
        it::set_blocked(&by(OWNER), BOB, true);
        watch<it::BlockSet>();
        it::set_blocked(&by(OWNER), BOB, true);
        emitted<it::BlockSet>(with(BOB).and(true));
        it::set_domain(&by(OWNER), 3, 1, 1);
        assert!(it::is_paused() && it::is_blocked(BOB) && !it::is_blocked(EVE));
        it::set_paused(&by(ANN), false); // fails: Unauthorized
        watch<it::PauseSet>();
        it::set_paused(&by(OWNER), false);
        emitted<it::PauseSet>(with(false));
        it::set_blocked(&by(OWNER), BOB, false);
        watch<it::BlockSet>();
        it::set_blocked(&by(OWNER), BOB, false);
        emitted<it::BlockSet>(with(BOB).and(false));
        assert!(!it::is_paused() && !it::is_blocked(BOB));
    }

    #[test]
    fun test_outbound_controls__stop_a_dispatch() {
        start();
        it::set_paused(&by(OWNER), true);
        it::dispatch(&by(ALICE), EAST, REMOTE, 1); // fails: Paused
        it::set_paused(&by(OWNER), false);
        it::set_blocked(&by(OWNER), ALICE, true);
        it::dispatch(&by(ALICE), EAST, REMOTE, 1); // fails: Blocked
        it::set_blocked(&by(OWNER), ALICE, false);
        it::set_blocked(&by(OWNER), REMOTE, true);
        it::dispatch(&by(ALICE), EAST, REMOTE, 1);
    }

    #[test]
    fun test_inbound_controls__stop_deliveries_only() {
        start();
        it::set_paused(&by(OWNER), true);
        it::set_blocked(&by(OWNER), ANN, true);
        vouch(EAST, 0, 10);
        it::deliver(&by(EVE), EAST, 0, BOB, 10); // fails: Paused
        it::set_paused(&by(OWNER), false);
        it::deliver(&by(ANN), EAST, 0, BOB, 10); // fails: Blocked
        it::deliver(&by(EVE), EAST, 0, BOB, 10);
    }

    #[test]
    fun test_escrow__holds_until_released() {
        start();
        it::release(&by(BOB)); // fails: NothingHeld
        arrive(WEST, 0, 5);
        it::set_blocked(&by(OWNER), BOB, true);
        watch<it::Delivered>();
        arrive(WEST, 1, 400);
        emitted<it::Delivered>(with(WEST).and(1u64).and(BOB).and(400u64));
        arrive(WEST, 2, 95);
        assert!(it::held(BOB) == 495 && it::balance_of(BOB) == 5 && it::total_supply() == 1500 && it::is_delivered(WEST, 1));
        vouch(WEST, 3, 1);
        it::deliver(&by(EVE), WEST, 3, BOB, 1); // fails: CeilingExceeded
        it::release(&by(BOB)); // fails: Blocked
        it::set_blocked(&by(OWNER), BOB, false);
        assert!(it::held(BOB) == 495);
        it::set_paused(&by(OWNER), true);
        it::release(&by(BOB)); // fails: Paused
        it::set_paused(&by(OWNER), false);
        watch<it::Released>();
        it::release(&by(BOB));
        emitted<it::Released>(with(BOB).and(495u64));
        assert!(it::held(BOB) == 0 && it::balance_of(BOB) == 500 && it::total_supply() == 1500);
        it::release(&by(BOB)); // fails: NothingHeld
    }
}
