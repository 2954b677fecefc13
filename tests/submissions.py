"""Handing files in to a code task, as an agent would."""

from chaingym import Episode
from chaingym.networks.evm.script import Script
from chaingym.tasks.code.tracks import write


def graded(task, files, params=None, **options):
    with Episode(task, 0, params, **options) as episode:
        write(Script(episode), files)
        return episode.grade()
