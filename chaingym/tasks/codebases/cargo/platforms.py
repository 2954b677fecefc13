"""For each platform, its published crates with what their unit tests need. They are built together, once."""

from chaingym.toolchain.rust import Crates


def _crates(name: str, dependencies: str) -> Crates:
    package = '[package]\nname = "dependencies"\nversion = "0.0.0"\nedition = "2024"'
    return Crates(name, f"{package}\n\n[workspace]\n\n[dependencies]{dependencies}")


SOROBAN = _crates(
    "codebases-soroban",
    """
stellar-access = "=0.8.0"
stellar-accounts = "=0.8.0"
stellar-contract-utils = "=0.8.0"
stellar-governance = "=0.8.0"
stellar-tokens = "=0.8.0"
ark-ec = "0.6"
ark-ff = "0.6"
ark-grumpkin = "0.6"
ark-serialize = "0.6"
ed25519-dalek = "2"
hex-literal = "1"
k256 = { version = "0.13", features = ["ecdsa"] }
p256 = { version = "0.13", features = ["ecdsa"] }
proptest = "1"
soroban-sdk = { version = "=28.0.0", features = ["testutils"] }
soroban-test-helpers = "0.2"
""",
)
COSMWASM = _crates(
    "codebases-cosmwasm",
    """
cw-storage-plus = "=2.0.0"
cw-utils = "=2.0.0"
cw20-base = "=2.0.0"
anyhow = "1"
cosmwasm-std = "~2.0"
cw-multi-test = "~2.0"
prost = "0.12"
rand = "0.8"
rand_xoshiro = "0.6"
serde_json = "1"
""",
)
SOLANA = _crates(
    "codebases-solana",
    """
spl-governance = { version = "=4.0.0", features = ["no-entrypoint"] }
spl-math = { version = "=0.2.0", features = ["no-entrypoint"] }
spl-token = { version = "=4.0.0", features = ["no-entrypoint"] }
spl-token-swap = { version = "=3.0.0", features = ["no-entrypoint"] }
base64 = "0.21"
lazy_static = "1"
libm = "0.2"
proptest = "1"
roots = "0.0.7"
serial_test = "2"
solana-sdk = "=1.18.26"
""",
)
NEAR = _crates(
    "codebases-near",
    """
near-sdk-contract-tools = "=4.0.0"
near-sdk = { version = "=5.24.1", features = ["legacy", "non-contract-usage", "unit-testing"] }
""",
)
