"""A stand-in for a provider: a second Anvil that holds the exported world, behind a proxy that fails on demand."""

import json
import random
import secrets
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from chaingym.networks.evm import fork, rules
from chaingym.networks.evm.executor.anvil import EMPTY_CHAIN, Anvil, RpcError
from chaingym.networks.evm.fork.link import Link
from chaingym.tasks.world import export_state

FAULTS = ("429", "503", "hang-up", "rpc-error", "null", "empty", "html")
# What each client answers for a block whose state it no longer has.
PRUNED = {
    "erigon": {"code": -32000, "message": "old data not available due to pruning"},
    "nethermind": {"code": -32002, "message": "No state available for block 22636495 (0x1111)"},
    "nethermind, partly": {
        "code": -32603,
        "message": "Internal error",
        "data": "Nethermind.Trie.MissingTrieNodeException: Node A: P:2 H:0x1111 is missing from the DB",
    },
}


def forget_forks(url=None):
    """End this process's forks. The cache of `url` is deleted too."""
    while fork._worlds:
        node = fork._worlds.popitem()[1].executor
        node.close()
        if node.link.child:
            node.link.child.close()
    if url:
        shutil.rmtree(Link(url, rules.BASE_BLOCK).folder, ignore_errors=True)


class FlakyNode(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Handler)
        export_state(folder / "state.json")
        self.anvil = Anvil(["--load-state", str(folder / "state.json"), *EMPTY_CHAIN, "--no-mining"])
        self.random = random.Random(0)
        self.reset()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def reset(self):
        """Another key makes another URL, whose cache is cold."""
        self.key = f"key{secrets.token_hex(8)}"
        self.url = f"http://127.0.0.1:{self.server_port}/v2/{self.key}"
        self.fault, self.fault_rate, self.chain_id = None, 0.0, "0x1"
        self.answered, self.faults = [], 0

    def close(self):
        self.shutdown()
        self.server_close()
        self.anvil.close()


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        node, request = self.server, json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        fault = node.fault or (node.random.random() < node.fault_rate and node.random.choice(FAULTS))
        node.faults += bool(fault)
        if fault == "hang-up":
            self.close_connection = True
        elif fault in ("401", "429", "503", "html"):
            self.reply(200 if fault == "html" else int(fault), f"<p>Sorry, {node.url}")
        elif fault in PRUNED:
            self.reply(200, {"error": PRUNED[fault]})
        elif fault in ("rpc-error", "pruned"):
            message = "missing trie node" if fault == "pruned" else "execution reverted"
            self.reply(200, {"error": {"code": 3, "message": f"{message} for {node.url}", "data": "0x"}})
        elif fault:
            # A block may be null, and code may be empty.
            meaningful = request["method"] == {"null": "eth_getBlockByNumber", "empty": "eth_getCode"}[fault]
            self.reply(200, {} if meaningful else {"result": None if fault == "null" else "0x"})
        elif request["method"] == "eth_chainId":
            self.reply(200, {"result": node.chain_id})
        else:
            node.answered.append((request["method"], *request["params"]))
            try:
                self.reply(200, {"result": node.anvil.request(request["method"], *request["params"])})
            except RpcError as error:
                self.reply(200, {"error": {"code": error.code, "message": str(error)}})

    def reply(self, status, content):
        body = (content if isinstance(content, str) else json.dumps({"jsonrpc": "2.0", "id": 1} | content)).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
