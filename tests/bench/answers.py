"""The section of the benchmark that times answers beside a plain summary of the same file."""
import statistics
from collections.abc import Iterator
from pathlib import Path

from harness import MILLION, Bench, Row, against, at_most

COMMANDS = ("explain", "findings", "operators", "memory")


def race_commands(bench: Bench, title: str, path: Path, commands: tuple[str, ...] = COMMANDS) -> Iterator[Row]:
    summary, *timings = bench.race(bench.summary(path), *([bench.cli, command, path] for command in commands))
    for command, timing in zip(commands, timings):
        time, memory = timing.seconds / summary.seconds, timing.mebibytes / summary.mebibytes
        yield Row(f"`{command}` on {title}, beside `summary`",
                  f"{against(timing.seconds, summary.seconds)}; {timing.mebibytes:.0f} against "
                  f"{summary.mebibytes:.0f} MiB", f"{time:.2f}×; {memory:.2f}×", "at most 2; 1.5",
                  time <= 2 and memory <= 1.5)


def commands(bench: Bench) -> Iterator[Row]:
    for millions in (1, 10):
        yield from race_commands(bench, f"{millions}M events", bench.make_training(millions * MILLION).path)
    yield from race_commands(bench, "a 1M-row nvprof database", bench.make("nvprof-db", MILLION).path, COMMANDS[:2])
    for title, trace in bench.unpack_real_traces():
        yield from race_commands(bench, title, trace.path)


def what_ifs(bench: Bench) -> Iterator[Row]:
    outputs = bench.race([bench.program("bench-what-if"), bench.make_training(MILLION).path])[0].outputs
    load, slowest = (statistics.median(float(output.split()[i]) for output in outputs) for i in range(2))
    yield at_most("The slowest what-if after the first on 1M events, beside loading them", against(slowest, load),
                  slowest / load, 0.25)


def comparing(bench: Bench) -> Iterator[Row]:
    before, after = (bench.make_training(MILLION, variant).path for variant in ("", "slower"))
    compare, summary = bench.race([bench.cli, "compare", before, after], bench.summary(before))
    if "softmax" not in compare.outputs[0].splitlines()[0]:
        raise SystemExit("bench: compare does not find that the softmax is slower")
    yield at_most("`compare` with causes on 1M events a side, beside one `summary`",
                  against(compare.seconds, summary.seconds), compare.seconds / summary.seconds, 2.5)
