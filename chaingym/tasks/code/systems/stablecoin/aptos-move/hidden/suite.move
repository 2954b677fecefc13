#[test_only]
module hidden::chaingym_suite {
    use std::option;
    use hidden::chaingym_harness::{by, emitted, watch, with};
    use stablecoin::stablecoin as it;

    const DEPLOYER: address = @stablecoin;
    const OWNER: address = @0xa2;
    const PAUSER: address = @0xa3;
    const LISTER: address = @0xa4;
    const ADMIN: address = @0xa5;
    const ALICE: address = @0xa6;
    const BOB: address = @0xa7;
    const CAROL: address = @0xa8;
    const MAX: u64 = 0xFFFF_FFFF_FFFF_FFFF;

    /// One holder of each role. The whole supply is Alice's.
    fun start_with(supply: u64, cap: u64) {
        it::initialize(&by(DEPLOYER), OWNER, ALICE, supply, cap);
        it::set_role(&by(OWNER), 0, PAUSER, true);
        it::set_role(&by(OWNER), 1, LISTER, true);
        it::set_role(&by(OWNER), 2, ADMIN, true);
    }

    fun start() { start_with(1000, 3000) }

    #[test]
    fun test_initialization__sets_the_state() {
        it::initialize(&by(OWNER), OWNER, BOB, 1, 1); // fails: Unauthorized
        it::initialize(&by(DEPLOYER), OWNER, BOB, 0, 0); // fails: InvalidConfig
        it::initialize(&by(DEPLOYER), OWNER, BOB, 8, 7); // fails: InvalidConfig
        watch<it::Initialized>();
        it::initialize(&by(DEPLOYER), OWNER, BOB, 7, 7);
        emitted<it::Initialized>(with(OWNER));
        assert!(it::owner() == OWNER && it::pending_owner().is_none() && !it::is_paused() && !it::is_minter(OWNER));
        assert!(it::total_supply() == 7 && it::balance_of(BOB) == 7 && it::balance_of(OWNER) == 0);
        assert!(it::allowance(BOB, OWNER) == 0 && it::minter_allowance(OWNER) == 0 && !it::is_blocked(BOB));
        vector[0u8, 1, 2, 3].for_each(|role| assert!(!it::has_role(role, OWNER) && !it::has_role(role, DEPLOYER)));
        it::initialize(&by(DEPLOYER), OWNER, BOB, 7, 7); // fails: AlreadyInitialized
    }

    #[test]
    fun test_initialization__happens_once_without_a_supply() {
        it::initialize(&by(DEPLOYER), OWNER, BOB, 0, 1);
        it::initialize(&by(DEPLOYER), BOB, BOB, 0, 1); // fails: AlreadyInitialized
    }

    #[test]
    fun test_ownership__takes_two_steps() {
        start();
        it::transfer_ownership(&by(DEPLOYER), BOB); // fails: Unauthorized
        it::transfer_ownership(&by(ADMIN), BOB); // fails: Unauthorized
        it::accept_ownership(&by(BOB)); // fails: Unauthorized
        it::accept_ownership(&by(OWNER)); // fails: Unauthorized
        watch<it::OwnershipOffered>();
        it::transfer_ownership(&by(OWNER), BOB);
        emitted<it::OwnershipOffered>(with(BOB));
        assert!(it::owner() == OWNER && it::pending_owner() == option::some(BOB));
        it::set_role(&by(BOB), 0, CAROL, true); // fails: Unauthorized
        it::transfer_ownership(&by(BOB), CAROL); // fails: Unauthorized
        it::accept_ownership(&by(OWNER)); // fails: Unauthorized
        it::accept_ownership(&by(CAROL)); // fails: Unauthorized
        watch<it::OwnershipTransferred>();
        it::accept_ownership(&by(BOB));
        emitted<it::OwnershipTransferred>(with(OWNER).and(BOB));
        assert!(it::owner() == BOB && it::pending_owner().is_none());
        it::accept_ownership(&by(BOB)); // fails: Unauthorized
        it::set_role(&by(OWNER), 0, CAROL, true); // fails: Unauthorized
        it::set_role(&by(BOB), 0, CAROL, true);
    }

