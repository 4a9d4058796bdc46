"""The sections of the benchmark that load files. Each yields rows."""
import csv
import shutil
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Optional

from harness import HERE, MILLION, Bench, Command, Input, Row, against, at_least, at_most, check_total, run_once

# The larger of two sizes, the other being a tenth of it.
SHAPE_SIZES = {
    "distinct names": MILLION,
    "tracks": 100_000,
    "slices that all overlap": MILLION,
    "slices in reversed order": MILLION,
    "names of 10 KiB": 10_000,
    "nested begins and ends": 100_000,
    "async slices that all overlap": MILLION,
    "damaged events": MILLION,
}
# Shapes that are awkward for one command. FILE stands for the input, and RULES for a gate on each name's total.
COMMAND_SHAPES = {
    "frames in a folded stack": "compare FILE FILE",
    "nested names": "gate FILE --rules RULES",
    "devices": "findings FILE",
    "nvprof runs": "info FILE --format json",
}
COMMAND_SHAPE_SIZE = 30_000


def find_peer(bench: Bench, name: str) -> Optional[str]:
    path = shutil.which(name)
    if not path:
        bench.skipped.add(f"`{name}` (not on PATH)")
    return path


def build_simdjson(bench: Bench) -> Optional[Path]:
    """The on-demand interface picks its instruction set when it is compiled, so it gets all of this machine's."""
    program = bench.inputs / "peer-simdjson"
    command: Command = ["c++", "-std=c++17", "-O3", "-DNDEBUG", "-march=native", HERE / "peer-simdjson.cc",
                        "-lsimdjson", "-o", program]
    if program.exists() or (shutil.which("c++") and not subprocess.run(command, capture_output=True).returncode):
        return program
    bench.skipped.add("simdjson (needs g++ and libsimdjson-dev)")
    return None


def race_json_peers(bench: Bench, work: str, trace: Input) -> Iterator[Row]:
    peers: dict[str, tuple[Command, float]] = {}
    if simdjson := build_simdjson(bench):
        peers["simdjson"] = [simdjson, trace.path], 1.8
    peers["`json.load`"] = [sys.executable, HERE / "peer_json_load.py", trace.path], 18
    if perfetto := find_peer(bench, "trace_processor_shell"):
        (query := bench.inputs / "total.sql").write_text("SELECT sum(dur) FROM slice WHERE dur > 0")
        peers["Perfetto"] = [perfetto, "-q", query, trace.path], 10

    ours, *timings = bench.race(bench.summary(trace.path), *(command for command, _ in peers.values()))
    for (name, (_, target)), timing in zip(peers.items(), timings):
        total = next(int(word) for line in timing.outputs[0].splitlines() for word in line.split()[:1]
                     if word.isdigit())
        # Perfetto drops slices that overlap without nesting.
        check_total(name, total, trace.total_ns, 0.01 if name == "Perfetto" else 0)
        seconds = (statistics.median(float(output.split()[1]) for output in timing.outputs)
                   if name == "`json.load`" else timing.seconds)
        yield at_least(f"{work}, beside {name}", against(ours.seconds, seconds), seconds / ours.seconds, target)


def json_peers(bench: Bench) -> Iterator[Row]:
    trace = bench.make("json", MILLION)
    work = f"1M-event JSON ({trace.path.stat().st_size / 1e6:.0f} MB)"
    yield from race_json_peers(bench, work, trace)
    ours, count = bench.race(bench.summary(trace.path), ["wc", "-l", trace.path], brief=True)
    yield at_most(f"{work}, beside `wc -l`", against(ours.seconds, count.seconds), ours.seconds / count.seconds, 5)


def json_gzip(bench: Bench) -> Iterator[Row]:
    trace = bench.make("json", MILLION)
    packed = trace.path.with_suffix(".gz")
    if not packed.exists() or packed.stat().st_mtime < trace.path.stat().st_mtime:
        packed.write_bytes(subprocess.run(["gzip", "-c", trace.path], capture_output=True, check=True).stdout)
    check_total("Emberline, through gzip,", bench.total_ns(packed), trace.total_ns)
    plain, gzipped = bench.race(bench.summary(trace.path), bench.summary(packed))
    yield at_most("1M events: peak memory", "arguments kept", plain.mebibytes, 120, " MiB")
    yield at_most("1M events gzipped, beside plain", against(gzipped.seconds, plain.seconds),
                  gzipped.seconds / plain.seconds, 1.3)


def json_large(bench: Bench) -> Iterator[Row]:
    small, large = bench.race(*(bench.summary(bench.make("json", count).path) for count in (MILLION, 10 * MILLION)))
    yield at_most("10M events, beside 1M", against(large.seconds, small.seconds), large.seconds / small.seconds, 12)
    yield at_most("10M events: peak memory", "arguments kept", large.mebibytes, 1024, " MiB")


def real_traces(bench: Bench) -> Iterator[Row]:
    for title, trace in bench.unpack_real_traces():
        yield from race_json_peers(bench, title, trace)


