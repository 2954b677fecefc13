"""The markers by which a part is cut out of a reference. Each is a comment on a line of its own."""

import re
from collections.abc import Collection

_MARKER = re.compile(r"(?P<indent>\s*)(?://|#) (?P<word>cut:|stub:|end cut$) ?(?P<rest>.*)")


def cut(text: str, part: str | None, parts: Collection[str]) -> str:
    """Return the text without its markers, and with stubs for `part`. Raise `ValueError` if a marker is wrong."""
    kept: list[str] = []
    regions: list[bool] = []  # for each open one, whether it is being cut
    for number, line in enumerate(text.split("\n"), 1):
        if not (marker := _MARKER.fullmatch(line.rstrip())):
            # No doubled empty line may show where something was.
            if not any(regions) and (line or not kept or kept[-1] or text.count("\n\n\n")):
                kept.append(line)
        elif marker["word"] == "cut:":
            names = marker["rest"].replace(",", " ").split()
            if not names or set(names) - set(parts):
                raise ValueError(f"line {number} must name some of these parts: {', '.join(parts)}")
            regions.append(part in names)
        elif not regions:
            raise ValueError(f"line {number} is outside any `cut:`")
        elif marker["word"] == "end cut":
            regions.pop()
        elif regions[-1] and not any(regions[:-1]):
            kept.append(marker["indent"] + marker["rest"])
    if regions:
        raise ValueError("a `cut:` has no `end cut`")
    return "\n".join(kept)
