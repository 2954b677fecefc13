"""`python -m chaingym.tasks.codebases NAME...` proves the instances of built-in codebases, and writes their indexes."""

import sys
from collections import Counter
from dataclasses import replace

from chaingym.errors import UsageError
from chaingym.tasks import CODEBASES
from chaingym.tasks.codebases.ecosystems import ECOSYSTEMS, published
from chaingym.tasks.codebases.index import Header
from chaingym.tasks.codebases.prove import prove
from chaingym.toolchain.cache import fingerprint

MIN_INSTANCES = 10  # of a task. A mix draws each task as often, so it would repeat those of a smaller one.


def main(names: list[str]) -> None:
    """Prove the codebases of these names."""
    known = {name: ecosystem for ecosystem in ECOSYSTEMS for name in published(ecosystem)}
    if not names or not known.keys() >= set(names):
        raise UsageError(f"Name one or more of: {', '.join(known)}.")
    for name in names:
        codebase, path = published(known[name])[name], CODEBASES / known[name] / f"{name}.jsonl"
        index = prove(codebase)
        counts = Counter(case.track for case in index.cases)
        index = replace(index, cases=[case for case in index.cases if counts[case.track] >= MIN_INSTANCES])
        index.write(path, known[name], fingerprint(codebase.files()))
        print(name, Header.read(path).counts, flush=True)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except UsageError as error:
        sys.exit(str(error))