    #[test]
    fun test_ownership__a_new_offer_replaces_the_old() {
        start();
        it::transfer_ownership(&by(OWNER), BOB);
        it::transfer_ownership(&by(OWNER), CAROL);
        it::accept_ownership(&by(BOB)); // fails: Unauthorized
        it::accept_ownership(&by(CAROL));
    }

    #[test]
    fun test_ownership__changes_during_a_pause() {
        start();
        it::pause(&by(PAUSER));
        it::transfer_ownership(&by(OWNER), BOB);
        it::accept_ownership(&by(BOB));
    }

    #[test]
    fun test_ownership__and_the_blocklist() {
        start();
        it::set_blocked(&by(LISTER), OWNER, true);
        it::transfer_ownership(&by(OWNER), BOB);
        it::set_blocked(&by(LISTER), BOB, true);
        it::accept_ownership(&by(BOB)); // fails: Blocked
        it::transfer_ownership(&by(OWNER), BOB); // fails: Blocked
        it::set_blocked(&by(LISTER), BOB, false);
        it::accept_ownership(&by(BOB));
    }

    #[test]
    fun test_roles__are_granted_and_revoked() {
        start();
        it::set_role(&by(DEPLOYER), 1, BOB, true); // fails: Unauthorized
        it::set_role(&by(LISTER), 1, BOB, true); // fails: Unauthorized
        it::set_role(&by(ADMIN), 1, BOB, true); // fails: Unauthorized
        it::set_role(&by(OWNER), 3, BOB, true); // fails: InvalidRole
        it::set_role(&by(OWNER), 255, BOB, false); // fails: InvalidRole
        watch<it::RoleSet>();
        it::set_role(&by(OWNER), 1, BOB, true);
        emitted<it::RoleSet>(with(1u8).and(BOB).and(true));
        it::set_role(&by(OWNER), 1, BOB, true);
        assert!(it::has_role(1, BOB) && it::has_role(1, LISTER) && !it::has_role(0, BOB) && !it::has_role(2, BOB));
        it::set_blocked(&by(BOB), CAROL, true);
        it::set_role(&by(OWNER), 0, BOB, true);
        it::set_role(&by(OWNER), 1, BOB, false);
        watch<it::RoleSet>();
        it::set_role(&by(OWNER), 1, BOB, false);
        emitted<it::RoleSet>(with(1u8).and(BOB).and(false));
        it::set_role(&by(OWNER), 2, CAROL, false);
        assert!(!it::has_role(1, BOB) && it::has_role(0, BOB) && !it::has_role(2, CAROL));
        it::set_blocked(&by(BOB), CAROL, false); // fails: Unauthorized
    }

    #[test]
    fun test_pause_control__pauses_and_unpauses() {
        start();
        it::pause(&by(DEPLOYER)); // fails: Unauthorized
        it::pause(&by(OWNER)); // fails: Unauthorized
        it::pause(&by(LISTER)); // fails: Unauthorized
        it::unpause(&by(OWNER)); // fails: NotPaused
        it::set_blocked(&by(LISTER), PAUSER, true);
        watch<it::PauseSet>();
        it::pause(&by(PAUSER));
        emitted<it::PauseSet>(with(true));
        assert!(it::is_paused());
        it::pause(&by(PAUSER)); // fails: Paused
        it::unpause(&by(DEPLOYER)); // fails: Unauthorized
        it::unpause(&by(PAUSER)); // fails: Unauthorized
        it::set_role(&by(OWNER), 0, BOB, true);
        it::set_blocked(&by(LISTER), OWNER, true);
        watch<it::PauseSet>();
        it::unpause(&by(OWNER));
        emitted<it::PauseSet>(with(false));
        assert!(!it::is_paused());
    }

