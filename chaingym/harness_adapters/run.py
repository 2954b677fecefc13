"""The run loop: it plays what a plan still lacks, in several workers at once."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from queue import SimpleQueue

from chaingym.errors import InfrastructureError, Unsupported
from chaingym.harness_adapters.agent import Setup
from chaingym.harness_adapters.job import Job
from chaingym.harness_adapters.workers import JobWorker
from chaingym.results.card import Card
from chaingym.results.folder import CARD, EPISODES, record_path
from chaingym.results.plan import TIME_LIMIT, Plan, Slot
from chaingym.results.record import Record, Try
from chaingym.results.run_folder import latest, records_of
from chaingym.results.usage import Prices, Usage, cost_of

log = logging.getLogger(__name__)

RETRIES = 3
UNSCORED_IN_A_ROW = 10  # as at a quota wall, which would otherwise use up a try of every episode

# Named, not drawn from the catalogue, so that the default run stays quick and comparable as tasks are added.
QUICK_SAMPLE = (
    "send-eth",
    "send-token",
    "approve-token",
    "revoke-approval",
    "wrap-eth",
    "unwrap-eth",
    "uniswap-v2-swap",
    "uniswap-v3-swap",
    "solana-send-token",
    "build-stablecoin",
)


class Runner:
    """Plays the episodes of a plan that its folder has no score for.

    Each gets one try every time that the run is started, since what left it unscored seldom passes at once.
    """

    def __init__(
        self,
        setup: Setup,
        plan: Plan,
        folder: Path,
        *,
        retries: int = RETRIES,
        prices: Prices | None = None,
        max_cost: float | None = None,
    ) -> None:
        self.plan, self.folder, self.prices, self.max_cost = plan, folder, prices, max_cost
        self.passed = self.failed = self.unscored = self.playing = 0
        self.spent: float | None = None  # in dollars, by every try of this run so far
        self.stopped = ""  # why no more episodes are started
        self.left_out: set[tuple[str, int]] = set()
        self._in_a_row = 0
        self._lock = threading.Lock()
        earlier: dict[Slot, tuple[Try, ...]] = dict.fromkeys(plan.slots(), ())
        for record in records_of(plan, folder):
            self._charge(*(each.usage for each in record.earlier), record.usage)
            if record.verdict.outcome == "unscored" and len(record.earlier) < retries:
                earlier[Slot.of(record)] = record.tries()
            else:
                del earlier[Slot.of(record)]
                self._count(record)
        self.kept = self.passed + self.failed
        self.out_of_retries = self.unscored
        limit = plan.time_limit or TIME_LIMIT
        jobs = []
        for (task, seed, attempt), tries in earlier.items():
            options, params = plan.options_for(task), plan.tasks[task].params
            jobs.append(Job(setup, plan.agent, task, seed, folder.absolute(), attempt, options, limit, tries, params))
        self.jobs = deque(sorted(jobs, key=lambda job: len(job.earlier)))

    def run(self, workers: Sequence[JobWorker], changed: Callable[[], object] = lambda: None) -> None:
        """Keep every worker busy until no job is left, and call `changed` when the counts change.

        After a `KeyboardInterrupt` the episodes in flight go on, until the process ends.
        """
        if self.jobs:
            (self.folder / CARD).unlink(missing_ok=True)
        ended: SimpleQueue[Exception | None] = SimpleQueue()

        def work(worker: JobWorker) -> None:
            try:
                while job := self._take():
                    changed()
                    self._play(worker, job)
                    changed()
            except Exception as error:
                self.stopped = str(error)
                ended.put(error)
            else:
                ended.put(None)

        for worker in workers:
            threading.Thread(target=work, args=(worker,), daemon=True).start()
        try:
            errors = [ended.get() for _ in workers]
        except KeyboardInterrupt:
            self.stopped = "It was interrupted."
            raise
        if error := next(filter(None, errors), None):
            raise error

    def write_card(self) -> Card:
        """Write and return the score card of the records so far."""
        card = Card.of(self.plan, records_of(self.plan, self.folder), self.prices, set(self.left_out))
        card.write(self.folder / CARD)
        return card

    def _take(self) -> Job | None:
        with self._lock:
            if self.jobs and not self.stopped:
                self.stopped = self._reason_to_stop()
            if self.stopped or not self.jobs:
                return None
            self.playing += 1
            return self.jobs.popleft()

    def _reason_to_stop(self) -> str:
        if self._in_a_row >= UNSCORED_IN_A_ROW:
            return f"{UNSCORED_IN_A_ROW} episodes in a row were unscored."
        if self.max_cost is None:
            return ""
        if self.spent is None and self.passed + self.failed:
            return "--max-cost cannot be kept to, since the agent reports no cost. If it counts tokens, give --price."
        if (self.spent or 0) >= self.max_cost:
            return f"It has cost ${self.spent or 0:.4g}, and --max-cost is ${self.max_cost:g}."
        return ""

    def _play(self, worker: JobWorker, job: Job) -> None:
        record = None
        try:
            record = worker(job)
        except Unsupported as error:
            if not job.options.bundle and job.options.fork_block is None:
                raise
            log.warning("Left out: %s", error)
            self.left_out.add((job.task, job.seed))
        except InfrastructureError as error:
            if not self.stopped:
                log.error("%s, seed %d: %s", job.task, job.seed, error)
        if record and latest(self.folder, Slot.of(record)) != record:  # its worker was on another machine
            (self.folder / EPISODES).mkdir(exist_ok=True)
            record.write(record_path(self.folder, record))
        with self._lock:
            self.playing -= 1
            if (job.task, job.seed) not in self.left_out:
                self._charge(record.usage if record else None)
                self._in_a_row = 0 if self._count(record) else self._in_a_row + 1

    def _count(self, record: Record | None) -> bool:
        """Add a record to the counts, and tell whether it was scored."""
        outcome = record.verdict.outcome if record else "unscored"
        self.passed += outcome == "pass"
        self.failed += outcome == "fail"
        self.unscored += outcome == "unscored"
        return outcome != "unscored"

    def _charge(self, *usages: Usage | None) -> None:
        for cost, _ in (cost_of(usage, self.prices) for usage in usages):
            if cost is not None:
                self.spent = (self.spent or 0) + cost
