"""The wallet policy: its edge cases find small mistakes, and `check` proves it."""

from random import Random

from chaingym.tasks import catalogue
from chaingym.tasks.check import check_task
from chaingym.tasks.optimize.gas.wallet_policy.drawing import Drawing
from chaingym.tasks.optimize.gas.wallet_policy.reference import compile_policy
from chaingym.tasks.optimize.gas.wallet_policy.spec import MOST, WalletPolicy
from chaingym.toolchain import conda


def includes(wide, narrow):
    def within(inner, outer):
        return inner[0] in outer and inner[-1] in outer if isinstance(inner, range) else inner <= outer

    return all(field in narrow and within(narrow[field], allowed) for field, allowed in wide.items())


def test_check_proves_the_smallest_size():
    assert check_task(catalogue()["optimize-wallet-policy"](), params={"size": 1}).problems == []


def test_the_reference_is_right_and_fits_when_bytes_are_scarce(monkeypatch):
    monkeypatch.setenv("PATH", str(conda.NODE.path() / "bin"))
    policy = WalletPolicy(Drawing(6, Random(0)).problem() | {"code_limit": 12_000})
    code = compile_policy(policy, runs=12)
    assert len(code) <= policy.code_limit
    assert policy.measure(code, Random(0)) < 300


def test_grading_tries_each_flow_on_both_sides_of_nearly_every_limit_that_can_decide_it(monkeypatch):
    policy, random, graded = WalletPolicy(Drawing(6, Random(0)).problem()), Random(0), []
    monkeypatch.setattr(policy, "_try", lambda contract, case: graded.append(case) or 0)
    policy.measure(b"", random)

    def shown(cases):
        """Yield each limit that would change a case's verdict if it were off by one on that route alone."""
        for case in cases:
            for field in ("amount", "slippage", "fee", "risk"):
                for step in (-1, 1):
                    beside = case | {field: case[field] + step}
                    if 0 <= beside[field] <= MOST[field] and policy.exact(beside) != policy.exact(case):
                        rule = min(policy.first_match(case), policy.first_match(beside))
                        yield case["target"], case["selector"], rule, field, case[field]

    values = {field: list(range(MOST[field] + 1)) for field in ("role", "chain", "flags")}
    for rule in policy.rules:
        for field, allowed in rule.items():
            if isinstance(allowed, range):
                ends = (allowed.start - 1, allowed.start, allowed.stop - 1, allowed.stop)
                values.setdefault(field, []).extend(end for end in ends if 0 <= end <= MOST[field])
    values["recipient"] = [0, *policy.labels["recipient"]]
    usual = [case for flow in policy.problem["flows"] for case in policy.draw(flow, 400, random)]
    reachable = set(shown(case | {field: random.choice(it) for field, it in values.items()} for case in usual))
    assert len(reachable) > 300
    assert len(reachable - set(shown(graded))) <= len(reachable) // 50


def test_edge_cases_reach_each_rule_that_is_not_hidden_and_both_sides_of_its_limits():
    policy, random = WalletPolicy(Drawing(16, Random(0)).problem()), Random(0)
    cases = [case for _ in range(policy.rounds) for case in policy.edge_cases(random)]
    matches = [policy.first_match(case) for case in cases]

    def is_hidden(index, rule):
        return any(includes(earlier, rule) for earlier in policy.rules[:index])

    hidden = {index for index, rule in enumerate(policy.rules) if is_hidden(index, rule)}
    assert set(range(len(policy.rules))) - set(matches) == hidden

    inside, outside = set(), set()
    for case, match in zip(cases, matches, strict=True):
        for index, rule in enumerate(policy.rules[: match + 1]):
            failed = [field for field, allowed in rule.items() if policy.label(field, case[field]) not in allowed]
            if not failed:
                inside |= {(index, field, case[field]) for field in rule}
            elif len(failed) == 1:
                outside.add((index, failed[0], case[failed[0]]))
    limits = [
        (index, field, value, inside if value in allowed else outside)
        for index, rule in enumerate(policy.rules)
        for field, allowed in rule.items()
        if isinstance(allowed, range)
        for ends in ((allowed.start - 1, allowed.start), (allowed.stop - 1, allowed.stop))
        for value in ends
        if ends[0] >= 0 and ends[1] <= MOST[field] and not is_hidden(index, rule | {field: range(value, value + 1)})
    ]
    assert len(limits) > 500
    # Several earlier rules together may hide nearly all of a limit.
    assert len([limit for *limit, tried in limits if tuple(limit) not in tried]) <= len(limits) // 500
