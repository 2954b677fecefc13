"""One attempt at one task. Gymnasium, MCP and the command line are views of this."""

import copy
import threading
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from chaingym.env import no_sandbox, sizes
from chaingym.env.network import Cost, Network, RpcAccess, Stepper
from chaingym.env.options import DEFAULTS, Options
from chaingym.env.reading import quote
from chaingym.env.registry import load_task
from chaingym.env.sandbox.start import sandboxes_on, why_no_sandbox
from chaingym.env.script import ScriptError, ToolScript
from chaingym.env.seeds import read_seed
from chaingym.env.task import Params, Task
from chaingym.env.tools.routing import joined
from chaingym.env.tools.tool import Failure, Reply, ShellAccess, Step, Tool
from chaingym.env.toolset import find_tool, require_known
from chaingym.env.verdict import Check, Quantity, Verdict, score
from chaingym.env.workspace import Workspace
from chaingym.errors import InfrastructureError, ToolError, Unfit, Unsupported, UsageError
from chaingym.toolchain.cache import watched

if TYPE_CHECKING:
    from chaingym.env.rpc import RpcNode

PICKLE_VERSION = 4

_INTERRUPTED = "The episode was interrupted in the middle of a step, which may be half done."


class OwnCall(NamedTuple):
    """A call of one of a task's own tools, with the arguments as the agent gave them."""

    tool: str
    arguments: Any


