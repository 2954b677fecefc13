"""Puts an episode's tools together from those of its networks, those of its task, and those that every task has."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

from chaingym.env.network import NetworkSpec
from chaingym.env.options import Options
from chaingym.env.reading import quote, read_text
from chaingym.env.tools import control, files
from chaingym.env.tools.routing import url_variable
from chaingym.env.tools.shell import shell
from chaingym.env.tools.tool import Arg, Tool, optional
from chaingym.errors import ToolError, UsageError

UNPARSED_CALL = "<tool_call>"  # the name that a step has when the model's call was left in its text


@lru_cache(maxsize=1024)
def tools_for(
    options: Options, networks: tuple[NetworkSpec, ...], own: tuple[Tool, ...] = (), programs: str = ""
) -> Mapping[str, Tool]:
    """Return the tools that these options offer, by name, for a task that has these networks and its `own` tools."""
    note = networks[0].shell_note(options) if networks else ""
    for network in networks[1:]:
        note += f" ${url_variable(network.name)} is the network {network.name}."
    usual = networks[0].shell_programs if networks else NetworkSpec.shell_programs
    described = shell.format(programs=programs or usual, networks=note)
    if programs:  # A task's own programs, such as a solver or a compiler, may need longer than the default.
        timeout = described.args["timeout"]._replace(listed=True)
        described = replace(described, args={**described.args, "timeout": timeout})
    tools = [control.get_task, *_network_tools(networks, options), described, *files.TOOLS, *own, control.submit]
    return {tool.name: tool for tool in tools if options.tools is None or tool.name in options.tools}


def require_known(options: Options, known: Collection[str], ignored: Collection[str] = ()) -> None:
    """Raise `UsageError` if the option `tools` names one that is neither `known` nor `ignored`."""
    for name in options.tools or ():
        if name not in known and name not in ignored:
            raise UsageError(f"tools: there is no tool {name[:50]!r}. The tools are: {', '.join(known)}.")


def find_tool(name: object, tools: Mapping[str, Tool]) -> Tool:
    """Return the tool that an agent named. Raises `ToolError`."""
    if isinstance(name, str) and name == UNPARSED_CALL:
        raise ToolError(
            "Your message has a <tool_call> that could not be parsed, so nothing was run. Call the tool again, in the "
            f"format that you were given, with valid JSON and the closing tag. The tools are: {', '.join(tools)}."
        )
    tool = tools.get(name.strip().lower()) if isinstance(name, str) else None
    if tool is None:
        raise ToolError(f"There is no tool {quote(name)}. The tools are: {', '.join(tools)}.")
    return tool


def tool_schemas(tools: Mapping[str, Tool]) -> list[dict[str, Any]]:
    """Return each tool's `name`, `description` and JSON-Schema `parameters`."""
    return [{"name": t.name, "description": t.description, "parameters": t.schema()} for t in tools.values()]


def _network_tools(networks: Sequence[NetworkSpec], options: Options) -> Iterable[Tool]:
    by_name: dict[str, dict[str, Tool]] = {}
    for network in networks:
        for tool in network.tools(options):
            by_name.setdefault(tool.name, {})[network.name] = tool
    return map(_routed, by_name.values())


def _routed(by_network: Mapping[str, Tool]) -> Tool:
    """Return one tool that runs on the right network. Where several have it, it gains the argument `network`."""
    default, first = next(iter(by_network.items()))
    names = ", ".join(by_network)

    def run(episode: Any, network: str = default, **arguments: Any) -> str:
        for name, value in arguments.items():
            if first.args[name].takes_file and value.lstrip().startswith("@"):
                arguments[name] = episode.workspace.read(value.strip()[1:]).decode(errors="replace")
        return by_network[network].run(episode.networks[network], **arguments)

    def read_network(given: object) -> str:
        name = read_text(given).strip().lower()
        if name not in by_network:
            raise ToolError(f"it must be one of {names}.")
        return name

    if len(by_network) == 1:
        return replace(first, run=run)
    arguments = {}
    for name, argument in first.args.items():
        described = {network: tool.args[name].description for network, tool in by_network.items()}
        arguments[name] = argument._replace(description=_for_each(described))
    arguments["network"] = Arg(f"One of {names}. Default: {default}.", optional(read_network))
    description = _for_each({network: tool.description for network, tool in by_network.items()})
    return replace(first, description=description, args=arguments, run=run)


def _for_each(descriptions: Mapping[str, str]) -> str:
    """Return a description that the networks have in common, or else each one's own."""
    if len(set(descriptions.values())) == 1:
        return next(iter(descriptions.values()))
    return " ".join(f"On {network}: {text}" for network, text in descriptions.items())
