/// Returns the shares that `assets` buy, rounded down. The first deposit gets one for each.
pub fn to_shares(assets: u64, total_assets: u64, total_shares: u64) -> u64 {
    if total_shares == 0 {
        return assets;
    }
    assets * total_shares / total_assets
}
