"""The sandbox's JSON-RPC endpoint beside a plain Anvil: the same script, in the same kind of sandbox, against each."""

import statistics
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from chaingym import Episode
from chaingym.env.sandbox import Mount, start_sandbox
from chaingym.toolchain.foundry import program

FILES = {
    "src/Book.sol": """\
pragma solidity ^0.8.0;
interface Vm { function startBroadcast() external; }
contract Book {
    event Noted(uint indexed line, uint copy);
    uint public lines;
    mapping(uint => uint) notes;
    function note() external {
        notes[++lines] = lines;
        for (uint copy; copy < 5; copy++) emit Noted(lines, copy);
    }
}
contract Fill {
    function run(Book book, uint count) external {
        Vm(address(uint160(uint(keccak256("hevm cheat code"))))).startBroadcast();
        for (uint i; i < count; i++) book.note();
    }
}
""",
    "calls.py": """\
import http.client, json, sys
node = http.client.HTTPConnection("127.0.0.1", 8545)
call = {"to": sys.argv[1], "data": sys.argv[2]}
body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "eth_call", "params": [call]})
for _ in range(1000):
    node.request("POST", "/", body.encode(), {"Content-Type": "application/json"})
    assert "result" in json.load(node.getresponse())
""",
}
DEPLOY = """\
set -e
timed() {
    for _ in $(seq "$2"); do
        start=$EPOCHREALTIME
        "${@:3}" > /tmp/output 2>&1 || { cat /tmp/output; exit 1; }
        echo "$1|$start|$EPOCHREALTIME"
    done
}
signed="--private-key $PRIVATE_KEY --rpc-url $ETH_RPC_URL"
book=$(forge create src/Book.sol:Book --broadcast --json $signed | jq -r .deployedTo)
fill="forge script src/Book.sol:Fill --broadcast $signed --sig run(address,uint256) $book"
$fill 1 > /dev/null
"""
CALLS = """\
timed '1,000 `eth_call`s from Python' 5 python calls.py "$book" "$(cast sig 'lines()')"
"""
SCRIPT = """\
timed '`cast call`' 9 cast call "$book" 'lines()'
timed '`cast send`' 9 cast send "$book" 'note()' $signed
timed '`forge script`, 5 transactions' 3 $fill 5
timed '`forge script`, 475 transactions' 1 $fill 475
timed '`eth_getLogs`, 2,500 logs of 500 transactions' 5 cast rpc eth_getLogs '{"fromBlock": "earliest"}'
test "$(jq length /tmp/output)" -ge 2500
timed '1,000 `eth_call`s after those' 3 python calls.py "$book" "$(cast sig 'lines()')"
"""
EDIT_AND_TEST = """\
mkdir test
for _ in 1 2; do
    echo "// $RANDOM" >> src/Book.sol
    echo 'import "forge-std/Test.sol"; import {Book} from "src/Book.sol";' > test/Book.t.sol
    echo 'contract BookTest is Test { function test_note() external { new Book().note(); } }' >> test/Book.t.sol
    timed '`forge test` after an edit' 1 forge test
done
"""
PLAIN_ANVIL = """\
anvil --quiet &
export ETH_RPC_URL=http://127.0.0.1:8545
export PRIVATE_KEY=$(cast wallet private-key 'test test test test test test test test test test test junk')
until cast chain-id &> /dev/null; do sleep 0.05; done
"""


def medians(output: str) -> dict[str, float]:
    times = defaultdict(list)
    for label, start, end in (line.split("|") for line in output.splitlines() if "|" in line):
        times[label].append(float(end) - float(start))
    return {label: statistics.median(seconds) for label, seconds in times.items()}


def rows(script: str = CALLS + SCRIPT, ours_only: str = EDIT_AND_TEST) -> Iterator[tuple[str, float, float | None]]:
    with Episode("wrap-eth") as episode:
        for path, content in FILES.items():
            assert episode.call("write_file", {"path": path, "content": content}).ok
        files, toolchain = episode.workspace.files(), episode.workspace.layout.toolchain
        ours = episode.call("shell", {"command": DEPLOY + script + ours_only, "timeout": 600})
        assert ours.ok, ours
    anvil = Mount(partial(program, "anvil", "linux"), "/opt/bin/anvil")
    with start_sandbox(files, replace(toolchain, mounts=(*toolchain.mounts, anvil))) as sandbox:
        plain = sandbox.run(PLAIN_ANVIL + DEPLOY + script, timeout=600, merge_output=True)
        assert plain.ok, plain.stdout.decode()
    theirs = medians(plain.stdout.decode())
    return ((label, seconds, theirs.get(label)) for label, seconds in medians(ours).items())
