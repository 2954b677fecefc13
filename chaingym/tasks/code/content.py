"""What a task folder holds, with its templates filled in for one choice of parameters."""

from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

from jinja2 import StrictUndefined, Template, TemplateError, TemplateSyntaxError
from jinja2.sandbox import SandboxedEnvironment

from chaingym.env.task import Params
from chaingym.errors import UsageError
from chaingym.tasks.code.spec import Change, Edit, Spec
from chaingym.tasks.saved import files_of_parts, parse, read_text

Files = dict[str, bytes]

_PARTS = ("workspace", "source", "hidden", "reference", "alternatives", "mutants", "flaws", "rewrites")
_TEMPLATE = ".j2"
_JINJA = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True)


class Content:
    """A task folder, read into memory. Making one raises `UsageError` if task.yaml is wrong."""

    needs_factories = True  # whether a solution may have to create contracts

    def __init__(self, root: Path) -> None:
        self.root, self.id = root, root.name
        self.spec = parse(read_text(root / "task.yaml"), Spec, root / "task.yaml")
        self._texts = read_texts(root)

    def fault(self, field: str, cause: str, file: str = "task.yaml") -> UsageError:
        """Return an error that names the file and the field at fault."""
        return UsageError(f"{self.root / file}: {field}: {cause}")

    def prompt(self, params: Params) -> str:
        """Return the prompt of task.yaml, with these parameters filled in."""
        return self._render(self.spec.prompt, params, "task.yaml").strip()

    def files(self, part: str, params: Params) -> Files:
        """Return the files under one of the task's subfolders, by their paths in it."""
        found = {}
        for name, text in self._texts.items():
            if name.startswith(f"{part}/"):
                if name.endswith(_TEMPLATE):
                    text = self._render(text, params, name)
                found[name.removeprefix(f"{part}/").removesuffix(_TEMPLATE)] = text.encode()
        return found

    def alternatives(self, params: Params) -> dict[str, Files]:
        """Return the other right solutions, by name."""
        names = sorted({name.split("/")[1] for name in self._texts if name.startswith("alternatives/")})
        return {name: self.files(f"alternatives/{name}", params) for name in names}

    def changes(self, part: str, params: Params, base: Files) -> dict[str, Change]:
        """Return the entries of the YAML files in `part`, after checking that each can be applied to `base`."""
        found: dict[str, Change] = {}
        for name, text in self.files(part, params).items():
            file = f"{part}/{name}"
            for label, change in _parsed(text, self.root / file).items():
                if label in found:
                    raise self.fault(label, "another file has an entry of this name", file)
                if change.misses is None and self.spec.behaviours and part != "rewrites":
                    raise self.fault(f"{label}.misses", "name the behaviour that catches it", file)
                if change.misses and change.misses not in self.spec.behaviours:
                    raise self.fault(f"{label}.misses", f"task.yaml has no behaviour {change.misses!r}", file)
                try:
                    if edited(base, change.edits) == base:
                        raise ValueError("they change nothing")
                except ValueError as error:
                    raise self.fault(f"{label}.edits", str(error), file) from error
                found[label] = change
        return found

    def mutants(self, params: Params, of: str = "reference") -> dict[str, tuple[Change, Files]]:
        """Return each mutant by name, with the files of the folder `of` as it changes them."""
        base = self.files(of, params)
        return {name: (it, edited(base, it.edits)) for name, it in self.changes("mutants", params, base).items()}

    def _render(self, text: str, params: Params, file: str) -> str:
        try:
            return _compiled(text).render(params)
        except TemplateSyntaxError as error:
            raise self.fault(f"template line {error.lineno}", str(error), file) from error
        except TemplateError as error:
            raise self.fault("template", str(error), file) from error


def read_texts(root: Path) -> dict[str, str]:
    """Return the text of every file in a task folder's subfolders, by path."""
    return {name: read_text(file) for name, file in files_of_parts(root, _PARTS)}


@cache
def _compiled(text: str) -> Template:
    return _JINJA.from_string(text)


@cache
def _parsed(text: bytes, path: Path) -> dict[str, Change]:
    changes = parse(text.decode(), dict[str, Change], path)
    if bad := [name for name in changes if "," in name]:
        raise UsageError(f"{path}: {bad[0]}: a name may not have a comma")
    return changes


def edited(files: Mapping[str, bytes], edits: Iterable[Edit]) -> Files:
    """Return the files after these edits. Raise `ValueError` unless each edit's text occurs exactly once."""
    result = dict(files)
    for edit in edits:
        old = edit.find.encode()
        places = [name for name, data in result.items() if edit.file in (None, name) for _ in range(data.count(old))]
        if len(places) != 1:
            raise ValueError(f"{edit.find!r} must occur once, but occurs {len(places)} times")
        result[places[0]] = result[places[0]].replace(old, edit.replace.encode())
    return result
