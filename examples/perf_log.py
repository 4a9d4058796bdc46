"""Time the blocks and frames of a Python program, as lines that Emberline reads.

Copy this file into the program, run it with its output saved to a file, and open that file:

    from perf_log import FpsCounter, perf

    with perf(f"build mesh n_cells={len(cells)}"):
        with perf("triangulate"):
            ...

    fps = FpsCounter()
    while running:
        draw()
        fps.tick()

`perf` also decorates a function. A `key=number` in a label is a value that gates can judge.
"""
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Writer = Callable[[str], object]

# perf_counter never jumps; this offset makes it the wall clock, so that the logs of several processes line up.
_EPOCH_NS = time.time_ns() - time.perf_counter_ns()
_depth = ContextVar("perf_depth", default=0)


def _print_line(line: str) -> None:
    # One write, so that the lines of two threads never mix.
    sys.stdout.write(line + "\n")
    sys.stdout.flush()


def _tenths_ms(counter_ns: int) -> int:
    return (counter_ns + _EPOCH_NS) // 100_000


@contextmanager
def perf(label: str, write: Writer = _print_line) -> Iterator[None]:
    """Write a [PERF] line when the block ends, also through an exception. CPU time is that of the whole process."""
    depth = _depth.get()
    token = _depth.set(depth + 1)
    start_ns, cpu_start_ns = time.perf_counter_ns(), time.process_time_ns()
    try:
        yield
    finally:
        cpu_ns, end_ns = time.process_time_ns() - cpu_start_ns, time.perf_counter_ns()
        _depth.reset(token)
        bound = "CPU" if cpu_ns > (end_ns - start_ns) / 2 else "I/O/Net"
        # Both ends are rounded, not the length, so a child never sticks out of its parent.
        start, end = _tenths_ms(start_ns), _tenths_ms(end_ns)
        write(f"  [PERF] {'  ' * depth}{' '.join(label.split())}: wall={(end - start) / 10:.1f}ms"
              f" cpu={cpu_ns / 1e6:.1f}ms ({bound}-bound)"
              f" start={start / 10:.1f}ms thread={threading.current_thread().name}")


class FpsCounter:
    """Call tick() after each frame. It writes an [FPS] line with the first frame after each second."""

    def __init__(self, write: Writer = _print_line) -> None:
        self._write = write
        self._frames = 0
        self._since = time.perf_counter()

    def tick(self) -> None:
        self._frames += 1
        now = time.perf_counter()
        if now - self._since > 1:
            self._write(f"  [FPS] {self._frames / (now - self._since):.1f}")
            self._frames, self._since = 0, now
