"""Node inside a sandbox. It is the Linux build, whatever the host's own is."""

from chaingym.env.sandbox.interface import Mount
from chaingym.toolchain import conda

NODE = Mount(conda.NODE.for_sandbox().path, "/opt/node")
