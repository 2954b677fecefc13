"""What the scripts share: their tasks, and a `chaingym run` of reference solutions."""

import subprocess
import sys
from collections import Counter

from chaingym.results.record import Record

# A small task for each grader of the tracks `optimize`, `restore` and `repair`, with its pinned parameters.
GRADED = {
    "optimize-risk-engine": {"size": 2},
    "optimize-debt-netting": {"size": 10},
    "optimize-order-executor": {"size": 1},
    "restore-prb-math": {},
    "repair-cw-utils": {},
}


def command(out, *arguments):
    return [sys.executable, "-m", "chaingym", "run", *arguments, "--agent", "reference", "--out", str(out)]


def run(out, *arguments, **options):
    """It may fail, but only with a message."""
    result = subprocess.run(command(out, *arguments), capture_output=True, text=True, timeout=900, **options)
    assert "Traceback" not in result.stderr, result.stderr
    return result


def outcomes(out):
    """Every record must be whole, and none a `fail`."""
    paths = [*out.glob("episodes/*.json"), *out.glob("episodes/*.partial")]
    counted = Counter(Record.read(path).verdict.outcome for path in paths)
    assert "fail" not in counted, counted
    return dict(counted)
