"""Long jobs that can be watched and interrupted: generators that yield the share done and return a result."""

import time
from collections.abc import Callable, Generator
from functools import wraps
from typing import ParamSpec, TypeAlias, TypeVar, cast

Outcome = TypeVar("Outcome")
Arguments = ParamSpec("Arguments")
Work: TypeAlias = Generator[float, None, Outcome]

SLICE_SECONDS = 0.002
# About this many multiplications fit in a slice.
SLICE_WORK = 2_000_000


def finish(work: Work[Outcome], report: Callable[[float], None] | None = None) -> Outcome:
    """Does all of the work. `report` gets the share done."""
    while True:
        try:
            share = next(work)
        except StopIteration as end:
            return cast(Outcome, end.value)
        if report:
            report(share)


def part(work: Work[Outcome], done: float, share: float) -> Work[Outcome]:
    """The work as a share of a larger job, of which some is done already."""
    while True:
        try:
            within = next(work)
        except StopIteration as end:
            return cast(Outcome, end.value)
        yield min(1.0, done + share * within)


def paced(job: Callable[Arguments, Work[Outcome]]) -> Callable[Arguments, Work[Outcome]]:
    """Makes a job that yields very often yield once a slice.

    All before the job's first yield happens in the call. There it checks its arguments, and copies
    what it needs of a run that may train on meanwhile.
    """

    @wraps(job)
    def start(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Work[Outcome]:
        work = job(*args, **kwargs)
        next(work)
        return _in_slices(work)

    return start


def _in_slices(work: Work[Outcome]) -> Work[Outcome]:
    began = time.perf_counter()
    while True:
        try:
            share = next(work)
        except StopIteration as end:
            return cast(Outcome, end.value)
        if time.perf_counter() - began >= SLICE_SECONDS:
            yield share
            began = time.perf_counter()
