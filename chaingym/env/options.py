"""An episode's settings. Every view, pickle and record passes this one value, so a new setting is one field here."""

import os
from typing import Any, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, SecretStr, ValidationError, field_validator, model_validator

from chaingym.env.sandbox.start import machine_backend, read_backend
from chaingym.errors import UsageError

FORK_URL = "CHAINGYM_FORK_URL"
DEFAULT_FORK_BLOCK = 22_636_495


class ForkUrl(SecretStr):
    """It may hold a key, so it prints as stars and is pickled as None."""

    def __reduce__(self) -> tuple[Any, ...]:
        return type(None), ()

    def __deepcopy__(self, _: object) -> Self:
        return self


def is_web_address(url: str) -> bool:
    """Whether this is an HTTP or HTTPS address with a host."""
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False


def read_fork_url(given: object) -> ForkUrl:
    """Read a node's URL as a user typed it. The error never repeats it, since it may hold a key."""
    url = str(given.get_secret_value() if isinstance(given, SecretStr) else given).strip().strip("'\"")
    if is_web_address(url) and len(url.split()) == 1:
        return ForkUrl(url)
    raise UsageError("The fork's URL must start with http:// or https://, and name a host.")


class Options(BaseModel):
    """An episode's settings. They are also keyword arguments of `Episode` and of `gymnasium.make`."""

    model_config = ConfigDict(
        frozen=True, extra="forbid", allow_inf_nan=False, hide_input_in_errors=True, arbitrary_types_allowed=True
    )

    max_steps: int | None = Field(default=None, ge=1)  # None is the task's own budget
    max_observation_chars: int = Field(default=10_000, ge=100)
    partial_credit: bool = False  # a safe failure earns half of the share of goal checks that it passed
    # The most that a pass can lose by paying more in fees than the reference. Every pass must beat every failure.
    gas_weight: float = Field(default=0.0, ge=0, lt=0.5)
    report_gas: bool = False  # whether Gymnasium's last `info` has the reference's gas, which takes a second run
    bundle: bool = False  # the agent only reads, and submits its transactions as a list
    tools: tuple[str, ...] | None = None  # the only ones to offer, besides `submit`; None is all of them
    fork_block: int | None = Field(default=None, ge=0, lt=2**53)  # None is the embedded world
    fork_url: ForkUrl | None = Field(default=None, exclude=True)
    # "bubblewrap" or "docker". None leaves it to the machine. It changes no reward, so records leave it out.
    sandbox: str | None = Field(default=None, exclude=True)

    @field_validator("sandbox", mode="plain")
    @classmethod
    def _read_sandbox(cls, given: object) -> str | None:
        return read_backend(given)

    @field_validator("fork_url", mode="plain")
    @classmethod
    def _read_url(cls, given: object) -> ForkUrl | None:
        return None if given is None else read_fork_url(given)

    @field_validator("tools", mode="before")
    @classmethod
    def _read_tools(cls, given: Any) -> Any:
        if not isinstance(given, str | list | tuple | set | frozenset):
            return given
        names = {str(name).strip().lower() for name in (given.split(",") if isinstance(given, str) else given)} - {""}
        return tuple(sorted({*names, "submit"}))

    @model_validator(mode="before")
    @classmethod
    def _default_block(cls, given: Any) -> Any:
        lacks = isinstance(given, dict) and given.get("fork_url") is not None and given.get("fork_block") is None
        return given | {"fork_block": DEFAULT_FORK_BLOCK} if lacks else given

    @classmethod
    def of(cls, options: "Options | None" = None, /, **settings: Any) -> "Options":
        """Combine a view's `options` and `settings`. With no `options`, the environment may name a fork."""
        machine_backend()  # a wrong name is refused now, and not in the middle of an episode
        if options is None and settings.get("fork_url") is None and (url := os.environ.get(FORK_URL, "").strip()):
            settings["fork_url"] = url
        return (options or DEFAULTS).but(**settings)

    def for_track(self, track: str) -> Self:
        """Return these options for a task of this track. Only `execute` has a bundle mode."""
        if track == "optimize" and self.partial_credit:  # An invalid result must earn less than any valid one.
            return self.but(partial_credit=False, bundle=False)
        return self.but(bundle=False) if self.bundle and track != "execute" else self

    def but(self, /, **settings: Any) -> Self:
        """Return these options with some changed. Raises `UsageError`."""
        if not settings:
            return self
        if unknown := settings.keys() - (known := type(self).model_fields):
            raise UsageError(f"There is no option {min(unknown)[:50]!r}. The options are: {', '.join(known)}.")
        try:
            return self.model_validate(dict(self) | settings)
        except ValidationError as error:
            raise UsageError(explain(error)) from None


DEFAULTS = Options()


def explain(error: ValidationError) -> str:
    """Return the first fault, on one line."""
    fault = error.errors()[0]
    return ": ".join(filter(None, [".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")]))
