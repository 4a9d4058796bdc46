"""The section of the benchmark that analyses whole jobs."""
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from harness import HERE, Bench, Row, against, at_most, run_once

SIZES = [1024, 102]
STEPS = 50
EVENTS = 100_000


def many_ranks(bench: Bench) -> Iterator[Row]:
    # The traces take a gigabyte and are quick to write, so they are not kept.
    with tempfile.TemporaryDirectory(dir=bench.inputs) as scratch:
        folders = [Path(scratch, str(size)) for size in SIZES]
        planted = [int(run_once([sys.executable, HERE / "synthetic_job.py", folder, str(size), str(STEPS),
                                 str(EVENTS)]).outputs[0]) for folder, size in zip(folders, SIZES)]
        large, small = bench.race(*([bench.cli, "ranks", folder, "--format", "json"] for folder in folders))
    for timing, slow in zip([large, small], planted):
        if f'"straggler": {slow}, "cause": "load_batch"' not in timing.outputs[0]:
            sys.exit(f"bench: ranks does not find that rank {slow} is slow")
    yield at_most("`ranks` on 1,024 ranks of 100,000 events, beside 102", against(large.seconds, small.seconds),
                  large.seconds / small.seconds, 12)
    yield at_most("1,024 ranks: peak memory", "gzipped traces", large.mebibytes, 512, " MiB")
