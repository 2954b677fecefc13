"""One attempt at one task. Gymnasium, MCP and the command line are views of this."""

import copy
import threading
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, Self

from chaingym.env import bundle, no_sandbox, sizes
from chaingym.env.abi import Undecodable, checksum
from chaingym.env.abi.scalars import quote
from chaingym.env.chain import rules
from chaingym.env.chain.anvil import TooHeavy
from chaingym.env.chain.chain import Chain, Rejected, Reverted
from chaingym.env.chain.journal import Receipt, Transaction
from chaingym.env.chain.keys import Key
from chaingym.env.chain.typed_data import Signed, sign_typed_data
from chaingym.env.chain.world import Contract, World
from chaingym.env.options import Options
from chaingym.env.playable import require_fitting_pins, require_support
from chaingym.env.registry import load_task
from chaingym.env.sandbox.start import sandboxes_on
from chaingym.env.scoring import score
from chaingym.env.seeds import read_seed
from chaingym.env.task import Check, Task, Verdict
from chaingym.env.tools import find_tool, tools_for
from chaingym.env.tools.tool import Failure, Reply
from chaingym.env.workspace import Workspace
from chaingym.errors import InfrastructureError, ToolError, Unsupported, UsageError
from chaingym.toolchain.cache import watched

PICKLE_VERSION = 2

_INTERRUPTED = "The episode was interrupted in the middle of a step, which may be half done."

Move = Transaction | int | Signed  # a transaction, a wait in seconds, or a signature


class _Unfit(UsageError):
    """A pinned parameter makes the task impossible, which shows at first use. Unlike other faults, it is the user's."""


class Step(NamedTuple):
    name: Any
    arguments: Any  # as the agent gave them, unless they were too large to keep
    reply: Reply


