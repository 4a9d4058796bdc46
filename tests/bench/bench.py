"""Times Emberline beside its peers and prints a Markdown table of ratios of medians."""
import argparse
import os
import platform
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import answers
import drawing
import jobs
import loading
from harness import Bench, Row

# To add rows, write a function that yields them and name it here.
SECTIONS: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "peers": loading.json_peers,
    "gzip": loading.json_gzip,
    "large": loading.json_large,
    "real": loading.real_traces,
    "database": loading.nvprof_database,
    "text": loading.nvprof_text,
    "binary": loading.binary_formats,
    "regroup": loading.regrouping,
    "answers": answers.commands,
    "what-if": answers.what_ifs,
    "compare": answers.comparing,
    "ranks": jobs.many_ranks,
    "paint": drawing.painting,
    "window": drawing.window_in_use,
    "start": drawing.window_start,
    "sentence": drawing.first_sentence,
    "huge": drawing.huge_trace,
    "shapes": loading.awkward_shapes,
    "generator": loading.generator_check,
}


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text(encoding="utf-8"))
    return f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores"


def main() -> None:
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=f"any of {', '.join(SECTIONS)}; by default all")
    parser.add_argument("--build", type=Path, required=True, help=argparse.SUPPRESS)
    parser.add_argument("--inputs", type=Path, help="where inputs are kept (10 GB); by default in the build folder")
    parser.add_argument("--runs", type=int, default=3, help="runs of each program (3)")
    parser.add_argument("--corpus", type=Path, help="a folder of real traces, of which the two largest are used")
    parser.add_argument("--make-trace", type=Path, help="another generator, to check ours against")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(SECTIONS):
        parser.error(f"no section is called {', '.join(sorted(unknown))}")
    if options.runs < 1:
        parser.error("--runs must be at least 1")

    bench = Bench(options.build, options.inputs or options.build / "bench-inputs", options.runs, options.corpus,
                  options.make_trace)
    bench.inputs.mkdir(parents=True, exist_ok=True)
    print(f"{describe_machine()}; wall time, median of {bench.runs}.\n")
    print("| Work | Measured | Result | Target | |\n|---|---|---|---|---|", flush=True)
    for name in options.sections or SECTIONS:
        for row in SECTIONS[name](bench):
            verdict = "" if row.met is None else "met" if row.met else "**missed**"
            print(f"| {row.work} | {row.measured} | {row.result} | {row.target} | {verdict} |", flush=True)
    if bench.skipped:
        print(f"\nSkipped: {'; '.join(sorted(bench.skipped))}.")


if __name__ == "__main__":
    main()
