"""Writes the gzipped traces of a synthetic data-parallel job, in which one rank is slow to load its batches.

Ranks differ in their clocks, and otherwise in only a few ways, so a thousand are compressed as quickly as five.
"""
import argparse
import gzip
import json
import random
from collections.abc import Iterator
from pathlib import Path

EPOCH_NS = 1_750_000_000_000_000_000
N_BUCKETS = 4
N_VARIANTS = 4  # of healthy ranks
KERNELS = [("aten::mm", "gemm_128x64"), ("aten::gelu", "gelu_kernel"), ("aten::layer_norm", "layer_norm_kernel")]


def event(category: str, name: str, stream: int, start: int, length: int, /, **args: object) -> str:
    """Times are microseconds; `stream` is 0 for the host."""
    return json.dumps({"ph": "X", "cat": category, "name": name, "pid": 0 if stream else 100, "tid": stream or 100,
                       "ts": start, "dur": length, "args": args}, separators=(",", ":"))


class Rank:
    def __init__(self, seed: int, delay: float) -> None:
        self.random, self.delay = random.Random(seed), delay
        self.events: list[str] = []
        self.now, self.correlation = 1000, 0

    def vary(self, usual: float) -> int:
        return round(usual * self.random.uniform(0.9, 1.1))

    def launch(self, operator: str, kernel: str, stream: int, length: int, **args: object) -> None:
        self.correlation += 1
        self.events += [
            event("cpu_op", operator, 0, self.now, 12),
            event("cuda_runtime", "cudaLaunchKernel", 0, self.now + 2, 6, correlation=self.correlation),
            event("kernel", kernel, stream, self.now + 10, length, device=0, stream=stream,
                  correlation=self.correlation, **args),
            event("cuda_runtime", "cudaStreamSynchronize", 0, self.now + 13, length)]
        self.now += length + 15

    def load(self, usual: int) -> None:
        length = self.vary(usual * (1 + self.delay))
        self.events.append(event("user_annotation", "load_batch", 0, self.now + 1, length))
        self.now += length + 2


def simulate(n_ranks: int, n_steps: int, n_kernels: int) -> Iterator[bytes]:
    """Yields the events of each variant, compressed. The last is the slow one."""
    ranks = [Rank(seed, 2 if seed == N_VARIANTS else 0) for seed in range(N_VARIANTS + 1)]
    for step in range(n_steps):
        starts = [rank.now for rank in ranks]
        for rank in ranks:
            rank.load(100 * n_kernels)
        for _ in range(N_BUCKETS):
            for rank in ranks:
                for i in range(n_kernels):
                    rank.launch(*KERNELS[i % len(KERNELS)], 7, rank.vary(200))
            end = max(rank.now for rank in ranks) + 400
            for rank in ranks:
                rank.launch("record_param_comms", "ncclDevKernel_AllReduce_Sum_f32_RING_LL", 20,
                            end - rank.now + rank.random.randrange(3),
                            **{"Collective name": "allreduce", "In msg nelems": 6_500_000, "dtype": "Float",
                               "Group size": n_ranks, "Process Group Name": "0"})
        for rank, start in zip(ranks, starts):
            rank.events.append(event("user_annotation", f"ProfilerStep#{step + 1}", 0, start, rank.now - start))
    for rank in ranks:
        yield gzip.compress((",\n".join(rank.events) + "]}\n").encode(), mtime=0)


def write_job(folder: Path, n_ranks: int, n_steps: int, n_events: int) -> int:
    """Returns the slow rank."""
    bodies = list(simulate(n_ranks, n_steps, max(n_events // (4 * N_BUCKETS * n_steps) - 1, 1)))
    slow = n_ranks * 2 // 3
    folder.mkdir(parents=True, exist_ok=True)
    for rank in range(n_ranks):
        # Two ranks share a host, and so a clock.
        offset_ns = random.Random(rank // 2).randrange(-3_000_000, 3_000_000)
        head = json.dumps({"baseTimeNanoseconds": EPOCH_NS + offset_ns,
                           "distributedInfo": {"backend": "nccl", "rank": rank, "world_size": n_ranks}})
        (folder / f"rank{rank}.json.gz").write_bytes(
            gzip.compress(f'{head[:-1]}, "traceEvents": [\n'.encode(), mtime=0)
            + bodies[N_VARIANTS if rank == slow else rank % N_VARIANTS])
    return slow


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    for name in ["ranks", "steps", "events"]:
        parser.add_argument(name, type=int)
    options = parser.parse_args()
    print(write_job(options.folder, options.ranks, options.steps, options.events))


if __name__ == "__main__":
    main()
