"""The `Protocol` that each folder declares, and the order in which they are deployed."""

from collections.abc import Iterable
from functools import cache
from graphlib import CycleError, TopologicalSorter

from chaingym.authoring.protocol import Protocol, Protocols
from chaingym.errors import UsageError
from chaingym.tasks.protocols import Package, built_in, named


def protocol_in(package: Package) -> Protocol:
    """Import the protocol that a folder declares."""
    module, _, attribute = package.declared_at.partition(":")
    protocol = vars(package.load(module)).get(attribute)
    if not isinstance(protocol, Protocol):
        raise UsageError(f"{package.path / (module or '__init__')}.py must set {attribute} to a Protocol.")
    return protocol


def built_in_order() -> list[Package]:
    """Return the built-in protocols, each after those that it requires."""
    by_name = {package.path.name: package for package in built_in()}
    needs = {name: protocol_in(package).requires for name, package in by_name.items()}
    return [by_name[name] for name in TopologicalSorter(needs).static_order()]


def with_requirements(outside: Iterable[Package]) -> tuple[Package, ...]:
    """Return these protocols and the other outside ones that they require, each after its requirements."""
    needs: dict[Package, list[Package]] = {}
    waiting = sorted(outside)
    while waiting:
        package = waiting.pop(0)
        if package not in needs:
            needs[package] = list(named(protocol_in(package).requires))
            waiting += needs[package]
    try:
        return tuple(TopologicalSorter(needs).static_order())
    except CycleError as error:
        raise UsageError(f"The protocol {error.args[1][0].path.name} requires itself, by way of `requires`.") from None


@cache
def protocols(outside: tuple[Package, ...] = ()) -> Protocols:
    """Return the built-in protocols together with these."""
    return Protocols([protocol_in(package) for package in built_in()], [protocol_in(package) for package in outside])
