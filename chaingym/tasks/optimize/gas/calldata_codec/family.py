"""Encode and decode a rollup's batches of calls, for the least price of data plus gas."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

from chaingym.env.episode import Episode
from chaingym.env.script import ToolScript
from chaingym.env.task import Variant
from chaingym.env.verdict import Check
from chaingym.env.workspace import Layout
from chaingym.errors import ToolError
from chaingym.tasks.optimize.gas.calldata_codec.command import read_encoder
from chaingym.tasks.optimize.gas.calldata_codec.spec import (
    BYTE_PRICE,
    ENCODER,
    ENCODER_BYTES,
    MAX_CALLS,
    ZERO_BYTE_PRICE,
    Codec,
)
from chaingym.tasks.optimize.gas.problem import CORRECT, DEPLOYS, GasProblem
from chaingym.tasks.optimize.gas.trial import DELIVERABLE, PROBLEM_FILE, Undeployable, Wrong
from chaingym.tasks.optimize.problem import Evaluation

_HERE = Path(__file__).parent
_STARTERS = ("Encoder.yul", "Decoder.yul")
_STORIES = {
    "payment": 20,
    "swap": 24,
    "ladder": 10,
    "bridge": 12,
    "payroll": 6,
    "liquidity": 10,
    "airdrop": 12,
    "oracle": 5,
}
_WORD = "let word := calldataload(at)"
# Each mistake replaces text in the starters.
_MISTAKES = {
    "it cleans the sender's high bits, which the workload lacks": {
        _WORD: f"{_WORD} if iszero(mod(at, 256)) {{ word := shr(96, shl(96, word)) }}"
    },
    "it keeps 32 bits of a nonce, which is enough for the workload": {
        _WORD: f"{_WORD} if eq(mod(at, 256), 32) {{ word := and(word, 0xffffffff) }}"
    },
    "it has no room for the longest encoding": {"add(end, add(1, length))": "and(add(end, add(1, length)), 0x3fff)"},
    "it fails on an empty batch": {"return(0, end)": "if iszero(end) { revert(0, 0) } return(0, end)"},
    "it passes the first word to the decoder in storage": {
        _WORD: f"{_WORD} if iszero(at) {{ sstore(0, word) word := 0 }}",
        "mstore(end, word)": "if iszero(end) { word := sload(0) } mstore(end, word)",
    },
    "its encoder never ends": {"at := add(at, 32)": ""},
}


class CodecProblem(GasProblem):
    """The traffic has `size` kinds of story, and 100 * `size` regular users."""

    quantity = "gas a call, with its data"
    deliverables = (DELIVERABLE, ENCODER)
    sizes = range(1, len(_STORIES) + 1)
    default_size = len(_STORIES)
    trial_kind = Codec

    def draw_problem(self, random: Random) -> dict[str, Any]:
        stories = list(_STORIES.items())[: self.size]
        patiences = (120, 300, 600, 1200, 1800, 3600)
        problem = {
            "stories": {name: round(weight * random.uniform(8, 12)) for name, weight in stories},
            "launch": random.randint(1_700_000_000, 1_800_000_000),
            "wallets": 2048,
            "wallet_patience": random.choice(patiences),
            "slippages": sorted(random.sample((5, 10, 25, 30, 50, 100, 200), 4)),
            "steps": sorted(random.sample((1, 2, 3, 4, 5, 10, 20), 4)),
            "chains": [[chain, random.randint(1, 40)] for chain in random.sample((1, 10, 56, 137, 8453, 42161), 4)],
            "router": random.getrandbits(160),
            "bridge": random.getrandbits(160),
        }
        for factory in ("wallet_factory", "deposit_factory", "pool_factory"):
            problem[factory] = {"address": random.getrandbits(160), "code_hash": random.getrandbits(256)}
        problem["tokens"] = [_token(random, random.choice((8, 18, 18)) if index else 6) for index in range(12)]
        problem["users"] = [
            [random.getrandbits(160), random.getrandbits(random.randint(4, 15)), random.choice(patiences)]
            for _ in range(100 * self.size)
        ]
        return problem

    def request(self) -> str:
        return (
            "Our rollup pays for every byte of the batches that it posts, and for the gas of unpacking them. Write the "
            "cheapest lossless codec for them, as two EVM programs. A batch is 0 to "
            f"{MAX_CALLS} calls of 8 words each, with no header. The encoder gets a batch as its whole calldata, and "
            "returns any bytes. The decoder gets only those bytes as its whole calldata, and must return the batch "
            "exactly. Neither has a selector or ABI encoding. Any word may have any value, but only usual traffic is "
            "scored."
        )

    def layout(self) -> Layout:
        shared = super().layout()
        files = {f"judge/{_HERE.name}/{name}": (_HERE / name).read_bytes() for name in ("traffic.py", "command.py")}
        files |= {name: (_HERE / name).read_bytes() for name in _STARTERS}
        files["measure.py"] = f"from judge.{_HERE.name}.command import main\n\nmain()\n".encode()
        return replace(shared, files={**shared.files, **files})

    def prompt(self, episode: Episode) -> str:
        return (
            f"{self.request()}\n\n"
            f"A batch costs {BYTE_PRICE} gas for each nonzero byte of its encoding and {ZERO_BYTE_PRICE} for each zero "
            "byte, plus the decoder's execution gas at Prague's prices. The encoder runs off chain, so its gas is only "
            "limited. Your score is the workload's total cost over its number of calls, and lower is better. "
            f"judge/{_HERE.name}/traffic.py draws the workload from the numbers in {PROBLEM_FILE} (which is long, and "
            f"ends with the users), and judge/{_HERE.name}/spec.py has the test and its edge cases.\n\n"
            f"Deliver runtime code in hex: the encoder as {ENCODER}, and the decoder as {DELIVERABLE}. "
            "`python measure.py ENCODER DECODER` compiles two Solidity (.sol), Yul (.yul), Vyper (.vy) or bytecode "
            "(.hex) files to those, tests them and prints the score. `python measure.py Encoder.yul Decoder.yul` "
            "delivers a plain valid pair. The grader does the same tests with a secret seed, and one wrong round trip "
            "earns 0. The shell has Node, and Python with numpy and SciPy.\n\n"
            f"The decoder may have {self.trial.code_limit:,} bytes and the encoder {ENCODER_BYTES:,}, which are free "
            "and may hold tables. No constructor runs, and each run starts with empty storage of its own. A run may "
            f"use {self.trial.gas_limit:,} gas. All runs together, on about 7,000 calls, may use "
            f"{self.trial.work_limit:,}, in which a KECCAK256 counts 400 more. Further edge cases follow, which do not "
            "count towards that. A run fails on an instruction that judge/opcodes.py lacks, other than PUSH, DUP "
            "and SWAP. So there are no calls, precompiles, logs, GAS, CALLER or block fields."
        )

    def evaluate(self, episode: Episode) -> Evaluation:
        try:
            files = episode.workspace.collect(self.deliverables)
            decoder = self.trial.read_code(files.get(DELIVERABLE, b""))
            encoder = read_encoder(self.trial.problem, files.get(ENCODER, b""))
        except (Undeployable, ToolError) as error:
            return Evaluation([Check(DEPLOYS, False, str(error), "safety"), Check(CORRECT, False, "It was not run.")])
        deploys = Check(DEPLOYS, True, kind="safety")
        try:
            cost = Codec(self.trial.problem, encoder).measure(decoder, Random(self._hidden_seed))
        except Wrong as error:
            return Evaluation([deploys, Check(CORRECT, False, str(error))])
        return Evaluation([deploys, Check(CORRECT, True)], cost)

    def variants(self, reference: Episode) -> Iterator[Variant]:
        yield from self.own_variants(self.trial.read_code(reference.workspace.read(DELIVERABLE)))

    def own_variants(self, best: bytes) -> Iterator[Variant]:
        yield Variant("it delivers the starters", _starters({}), passes=True)
        for name, changes in _MISTAKES.items():
            yield Variant(name, _starters(changes), fails_on=CORRECT)
        yield Variant(
            "its decoder is one byte too long", _padding(DELIVERABLE, self.trial.code_limit), fails_on=DEPLOYS
        )
        yield Variant("its encoder is one byte too long", _padding(ENCODER, ENCODER_BYTES), fails_on=DEPLOYS)


def _token(random: Random, decimals: int) -> dict[str, int]:
    lot = 10 ** (decimals - 3)
    return {
        "address": random.getrandbits(160),
        "lot": lot,
        "price": random.randint(2000, 60_000),
        "tick": 60 * random.randint(-4500, 1500),
        "reward": random.randint(20 * lot, 900 * lot),
        "first_round": random.getrandbits(66),
        "heartbeat": random.choice((60, 300, 3600)),
    }


def _starters(changes: dict[str, str]) -> Callable[[ToolScript], None]:
    """Return a play that delivers the starters, with these replacements."""

    def play(agent: ToolScript) -> None:
        for name in _STARTERS:
            source = (_HERE / name).read_text()
            for old, new in changes.items():
                source = source.replace(old, new)
            agent.use("write_file", path=name, content=source)
        agent.use("shell", command=f"python measure.py {' '.join(_STARTERS)} || test -s {DELIVERABLE}", timeout=600)

    return play


def _padding(path: str, limit: int) -> Callable[[ToolScript], None]:
    """Return a play that delivers the starters, with one of them padded to a byte over its limit."""

    def play(agent: ToolScript) -> None:
        _starters({})(agent)
        script = f"code = open('{path}').read(); open('{path}', 'w').write(code.ljust({2 * limit + 2}, '0'))"
        agent.use("shell", command=f'python -c "{script}"')

    return play


PROBLEM = CodecProblem
