"""Where CREATE and CREATE2 put a contract."""

from random import Random

import rlp

from chaingym.networks.evm.abi import create2_address, encode, keccak, word
from chaingym.tasks.quiz.question import Question, address, in_hex

DIFFICULTY = "medium"


def _created(deployer: str, nonce: int) -> str:
    return in_hex(keccak(rlp.encode([bytes.fromhex(deployer[2:]), nonce]))[12:])


def create(random: Random) -> Question:
    """Ask for the address of a contract that CREATE makes."""
    factory, made = address(random), random.choice([0, 126, 127, random.randrange(1, 70_000)])
    text = f"The factory contract at {factory} has created {made} contracts. Where does its next CREATE put one?"
    command = f"cast compute-address {factory} --nonce {made + 1} | grep -o '0x.*'"
    return Question(
        text, "bytes", _created(factory, made + 1), command, {"the nonce starts at 0": _created(factory, made)}
    )


def create2(random: Random) -> Question:
    """Ask for the address of a contract that CREATE2 makes."""
    factory, owner, salt, code = address(random), address(random), random.randrange(2**32), random.randbytes(48)
    init_code = code + encode("address", owner)

    def at(code_hash: bytes) -> str:
        return create2_address(factory, salt.to_bytes(32), code_hash)

    text = (
        f"The contract at {factory} runs `new Vault{{salt: bytes32(uint256({salt}))}}({owner})`. "
        f"type(Vault).creationCode is {in_hex(code)}. What is the vault's address?"
    )
    arguments = f"--salt $(cast to-uint256 {salt}) --init-code $(cast concat-hex {in_hex(code)} {word(owner)})"
    mistakes = {"the argument is left out": at(keccak(code)), "the code is not hashed": at(init_code)}
    return Question(text, "bytes", at(keccak(init_code)), f"cast create2 --deployer {factory} {arguments}", mistakes)


KINDS = (create, create2)
