"""The record of an episode that is still going. A step adds a line, so a late step costs no more than an early one."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from chaingym.env.episode import Episode
from chaingym.errors import InfrastructureError
from chaingym.results.moves import moves_of
from chaingym.results.record import Addition, Record, deliverables_of, steps_of
from chaingym.results.redaction import redacted


class PartialRecord:
    """Keeps the file at `path` up to date with an episode that is still going."""

    def __init__(self, path: Path, episode: Episode, secrets: Sequence[str]) -> None:
        self.path = path
        self._episode, self._secrets = episode, secrets
        self._note_written()
        self._intact = True

    def update(self, whole: Callable[[], Record]) -> None:
        """Add the latest steps to the file, or else write it `whole`. If that fails, the final record may not."""
        self._intact = self._intact and deliverables_of(self._episode) == self._deliverables and self._append()
        if not self._intact:
            with suppress(InfrastructureError):
                whole().write(self.path, durable=False)
                self._intact = True
        self._note_written()

    def _note_written(self) -> None:
        self._steps = len(self._episode.steps)
        self._moves = len(self._episode.move_order)
        self._deliverables = deliverables_of(self._episode)

    def _append(self) -> bool:
        steps = [step.model_dump(mode="json") for step in steps_of(self._episode, self._steps)]
        moves = moves_of(self._episode, self._moves)
        addition = Addition(ended=datetime.now(UTC), steps=redacted(steps, self._secrets), moves=moves)
        try:
            with self.path.open("r+b") as file:  # which does not make it, if it has gone
                file.seek(0, os.SEEK_END)
                file.write(addition.model_dump_json().encode() + b"\n")
        except OSError:
            return False
        return True
