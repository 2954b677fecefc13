"""Anvil, Forge and Cast, from Foundry's own npm packages."""

import platform
from pathlib import Path

from chaingym.errors import InfrastructureError
from chaingym.toolchain.machine import processor
from chaingym.toolchain.npm import NpmPackage

VERSION = "1.7.1"
_MACHINES = {"x86_64": "amd64", "aarch64": "arm64"}
_SHA512 = {
    "anvil-darwin-amd64": "OgwzwY+FsGrsPyDv4mmbhOwARO8s37YHrm2qaNzgSH4VlKnXgJCrnoT7bpgOhLyBPtxXjBT8L2E3b79deesXRg==",
    "anvil-darwin-arm64": "JNeu3+A3f/npXLn8SR8EahVcqE7BpO9VQZMcPvSIy27/RNc1GsoEBvSLR99aSvt8sGKWAgNg/EzrtjAPq6mxcA==",
    "anvil-linux-amd64": "+XmShybEaxfCrr0OUUZwYEy2OnYZt5pHH9TzBtLv3+VrK0O/ANuNSVEahqNhKHlgX7GRJ59383ofNhxkRWIYTg==",
    "anvil-linux-arm64": "ykHJmFOGdBR8+9smOKBm9ZZDCCCkLQctiHOAddLvmYx9mPeBDMfq6jP51hKYsO5MG8ClPLSlWe+JpiXPjoXgBQ==",
    "cast-darwin-amd64": "K1ZV5SLcq9B6cMmtZYRB0YyIbhrhLgdMyKzjMzQmIohxkC7+gtrOUwzMMFTU5IedGgaUXBCFH5Bp5DGUkJ9qpw==",
    "cast-darwin-arm64": "lO2aEhJfTOksC4V2Qhz6kH4RztPKd/rMsv6GJLfIWKMQ9Q/1TmMzpyGELCSUp28YwYqhC7gTlFYMkxDTuvyqiw==",
    "cast-linux-amd64": "XUpTM2rwtkF8BJ02dae38NNZAx5QfycWRpdR2RmSgOJnasvXuvN58whDVLjQu8IDHEV/fCNIa49aE8V74pmDwQ==",
    "cast-linux-arm64": "LfXMECUhrpDPgOAuiLTYPeXXFpi/sABhcHAcbfvq+n5668sdjrh4FY8Ol14GcZV/QxqOrwFtsKjdyHZgtHM4pQ==",
    "forge-darwin-amd64": "0P18bZyXiCJ5YJMQ+FgOE3WToqt7qBp8eyeBWFAIHX79hwN8RWtvdBWJ6ZcYH14lWZVuN8oYi8Wkth/t3jAa8g==",
    "forge-darwin-arm64": "PwvdcKxniBoIic163Gw8t7rIOfE8ZfV2mCM2WOXnGdsUbCJRvkqCWq4qidkUORbibhfiRTyw3991hMFL8/qEfw==",
    "forge-linux-amd64": "/HQddyTanVOJKgvilmZrf8VOf7mhvwrWb59W73w5W5flX7b6zNh9CR6hKZzJwiRRi5Sxk/JOFEYIeKsQx7Teqg==",
    "forge-linux-arm64": "jt+6H8AWHauP8kP+miMKJkMjC6UCHm6NRjO5D+5ca416o6iJGPURNs+Nlb0WWnb1gaCj7sXUZqpxH73Ub+YBWg==",
}


def package(tool: str, system: str | None = None) -> NpmPackage:
    """Return the npm package of a tool for `system`, which is `linux` or `darwin`. The default is this machine's."""
    build = f"{tool}-{system or platform.system().lower()}-{_MACHINES.get(processor(), processor())}"
    if build not in _SHA512:
        raise InfrastructureError(f"Foundry has no build named {build}.")
    return NpmPackage(f"@foundry-rs/{build}", VERSION, f"sha512-{_SHA512[build]}")


def program(tool: str, system: str | None = None) -> Path:
    """Return the path of `anvil`, `cast` or `forge`, built for this machine's system or for another."""
    return package(tool, system).path() / "bin" / tool
