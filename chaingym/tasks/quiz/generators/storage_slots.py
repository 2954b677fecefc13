"""Where Solidity keeps a value, behind variables that share slots."""

from random import Random

from chaingym.networks.evm.abi import keccak, mapping_slot, word
from chaingym.tasks.quiz.question import Question, address

DIFFICULTY = "medium"

_BYTES = {"bool": 1, "uint32": 4, "uint64": 8, "uint96": 12, "uint128": 16, "address": 20, "uint256": 32}


def _contract(random: Random, last: str) -> tuple[str, int, int]:
    """A contract that ends with `last`, the slot of that, and the slot if every line before it had its own."""
    lines, slots, room = [], 0, 0
    for index in range(random.randint(3, 7)):
        kind = random.choice(list(_BYTES))
        if kind == "uint256" and random.random() < 0.5:
            lines.append(f"uint256 {random.choice(['constant', 'immutable'])} v{index} = {index};")
            continue
        lines.append(f"{kind} v{index};")
        slots, room = (slots, room - _BYTES[kind]) if _BYTES[kind] <= room else (slots + 1, 32 - _BYTES[kind])
    return "contract C {\n" + "".join(f"    {line}\n" for line in [*lines, last]) + "}", slots, len(lines)


def _compiled_slot(source: str) -> str:
    """Shell that asks the compiler for the last variable's slot."""
    layout = "forge inspect src/C.sol:C storageLayout --json | jq -r '.storage[-1].slot'"
    return f"mkdir -p src; echo '{source}' > src/C.sol; slot=$({layout})"


def nested_mapping(random: Random) -> Question:
    """Ask for the slot of an entry in a nested mapping."""
    source, slot, naive = _contract(random, "mapping(address => mapping(uint256 => uint256)) credit;")
    holder, id = address(random), random.randrange(10_000)
    mistakes = {
        "variables are not packed": mapping_slot(naive, holder, id),
        "the keys are swapped": mapping_slot(slot, id, holder),
    }
    command = f"{_compiled_slot(source)}; cast index uint256 {id} $(cast index address {holder} $slot)"
    text = f"Which storage slot holds credit[{holder}][{id}]?\n\n{source}"
    return Question(text, "word", mapping_slot(slot, holder, id), command, mistakes)


def array_of_structs(random: Random) -> Question:
    """Ask for the slot of a field in an array of structs."""
    struct = "struct Loan { address who; uint96 rate; uint256 size; uint128 paid; }"
    source, slot, _ = _contract(random, f"{struct}\n    Loan[] loans;")
    index, start = random.randrange(1, 1000), int.from_bytes(keccak(slot.to_bytes(32)))
    mistakes = {"fields are not packed": word(start + 4 * index + 3), "the field is ignored": word(start + 3 * index)}
    command = f'{_compiled_slot(source)}; python -c "print($(cast keccak $(cast to-uint256 $slot)) + 3 * {index} + 2)"'
    text = f"Which storage slot holds loans[{index}].paid?\n\n{source}"
    return Question(text, "word", word(start + 3 * index + 2), command, mistakes)


def namespace(random: Random) -> Question:
    """Ask for a slot in namespaced storage."""
    name = f"{random.choice(['vault', 'market', 'bridge'])}{random.randrange(1000)}.storage.Main"
    hashed = int.from_bytes(keccak(name.encode()))
    unmasked = int.from_bytes(keccak((hashed - 1).to_bytes(32)))
    mistakes = {"the last byte is kept": word(unmasked), "ERC-1967's rule is used": word(hashed - 1)}
    text = f'At which storage slot does the ERC-7201 namespace "{name}" start?'
    return Question(text, "word", word(unmasked & ~0xFF), f"cast index-erc7201 {name}", mistakes)


KINDS = (nested_mapping, array_of_structs, namespace)