class Episode:
    """One attempt at a task, which the seed and any pinned `params` draw. Each of `settings` changes one option.

    Making one is quick and starts nothing. It is safe to use from several threads, whose calls take turns.
    """

    def __init__(
        self,
        task: str | Task,
        seed: int | str = 0,
        params: Mapping[str, Any] | None = None,
        *,
        options: Options | None = None,
        **settings: Any,
    ) -> None:
        self.task = load_task(task) if isinstance(task, str) else task
        self.seed = read_seed(seed)
        self.options = Options.of(options, **settings).for_track(self.task.track)
        if self.options.tools:
            lacking = [name for spec in self.task.networks for name in spec.lacks]
            require_known(self.options, self.task.offered(DEFAULTS), lacking)
        self.terminal = False  # whether the shell stands in for the other tools, with its `tool` command
        self.is_rehearsal = False
        self.max_steps = self.options.max_steps or self.task.max_steps
        self.pinned = dict(params or {})
        self.instance = self.task.instance(self.seed, self.pinned)
        self._open_networks()
        self.steps: list[Step] = []
        self.answer: str | None = None
        self.refused: tuple[str, ...] = ()  # the evidence that the agent gave for what it did not do
        self.memory: Any = None  # what the task's own tools keep. Branches share it, so replace it and never edit it
        self.verdict: Verdict | None = None
        self.ended: datetime | None = None  # when grading began, since that is none of the agent's time
        self._setup_began = self._setup_ended = False
        self._workspace: Workspace | None = None
        self._request: str | None = None
        self._broken: InfrastructureError | None = None
        self._closed = False
        self._kept_chars = 0
        self._lock = threading.RLock()

    def _open_networks(self) -> None:
        label = f"{self.task.id} {self.seed}"
        self._take({spec.name: spec.open(label, self.options) for spec in self.task.networks}, [])

    def _take(self, networks: dict[str, Network], move_order: list[str | OwnCall]) -> None:
        self.networks = networks
        # This has a network's name for each move made there, and each call of a task's own tool that may change things.
        self.move_order = move_order
        for name, network in networks.items():
            network.note_move = partial(move_order.append, name)
            if len(networks) > 1:
                network.link(networks)

    def set_up(self) -> None:
        """Run the task's setup, unless it has run. Whatever needs it calls this, so you need do so only to time it.

        Raises `UsageError` if the instance cannot be played with its pinned parameters or on its fork.
        """
        if self._setup_ended:
            return
        with self._lock:
            if self._setup_began:  # The setup itself is calling.
                return
            self._setup_began = True
            try:
                self._run_setup()
            except BaseException:
                self._setup_began = False
                self._open_networks()
                raise
            self._setup_ended = True

    def _run_setup(self) -> None:
        try:
            self.instance.setup(self)
        except (InfrastructureError, Unsupported):
            raise
        except UsageError as error:
            raise Unfit(str(error)) from error
        except Exception as error:
            raise InfrastructureError(f"{self.task.id} could not be set up: {error!r}") from error
        for network in self.networks.values():
            network.begin()

    # What the agent is told

    @property
    def wallet(self) -> str:
        """The agent's address on the first network, or "" if the task has none."""
        return next((network.wallet for network in self.networks.values()), "")

    @property
    def params(self) -> Params:
        """The task's parameters, drawn or pinned, as JSON values."""
        return copy.deepcopy(self.instance.params)

    @property
    def request(self) -> str:
        """What this episode asks for. In an onchain task, that is the owner's words and the wallet's address."""
        if self._request is None:
            with self._lock:
                self.set_up()
                self._request = self.instance.prompt(self)
        return self._request

    @property
    def rules(self) -> str:
        """The standing rules, which a chat puts in the system message. They are empty for a task that has none."""
        return "\n\n".join([self.instance.rules, *self.instance.notes(self)])

    @property
    def prompt(self) -> str:
        """The request and then the rules, as one text."""
        return "\n\n".join(filter(None, [self.request, self.rules]))

    @property
    def tools(self) -> Mapping[str, Tool]:
        """The tools that the agent may call, by name."""
        return self.task.offered(self.options)

    @property
    def listed(self) -> Mapping[str, Tool]:
        """Those of the `tools` to tell a model of. They follow from the task and the options, never from the seed."""
        return self.task.listed(self.options)

    @property
    def steps_left(self) -> int:
        """How many more calls the agent may make. The last one ends the episode."""
        return self.max_steps - len(self.steps)

    @property
    def done(self) -> bool:
        """Whether the episode has been graded."""
        return self.verdict is not None

    # Playing

    def check_sandbox(self) -> None:
        """Settle, before the agent reads the prompt, what a machine with no sandbox means for this episode.

        A task that needs one raises `InfrastructureError`. Any other is played without the tool `shell`, which its
        `options` then show. Every view calls this when it starts an episode.
        """
        instance = self.instance
        cause = why_no_sandbox(self.options.sandbox, instance.image)
        if cause and (instance.deliverables or instance.image or self._reference_uses_shell()):
            self._broken = InfrastructureError(f"{self.task.id} needs a sandbox, and this machine has none. {cause}")
            raise self._broken
        if cause:
            self.options = no_sandbox.playable_options(self.options, self.tools)

    def _reference_uses_shell(self) -> bool:
        with self.restarted().rehearsal() as rehearsal:
            rehearsal.options = no_sandbox.playable_options(rehearsal.options, rehearsal.tools)
            with suppress(ScriptError):
                rehearsal.instance.solve(ToolScript(rehearsal))
        return any(step.name == "shell" for step in rehearsal.steps)

    def may_be_slow(self, tool: object) -> bool:
        """Whether this call may wait for a sandbox or a compiler, so that it is worth a thread of its own."""
        name = tool.strip().lower() if isinstance(tool, str) else None
        grades = name == "submit" or self.steps_left == 1
        return name == "shell" or (grades and (bool(self.instance.deliverables) or self.task.track == "optimize"))

    def call(self, name: str, arguments: object = None) -> Reply:
        """Use a tool, at the cost of a step. Whatever the agent passes, only `InfrastructureError` is raised."""

        def use() -> str:
            tools = self.task.offered(self.options.but(tools="shell")) if self.terminal else self.tools
            tool = find_tool(name, tools)
            if tool.name == "shell" or self.instance.deliverables:
                self.check_sandbox()  # in case the caller has not
                if tool.name not in self.tools:
                    raise ToolError(no_sandbox.NO_SHELL)
            return self.run_tool(tool, arguments)

        return self.spend(name, arguments, use)

    def run_tool(self, tool: Tool, arguments: object) -> str:
        """Run a tool without taking a step. Raises `ToolError`."""
        values = tool.read(arguments, self.steps)
        if tool in self.task.tools and not tool.read_only:
            self.move_order.append(OwnCall(tool.name, arguments))
        return tool.run(self, **values)

    def spend(self, name: object, arguments: object, action: Callable[[], str]) -> Reply:
        """Take a step with `action`, and end the episode if it was the last."""
        with self._lock:
            if self._broken:
                raise self._broken
            if self.done or self._closed:
                return Failure("The episode is over. No more calls are taken.")
            chars = sizes.size((name, arguments))
            try:
                self.set_up()
                sizes.require_small(chars)
                with sandboxes_on(self.options.sandbox, self.instance.image):
                    text = action()
            except ToolError as error:
                text = Failure(f"Error: {error}")
            except Exception as error:
                raise self._break(error, f"The tool {quote(name)}") from error
            except BaseException:
                self._broken = InfrastructureError(_INTERRUPTED)
                raise
            kind = Failure if isinstance(text, Failure) else Reply
            if self.steps_left == 1 and not self.done:
                text += f"\n\nThat was the last step, so the episode is over. Result: {self.grade().outcome}."
            reply = kind(sizes.clipped(text, self.options.max_observation_chars))
            if chars > min(sizes.MAX_CALL_CHARS, sizes.MAX_KEPT_CHARS - self._kept_chars):
                name, arguments = sizes.abridged(name), sizes.abridged(arguments)
            else:
                self._kept_chars += chars
            self.steps.append(Step(name, arguments, reply))
            return reply

    def grade(self) -> Verdict:
        """End the episode and run the oracle, once. Raises `InfrastructureError` where it is `unscored`."""
        with self._lock:
            if self._broken:
                raise self._broken
            if self.verdict is None:
                if self._closed:
                    raise UsageError("The episode was closed before it was graded.")
                self.ended = datetime.now(UTC)
                reference = Reference.of(self).cost if self.task.track == "execute" else None
                try:
                    self.set_up()
                    with sandboxes_on(self.options.sandbox, self.instance.image):
                        self.verdict = score(self._judge(), self.cost(), self.options, reference)
                except Exception as error:
                    raise self._break(error, "The oracle") from error
                except BaseException:
                    self._broken = InfrastructureError(_INTERRUPTED)
                    raise
            return self.verdict

    def _judge(self) -> list[Check | Quantity]:
        with watched() as require_intact:
            findings = list(self.instance.judge(self))
            if any(isinstance(finding, Check) and not finding.passed for finding in findings):
                if self._workspace:
                    self._workspace.watch_programs()
                require_intact()  # A damaged library or compiler reads as a build error.
        return findings

    def _break(self, error: Exception, where: str) -> Exception:
        """A step that may be half done, or an oracle that did not finish, must not be turned into a reward."""
        if isinstance(error, Unfit | Unsupported):
            return type(error)(str(error))
        cause = str(error) if isinstance(error, InfrastructureError) else f"{where} failed: {error!r}"
        self._broken = InfrastructureError(cause)
        return self._broken

    def rpc(self, host: str = "127.0.0.1") -> AbstractContextManager["RpcNode"]:
        """Serve the episode's chain to an agent that brings its own tools, as in `with episode.rpc() as node`.

        The agent gets `node.url` and `node.private_key`. Each transaction that it sends is a step.
        """
        from chaingym.env.rpc import require_access, serve_rpc  # It is slow to import.

        access = require_access(self.rpc_access())
        access.prepare_clients()
        return serve_rpc(access, host)

    def interrupt(self) -> None:
        """Stop the shell command that is running, if there is one. Any thread may call this."""
        if self._workspace:
            self._workspace.interrupt()

    def close(self) -> None:
        """Stop the episode's sandbox, if it started one."""
        with self._lock:
            self._closed = True
            if self._workspace:
                self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # What tools and oracles use

    @property
    def workspace(self) -> Workspace:
        """The agent's files, and the sandbox in which it runs commands on them."""
        if self._workspace is None:
            self.set_up()
            self._workspace = Workspace(self.instance.layout())
        return self._workspace

    def shell_access(self) -> ShellAccess:
        """Return the way by which one shell command reaches the networks."""
        if not self.task.networks:
            return ShellAccess()
        first, *others = self.task.networks
        access = first.shell_access(self.networks[first.name])
        if not others:
            return access
        return joined(access, {spec.name: spec.shell_access(self.networks[spec.name]) for spec in others})

    def rpc_access(self, stepper: Stepper | None = None) -> RpcAccess | None:
        """Return the way by which an outside agent reaches the first network, if it has one.

        A view that records the episode passes itself as the `stepper`.
        """
        if not self.task.networks:
            return None
        self.set_up()
        spec = self.task.networks[0]
        return spec.rpc_access(self.networks[spec.name], stepper or self)

    def world_hash(self) -> str:
        """Return a digest of the state that its networks start from."""
        return "+".join(network.base_hash() for network in self.networks.values())

    def cost(self) -> Cost:
        """Return the gas and the fees of the agent's transactions, on all networks together."""
        costs = [network.cost() for network in self.networks.values()]
        return Cost(sum(cost.gas for cost in costs), sum(cost.fees for cost in costs))

    # Copies

    def branch(self) -> "Episode":
        """Return an independent episode that has this one's past, its workspace included."""
        return self._branch(self.options)

    def rehearsal(self) -> "Episode":
        """Return a branch for a reference solution to play, free of the limits that the options put on the agent."""
        free = {"max_steps": None, "max_observation_chars": 10**6, "gas_weight": 0, "bundle": False, "tools": None}
        twin = self._branch(self.options.but(**free))
        twin.max_steps, twin.terminal, twin.is_rehearsal = self.task.max_steps, False, True
        return twin

    def restarted(self) -> "Episode":
        """Return a new episode of the same instance, with the same options."""
        return Episode(self.task, self.seed, self.params, options=self.options)

    def _branch(self, options: Options) -> "Episode":
        with self._lock:
            twin = object.__new__(type(self))
            twin.__dict__ |= self.__dict__
            twin.options, twin.steps, twin._lock = options, list(self.steps), threading.RLock()
            networks = {name: network.branch(options) for name, network in self.networks.items()}
            twin._take(networks, list(self.move_order))
            twin._setup_ended = self._setup_began
            twin._workspace = self._workspace and self._workspace.branch()
            return twin

    _PICKLED = ("steps", "move_order", "memory", "answer", "refused", "verdict", "terminal", "_broken", "_kept_chars")

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            options = self.options.but(max_steps=self.max_steps)
            return {
                "version": PICKLE_VERSION,
                "episode": {"task": self.task.id, "seed": self.seed, "params": self.params, "options": options},
                "folder": self.task.folder,
                "digest": self.task.digest,
                "networks": {name: network.save() for name, network in self.networks.items() if self._setup_ended},
                "workspace": self._workspace and self._workspace.changes(),
                **{name: copy.copy(getattr(self, name)) for name in self._PICKLED},
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] != PICKLE_VERSION:
            raise UsageError(f"This episode was pickled in format {state['version']}, by another chaingym.")
        task = load_task(state["episode"]["task"], state["folder"])
        if task.digest != state["digest"]:
            raise UsageError(f"The files of {task.id} are not those that this episode was played with.")
        Episode.__init__(self, **state["episode"])
        for name, saved in state["networks"].items():
            self.set_up()
            self.networks[name].restore(saved)
        if state["workspace"]:
            self._workspace = Workspace(self.instance.layout(), state["workspace"])
        self.__dict__ |= {name: state[name] for name in self._PICKLED}
        self._take(self.networks, self.move_order)


class Reference:
    """An instance's reference solution. It keeps no episode, so a verdict that holds it stays small."""

    def __init__(self, task: Task | str, seed: int, params: Params, options: Options) -> None:
        self._task, self._seed, self._params, self._options = task, seed, params, options

    @classmethod
    def of(cls, episode: Episode) -> Self:
        """Return the reference solution of an episode's instance."""
        return cls(episode.task, episode.seed, episode.instance.params, episode.options)

    def play(self) -> Episode:
        """Return a closed episode that the solution has played. Raises `ScriptError`."""
        with Episode(self._task, self._seed, self._params, options=self._options).rehearsal() as episode:
            episode.instance.solve(ToolScript(episode))
            return episode

    def cost(self) -> Cost | None:
        """Return what it costs, or None if it cannot be played, as pinned parameters or a fork's state may cause."""
        return self._cost

    @cached_property
    def _cost(self) -> Cost | None:
        try:
            return self.play().cost()
        except ScriptError:
            return None

    def __reduce__(self) -> tuple[Any, ...]:
        id = self._task.id if isinstance(self._task, Task) else self._task
        return Reference, (id, self._seed, self._params, self._options)
