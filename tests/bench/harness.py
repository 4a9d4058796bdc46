"""What every section of the benchmark uses: inputs, timing, and the rows of the table."""
import gzip
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Optional, Union

HERE = Path(__file__).parent
MILLION = 1_000_000
BRIEF_RUNS_FACTOR = 7  # a few runs of a brief command measure mostly the scheduler
Command = Sequence[Union[str, Path]]


class Input(NamedTuple):
    path: Path
    total_ns: int


class Timing(NamedTuple):
    seconds: float  # the median
    mebibytes: float  # the peak
    outputs: list[str]  # of each run, cut to their first mebibytes
    cpu_seconds: float  # the median, of all threads


class Row(NamedTuple):
    work: str
    measured: str
    result: str
    target: str
    met: Optional[bool]


def at_least(work: str, measured: str, value: float, target: float) -> Row:
    return Row(work, measured, f"{value:.2f}× as fast", f"at least {target:g}", value >= target)


def at_most(work: str, measured: str, value: float, target: float, unit: str = "×") -> Row:
    return Row(work, measured, f"{value:.3g}{unit}", f"at most {target:g}", value <= target)


def against(ours: float, other: float) -> str:
    return f"{ours:.3f} s against {other:.3f} s"


def run_once(command: Command) -> Timing:
    """GNU time gives the peak memory, since that of Python's own child is never less than Python's."""
    with tempfile.TemporaryFile() as output, tempfile.NamedTemporaryFile() as peak:
        started = time.perf_counter()
        with subprocess.Popen(["time", "--format=%M", f"--output={peak.name}", *command], stdin=subprocess.DEVNULL,
                              stdout=output, stderr=output) as child:
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
        seconds = time.perf_counter() - started
        output.seek(0)
        text = output.read(1 << 20).decode(errors="replace")
        if child.returncode:
            sys.exit(f"bench: {' '.join(map(str, command))} exits {child.returncode}:\n{text[-2000:]}")
        return Timing(seconds, int(peak.read()) / 1024, [text], usage.ru_utime + usage.ru_stime)


def check_total(who: str, found: float, expected: float, tolerance: float = 0) -> None:
    if abs(found - expected) > expected * tolerance:
        sys.exit(f"bench: {who} finds {found} ns in all, not {expected}")


def unpacked_size(path: Path) -> int:
    if path.suffix != ".gz":
        return path.stat().st_size
    with gzip.open(path) as file:
        return file.seek(0, os.SEEK_END)


@dataclass
class Bench:
    build: Path
    inputs: Path
    runs: int
    corpus: Optional[Path]
    make_trace: Optional[Path]
    skipped: set[str] = field(default_factory=set)

    @property
    def cli(self) -> Path:
        return self.build / "src/cli/emberline-cli"

    def program(self, name: str) -> Path:
        return self.build / "tests/bench" / name

    def summary(self, path: Path) -> Command:
        return [self.cli, "summary", path]

    def total_ns(self, path: Path) -> int:
        command: Command = [*self.summary(path), "--all", "--group-by", "kind", "--format", "json"]
        rows = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)["rows"]
        return sum(row["total_ns"] or 0 for row in rows)

    def make(self, form: str, count: int, script: str = "synthetic.py") -> Input:
        """Returns a synthetic input, kept from run to run, after checking that Emberline reads it right."""
        path = self.inputs / f"{form.replace(' ', '-')}-{count}"
        receipt, generator = path.with_suffix(".total"), HERE / script
        if not receipt.exists() or receipt.stat().st_mtime < generator.stat().st_mtime:
            print(f"bench: writing {path}", file=sys.stderr)
            receipt.unlink(missing_ok=True)
            path.unlink(missing_ok=True)
            receipt.write_text(run_once([sys.executable, generator, form, str(count), path]).outputs[0])
        made = Input(path, int(receipt.read_text()))
        check_total(f"Emberline, on {path.name},", self.total_ns(path), made.total_ns)
        return made

    def make_training(self, count: int, variant: str = "") -> Input:
        return self.make(f"training {variant}".strip(), count, "synthetic_training.py")

    def unpack_real_traces(self) -> Iterator[tuple[str, Input]]:
        """Yields the title of each of the corpus's two largest traces, and a plain copy that lasts until the next."""
        if not self.corpus:
            self.skipped.add("real traces (no `--corpus`)")
            return
        traces = [path for pattern in ("*.json", "*.json.gz") for path in self.corpus.rglob(pattern)]
        for path in sorted(traces, key=unpacked_size, reverse=True)[:2]:
            plain = self.inputs / "real.json"
            with (gzip.open(path) if path.suffix == ".gz" else path.open("rb")) as source, plain.open("wb") as copy:
                shutil.copyfileobj(source, copy)
            title = f"{path.name.split('.')[0]} ({plain.stat().st_size / 1e6:.0f} MB, real)"
            yield title, Input(plain, self.total_ns(plain))

    def race(self, *commands: Command, brief: bool = False) -> list[Timing]:
        """Runs the commands in turn, so that a drift in the machine's speed touches them alike."""
        count = self.runs * (BRIEF_RUNS_FACTOR if brief else 1)
        rounds = [[run_once(command) for command in commands] for _ in range(count)]
        return [Timing(statistics.median(run.seconds for run in runs), max(run.mebibytes for run in runs),
                       [run.outputs[0] for run in runs], statistics.median(run.cpu_seconds for run in runs))
                for runs in zip(*rounds)]
