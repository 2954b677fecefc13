"""Reads the episode that a row of a trainer's dataset names."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel, ValidationError, field_validator

from chaingym.env.options import explain
from chaingym.errors import UsageError


class Row(BaseModel):
    """A row that has been through a spreadsheet or a data frame may have its seed as text or as a float."""

    task: str
    seed: int
    params: dict[str, Any]

    @field_validator("params", mode="before")
    @classmethod
    def _pinned(cls, params: Any) -> Any:
        """A dataset fills the keys of its other rows with None, so only JSON text can pin a None."""
        if isinstance(params, Mapping):
            return {name: value for name, value in params.items() if value is not None}
        return json.loads(params) if isinstance(params, str) else params


def read_row(row: Mapping[str, Any]) -> Row:
    """Return the row's task, seed and pinned parameters. Raises `UsageError` if it lacks one of the first two."""
    try:
        return Row.model_validate({**row, "params": row.get("params") or {}})
    except ValidationError as error:
        needs = "Each row needs a `task` and a `seed`, as `chaingym dataset` writes them"
        raise UsageError(f"{needs}, and may have `params`. In this one, {explain(error)}.") from error
