use vault::{to_shares, Vault};

#[test]
fn the_price_rounds_down() {
    assert_eq!(to_shares(10, 30, 20), 6);
}

#[test]
fn a_gift_raises_the_price() {
    let mut vault = Vault::default();
    vault.deposit(10).unwrap();
    vault.donate(10);
    assert_eq!(vault.deposit(10), Ok(5));
}
