"""What every peer shares: a request on stdin, an answer on stdout, and ../timing.js's rule."""

import contextlib
import json
import statistics
import sys
from time import perf_counter


def time(work, runs=25, budget=1000):
    """The median time of `work` in milliseconds."""
    times = []
    while not times or (len(times) <= runs and sum(times) < budget):
        start = perf_counter()
        work()
        times.append((perf_counter() - start) * 1000)
    return statistics.median_low(times[1:] or times)


def answer(handler):
    """Calls `handler` with the request's fields, and prints its result as JSON."""
    with contextlib.redirect_stdout(sys.stderr):
        result = handler(**json.load(sys.stdin))
    json.dump(result, sys.stdout)