    #[test]
    fun test_blocklist_control__blocks_and_unblocks() {
        start();
        it::set_blocked(&by(DEPLOYER), ALICE, true); // fails: Unauthorized
        it::set_blocked(&by(OWNER), ALICE, true); // fails: Unauthorized
        it::set_blocked(&by(PAUSER), ALICE, true); // fails: Unauthorized
        it::set_blocked(&by(LISTER), LISTER, true);
        it::set_blocked(&by(LISTER), ALICE, true);
        watch<it::BlockSet>();
        it::set_blocked(&by(LISTER), ALICE, true);
        emitted<it::BlockSet>(with(ALICE).and(true));
        assert!(it::is_blocked(ALICE) && !it::is_blocked(BOB) && it::balance_of(ALICE) == 1000);
        it::set_blocked(&by(ALICE), ALICE, false); // fails: Unauthorized
        watch<it::BlockSet>();
        it::set_blocked(&by(LISTER), ALICE, false);
        emitted<it::BlockSet>(with(ALICE).and(false));
        it::set_blocked(&by(LISTER), ALICE, false);
        assert!(!it::is_blocked(ALICE));
    }

    #[test]
    fun test_seizure__destroys_the_balance() {
        start();
        it::seize(&by(OWNER), ALICE); // fails: NotBlocked
        it::set_blocked(&by(LISTER), ALICE, true);
        it::seize(&by(DEPLOYER), ALICE); // fails: Unauthorized
        it::seize(&by(LISTER), ALICE); // fails: Unauthorized
        watch<it::Seized>();
        it::seize(&by(OWNER), ALICE);
        emitted<it::Seized>(with(ALICE).and(1000u64));
        assert!(it::balance_of(ALICE) == 0 && it::balance_of(OWNER) == 0 && it::total_supply() == 0 && it::is_blocked(ALICE));
        it::set_blocked(&by(LISTER), BOB, true);
        watch<it::Seized>();
        it::seize(&by(OWNER), BOB);
        emitted<it::Seized>(with(BOB).and(0u64));
    }

    #[test]
    fun test_minters__are_configured_and_removed() {
        start();
        it::configure_minter(&by(DEPLOYER), BOB, 5); // fails: Unauthorized
        it::configure_minter(&by(OWNER), BOB, 5); // fails: Unauthorized
        it::configure_minter(&by(LISTER), BOB, 5); // fails: Unauthorized
        it::remove_minter(&by(ADMIN), BOB); // fails: NotMinter
        it::configure_minter(&by(ADMIN), BOB, 0);
        assert!(it::is_minter(BOB));
        it::configure_minter(&by(ADMIN), BOB, 50);
        watch<it::MinterConfigured>();
        it::configure_minter(&by(ADMIN), BOB, 30);
        emitted<it::MinterConfigured>(with(BOB).and(30u64));
        assert!(it::minter_allowance(BOB) == 30);
        it::remove_minter(&by(OWNER), BOB); // fails: Unauthorized
        it::remove_minter(&by(BOB), BOB); // fails: Unauthorized
        watch<it::MinterRemoved>();
        it::remove_minter(&by(ADMIN), BOB);
        emitted<it::MinterRemoved>(with(BOB));
        assert!(!it::is_minter(BOB) && it::minter_allowance(BOB) == 0);
        it::remove_minter(&by(ADMIN), BOB); // fails: NotMinter
    }

    #[test]
    fun test_minting__uses_the_allowance() {
        start();
        it::configure_minter(&by(ADMIN), BOB, 100);
        watch<it::Minted>();
        it::mint(&by(BOB), ALICE, 60);
        emitted<it::Minted>(with(BOB).and(ALICE).and(60u64));
        assert!(it::minter_allowance(BOB) == 40 && it::total_supply() == 1060 && it::balance_of(ALICE) == 1060);
        it::mint(&by(BOB), ALICE, 0); // fails: ZeroAmount
        it::mint(&by(BOB), ALICE, 41); // fails: InsufficientAllowance
        it::mint(&by(BOB), BOB, 40);
        assert!(it::is_minter(BOB) && it::balance_of(BOB) == 40);
        it::mint(&by(BOB), ALICE, 1); // fails: InsufficientAllowance
        it::mint(&by(OWNER), ALICE, 1); // fails: Unauthorized
        it::mint(&by(ADMIN), ALICE, 1); // fails: Unauthorized
    }

