"""Hidden Move tests that expect errors along the way.

A Move test cannot go on after an abort, and `expected_failure` does not say which call must abort. So a hidden test is
a story in which a statement may be marked with the errors that will do:

    #[test]
    fun test_pause__stops_transfers() {
        ...
        token.transfer(BOB, 1, s.by(ALICE)); // fails: Paused
        ...
    }

It is run once without the marked statements, and once up to each of them. The first run shows that nothing else aborts.
"""

import re
from collections.abc import Collection, Mapping

from chaingym.tasks.code.content import Files

_TEST = re.compile(r"^( *)#\[test\]\n *fun (\w+)\(\) \{\n(.*?)^\1\}$", re.MULTILINE | re.DOTALL)
_FAILS = re.compile(r"^( *)(\S.*;) // fails: (.+)$", re.MULTILINE)
_ERROR = re.compile(r"^ *const E(\w+): u64 = (\d+);", re.MULTILINE)


def error_codes(skeleton: Files) -> dict[str, int]:
    """Return the skeleton's error codes by their names in the specification. The framework must use none of them."""
    found = (error for source in skeleton.values() for error in _ERROR.findall(source.decode()))
    # Sui spells one `ENotPaused`, and Aptos `E_NOT_PAUSED`.
    return {name.title().replace("_", "") if name[0] == "_" else name: int(code) for name, code in found}


class Stories:
    """Hidden tests, expanded into Move tests. Making one raises `ValueError` if a test is written wrongly."""

    def __init__(self, hidden: Files, codes: Mapping[str, int]) -> None:
        self._codes = codes
        self.runs: dict[str, list[set[str]]] = {}  # by story: of each set, one Move test must pass
        self.files = {path: _TEST.sub(self._expand, source.decode()).encode() for path, source in hidden.items()}
        if len(self.runs) != sum(source.count(b"#[test]") for source in hidden.values()):
            raise ValueError("each test needs a name of its own, no parameters, and `#[test]` alone on the line above")

    def passed(self, functions: Collection[str]) -> frozenset[str]:
        """Return the stories that passed, given the names of the Move tests that did."""
        return frozenset(name for name, runs in self.runs.items() if not any(r.isdisjoint(functions) for r in runs))

    def _expand(self, test: re.Match[str]) -> str:
        name = test[2]
        runs = self.runs[name] = [{name}]
        entries = [f"#[test] fun {name}() {{ story_{name}(0) }}"]

        def guard(line: re.Match[str]) -> str:
            stop, errors = len(runs), line[3].split(" or ")
            runs.append({f"{name}__{stop}_{error}" for error in errors})
            for error in errors:
                if error not in self._codes:
                    raise ValueError(f"{name} expects {error}, but the skeleton has no constant E{error}")
                entries.append(
                    f"#[test, expected_failure(abort_code = {self._codes[error]})] "
                    f"fun {name}__{stop}_{error}() {{ story_{name}({stop}) }}"
                )
            return f"{line[1]}if (_stop == {stop}) {{ {line[2]} abort 0 }};"

        body = _FAILS.sub(guard, test[3])
        if "// fails" in body:
            raise ValueError(f"in {name}, `// fails: ERROR` must follow a whole statement on its line")
        return f"{' '.join(entries)}\nfun story_{name}(_stop: u64) {{\n{body}}}"
