"""The rows about painting and the window."""
import os
import re
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from harness import MILLION, Bench, Row, Timing, against, at_most

LARGE, MEDIUM, SMALL = 10_000_000, 100_000, 1000
WINDOW_ENVIRONMENT = ["GDK_BACKEND=x11", "GSK_RENDERER=cairo", "GTK_A11Y=none", "GSETTINGS_BACKEND=memory",
                      "DBUS_SESSION_BUS_ADDRESS=disabled:"]


@contextmanager
def display() -> Iterator[list[str]]:
    """Yields the words that run a program on an X server of our own, whose start is then not part of any timing."""
    reader, writer = os.pipe()
    with subprocess.Popen(["Xvfb", "-displayfd", str(writer), "-screen", "0", "1920x1080x24", "-noreset"],
                          pass_fds=[writer], stderr=subprocess.DEVNULL) as server, \
            tempfile.TemporaryDirectory() as state:
        os.close(writer)
        try:
            with open(reader, encoding="ascii") as number:
                yield ["env", f"DISPLAY=:{int(number.readline())}", f"XDG_STATE_HOME={state}", *WINDOW_ENVIRONMENT]
        finally:
            server.terminate()


def has_display(bench: Bench) -> bool:
    if not (path := shutil.which("Xvfb")):
        bench.skipped.add("the window (Xvfb is not on PATH)")
    return path is not None


def read_seconds(timing: Timing, name: str) -> float:
    return statistics.median(map(float, re.findall(rf"(?m)^{name} (\S+)$", "".join(timing.outputs))))


def painting(bench: Bench) -> Iterator[Row]:
    paths = [bench.make("json", count).path for count in (LARGE, MEDIUM)]
    outputs = bench.race([bench.program("bench-paint"), *paths])[0].outputs
    large, medium = (statistics.median(float(output.split()[i]) for output in outputs) for i in range(2))
    yield at_most("A 1920×1080 timeline frame, p99 of CPU time: 10M events beside 100,000",
                  f"{large:.2f} ms against {medium:.2f} ms", large / medium, 1.5)


def window_in_use(bench: Bench) -> Iterator[Row]:
    if not has_display(bench):
        return
    path = bench.make_training(LARGE).path
    with display() as on_display:
        ours, empty = bench.race([*on_display, bench.program("bench-window"), "use", path],
                                 [*on_display, bench.program("bench-peer-window"), "pace"])
    frame, empty_frame = read_seconds(ours, "frame"), read_seconds(empty, "frame")
    yield Row("The window zooming 10M events, beside an empty one",
              f"{1 / frame:.1f} against {1 / empty_frame:.1f} frames/s",
              f"{empty_frame / frame:.0%}", "at least 80%", empty_frame / frame >= 0.8)
    for work in ("loading", "explaining", "regrouping", "opening each page of", "searching", "comparing"):
        stall = read_seconds(ours, work)
        yield at_most(f"The main loop's longest stall while {work} 10M events, beside a frame of zooming",
                      against(stall, frame), stall / frame, 6, " frames")


def window_start(bench: Bench) -> Iterator[Row]:
    if not has_display(bench):
        return
    path = bench.make("json", SMALL).path
    with display() as on_display:
        first, timeline, empty = bench.race([*on_display, bench.program("bench-window"), "first-frame", path],
                                            [*on_display, bench.program("bench-window"), "timeline", path],
                                            [*on_display, bench.program("bench-peer-window")], brief=True)
    yield at_most("Start to first frame with a small file, beside an empty window",
                  against(first.seconds, empty.seconds), first.seconds / empty.seconds, 1.5)
    yield Row("The same, until its timeline is drawn", against(timeline.seconds, empty.seconds),
              f"{timeline.seconds / empty.seconds:.3g}×", "", None)


def first_sentence(bench: Bench) -> Iterator[Row]:
    if not has_display(bench):
        return
    path = bench.make_training(MILLION).path
    with display() as on_display:
        window, summary = bench.race([*on_display, bench.program("bench-window"), "sentence", path],
                                     bench.summary(path), brief=True)
    yield at_most("From start until Overview shows its sentence on 1M events, beside `summary`",
                  against(window.seconds, summary.seconds), window.seconds / summary.seconds, 2.5)


def huge_trace(bench: Bench) -> Iterator[Row]:
    if not has_display(bench):
        return
    paths = [bench.make_training(count, "gzipped").path for count in (10 * LARGE, LARGE)]
    with display() as on_display:
        huge, large = bench.race(*([*on_display, bench.program("bench-window"), "zoom", path] for path in paths))
    times, frames = ([read_seconds(timing, name) for timing in (huge, large)] for name in ("drawn", "frame"))
    yield at_most("100M events, gzipped, until the window draws them, beside 10M", against(*times),
                  times[0] / times[1], 12)
    has_sentence = all("sentence shown" in output for output in huge.outputs)
    yield at_most("The same: peak memory", f"{'with' if has_sentence else 'with no room for'} Overview's answer",
                  huge.mebibytes / 1024, 9, " GiB")
    yield Row("The same: zooming", f"{1 / frames[0]:.1f} against {1 / frames[1]:.1f} frames/s",
              f"{frames[1] / frames[0]:.0%}", "at least 95%", frames[1] / frames[0] >= 0.95)