class Episode:
    """`settings` change single `options`. `engine` builds the chain on the world: replay passes one that mines."""

    def __init__(
        self,
        task: str | Task,
        seed: int | str = 0,
        params: Mapping[str, Any] | None = None,
        *,
        options: Options | None = None,
        engine: Callable[[World], Chain] = Chain,
        **settings: Any,
    ) -> None:
        self.task = load_task(task) if isinstance(task, str) else task
        self.seed = read_seed(seed)
        self.options = Options.of(options, **settings).for_task(self.task)
        self.read_only = self.options.bundle  # until the bundle is run
        self.terminal = False  # whether the shell stands in for the other tools, with its `tool` command
        self.max_steps = self.options.max_steps or self.task.max_steps
        self.pinned = dict(params or {})
        self.instance = self.task.instance(self.seed, self.pinned)
        self.key = Key.derive(f"{self.task.id} {self.seed}")
        self.steps: list[Step] = []
        self.moves: list[Move] = []  # all that the agent did to the chain, by any route
        self.heights: list[int] = []  # how many blocks the chain had just after each move, before anyone reacted
        self.answer: str | None = None
        self.refused: tuple[str, ...] = ()  # the evidence that the agent gave for what it did not do
        self.verdict: Verdict | None = None
        self.start = 0  # how many of the chain's blocks are the task's setup
        self._engine = engine
        self._chain: Chain | None = None
        self._workspace: Workspace | None = None
        self._request: str | None = None
        self._broken: InfrastructureError | None = None
        self._closed = False
        self._rehearsing = False
        self._kept_chars = 0
        self._lock = threading.RLock()

    # What views use

    @property
    def wallet(self) -> str:
        return checksum(self.key.address)

    @property
    def params(self) -> dict[str, Any]:
        return copy.deepcopy(self.instance.params)

    @property
    def request(self) -> str:
        """What this episode asks for. In an onchain task, that is the owner's words and the wallet's address."""
        if self._request is None:
            with self._lock:
                request = self.instance.prompt(self)
                if self.options.bundle:
                    bundle.reference_submission(self)  # so that an instance which no bundle can pass is refused
                self._request = request
        return self._request

    @property
    def rules(self) -> str:
        """The standing rules, which a chat puts in the system message. They are empty for a task that has none."""
        rules = self.instance.rules
        if self.options.bundle:
            rules = f"{rules}\n\n{bundle.FORM}"
        if self.task.track == "execute" and "shell" not in tools_for(self.options):
            rules = f"{rules}\n\n{no_sandbox.NO_SHELL}"
        return rules

    @property
    def prompt(self) -> str:
        """The request and then the rules, as one text."""
        if not self.rules:
            return self.request
        return f"{self.request}\n\n{self.rules}"

    @property
    def done(self) -> bool:
        return self.verdict is not None

    @property
    def steps_left(self) -> int:
        return self.max_steps - len(self.steps)

    def check_sandbox(self) -> None:
        """Settle, before the agent reads the prompt, what a machine with no sandbox means for this episode.

        A task that needs one raises `InfrastructureError`. Any other is played without the tool `shell`, which its
        `options` then show. Every view calls this when it starts an episode.
        """
        try:
            no_sandbox.require_playable(self)
        except InfrastructureError as error:
            self._broken = error
            raise
        if not self.instance.image:  # A task's own image runs on Docker, whatever the setting is.
            self.options = no_sandbox.playable_options(self.options)

    def may_be_slow(self, tool: object) -> bool:
        """Whether this call may wait for a sandbox or a compiler, so that it is worth a thread of its own."""
        name = tool.strip().lower() if isinstance(tool, str) else None
        grades = name == "submit" or self.steps_left == 1
        return name == "shell" or (grades and bool(self.instance.deliverables))

    def call(self, name: str, arguments: object = None) -> Reply:
        """Use a tool, at the cost of a step. Whatever the agent passes, only `InfrastructureError` is raised."""

        def use() -> str:
            tool = find_tool(name, self.options.but(tools="shell") if self.terminal else self.options)
            if tool.name == "shell" or self.instance.deliverables:
                self.check_sandbox()  # in case the caller has not
                if tool.name not in tools_for(self.options):
                    raise ToolError(no_sandbox.NO_SHELL)
            return tool.run(self, **tool.read(arguments, self.steps))

        return self.spend(name, arguments, use)

    def spend(self, name: object, arguments: object, action: Callable[[], str]) -> Reply:
        """Take a step with `action`, and end the episode if it was the last."""
        with self._lock:
            if self._broken:
                raise self._broken
            if self.done or self._closed:
                return Failure("The episode is over. No more calls are taken.")
            chars = sizes.size((name, arguments))
            try:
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
            reply = kind(_clip(text, self.options.max_observation_chars))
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
                try:
                    with sandboxes_on(self.options.sandbox, self.instance.image):
                        self.verdict = score(self, (*self._run_bundle(), *self._judge()))
                except Exception as error:
                    raise self._break(error, "The oracle") from error
                except BaseException:
                    self._broken = InfrastructureError(_INTERRUPTED)
                    raise
            return self.verdict

    def _judge(self) -> list[Check]:
        with watched() as require_intact:
            try:
                checks = list(self.instance.judge(self))
            except TooHeavy as error:  # trials run the agent's code again, and no other code is that heavy
                checks = [Check("its code stays within the limits when it is tried", False, str(error))]
            if not all(check.passed for check in checks):
                require_intact()  # a damaged library or compiler reads as a build error
                self._require_playable(on_this_seed=True)
        return checks

    def _run_bundle(self) -> list[Check]:
        if not self.options.bundle:
            return []
        self.prompt  # noqa: B018  # an instance that has no bundle mode must not be given a 0
        self.read_only = False
        return [bundle.run(self)]

    def _break(self, error: Exception, where: str) -> Exception:
        """A step that may be half done, or an oracle that did not finish, must not be turned into a reward."""
        if isinstance(error, _Unfit):
            return _Unfit(str(error))
        if isinstance(error, Unsupported):
            return Unsupported(str(error))
        cause = str(error) if isinstance(error, InfrastructureError) else f"{where} failed: {error!r}"
        self._broken = InfrastructureError(cause)
        return self._broken

    def branch(self) -> "Episode":
        """An independent episode that has this one's past."""
        with self._lock:
            twin = object.__new__(type(self))
            twin.__dict__ |= self.__dict__
            twin.steps, twin.moves, twin._lock = list(self.steps), list(self.moves), threading.RLock()
            twin.heights = list(self.heights)
            twin._chain = self._chain and self._chain.at()
            twin._workspace = self._workspace and self._workspace.branch()
            return twin

    def rehearsal(self) -> "Episode":
        """A branch for a reference solution to play, free of the limits that the options put on the agent."""
        twin = self.branch()
        free = {"max_steps": None, "max_observation_chars": 10**6, "gas_weight": 0, "bundle": False, "tools": None}
        twin.options = self.options.but(**free)
        twin.max_steps, twin.read_only, twin._request = self.task.max_steps, False, None
        twin.terminal = False
        twin._rehearsing = True
        return twin

    def interrupt(self) -> None:
        """From any thread: stop the shell command that is running, if there is one."""
        if self._workspace:
            self._workspace.interrupt()

    def close(self) -> None:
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
    def world(self) -> World:
        if self.options.fork_block is None:
            return self.task.world()
        from chaingym.env.chain.fork import fork_world

        return fork_world(self.task.world(), self.options)

    @property
    def chain(self) -> Chain:
        if self._chain is None:
            with self._lock:
                if self._chain is None:
                    self._require_playable(on_this_seed=False)
                    try:
                        self._chain = self._engine(self.world)
                        self._chain.signer = self.key
                        self.instance.setup(self)
                        self.start = len(self._chain.blocks)
                    except BaseException as error:
                        self._chain = None
                        if isinstance(error, UsageError):
                            raise _Unfit(str(error)) from error
                        if isinstance(error, ToolError | Reverted | Undecodable):
                            raise InfrastructureError(f"{self.task.id} could not be set up: {error!r}") from error
                        raise
        return self._chain

    def _require_playable(self, *, on_this_seed: bool) -> None:
        """Raise `Unsupported` if nobody could pass this instance on its fork, or `UsageError` if its pins are why."""
        if self.task.track != "execute" or self._rehearsing:
            return
        if self.options.fork_block is None:
            try:
                require_fitting_pins(self, on_this_seed=on_this_seed)
            except UsageError as error:
                raise _Unfit(str(error)) from error
        elif self._chain is None:
            with Episode(self.task, self.seed, self.params, options=self.options).rehearsal() as trial:
                require_support(trial)

    @property
    def workspace(self) -> Workspace:
        if self._workspace is None:
            if self.instance.layout_needs_setup:
                self.chain  # noqa: B018
            self._workspace = Workspace(self.instance.layout())
        return self._workspace

    @property
    def contracts(self) -> Mapping[str, Contract]:
        known = self.chain.world.contracts
        return known | {c.address: c for c in self.instance.contracts} if self.instance.contracts else known

    @property
    def receipts(self) -> list[Receipt]:
        """Of the agent's own transactions."""
        blocks = self._chain.blocks[self.start :] if self._chain else []
        own = {move for move in self.moves if isinstance(move, Transaction)}
        return [block.receipt for block in blocks if block.receipt and block.receipt.tx in own]

    @property
    def gas_used(self) -> int:
        return sum(receipt.gas_used for receipt in self.receipts)

    @property
    def fees_paid(self) -> int:
        """What the agent's own transactions cost, in wei."""
        return sum(receipt.fee for receipt in self.receipts)

    def require_writable(self) -> None:
        if self.read_only:
            raise ToolError(bundle.READ_ONLY)

    def send(self, tx: Transaction) -> Receipt:
        """Only the chain's lock is taken, because `cast send` arrives here while `shell` holds the episode's."""
        with self._room().lock:
            receipt = self.chain.send(tx, capped=True)
            self._moved(tx)
            return receipt

    def wait(self, seconds: int) -> None:
        with self._room().lock:
            self.chain.wait(seconds)
            self._moved(seconds)

    def sign(self, typed_data: Mapping[str, Any]) -> Signed:
        with self._room().lock:
            signed = sign_typed_data(self.key, typed_data)
            self._record(signed)
            return signed

    def _room(self) -> Chain:
        self.require_writable()
        if len(self.moves) >= rules.MAX_BLOCKS:
            raise Rejected(f"an episode may have {rules.MAX_BLOCKS} transactions, waits and signatures")
        return self.chain

    def _moved(self, move: Move) -> None:
        self._record(move)
        self.instance.react(self)

    def _record(self, move: Move) -> None:
        self.moves.append(move)
        self.heights.append(len(self.chain.blocks))

    # Pickling

    _PICKLED = ("steps", "moves", "heights", "answer", "refused", "verdict", "terminal", "_broken", "_kept_chars")

    def __getstate__(self) -> dict[str, Any]:
        with self._lock:
            options = self.options.but(max_steps=self.max_steps)
            return {
                "version": PICKLE_VERSION,
                "episode": {"task": self.task.id, "seed": self.seed, "params": self.params, "options": options},
                "folder": self.task.folder,
                "digest": self.task.digest,
                "world": self._chain and self._chain.world.hash,
                "journal": self._chain and list(self._chain.blocks),
                "workspace": self._workspace and self._workspace.changes(),
                **{name: copy.copy(getattr(self, name)) for name in self._PICKLED},
            }

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] != PICKLE_VERSION:
            raise UsageError(f"This episode was pickled in format {state['version']}, by another chaingym.")
        if (task := load_task(state["episode"]["task"], state["folder"])).digest != state["digest"]:
            raise UsageError(f"The files of {task.id} are not those that this episode was played with.")
        Episode.__init__(self, **state["episode"])
        if state["world"]:
            world = self.chain.world  # The setup runs now, on an episode that has taken no step.
            if state["world"] != world.hash:
                raise UsageError(f"This episode was played in world {state['world']}, but ours is {world.hash}.")
            self._chain = Chain(world, state["journal"])
        if state["workspace"]:
            self._workspace = Workspace(self.instance.layout(), state["workspace"])
        self.__dict__ |= {name: state[name] for name in self._PICKLED}


def _clip(text: str, limit: int) -> str:
    """Valid Unicode of at most `limit` characters, keeping both ends."""
    if len(text) > limit:
        gap = f"\n[... cut from {len(text)} characters ...]\n"
        tail = (limit - len(gap)) // 2
        text = text[: limit - len(gap) - tail] + gap + text[-tail:]
    return text if text.isascii() else text.encode(errors="replace").decode()
