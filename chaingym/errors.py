"""Whose fault a failure is decides what becomes of it."""


class InfrastructureError(Exception):
    """Our own machinery failed after retrying. The episode is `unscored`, never a 0."""


class ToolError(Exception):
    """The agent asked for something that cannot be done. It reads the message, and nothing has changed."""


class UsageError(ValueError):
    """The user named a task, a parameter or a file that will not do."""


class Unsupported(UsageError):
    """This instance cannot be played under these options. A run of many leaves it out, and says so."""


class Unfit(UsageError):
    """A pinned parameter makes the task impossible. It shows only in play, and yet it is the user's fault."""
