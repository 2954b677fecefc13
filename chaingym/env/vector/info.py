"""The slots' `info` dicts as one, in the form that Gymnasium's vector environments and wrappers use."""

from collections.abc import Sequence
from typing import Any

import numpy as np

Info = dict[str, Any]


def batch_infos(infos: Sequence[Info]) -> Info:
    """Give each key a column with an entry for each slot, and under `_key` a mask of the slots that have the key."""
    batch: Info = {}
    for key in {key: None for info in infos for key in info}:
        batch[key] = _column(infos, key)
        batch[f"_{key}"] = np.array([key in info for info in infos])
    return batch


def _column(infos: Sequence[Info], key: str) -> Any:
    """Dicts are batched in turn. Values that Gymnasium would cast to the first one's type are kept as objects."""
    kinds = {type(info[key]) for info in infos if key in info}
    if kinds == {dict}:
        return batch_infos([info.get(key, {}) for info in infos])
    if kinds in ({bool}, {float}, {int}):
        try:
            return np.array([info.get(key, 0) for info in infos], dtype=kinds.pop())
        except OverflowError:
            pass
    return np.fromiter((info.get(key) for info in infos), object, len(infos))
