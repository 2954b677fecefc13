"""What an episode needs of a chain. Each folder of `chaingym.networks` implements this for one kind of chain."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol, Self

from chaingym.env.options import Options
from chaingym.env.tools.tool import Reply, ShellAccess, Tool


class Cost(NamedTuple):
    """What an agent's transactions took in all. The fees are in the smallest unit of the chain's own currency."""

    gas: int = 0
    fees: int = 0


class Stepper(Protocol):
    """Takes an episode's steps. It is the episode itself, or a view that records them."""

    def call(self, name: str, arguments: object = None) -> Reply:
        """Use a tool."""

    def spend(self, name: object, arguments: object, action: Callable[[], str]) -> Reply:
        """Take a step that is no tool's."""


class RpcAccess(NamedTuple):
    """How an agent outside the sandbox reaches a chain."""

    answer: Callable[[bytes], bytes]  # gives the reply to the body of an HTTP request, and never raises
    private_key: str | None  # None where the agent may only read
    url_variable: str  # where the chain's own tools look for a node's URL
    prepare_clients: Callable[[], None] = lambda: None  # for the client libraries of this process


class Network(ABC):
    """One episode's state on one chain, with the moves that the agent has made there."""

    wallet: str  # the agent's address, as the chain's users write it
    # The episode sets this, to learn the order of the moves on all of its networks. Call it once for each move.
    note_move: Callable[[], None] = staticmethod(lambda: None)

    def link(self, networks: Mapping[str, "Network"]) -> None:  # noqa: B027
        """Learn of all the episode's networks, this one among them, to share a clock. A lone one is not told."""

    @abstractmethod
    def base_hash(self) -> str:
        """Return a digest of the state that every episode starts from."""

    @abstractmethod
    def begin(self) -> None:
        """Mark the end of the task's setup. What happens from now on is judged."""

    @abstractmethod
    def cost(self) -> Cost:
        """Return what the agent's own transactions have cost."""

    @abstractmethod
    def branch(self, options: Options) -> Self:
        """Return an independent copy, which follows these options from now on."""

    @abstractmethod
    def save(self) -> Any:
        """Return all that has happened here, as a value that pickles."""

    @abstractmethod
    def restore(self, saved: Any) -> None:
        """Go on from what `save` returned. The task's setup has already run again."""


class NetworkSpec(ABC):
    """A named chain that a task is played on. It gives each episode a `Network`, and the tools that act on it."""

    name: str
    lacks: tuple[str, ...] = ()  # other chains' tools, which the option `tools` may name so that one list serves both
    shell_programs = "forge, cast, jq, web3.py and SciPy"  # what the tool `shell` says that it has

    @abstractmethod
    def open(self, label: str, options: Options) -> Network:
        """Return a new network, whose wallet follows from `label`. This must be quick, and start no program."""

    @abstractmethod
    def tools(self, options: Options) -> Sequence[Tool]:
        """Return the chain's tools. Each one's function takes the `Network` in place of the episode."""

    def install(self, options: Options) -> None:  # noqa: B027
        """Install and build what the chain needs, so that no agent has to wait for it."""

    def shell_note(self, options: Options) -> str:
        """Return the sentence by which the tool `shell` tells how to reach the chain."""
        return ""

    def shell_access(self, network: Any) -> ShellAccess:
        """Return the way by which one shell command reaches this network."""
        return ShellAccess()

    def rpc_access(self, network: Any, stepper: Stepper) -> RpcAccess | None:
        """Return the way by which an outside agent reaches this network, if any. Each change must be a step."""
        return None
