//! A small vault, from which the tests cut tasks.

mod shares;

pub use shares::to_shares;

#[derive(Debug)]
pub enum Error {
    Paused,
    Zero,
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        core::mem::discriminant(self) == core::mem::discriminant(other)
    }
}

#[derive(Default)]
pub struct Vault {
    pub assets: u64,
    pub shares: u64,
    pub paused: bool,
}

impl Vault {
    /// Takes `assets` and returns the new shares. It fails with `Paused`, or with `Zero` for no assets.
    pub fn deposit(&mut self, assets: u64) -> Result<u64, Error> {
        if self.paused {
            return Err(Error::Paused);
        }
        if assets == 0 {
            return Err(Error::Zero);
        }
        let shares = to_shares(assets, self.assets, self.shares);
        self.assets += assets;
        self.shares += shares;
        Ok(shares)
    }

    /// Adds `assets` to the vault without making any shares for them.
    pub fn donate(&mut self, assets: u64) {
        self.assets += assets;
    }

    /// Takes `assets` out, and returns the percentage that is left, of 100. It fails with `Zero`, which no test tries.
    pub fn withdraw(&mut self, assets: u64) -> Result<u64, Error> {
        if 0 == assets {
            return Err(Error::Zero);
        }
        self.assets -= assets;
        Ok(self.assets * 100 / (self.assets + assets))
    }

    pub fn is_near(&self, other: &Self) -> bool {
        self.assets.abs_diff(other.assets) < 2
    }

    /// Stops all deposits from now on. No test looks at what this does.
    pub fn pause(&mut self) {
        self.paused = true;
    }

    /// Gives the name under which a wallet shows the vault.
    pub fn name(&self) -> String {
        "A Secret Name".into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deposit_is_counted() {
        let mut vault = Vault::default();
        assert_eq!(vault.deposit(5), Ok(5));
        assert_eq!((vault.assets, vault.shares), (5, 5));
    }

    #[test]
    fn nothing_is_refused() {
        assert_eq!(Vault::default().deposit(0), Err(Error::Zero));
    }

    #[test]
    fn a_paused_vault_refuses() {
        let mut vault = Vault { paused: true, ..Vault::default() };
        assert_eq!(vault.deposit(1), Err(Error::Paused));
    }

    #[test]
    fn a_gift_is_counted() {
        let mut vault = Vault::default();
        vault.donate(7);
        assert!(vault.is_near(&Vault { assets: 7, shares: 0, paused: false }));
    }

    #[test]
    fn a_withdrawal_is_counted() {
        assert_eq!(Vault { assets: 8, ..Vault::default() }.withdraw(2), Ok(75));
    }

    #[test]
    fn it_can_be_paused() {
        Vault::default().pause();
    }

    #[test]
    fn it_has_a_title() {
        assert_eq!(Vault::default().name(), "A Secret Name");
    }
}