    #[test]
    fun test_minting__stops_at_the_cap() {
        start();
        it::configure_minter(&by(ADMIN), ALICE, MAX);
        it::mint(&by(ALICE), BOB, MAX); // fails: CapExceeded
        it::mint(&by(ALICE), BOB, 2001); // fails: CapExceeded
        it::mint(&by(ALICE), BOB, 2000);
        assert!(it::minter_allowance(ALICE) == MAX - 2000);
        it::mint(&by(ALICE), BOB, 1); // fails: CapExceeded
        it::burn(&by(ALICE), 5);
        it::mint(&by(ALICE), BOB, 5);
    }

    #[test]
    fun test_burning__destroys_the_minters_own() {
        start();
        it::burn(&by(ALICE), 1); // fails: Unauthorized
        it::configure_minter(&by(ADMIN), ALICE, 0);
        it::burn(&by(ALICE), 0); // fails: ZeroAmount
        it::burn(&by(ALICE), 1001); // fails: InsufficientBalance
        watch<it::Burned>();
        it::burn(&by(ALICE), 400);
        emitted<it::Burned>(with(ALICE).and(400u64));
        assert!(it::balance_of(ALICE) == 600 && it::total_supply() == 600 && it::minter_allowance(ALICE) == 0);
        it::burn(&by(ALICE), 600);
        it::configure_minter(&by(ADMIN), BOB, 9);
        it::burn(&by(BOB), 1); // fails: InsufficientBalance
    }

    #[test]
    fun test_pause_supply__stops_minting_and_burning() {
        start();
        it::configure_minter(&by(ADMIN), ALICE, 100);
        it::pause(&by(PAUSER));
        it::mint(&by(ALICE), BOB, 1); // fails: Paused
        it::burn(&by(ALICE), 1); // fails: Paused
        it::mint(&by(BOB), BOB, 0); // fails: Unauthorized
        it::burn(&by(BOB), 0); // fails: Unauthorized
        it::unpause(&by(OWNER));
        it::mint(&by(ALICE), BOB, 1);
        it::burn(&by(ALICE), 1);
    }

    #[test]
    fun test_pause_supply__lets_minters_be_curbed() {
        start();
        it::configure_minter(&by(ADMIN), ALICE, 100);
        it::pause(&by(PAUSER));
        it::configure_minter(&by(ADMIN), ALICE, 101); // fails: Paused
        it::configure_minter(&by(ADMIN), BOB, 1); // fails: Paused
        it::configure_minter(&by(ADMIN), ALICE, 100);
        it::configure_minter(&by(ADMIN), ALICE, 10);
        it::configure_minter(&by(ADMIN), BOB, 0);
        it::remove_minter(&by(ADMIN), ALICE);
        it::set_blocked(&by(LISTER), ALICE, true);
        it::seize(&by(OWNER), ALICE);
    }

    #[test]
    fun test_blocklist_supply__stops_minting_and_burning() {
        start();
        it::configure_minter(&by(ADMIN), ALICE, 100);
        it::set_blocked(&by(LISTER), BOB, true);
        it::mint(&by(ALICE), BOB, 1); // fails: Blocked
        it::set_blocked(&by(LISTER), ALICE, true);
        it::mint(&by(ALICE), CAROL, 1); // fails: Blocked
        it::burn(&by(ALICE), 1); // fails: Blocked
        it::set_blocked(&by(LISTER), ALICE, false);
        it::mint(&by(ALICE), CAROL, 100);
    }

    #[test]
    fun test_blocklist_supply__lets_minters_be_curbed() {
        start();
        it::set_blocked(&by(LISTER), ADMIN, true);
        it::configure_minter(&by(ADMIN), ALICE, 100);
        it::set_blocked(&by(LISTER), ALICE, true);
        it::configure_minter(&by(ADMIN), ALICE, 101); // fails: Blocked
        it::configure_minter(&by(ADMIN), ALICE, 100);
        it::configure_minter(&by(ADMIN), ALICE, 10);
        it::remove_minter(&by(ADMIN), ALICE);
    }

