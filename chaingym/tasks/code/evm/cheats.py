"""Finds cheatcode calls by submitted code in Forge's call traces.

Forge lets any contract call its cheatcodes, and a contract can compute their address, so no search of the source would
do. The tracer sees each call before the cheatcode runs. It keeps calls that reverted, and no cheatcode removes one from
the JSON report: `pauseTracing` only marks a range as not to be printed.
"""

from typing import Any

Traces = list[tuple[str, Any]]

CHEATCODES = "0x7109709ecfa91a80626ff3989d68f67f5b1dd12d"


def find_cheat(traces: Traces, own_code: tuple[str, ...], may_create: bool = True) -> str:
    """Describe the first cheatcode call that was made while submitted code was anywhere on the call stack.

    `traces` are one test's: its contract's creation, `setUp` and the test. An address is ours only if our code created
    it from `own_code`. For a delegatecall, a trace's address is that of the code that ran. Unless it
    `may_create`, a contract that submitted code creates is described too.
    """
    ours: set[str] = set()
    for _, trace in traces:
        foreign: dict[int, bool] = {}
        for node in trace["arena"]:  # in the order of execution, so parents come first
            call, parent = node["trace"], node["parent"]
            address = call["address"].lower()
            beneath = parent is not None and foreign[parent]
            if address == CHEATCODES and beneath:
                return f"Submitted code called Foundry's cheatcodes, with the selector {call['data'][:10]}."
            if parent is None:
                ours.add(address)
            elif call["kind"].startswith("CREATE"):
                if beneath and not may_create:
                    return "Submitted code created a contract."
                if not beneath and call["data"].startswith(own_code):
                    ours.add(address)
                else:
                    ours.discard(address)
            foreign[node["idx"]] = beneath or (address not in ours and address != CHEATCODES)
    return ""
