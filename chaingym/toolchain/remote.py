"""An object in a Python process of its own. It is started afresh, so the user's script needs no `__main__` guard."""

import os
import sys
from collections.abc import Callable, Mapping
from multiprocessing.connection import Connection, Pipe
from typing import Any

from chaingym.errors import InfrastructureError
from chaingym.toolchain.process import Child


class Lost(InfrastructureError):
    """The process is gone, and the object with it. The next `send` makes both again."""


class Remote:
    """An object that its own process makes as `make(*arguments)`, at the first `send`. Values pass as pickles."""

    def __init__(self, make: Callable[..., Any], *arguments: Any, env: Mapping[str, str] | None = None) -> None:
        self._recipe = make, arguments
        self._env = env or {}
        self.child: Child | None = None

    def send(self, method: str, *args: Any) -> None:
        """Start a method. `receive` gives what it returns, or raises what it raises."""
        try:
            if self.child is None:
                self._pipe, theirs = Pipe()
                with theirs:
                    command = [sys.executable, "-c", f"from {__name__} import serve; serve()", str(theirs.fileno())]
                    env = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path), **self._env}
                    self.child = Child(command, pass_fds=[theirs.fileno()], env=env)
                self._pipe.send(self._recipe)
            self._pipe.send((method, args))
        except OSError:
            pass  # `receive` finds it gone

    def receive(self) -> Any:
        """Wait for the method that `send` started. Raise `Lost` if the process has died."""
        try:
            reply = self._pipe.recv()
        except (EOFError, OSError) as error:
            self.close()
            raise Lost("The worker process died.") from error
        if isinstance(reply, Exception):
            raise reply
        return reply

    def close(self) -> None:
        """Kill the process. The next `send` starts another."""
        child, self.child = self.child, None
        if child:
            child.close()


def serve() -> None:
    """Make the object and answer calls to it. This is the main function of a `Remote`'s process."""
    pipe = Connection(int(sys.argv[1]))
    try:
        make, arguments = pipe.recv()
        served = make(*arguments)
        while True:
            method, args = pipe.recv()
            try:
                reply = getattr(served, method)(*args)
            except Exception as error:
                reply = error
            pipe.send(reply)
    except (EOFError, ConnectionError):
        return
