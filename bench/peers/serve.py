"""Times peers for the Go benchmark, one request a line on standard input.

A peer is a function in a module of this folder. It takes a Data, prepares what
is not to be timed, and returns the call to time. The call returns a dict of
arrays, or a function that makes that dict, untimed:

    def dijkstra(data):
        graph, sources = data.graph(), data.ints("sources")
        return lambda: {"distances": csgraph.dijkstra(graph, indices=sources)}
"""

import importlib
import os
import signal
import sys
import time
import traceback
from pathlib import Path

import numpy as np
from scipy import sparse


class Data:
    """The arrays that Go exported for one trial."""

    def __init__(self, folder, limit):
        self.folder = Path(folder)
        self.limit = limit  # the seconds that one call may take

    def has(self, name):
        return (self.folder / f"{name}.in").exists()

    def floats(self, name):
        return np.fromfile(self.folder / f"{name}.in", "<f8")

    def ints(self, name):
        return self.floats(name).astype(np.int32)

    def number(self, name):
        return float(self.floats(name)[0])

    def count(self, name):
        return int(self.number(name))

    def text(self, name):
        return self.floats(name).astype(np.uint8).tobytes().decode()

    def matrix(self, name):
        return self.floats(name).reshape(self.count(f"{name}_rows"), -1)

    def graph(self, columns=None):
        indptr, indices = self.ints("indptr"), self.ints("indices")
        weights = self.floats("weights") if self.has("weights") else np.ones(len(indices))
        rows = len(indptr) - 1
        return sparse.csr_matrix((weights, indices, indptr), shape=(rows, columns or rows))


def best_time(call, limit):
    times = []
    while (len(times) < 3 and sum(times) < 2) or (len(times) < 200 and sum(times) < 0.2):  # as in Go
        # The alarm ends the process even inside compiled code.
        signal.setitimer(signal.ITIMER_REAL, 0 if times else limit)
        start = time.perf_counter()
        answer = call()
        times.append(time.perf_counter() - start)
    signal.setitimer(signal.ITIMER_REAL, 0)
    return min(times), answer() if callable(answer) else answer


def run_in_child(peer, limit, folder, replies):
    try:
        seconds, answer = best_time(peer(Data(folder, limit)), limit)
        for name, values in answer.items():
            np.ascontiguousarray(values, "<f8").tofile(Path(folder) / f"{name}.out")
        print("done", seconds, file=replies, flush=True)
        os._exit(0)
    except Exception:
        traceback.print_exc(limit=-1)
        os._exit(1)


def main():
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # what a peer prints must not pass for a reply
    for request in sys.stdin:
        function, limit, folder = request.rstrip("\n").split(" ", 2)
        module, name = function.split(".")
        peer = getattr(importlib.import_module(module), name)
        if os.fork() == 0:
            run_in_child(peer, float(limit), folder, replies)
        code = os.waitstatus_to_exitcode(os.wait()[1])
        if code != 0:
            print(f"stopped {limit}" if code == -signal.SIGALRM else "failed 0", file=replies, flush=True)


if __name__ == "__main__":
    main()
