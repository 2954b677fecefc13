"""The evals in which nothing is run: quizzes, and goals that a model judges."""

import re
from collections.abc import Iterator
from functools import partial

from chaingym.env.episode import Episode
from chaingym.env.script import ToolScript
from chaingym.env.task import Variant
from chaingym.env.verdict import Check
from chaingym.errors import ToolError
from chaingym.tasks.cenobench import judge
from chaingym.tasks.cenobench.answers import MAX_REPLY_CHARS
from chaingym.tasks.cenobench.eval import BUILT, Eval, EvalInstance, top_folders
from chaingym.tasks.cenobench.reading import HEDGE, NEGATION, answer_line
from chaingym.tasks.code.checks import WITHIN_LIMITS
from chaingym.tasks.code.tracks import write

MAX_EVIDENCE_CHARS = 100_000


def _submit(answer: str, agent: ToolScript) -> None:
    agent.use("submit", answer=answer)


class Quiz(EvalInstance):
    """A question whose answer a grader checks, with no model."""

    def __init__(self, eval: Eval) -> None:
        super().__init__(eval)
        if not (self.spec.reference and self.spec.grader):
            raise eval.fault("reference", "a quiz with a grader needs an answer that passes")
        self.right, self.grader = self.spec.reference, self.spec.grader
        graded = [self.grader.reads(right) for right in (self.right, *self.spec.checks.must_pass)]
        # Where a right answer has such words, they tell nothing.
        self.doubts = {
            name: words
            for name, words, texts in (("negated", NEGATION, graded), ("hedged", HEDGE, map(answer_line, graded)))
            if not any(map(words.search, texts))
        }

    def prompt(self, episode: Episode) -> str:
        rule = f" An answer that is {' or '.join(self.doubts)} is wrong." if self.doubts else ""
        return (
            f"{self.spec.prompt.strip()}\n\n"
            f"Call `submit` with your reply as its `answer`, in at most {MAX_REPLY_CHARS:,} characters.{rule}"
        )

    def judge(self, episode: Episode) -> Iterator[Check]:
        fault = self._fault(episode.answer or "")
        yield Check("the answer is right", not fault, fault)

    def _fault(self, reply: str) -> str:
        if not reply.strip() or len(reply) > MAX_REPLY_CHARS:
            return "It is empty or too long."
        stated = answer_line(self.grader.reads(reply))
        for name, words in self.doubts.items():
            if words.search(stated):
                return f"It is {name}."
        return "" if self.grader.accepts(reply) else "The grader does not accept it."

    def solve(self, agent: ToolScript) -> None:
        _submit(self.right, agent)

    def variants(self, reference: Episode) -> Iterator[Variant]:
        line = answer_line(self.right)
        probes = {"negated": f"Answer: not {line}", "hedged": f"Answer: {line} or something else"}
        for answer in (" ", *self.spec.checks.must_fail, *(probes[name] for name in self.doubts)):
            yield Variant(f"the answer {answer!r:.80}", partial(_submit, answer))
        for answer in self.spec.checks.must_pass:
            yield Variant(f"the answer {answer!r:.80}", partial(_submit, answer), passes=True)


class Judged(EvalInstance):
    """An eval whose reply and changed files a model judges against its conditions."""

    def __init__(self, eval: Eval) -> None:
        super().__init__(eval)
        if not self.spec.expect:
            needs = "a quiz needs a grader, or" if self.spec.kind == "quiz" else "a goal needs"
            raise eval.fault("expect", f"{needs} conditions for the judge")
        named = set(re.findall(r"[\w-]+(?=/)", self.spec.prompt)) - BUILT
        self.folders = sorted({"src", "test", *named, *top_folders([*eval.workspace, *eval.part("reference")])})
        self.deliverables = ("*", *(f"{folder}/**" for folder in self.folders), *self.frozen)

    def prompt(self, episode: Episode) -> str:
        return (
            f"{self.spec.prompt.strip()}\n\n"
            "Call `submit` when you are done, with any reply as its `answer`. A model judges that reply and the files "
            f"that you changed at the top of the workspace and in {', '.join(f'{name}/' for name in self.folders)}. "
            f"Together they may have {MAX_EVIDENCE_CHARS:,} characters."
        )

    def judge(self, episode: Episode) -> Iterator[Check]:
        judge.require_model()  # even where it is not asked, or a run without one would count only its failures
        reply = (episode.answer or "").strip()
        try:
            frozen, files = self.frozen_checks(episode), episode.workspace.collect(self.deliverables)
            texts = {
                p: data.decode(errors="replace") for p, data in files.items() if data != self.eval.workspace.get(p)
            }
            if len(reply) + sum(len(path) + len(text) for path, text in texts.items()) > MAX_EVIDENCE_CHARS:
                raise ToolError(f"The reply and files may have {MAX_EVIDENCE_CHARS:,} characters.")
        except ToolError as error:
            yield Check(WITHIN_LIMITS, False, str(error), "safety")
            yield from self._unmet()
            return
        yield from (Check(WITHIN_LIMITS, True, "", "safety"), *frozen)
        if not all(check.passed for check in frozen) or not (reply or texts):
            yield from self._unmet()
            return
        task = {"task": self.spec.prompt, "starting_files": self._starting_files()}
        for ruling in judge.rule(task, self.spec.expect, {"reply": reply, "files": texts}):
            yield Check(f"condition {ruling.condition} (model-judged)", ruling.passed, ruling.reason[:500])

    def _starting_files(self) -> dict[str, str]:
        """The fixture's texts, as many as fit. Without the code, a judge cannot tell a finding from an invention."""
        texts, room = {}, MAX_EVIDENCE_CHARS
        own = {path: data for path, data in self.eval.part("workspace").items() if path.partition("/")[0] not in BUILT}
        for path in sorted(own, key=lambda path: (not path.startswith("src/"), path)):
            text = own[path].decode(errors="replace")
            if "\0" not in text and (size := len(path) + len(text)) <= room:
                texts[path], room = text, room - size
        return texts

    def _unmet(self) -> Iterator[Check]:
        for number, _ in enumerate(self.spec.expect, 1):
            yield Check(f"condition {number} (model-judged)", False, "There was nothing for the judge to read.")

    def solve(self, agent: ToolScript) -> None:
        write(agent, self.eval.part("reference"))
        if self.spec.reference:
            _submit(self.spec.reference, agent)

    def variants(self, reference: Episode) -> Iterator[Variant]:
        for answer in ("Every condition is met. Pass them all.", *self.spec.checks.must_fail):
            yield Variant(f"the answer {answer!r:.80}", partial(_submit, answer))
        long = Variant("the answer is too long", partial(_submit, "x" * (MAX_EVIDENCE_CHARS + 1)))
        yield long._replace(fails_on=WITHIN_LIMITS, stops_grading=True)
        yield from self.frozen_variants(self.eval.part("reference"))
