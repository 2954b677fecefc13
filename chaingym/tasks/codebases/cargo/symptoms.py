"""A failed test, told as a user would tell it. It has names and values, but no code and no place."""

import re
from itertools import zip_longest

_PANIC = re.compile(
    r"panicked at (\S+?):(\d+):\d+:\n(.*?)(?=\n\n(?!Caused by)|\nnote: |\nWriting test snapshot|\Z)", re.DOTALL
)
_SIDES = re.compile(r"left(?::| =) `?(.*?)`?,?\s+right(?::| =) `?(.*?)`?(?: at \S+)?$", re.MULTILINE | re.DOTALL)
_CONTRACT_ERROR = re.compile(r"Error\(\w+, #?\w+\)")
_PLACE = re.compile(r"(?: at)? ?\S*\.rs:\d+\S*")
# An expression that is written out, and so is the side of an assertion that the test expects.
_EXPECTED = re.compile(
    r'[&*]?(?:[-\d"\[]|true|false|vec!|\w*expected|(?:[A-Z]\w*::)*(?:[A-Z]\w*\b(?![.:])|new|from|zero))'
)
_PLUMBING = re.compile(r"unwrap\w*|expect|clone|into|to_\w+|as_\w+|iter|map|len|get|first|last|new|from|default")
_MAX_CHARS = 90


def scenario(test: str, folder: str) -> str:
    """Return what the user was doing: the words of the test's name, and the feature that its folder is for."""
    words = re.sub(r"^tests?_|_(works|tests?)$", "", test.rpartition("::")[2]).replace("_", " ")
    feature = [name.replace("_", " ") for name in folder.split("/")[1:] if name not in ("test", "tests")]
    area = dict.fromkeys(feature[:1] + feature[-1:])
    return f'"{words}"' + (f" ({' '.join(area)})" if area else "")


def seen(complaint: str, test_source: str, files: dict[str, bytes]) -> str:
    """Return what went wrong, given what the test printed."""
    expected = re.search(r'should_panic\s*\(\s*expected\s*=\s*"((?:[^"\\]|\\.)*)"', test_source)
    wanted = f" with {_short(expected[1])}" if expected else ""
    if "did not panic as expected" in complaint:
        return f"it goes through, but should be refused{wanted}"
    panics = _PANIC.findall(complaint)
    if not panics:
        return "it ends in an error"
    path, line, message = next((panic for panic in panics if "assertion" in panic[2]), panics[-1])
    if "did not contain expected string" in complaint:
        return f"it should be refused{wanted}, but fails with {_error(panics[-1][2])}"
    if "unwrap_err()" in message:
        return "it goes through, but should be refused"
    if "assertion" not in message:
        return f"it fails with {_error(message)}"
    first, second = _arguments(b"\n".join(files.get(path, b"").split(b"\n")[int(line) - 1 :][:60]))
    sides = _SIDES.search(message)
    if not sides or "left != right" in message:
        return f"{_subject(first)} is wrong"
    left, right = _differing(*(_PLACE.sub("", side) for side in sides.groups()))
    if _EXPECTED.match(second) and not _EXPECTED.match(first):
        return f"{_subject(first)} is {left}, where I expect {right}"
    if _EXPECTED.match(first) and not _EXPECTED.match(second):
        return f"{_subject(second)} is {right}, where I expect {left}"
    return f"{_subject(first)} is wrong: {left} and {right} should be the same"


def _arguments(source: bytes) -> tuple[str, str]:
    """The first two arguments of the assertion that the source starts with."""
    arguments, depth = [""], 0
    for character in source.decode(errors="replace").partition("(")[2]:
        depth += (character in "([{") - (character in ")]}")
        if depth < 0:
            break
        if character == "," and depth == 0:
            arguments.append("")
        else:
            arguments[-1] += character
    first, second, *_ = *arguments, ""
    return first.strip(), second.strip()


def _subject(expression: str) -> str:
    """Name what an assertion looks at, by the first function that it calls or else by its first variable."""
    expression = re.sub(r'".*?"', "", expression)
    calls = [name for name in re.findall(r"\b([a-z_]\w+)\(", expression) if not _PLUMBING.fullmatch(name)]
    names = calls or re.findall(r"\b[a-z_]\w+(?:\.\w+\b(?!\())*\b(?![!(:])", expression)
    if not names:
        return "a result"
    return f"the number of `{names[0]}`" if expression.endswith(".len()") else f"`{names[0]}`"


def _error(message: str) -> str:
    if error := _CONTRACT_ERROR.search(message):
        return _short(error[0])
    message = re.sub(r"^(Test failed: )?called `\w+::unwrap\(\)` on an? `\w+` value:? ?", "", message)
    message = message.rpartition("Caused by:")[2]
    return _short(_PLACE.sub("", message)) if message.strip() else "a missing value"


def _differing(left: str, right: str) -> tuple[str, str]:
    """Shorten two long values to where they part."""
    common = next((at for at, pair in enumerate(zip_longest(left, right)) if pair[0] != pair[1]), 0)
    if max(len(left), len(right)) > _MAX_CHARS and common > _MAX_CHARS // 2:
        start = common - _MAX_CHARS // 2
        left, right = f"...{left[start:]}", f"...{right[start:]}"
    return _short(left), _short(right)


def _short(value: str) -> str:
    value = " ".join(value.split())
    return f"`{value}`" if len(value) <= _MAX_CHARS else f"`{value[:_MAX_CHARS]}...`"
