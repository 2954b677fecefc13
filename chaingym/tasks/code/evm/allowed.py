"""What a submitted suite may do, enforced on the call traces of its tests."""

import re
from functools import cache

from chaingym.tasks.code.evm.cheats import CHEATCODES, Traces
from chaingym.tasks.code.evm.suite import compile_ours

ALLOWED = (
    *("assert*", "expectRevert", "expectPartialRevert", "expectEmit", "expectCall", "recordLogs", "getRecordedLogs"),
    *("prank", "startPrank", "stopPrank", "deal", "warp", "roll", "chainId", "getBlockTimestamp", "getBlockNumber"),
    *("addr", "sign", "label", "getLabel", "toString", "getNonce", "computeCreateAddress", "computeCreate2Address"),
)
_IS_ALLOWED = re.compile("|".join(ALLOWED).replace("*", r"\w*")).fullmatch
_ON_AN_ACCOUNT = ("prank", "startPrank", "deal")
_BORROWING = ("DELEGATECALL", "CALLCODE")


@cache
def _names() -> dict[str, str]:
    """The cheatcodes that forge-std declares, by selector."""
    contracts = compile_ours({"Vm.sol": b'import "forge-std/Vm.sol";'}, ["Vm.sol"], ["evm.methodIdentifiers"])
    vm = next(in_file["Vm"] for in_file in contracts.values() if "Vm" in in_file)
    return {f"0x{selector}": name.partition("(")[0] for name, selector in vm["evm"]["methodIdentifiers"].items()}


def find_breach(traces: Traces, loader: str) -> str:
    """Describe the first breach in one test. A contract is under test if code that begins with `loader` created it."""
    loaders: set[str] = set()
    all_loaders: set[str] = set()
    handled: dict[str, str] = {}
    for _, trace in traces:
        ours: set[int] = set()  # frames that run Loader.yul
        tested: set[int] = set()  # frames that run the code under test
        for node in trace["arena"]:  # in the order of execution
            call, parent = node["trace"], node["parent"]
            address, data = call["address"].lower(), call["data"]
            if call["kind"].startswith("CREATE"):
                if data.startswith(loader):
                    loaders.add(address)
                else:
                    loaders.discard(address)
                all_loaders |= loaders
            if parent in ours:
                tested.add(node["idx"])
            elif address in loaders:
                ours.add(node["idx"])
                if call["kind"] in _BORROWING and parent not in tested:
                    return "A test ran the code under test on storage of its own, by delegatecall."
            elif address == CHEATCODES:
                name = _names().get(data[:10], data[:10])
                if not _IS_ALLOWED(name):
                    return f"A test called the cheatcode {name}, which is not allowed."
                if name in _ON_AN_ACCOUNT:
                    handled[f"0x{data[34:74]}"] = name
    misused = sorted(handled[address] for address in all_loaders & handled.keys())
    return f"A test used {misused[0]} on a contract under test." if misused else ""
