import pytest

from chaingym import Episode
from chaingym.env.registry import select
from chaingym.networks.evm.script import Script
from chaingym.tasks.check import check_task
from chaingym.tasks.quiz.question import Question

QUIZZES = [task for task in select(["quiz"]) if task.id.startswith("quiz-")]


@pytest.mark.parametrize("task", QUIZZES, ids=lambda task: task.id)
def test_each_kind_of_answer_is_what_cast_or_the_compiler_gives(task):
    for kind in task.kinds:
        with Episode(task, 1000, {"kind": kind}) as episode:
            episode.instance.solve(Script(episode))
            assert episode.grade().outcome == "pass", (kind, episode.steps[1].reply)
    assert check_task(task, 1).problems == []
    assert len({task.instance(seed, {}).question.answer for seed in range(200)}) > 150


@pytest.mark.parametrize(
    ("form", "answer", "right", "wrong"),
    [
        ("number", "-1234567", ["\u22121,234,567", "**-1_234_567**", "Answer: -1.234567e6"], ["1234567", "-1234,567"]),
        (
            "number",
            "0.25",
            ["0.250", "`0.25`."],
            ["0.25 or 0.5", "about 0.25", "not 0.25", "0.2500000000000000001", ""],
        ),
        (
            "number",
            "1234.5",
            ["**Answer**: 1 234.5", "```text\n1234.5\n```", "\u201c1234.5\u201d", "$\\boxed{1234.5}$", "**1234.5.**"],
            ["12 34.5", "1234.5\n1234.6", "```not\n1234.5", "\\boxed{1234.5} \\boxed{1}", "1234.5 ..."],
        ),
        ("number", "0.5", [".5"], ["5", "."]),
        ("word", "0x" + "00" * 31 + "ff", ["255", "0xFF"], ["ff", "0xff 0xff", "0xff00"]),
        ("bytes", "0x00ab", ["0X00AB", '"0x00ab"\n'], ["0xab", "171", "0x00ab00", "0x00ab, I think"]),
    ],
)
def test_an_answer_is_the_value_alone(form, answer, right, wrong):
    question = Question("", form, answer, "", {})
    assert [given for given in right + wrong if question.accepts(given)] == right


def test_an_answer_that_json_has_rounded_is_sent_back():
    with Episode("quiz-decimals") as episode:
        assert "as a string" in str(episode.call("submit", {"answer": 1234.567890123456789012}))
        assert episode.call("submit", {"answer": episode.instance.question.answer}).ok
        assert episode.grade().outcome == "pass"
