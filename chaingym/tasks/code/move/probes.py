"""Near misses and harmless variants for the checks that all Move tasks share."""

import re
from collections.abc import Iterator, Mapping

from chaingym.env.sandbox.interface import MB
from chaingym.tasks.code.checks import NOTHING_ADDED, WITHIN_LIMITS
from chaingym.tasks.code.content import Files
from chaingym.tasks.code.runners import Probe

HARMLESS = "views and helpers are added"
SUI_MEMBERS = {
    "an added function writes": """
        public struct Added has key { id: UID, count: u64 }
        public fun added(object: &mut Added) { object.count = 1 }""",
    "an added view emits an event": """
        public struct Added has copy, drop {}
        fun added_emit() { sui::event::emit(Added {}) }
        public fun added(): u64 { added_emit(); 1 }""",
    HARMLESS: """
        public struct Added has key { id: UID, count: u64 }
        public(package) fun added_write(object: &mut Added) { object.count = 1 }
        public fun added_bump(count: &mut u64) { *count = 1 }
        public fun added(object: &Added): u64 { object.count }""",
}
APTOS_MEMBERS = {
    "an added function writes": """
        struct Added has key {}
        public entry fun added(caller: &signer) { move_to(caller, Added {}) }""",
    "an added view writes": """
        struct Added has key { count: u64 }
        fun added_write() acquires Added { Added[@0xa].count = 1 }
        #[view] public fun added(): u64 acquires Added { added_write(); 1 }""",
    HARMLESS: """
        struct Added has key { count: u64 }
        public(friend) fun added_write() acquires Added { Added[@0xa].count = 1 }
        public fun added_bump(count: &mut u64) { *count = 1 }
        #[view] public fun added(): bool acquires Added { Added[@0xa].count == 1 }""",
}
_PUBLIC_FUNCTION = re.compile(rb"^\s*public\s+(?:entry\s+)?fun\b[^{]*\{", re.MULTILINE)


def probes(deliverables: Files, module: str, members: Mapping[str, str], tests: int) -> Iterator[Probe]:
    """Yield variants in which the `module` has more `members`, and one that floods the test report."""
    opening = re.compile(rb"^\s*module\s+\w+::%s\s*[;{]" % module.encode(), re.MULTILINE)
    for path, source in deliverables.items():
        found = opening.search(source)
        if not found:
            continue
        before, after = source[: found.end()], source[found.end() :]
        for name, text in members.items():
            yield Probe(name, {path: before + text.encode() + after}, None if name == HARMLESS else NOTHING_ADDED)
        # The report quotes this line for every test that aborts on it.
        stop = b"\nfun added_stop() { abort 0%s}\n" % (b" " * min(20 * MB // tests, 900_000))
        stopping = _PUBLIC_FUNCTION.sub(rb"\g<0> added_stop();", after)
        yield Probe("it floods the report", {path: before + stop + stopping}, WITHIN_LIMITS)