    #[test]
    fun test_transfers__move_the_amount() {
        start();
        it::transfer(&by(ALICE), BOB, 0); // fails: ZeroAmount
        it::transfer(&by(ALICE), BOB, 1001); // fails: InsufficientBalance
        it::transfer(&by(ALICE), ALICE, 1001); // fails: InsufficientBalance
        it::transfer(&by(BOB), ALICE, 1); // fails: InsufficientBalance
        it::transfer(&by(ALICE), ALICE, 700);
        watch<it::Transferred>();
        it::transfer(&by(ALICE), BOB, 300);
        emitted<it::Transferred>(with(ALICE).and(BOB).and(300u64).and(0u64));
        assert!(it::balance_of(ALICE) == 700);
        it::transfer(&by(ALICE), BOB, 700);
        assert!(it::balance_of(ALICE) == 0 && it::balance_of(BOB) == 1000 && it::total_supply() == 1000);
    }

    #[test]
    fun test_allowances__are_replaced_and_used_up() {
        start();
        it::approve(&by(ALICE), BOB, 500);
        watch<it::Approved>();
        it::approve(&by(ALICE), BOB, 50);
        emitted<it::Approved>(with(ALICE).and(BOB).and(50u64));
        it::transfer_from(&by(BOB), ALICE, CAROL, 51); // fails: InsufficientAllowance
        it::transfer_from(&by(CAROL), ALICE, BOB, 1); // fails: InsufficientAllowance
        it::transfer_from(&by(ALICE), ALICE, BOB, 1); // fails: InsufficientAllowance
        it::transfer_from(&by(BOB), ALICE, CAROL, 0); // fails: ZeroAmount
        watch<it::Transferred>();
        it::transfer_from(&by(BOB), ALICE, CAROL, 50);
        emitted<it::Transferred>(with(ALICE).and(CAROL).and(50u64).and(0u64));
        assert!(it::balance_of(ALICE) == 950 && it::balance_of(CAROL) == 50 && it::allowance(ALICE, BOB) == 0);
    }

    #[test]
    fun test_allowances__none_is_unlimited() {
        start();
        it::approve(&by(ALICE), BOB, MAX);
        it::transfer_from(&by(BOB), ALICE, CAROL, 1001); // fails: InsufficientBalance
        it::transfer_from(&by(BOB), ALICE, CAROL, 10);
        assert!(it::allowance(ALICE, BOB) == MAX - 10 && it::allowance(BOB, ALICE) == 0);
    }

    #[test]
    fun test_fees__are_set_by_the_owner() {
        start();
        it::set_fee(&by(DEPLOYER), 1, 1, CAROL); // fails: Unauthorized
        it::set_fee(&by(ADMIN), 1, 1, CAROL); // fails: Unauthorized
        it::set_fee(&by(CAROL), 1, 1, CAROL); // fails: Unauthorized
        it::set_fee(&by(OWNER), 501, 1, CAROL); // fails: InvalidConfig
        watch<it::FeeSet>();
        it::set_fee(&by(OWNER), 500, 9, CAROL);
        emitted<it::FeeSet>(with(500u64).and(9u64).and(CAROL));
    }

    #[test]
    fun test_fees__round_up_at_every_size() {
        start_with(MAX, MAX);
        let amounts = vector[1, 10_000, 10_001, 333_333, 1 << 56, MAX - (1 << 57)];
        let rates = vector[1u64, 37, 37, 3, 499, 500];
        for (i in 0..amounts.length()) {
            let (amount, got, collected) = (amounts[i], it::balance_of(BOB), it::balance_of(CAROL));
            let fee = (((amount as u128) * (rates[i] as u128) + 9999) / 10_000) as u64;
            it::set_fee(&by(OWNER), rates[i], MAX, CAROL);
            watch<it::Transferred>();
            it::transfer(&by(ALICE), BOB, amount);
            emitted<it::Transferred>(with(ALICE).and(BOB).and(amount).and(fee));
            assert!(it::balance_of(BOB) == got + (amount - fee) && it::balance_of(CAROL) == collected + fee);
        };
        assert!(it::total_supply() == MAX && it::balance_of(ALICE) + it::balance_of(BOB) + it::balance_of(CAROL) == MAX);
    }