def generator_check(bench: Bench) -> Iterator[Row]:
    """Our own inputs must be no easier than those of an independent generator."""
    if not bench.make_trace:
        bench.skipped.add("the check of the generator (no `--make-trace`)")
        return
    for form in ("json", "nvprof-db", "nvprof-log"):
        own, other = bench.make(form, MILLION).path, bench.inputs / f"other-{form}"
        if not other.exists():
            unfinished = other.with_suffix(".part")
            run_once([bench.make_trace, "--format", form, "--events", str(MILLION), unfinished])
            unfinished.rename(other)
        on_own, on_other = bench.race(bench.summary(own), bench.summary(other))
        sizes = f"{other.stat().st_size / 1e6:.0f} and {own.stat().st_size / 1e6:.0f} MB"
        yield at_most(f"{form} from `{bench.make_trace.name}`, beside our own ({sizes})",
                      against(on_other.seconds, on_own.seconds), on_other.seconds / on_own.seconds, 1.25)


def nvprof_database(bench: Bench) -> Iterator[Row]:
    nvprof = find_peer(bench, "nvprof")
    if not nvprof:
        return
    database = bench.make("nvprof-db", MILLION)
    table = run_once([nvprof, "-i", database.path, "--csv", "-u", "ns"]).outputs[0].splitlines()
    total = sum(float(row[2]) for row in csv.reader(table) if row and row[0] in ("GPU activities", "API calls"))
    check_total("nvprof", total, database.total_ns, 1e-6)
    for work, flags, target in (("summary", "", 3), ("GPU trace table", "--print-gpu-trace", 20)):
        words = ["-i", str(database.path), *flags.split()]
        ours, peer = bench.race([str(bench.cli), "nvprof", *words], [nvprof, *words])
        yield at_least(f"1M-row nvprof database: {work}, beside `nvprof -i`", against(ours.seconds, peer.seconds),
                       peer.seconds / ours.seconds, target)


def nvprof_text(bench: Bench) -> Iterator[Row]:
    paths = [bench.make(form, MILLION).path for form in ("nvprof-log", "json")]
    text, trace = (timing.seconds * 1e9 / path.stat().st_size
                   for timing, path in zip(bench.race(*map(bench.summary, paths)), paths))
    yield at_most("1M-row nvprof text trace, beside JSON", f"{text:.2f} against {trace:.2f} ns a byte", text / trace, 2)


def binary_formats(bench: Bench) -> Iterator[Row]:
    titles = {"perfetto": "a Perfetto trace", "xplane": "XPlane", "rocpd": "rocpd"}
    paths = [bench.make(form, MILLION, "binary.py").path for form in ("twin-json", *titles)]
    twin, *timings = bench.race(*map(bench.summary, paths))
    for title, timing in zip(titles.values(), timings):
        yield at_least(f"1M events as {title}, beside the same as JSON: CPU time",
                       against(timing.cpu_seconds, twin.cpu_seconds), twin.cpu_seconds / timing.cpu_seconds, 1)
        yield at_least("The same: wall time", against(timing.seconds, twin.seconds), twin.seconds / timing.seconds, 1)


def regrouping(bench: Bench) -> Iterator[Row]:
    outputs = bench.race([bench.program("bench-regroup"), bench.make("json", MILLION).path])[0].outputs
    load, regroup, first = (statistics.median(float(output.split()[i]) for output in outputs) for i in range(3))
    yield at_most("Regrouping 1M events, beside loading them", against(regroup, load), regroup / load, 0.2)
    yield at_most("The first grouping of 1M events by operator and shape, beside loading them", against(first, load),
                  first / load, 1)


def awkward_shapes(bench: Bench) -> Iterator[Row]:
    """Ten times the events take ten times as long if the cost is linear, and a hundred if it is quadratic."""
    for shape, count in SHAPE_SIZES.items():
        tenth, full = bench.race(*([*bench.summary(bench.make(shape, size).path), "--limit", "20"]
                                   for size in (count // 10, count)))
        yield at_most(f"{count:,} {shape}, beside a tenth as many", against(full.seconds, tenth.seconds),
                      full.seconds / tenth.seconds, 25)
    (rules := bench.inputs / "each-name.ini").write_text("[Each]\nmeasure=total\neach=name\nat-most=1s\n")
    for shape, words in COMMAND_SHAPES.items():
        paths = (bench.make(shape, size).path for size in (COMMAND_SHAPE_SIZE // 10, COMMAND_SHAPE_SIZE))
        tenth, full = bench.race(*([str(bench.cli), *(str({"FILE": path, "RULES": rules}.get(word, word))
                                                      for word in words.split())] for path in paths))
        yield at_most(f"`{words.split()[0]}` on {COMMAND_SHAPE_SIZE:,} {shape}, beside a tenth as many",
                      against(full.seconds, tenth.seconds), full.seconds / tenth.seconds, 15)
