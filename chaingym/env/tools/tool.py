"""How a tool is declared: one function and one list of arguments, from which its schema and validator follow."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from chaingym.env.reading import quote, read_json, read_text
from chaingym.env.tools.strays import is_clients_key, meant_argument
from chaingym.errors import ToolError

TEXT = {"type": "string"}
_FILLERS = ("", "0", "0.0", "null", "none", "undefined")


class Reply(str):
    """The text that the agent reads."""

    __slots__ = ()
    ok = True


class Failure(Reply):
    """The reply to a call that was refused, reverted or failed."""

    __slots__ = ()
    ok = False


class Step(NamedTuple):
    """One tool call and its reply."""

    name: Any
    arguments: Any  # as the agent gave them, unless they were too large to keep
    reply: Reply


class ShellAccess(NamedTuple):
    """How a shell command reaches a chain: by its environment, and by what answers each request to the RPC port."""

    variables: Mapping[str, str] = {}
    answer: Callable[[bytes], bytes] = lambda body: b""


def is_filler(value: object) -> bool:
    """Tell whether this is what clients and models put in an optional argument that they do not need."""
    if isinstance(value, str):
        return value.strip().lower() in _FILLERS
    return value is None or (isinstance(value, int | float) and value == 0)


def optional(read: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """Make a reader take a filler as the argument left out. Use it wherever a filler can mean nothing else."""
    return lambda value: None if is_filler(value) else read(value)


class Arg(NamedTuple):
    """Constraints go in a description, because some clients drop them from a schema."""

    description: str = ""  # It may be empty where the argument's name and the tool's description say enough.
    read: Callable[[Any], Any] = read_text  # from what the agent wrote to what the function takes; raises ToolError
    required: bool = False
    schema: Mapping[str, Any] = TEXT
    takes_file: bool = False  # in a network's tool: whether "@PATH" stands for the text of a file in the workspace
    listed: bool = True  # If not, the schema leaves it out, since no task needs it. It is taken all the same.


@dataclass(frozen=True, eq=False)
class Tool:
    """Something that an agent can call. Declare one with the decorator `tool`."""

    name: str
    description: str
    args: Mapping[str, Arg]
    run: Callable[..., str]  # takes the episode, then the arguments that were given
    read_only: bool

    def format(self, **values: object) -> "Tool":
        """Return this tool with the `{placeholders}` in its descriptions filled in."""
        args = {name: arg._replace(description=arg.description.format(**values)) for name, arg in self.args.items()}
        return replace(self, description=" ".join(self.description.format(**values).split()), args=args)

    def schema(self, *, describe_all: bool = False) -> dict[str, Any]:
        """Return the JSON Schema of its listed arguments.

        With `describe_all`, an argument's name stands in for a missing description, which some frameworks insist on.
        """
        properties = {}
        for name, arg in self.args.items():
            if arg.listed:
                properties[name] = dict(arg.schema)
                if arg.description or describe_all:
                    properties[name]["description"] = arg.description or name
        schema: dict[str, Any] = {"type": "object", "properties": properties}
        if required := [name for name, arg in self.args.items() if arg.required]:
            schema["required"] = required
        return schema

    def read(self, arguments: object, steps: Sequence[Step] = ()) -> dict[str, Any]:
        """Validate what the agent passed. A null is an argument left out, and so is what a reader turns into None.

        The episode's earlier `steps` show which keys its client adds to every call.
        """
        if isinstance(arguments, str):
            arguments = read_json(arguments) if arguments.strip() else None
        if arguments is None:
            arguments = {}
        if not isinstance(arguments, Mapping):
            raise ToolError(f"The arguments must be an object, not {quote(arguments)}.")
        values = {}
        for name, value in arguments.items():
            if name not in self.args:
                self._require_clients_key(name, steps)
                continue
            try:
                value = None if value is None else self.args[name].read(value)
            except ToolError as error:
                raise ToolError(f"`{name}`: {error}") from None
            if value is not None:
                values[name] = value
        for name, arg in self.args.items():
            if arg.required and name not in values:
                raise ToolError(f"{self.name} needs the argument `{name}`.")
        return values

    def _require_clients_key(self, key: object, steps: Sequence[Step]) -> None:
        if isinstance(key, str) and is_clients_key(
            key, self.args, [s.arguments for s in steps if s.name == "get_task"]
        ):
            return
        hint = f"It takes: {', '.join(self.args) or 'nothing'}."
        if isinstance(key, str):
            if meant := meant_argument(key, self.args):
                hint = f"Did you mean `{meant}`?"
            else:
                hint += " If your client adds that key to every call, call get_task once, and it is then ignored."
        raise ToolError(f"{self.name} has no argument {quote(key)}. {hint}")


def tool(*, read_only: bool = False, **args: Arg) -> Callable[[Callable[..., str]], Tool]:
    """Declare a tool. The function's name and docstring are the tool's."""
    return lambda run: Tool(run.__name__, " ".join((run.__doc__ or "").split()), args, run, read_only)