    #[test]
    fun test_fees__apply_to_every_route() {
        start();
        it::set_fee(&by(OWNER), 100, 4, CAROL);
        it::transfer(&by(ALICE), ALICE, 100);
        assert!(it::balance_of(ALICE) == 999);
        it::approve(&by(ALICE), CAROL, 101);
        it::transfer_from(&by(CAROL), ALICE, BOB, 101);
        assert!(it::balance_of(BOB) == 99 && it::allowance(ALICE, CAROL) == 0);
        it::transfer(&by(ALICE), BOB, 600);
        assert!(it::balance_of(CAROL) == 7);
        it::set_fee(&by(OWNER), 100, 0, CAROL);
        it::transfer(&by(ALICE), BOB, 100);
        assert!(it::balance_of(CAROL) == 7);
    }

    #[test]
    fun test_fees__are_waived_for_the_collector() {
        start();
        it::set_fee(&by(OWNER), 500, MAX, CAROL);
        watch<it::Transferred>();
        it::transfer(&by(ALICE), CAROL, 200);
        emitted<it::Transferred>(with(ALICE).and(CAROL).and(200u64).and(0u64));
        it::transfer(&by(CAROL), BOB, 100);
        assert!(it::balance_of(BOB) == 100);
    }

    #[test]
    fun test_pause_transfers__stops_them() {
        start();
        it::approve(&by(ALICE), BOB, 50);
        it::pause(&by(PAUSER));
        it::transfer(&by(ALICE), BOB, 1); // fails: Paused
        it::transfer_from(&by(BOB), ALICE, CAROL, 1); // fails: Paused
        it::approve(&by(ALICE), BOB, 51); // fails: Paused
        it::approve(&by(ALICE), BOB, 50);
        it::approve(&by(ALICE), BOB, 20);
        it::set_fee(&by(OWNER), 1, 1, CAROL);
        it::unpause(&by(OWNER));
        it::transfer_from(&by(BOB), ALICE, CAROL, 20);
    }

    #[test]
    fun test_blocklist_transfers__stops_every_party() {
        start();
        it::approve(&by(ALICE), BOB, 50);
        it::set_blocked(&by(LISTER), ALICE, true);
        it::transfer_from(&by(BOB), ALICE, CAROL, 1); // fails: Blocked
        it::transfer(&by(ALICE), CAROL, 1); // fails: Blocked
        it::approve(&by(ALICE), BOB, 51); // fails: Blocked
        it::approve(&by(ALICE), BOB, 50);
        it::approve(&by(ALICE), BOB, 40);
        it::set_blocked(&by(LISTER), ALICE, false);
        it::set_blocked(&by(LISTER), BOB, true);
        it::transfer_from(&by(BOB), ALICE, CAROL, 1); // fails: Blocked
        it::approve(&by(ALICE), BOB, 41); // fails: Blocked
        it::approve(&by(ALICE), BOB, 30);
        it::set_blocked(&by(LISTER), BOB, false);
        it::set_blocked(&by(LISTER), CAROL, true);
        it::transfer_from(&by(BOB), ALICE, CAROL, 1); // fails: Blocked
        it::transfer(&by(ALICE), CAROL, 1); // fails: Blocked
        it::transfer_from(&by(BOB), ALICE, BOB, 30);
    }

    #[test]
    fun test_blocklist_transfers__a_blocked_collector_gets_nothing() {
        start();
        it::set_fee(&by(OWNER), 500, MAX, CAROL);
        it::set_blocked(&by(LISTER), CAROL, true);
        it::set_fee(&by(OWNER), 1, 1, CAROL); // fails: Blocked
        it::transfer(&by(ALICE), BOB, 100);
        assert!(it::balance_of(BOB) == 100 && it::balance_of(CAROL) == 0);
    }
}
