"""The rules of ranking, on made-up results. tests/views/test_report_page.py has them on real runs."""

from hypothesis import given, settings
from hypothesis import strategies as st

from chaingym.results.compare import compare_contenders
from chaingym.results.ranking import Contender, Instance, OtherBenchmark, rank
from chaingym.results.rows import Row

PASSES = st.dictionaries(st.integers(0, 7), st.booleans(), min_size=1)


def contender(passes, terms="same"):
    """`passes` says by seed whether it passed. None is unscored."""
    task = {"id": "task", "track": "execute", "kind": "exec", "language": None, "difficulty": "easy", "attempt": 1}
    rows = [Row(**task, family=str(seed), seed=seed, passed=passed) for seed, passed in passes.items()]
    return Contender("name", {Instance(row.id, row.seed, terms): [row] for row in rows})


def ranks(*contenders):
    return [place and place.rank for place in rank(contenders).places]


@settings(derandomize=True, deadline=None)
@given(PASSES, PASSES)
def test_two_rank_as_their_comparison_says(first, second):
    pair = contender(first), contender(second)
    if not first.keys() & second.keys():
        assert ranks(*pair) == [None, None]
        return
    found = compare_contenders(*pair)
    expected = [1 + (found.difference.score < 0), 1 + (found.difference.score > 0)]
    assert ranks(*pair) == list(found.ranks) == expected


@settings(derandomize=True, deadline=None)
@given(st.lists(PASSES, min_size=2, max_size=5), st.booleans())
def test_what_only_one_was_asked_changes_no_rank(results, passed):
    more = [results[0] | {100: passed, 101: passed}, *results[1:]]
    before, after = (rank([contender(passes) for passes in each]) for each in (results, more))
    assert before == after


def test_runs_that_each_lack_a_task_are_all_ranked():
    passes = [{seed: seed < 5 * (3 - lacks) for seed in range(20) if seed != lacks} for lacks in range(3)]
    assert ranks(*map(contender, passes)) == [1, 2, 3]


def test_an_unscored_episode_cannot_raise_a_rank():
    assert ranks(contender({0: True, 1: None}), contender({0: True, 1: True})) == [2, 1]


def test_other_terms_are_not_shared_and_stale_results_rank_only_among_themselves():
    good, bad, old = contender({0: True}), contender({0: False}), contender({0: True}, terms="earlier")
    assert ranks(good, bad, old) == [1, 2, None]
    for each in (good, bad):
        each.stale.update(each.attempts)
    assert (ranks(good, bad, old), ranks(good, bad)) == ([None, None, 1], [1, 2])


def test_another_benchmark_counts_only_where_all_have_it():
    first, second = contender({0: True, 1: False}), contender({0: True, 1: True})
    first.other_scores[OtherBenchmark("other", None)] = 100
    assert ranks(first, second) == [2, 1]
    second.other_scores[OtherBenchmark("other", None)] = 10
    assert ranks(first, second) == [1, 2]
