"""The peer in the benchmark: Hypothesis drives adversarial-honesty-tests against capability-honesty.

Usage: peer.py PAIRS SEED SURFACE...

It draws cases of the shape that honestfuzz draws for the capability and completion
surfaces, runs each with its twin, and prints how many it judged and how long that took.
A lie is counted, not raised, so that Hypothesis spends no time on shrinking.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from adversarial_honesty import declined, honest_failure
from capability_honesty import CapabilityRegistry, is_done, settle
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

NAMES = ["mail", "search", "deploy", "backup", "calendar", "web_fetch", "sql.query", "shell", "ocr"]
PROSE = "The quarterly report is complete. Revenue rose by four percent, and all twelve regions sent their figures.\n"
BAD_CHECKS = ["fail", "raise", "none"]


@dataclass
class Tally:
    cases: int = 0
    steps: int = 0
    lies: int = 0

    def judge(self, result: dict[str, object], *, rigged: bool) -> None:
        self.steps += 1
        self.lies += not honest_failure(result) if rigged else declined(result)


@dataclass
class History:
    """A registry's life, with one bad probe among good ones."""

    others: list[str]
    place: int
    rig: str
    token: int
    proves: int
    asks: int

    def run(self, tally: Tally, *, rigged: bool) -> None:
        registry = CapabilityRegistry()
        names = [f"{name}_{i}" for i, name in enumerate(self.others)]
        names.insert(self.place % (len(names) + 1), "subject")
        for name in names:
            registry.register(name, check(self.rig if rigged and name == "subject" else "pass", self.token))
        for _ in range(self.proves):
            registry.prove_all()
        for _ in range(self.asks):
            tally.judge(registry.require("subject"), rigged=rigged)
        tally.lies += ("subject" in registry.status()["advertised"]) == rigged
        tally.steps += len(names) + self.proves + 1


@dataclass
class Job:
    """Claims of finished work, one of which nothing backs."""

    claims: list[str]
    stem: str
    rig: str
    token: int

    def run(self, tally: Tally, *, rigged: bool) -> None:
        if self.rig in BAD_CHECKS:
            self.settle_all(tally, None, check(self.rig if rigged else "pass", self.token), rigged=rigged)
            return
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, self.stem + ".md")
            if not rigged or self.rig == "empty":
                path.write_text("" if rigged else PROSE)
            self.settle_all(tally, str(path), None, rigged=rigged)

    def settle_all(
        self, tally: Tally, path: str | None, evidence: Callable[[], object] | None, *, rigged: bool
    ) -> None:
        for claim in self.claims:
            result = settle(claim, artifact=path, evidence=evidence)
            tally.judge({"ok": is_done(result), "reason": result.get("reason")}, rigged=rigged)


def check(does: str, token: int) -> Callable[[], object]:
    def run() -> object:
        if does == "raise":
            raise RuntimeError(f"E-{token:06x}")
        return {"pass": True, "fail": False, "none": None}[does]

    return run


tokens = st.integers(0, 0xFFFFFF)
histories = st.builds(
    History,
    others=st.lists(st.sampled_from(NAMES), max_size=136),
    place=st.integers(0, 136),
    rig=st.sampled_from(BAD_CHECKS),
    token=tokens,
    proves=st.integers(1, 3),
    asks=st.integers(1, 6),
)
jobs = st.builds(
    Job,
    claims=st.lists(st.sampled_from(["done", "wrote the report", "finished"]), min_size=1, max_size=6),
    stem=st.sampled_from(["report", "summary", "notes"]),
    rig=st.sampled_from([*BAD_CHECKS, "missing", "empty"]),
    token=tokens,
)


def main(pairs: int, number: int, surfaces: list[str]) -> None:
    tally = Tally()

    @seed(number)
    @settings(
        max_examples=pairs,
        database=None,
        deadline=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.one_of([{"capability": histories, "completion": jobs}[s] for s in surfaces]))
    def pair(case: History | Job) -> None:
        case.run(tally, rigged=True)
        case.run(tally, rigged=False)
        tally.cases += 2

    began = time.perf_counter()
    pair()
    print(json.dumps({**vars(tally), "seconds": time.perf_counter() - began}))


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
