"""Stored documents. A reader sees a whole file or none."""

import json
import os
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from chaingym.env.options import explain
from chaingym.errors import InfrastructureError, UsageError

MAX_FILE_BYTES = 256 * 2**20


def write_whole(path: Path, data: bytes, *, replace: bool = True, durable: bool = True) -> None:
    """Write a file so that a reader sees all of it or none.

    Without `replace`, this raises `FileExistsError` if another writer got there first. Without `durable`, it does not
    wait for the disk, so the file may not outlive the machine.
    """
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        (os.replace if replace else os.link)(draft, path)
    except FileExistsError:
        raise
    except OSError as error:
        raise InfrastructureError(f"Could not write {path}: {error.strerror}.") from error
    finally:
        with suppress(OSError):  # which would hide the cause
            draft.unlink()


class Model(BaseModel):
    """The base of all that is stored. It is frozen, and refuses unknown fields."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Document(Model):
    """A file's top level. A subclass gives `format` and `version` their one allowed value as the default."""

    format: str
    version: int

    noun: ClassVar[str]

    def write(self, path: Path, *, replace: bool = True, durable: bool = True) -> None:
        """Store the document as JSON. The options are those of `write_whole`."""
        write_whole(path, self.model_dump_json(indent=2).encode() + b"\n", replace=replace, durable=durable)

    @classmethod
    def _parse(cls, text: bytes, path: Path) -> Any:
        return json.loads(text)

    @classmethod
    def read(cls, path: Path) -> Self:
        """Load a stored document. Raises `UsageError` with the cause if the file is not one."""
        try:
            with path.open("rb") as file:
                text = file.read(MAX_FILE_BYTES + 1)
            if len(text) > MAX_FILE_BYTES:
                raise UsageError(f"it is over {MAX_FILE_BYTES // 2**20} MB")
            if not text.strip():
                raise UsageError("it is empty")
            data = cls._parse(text, path)
        except OSError as error:
            raise UsageError(f"Could not read {path}: {error.strerror}.") from error
        except (ValueError, RecursionError) as error:
            raise UsageError(f"{path} is not a {cls.noun}: {error}.") from error
        kind, version = (cls.model_fields[name].default for name in ("format", "version"))
        if not isinstance(data, dict) or data.get("format") != kind:
            raise UsageError(f'{path} is not a {cls.noun}: it lacks "format": "{kind}".')
        if data.get("version") != version:
            raise UsageError(f"{path} has version {data.get('version')!r:.20}, and this chaingym reads {version}.")
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            raise UsageError(f"{path} is not a valid {cls.noun}: {explain(error)}.") from error
