"""Writes a synthetic training loop as PyTorch would record it. Usage: synthetic_training.py FORM COUNT FILE

It has steps, modules, shapes, allocations, a backward thread, waits, and streams for compute, copies and collectives.
FORM is "training", followed by "slower" for a run whose softmax takes three times as long, or "gzipped". Whole steps
are written until there are COUNT events. It prints the summed durations in nanoseconds.
"""
import gzip
import random
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from synthetic import EPOCH, KERNELS, PROCESS, UPTIME

LAYERS, TOKENS, VARIANTS = 32, 4096, 16
MAIN, BACKWARD = PROCESS, PROCESS + 1
COMPUTE, COPIES, COLLECTIVES = 7, 13, 20
WEIGHTS = 1 << 30
SOFTMAX = "softmax_warp_forward"


class Step:
    """One step's text, in which times (<t…>) and ids (<i…>) count from the step's own start."""

    def __init__(self, seed: int, softmax_factor: int) -> None:
        self.chance = random.Random(seed).random
        self.softmax_factor = softmax_factor
        self.events: list[str] = []
        self.now = self.total = self.last_id = 0
        self.thread = MAIN
        self.stream_ends = dict.fromkeys((COMPUTE, COPIES, COLLECTIVES), 0)
        self.blocks: list[int] = []
        self.train()

    def spend(self, ns: int) -> None:
        self.now += int(ns * (0.8 + self.chance() ** 4))

    def new_id(self) -> str:
        self.last_id += 1
        return f"<i{self.last_id}>"

    def add(self, head: str, stream: int, start: int, tail: str) -> None:
        where = f'"pid": 0, "tid": {stream}' if stream else f'"pid": {PROCESS}, "tid": {self.thread}'
        time = f"<t{start // 1000}>.{start % 1000:03}"
        self.events.append(f'  {{\n    {head}, {where},\n    "ts": {time}, {tail}\n  }},\n')

    def slice(self, category: str, name: str, stream: int, start: int, end: int, args: str) -> None:
        self.total += end - start
        self.add(f'"ph": "X", "cat": "{category}", "name": "{name}"', stream, start,
                 f'"dur": {(end - start) / 1000:.3f},\n    "args": {{\n      {args}\n    }}')

    @contextmanager
    def scope(self, name: str, category: str = "cpu_op", dims: object = ()) -> Iterator[None]:
        start, number = self.now, self.new_id()
        self.spend(1500)
        yield
        self.spend(800)
        shapes = f', "Input type": ["c10::Half", "c10::Half"], "Input Dims": {dims}' if dims else ""
        self.slice(category, name, 0, start, self.now,
                   f'"External id": {number}, "Record function id": 0{shapes}, "Ev Idx": {number}')

    def call(self, name: str, until: int = 0) -> str:
        start, number = self.now, self.new_id()
        self.now = max(self.now, until)
        self.spend(4000)
        self.slice("cuda_runtime", name, 0, start, self.now, f'"External id": {number}, "correlation": {number}')
        self.add(f'"ph": "s", "id": {number}', 0, start, '"cat": "ac2g", "name": "ac2g"')
        return number

    def launch(self, name: str, ns: int, stream: int = COMPUTE) -> None:
        is_copy = name.startswith("Memcpy")
        number = self.call("cudaMemcpyAsync" if is_copy else "cudaLaunchKernel")
        start = max(self.now + 2000, self.stream_ends[stream] + 1000)
        self.stream_ends[stream] = start + int(ns * (0.98 + self.chance() / 25))
        more = (f'"bytes": {ns * 12}, "memory bandwidth (GB/s)": 12.0' if is_copy else
                f'"registers per thread": {32 + ns % 97}, "shared memory": 0, "blocks per SM": {ns / 4096:f},\n      '
                f'"grid": [{ns // 16}, 1, 1], "block": [256, 1, 1], "est. achieved occupancy %": 50')
        self.slice("gpu_memcpy" if is_copy else "kernel", name, stream, start, self.stream_ends[stream],
                   f'"External id": {number}, "device": 0, "context": 1, "stream": {stream}, '
                   f'"correlation": {number},\n      {more}')
        self.add(f'"ph": "f", "id": {number}', stream, start, '"cat": "ac2g", "name": "ac2g", "bp": "e"')

    def make_wait(self, stream: int, for_stream: int) -> None:
        self.call("cudaEventRecord")
        self.call("cudaStreamWaitEvent")
        self.stream_ends[stream] = max(self.stream_ends[stream], self.stream_ends[for_stream])

    def note_memory(self, size: int, address: int) -> None:
        self.spend(300)
        self.add('"ph": "i", "cat": "cpu_instant_event", "s": "t", "name": "[memory]"', 0, self.now,
                 f'\n    "args": {{\n      "Total Reserved": {8 * WEIGHTS}, "Total Allocated": '
                 f'{WEIGHTS + sum(self.blocks)}, "Bytes": {size}, "Addr": {WEIGHTS + address}, "Device Id": 0, '
                 '"Device Type": 1\n    }')

    def allocate(self, size: int) -> None:
        with self.scope("aten::empty"):
            self.blocks.append(size)
            self.note_memory(size, sum(self.blocks) - size)

    def free(self) -> None:
        size = self.blocks.pop()
        self.note_memory(-size, sum(self.blocks))

    def product(self, rows: int, inner: int, columns: int) -> None:
        with self.scope("aten::mm", dims=[[rows, inner], [inner, columns]]):
            self.launch(KERNELS[-1 - (inner + 3 * columns) // 256 % 20], rows * inner * columns // 150_000)

    def pointwise(self, name: str, width: int) -> None:
        with self.scope(f"aten::{name}", dims=[[TOKENS, width], []]):
            if name == "softmax":
                self.launch(SOFTMAX, width * 20 * self.softmax_factor)
            else:
                self.launch(KERNELS[(width // 128 * 7 + sum(name.encode())) % 220], width * 4)

    def forward(self, layer: int, width: int) -> None:
        with self.scope(f"nn.Module: Block_{layer}", "python_function"):
            for part, after in enumerate(("softmax", "add", "gelu", "layer_norm")):
                with self.scope(f"nn.Module: Linear_{4 * layer + part}", "python_function"):
                    with self.scope("aten::linear", dims=[[TOKENS, width], [width << part % 3, width]]):
                        with self.scope("aten::t", dims=[[width << part % 3, width]]):
                            self.spend(1000)
                        self.allocate(2 * TOKENS * width << part % 3)
                        self.product(TOKENS, width, width << part % 3)
                self.pointwise(after, width)

    def backward(self, width: int) -> None:
        for part in reversed(range(4)):
            with self.scope("autograd::engine::evaluate_function: MmBackward0"), self.scope("MmBackward0"):
                self.product(TOKENS, width << part % 3, width)
                self.product(width, TOKENS, width << part % 3)
                self.pointwise("mul", width)
                self.free()
        with self.scope("c10d::allreduce_"):
            self.make_wait(COLLECTIVES, COMPUTE)
            self.launch("ncclDevKernel_AllReduce_Sum_f16_RING_LL", width * 200, COLLECTIVES)

    def train(self) -> None:
        widths = [512 + 128 * (layer % 6) for layer in range(LAYERS)]
        with self.scope("ProfilerStep#<s0>", "user_annotation"):
            with self.scope("enumerate(DataLoader)#_MultiProcessingDataLoaderIter.__next__", "user_annotation"):
                self.spend(2_000_000)
            with self.scope("aten::to"), self.scope("aten::copy_"):
                self.launch("Memcpy HtoD (Pinned -> Device)", 700_000, COPIES)
                self.make_wait(COMPUTE, COPIES)
            for layer, width in enumerate(widths):
                self.forward(layer, width)
            self.thread = BACKWARD
            for width in reversed(widths):
                self.backward(width)
            self.make_wait(COMPUTE, COLLECTIVES)
            self.thread = MAIN
            with self.scope("Optimizer.step#AdamW.step", "user_annotation"):
                for width in widths:
                    self.pointwise("addcdiv_", width)
            with self.scope("aten::item"), self.scope("aten::_local_scalar_dense"):
                self.launch("Memcpy DtoH (Device -> Pinned)", 2000)
                self.call("cudaStreamSynchronize", self.stream_ends[COMPUTE])


def write(form: str, count: int, path: str) -> int:
    """Repeats a few steps in random order, which is quick enough for a hundred million events."""
    slot = re.compile(r"<([tis])(\d+)>")
    variants = []
    for seed in range(VARIANTS):
        step = Step(seed, 3 if "slower" in form else 1)
        text = "".join(step.events).replace("%", "%%").encode()
        slots = [("tis".index(base), int(offset)) for base, offset in slot.findall(text.decode())]
        variants.append((step, re.sub(slot.pattern.encode(), b"%d", text), slots))

    choose, bases, total = random.Random(1).choice, [UPTIME // 1000, 0, 0], 0
    with gzip.open(path, "wb", compresslevel=1) if "gzipped" in form else open(path, "wb") as out:
        out.write(b'{"baseTimeNanoseconds": %d, "traceEvents": [\n' % EPOCH)
        while count > 0:
            step, text, slots = choose(variants)
            out.write(text % tuple([bases[base] + offset for base, offset in slots]))
            bases = [bases[0] + step.now // 1000 + 20, bases[1] + step.last_id, bases[2] + 1]
            count -= len(step.events)
            total += step.total
        out.write(b'{"ph": "M", "name": "process_name", "pid": 0, "args": {"name": "GPU 0"}}]}\n')
    return total


if __name__ == "__main__":
    print(write(sys.argv[1], int(sys.argv[2]), sys.argv[3]))
