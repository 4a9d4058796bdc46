"""Writes a synthetic training run, or an awkward shape. Usage: synthetic.py FORMAT COUNT FILE

It prints the summed durations in nanoseconds, which a reader of the file must find too.
"""
import itertools
import random
import sqlite3
import sys
from collections.abc import Callable, Iterator
from typing import NamedTuple, Optional

EPOCH = 1_750_000_000 * 10**9
UPTIME = 4_200_000 * 10**9
PROCESS, THREADS, COPY_STREAM, GPU = 52000, 4, 30, "Synthetic GPU"
STEP = 10**8
OPERATORS = [f"aten::{verb}{suffix}" for verb in "add mul mm norm pool gather index fill sort".split()
             for suffix in ("", "_", "_out")] + [f"nn.Module: Layer_{i}" for i in range(12)]
KERNELS = [f"void synthetic::native::unrolled_elementwise_kernel<{i % 8}, synthetic::native::Functor{i}<float>, "
           f"synthetic::Array<char*, 3> >(int, synthetic::native::Functor{i}<float>, synthetic::Array<char*, 3>)"
           for i in range(220)] + [f"sgemm_{16 << i % 4}x{16 << i // 4}_nt" for i in range(20)]


class Work(NamedTuple):
    kernel: Optional[int]  # None for a copy
    stream: int
    start: int
    duration: int
    size: int


class Call(NamedTuple):
    number: int
    thread: int
    start: int
    duration: int
    work: Optional[Work]  # None for an operator


def simulate() -> Iterator[Call]:
    """Operators nest a few deep on each thread; some of the innermost launch GPU work."""
    chance = random.Random(1).random
    numbers = itertools.count(1)
    stream_ends: dict[int, int] = {}

    def launch(thread: int, start: int) -> Call:
        duration, size = 3000 + int(chance() ** 4 * 20000), 1 << int(chance() * 13)
        kernel = int(chance() ** 2 * len(KERNELS)) if chance() < 0.9 else None
        stream = COPY_STREAM if kernel is None else 7 + thread
        begins = max(start + duration, stream_ends.get(stream, 0)) + 500 + int(chance() * 4000)
        work = Work(kernel, stream, begins, 1500 + int(chance() ** 3 * 90000), size)
        stream_ends[stream] = begins + work.duration
        return Call(next(numbers), thread, start, duration, work)

    def operator(thread: int, start: int, depth: int) -> list[Call]:
        number, now, inside = next(numbers), start + 200 + int(chance() * 2000), []
        for _ in range(int(chance() * (4.6 - depth * 0.8))):
            inside += (calls := operator(thread, now, depth + 1))
            now += calls[0].duration + 100 + int(chance() * 1000)
        if not inside and chance() < 0.42:
            inside.append(launch(thread, now))
            now += inside[0].duration + 300
        return [Call(number, thread, start, now - start, None)] + inside

    clocks = [UPTIME] * THREADS
    while True:
        thread = clocks.index(min(clocks))
        calls = operator(thread, clocks[thread], 0)
        clocks[thread] += calls[0].duration + 1000 + int(chance() ** 30 * 3e6)
        yield from calls


def launches(count: int) -> Iterator[tuple[Call, Work]]:
    return itertools.islice(((call, call.work) for call in simulate() if call.work), count)


def micro(ns: int) -> str:
    return f"{ns // 1000}.{ns % 1000:03}"


def kineto_slice(category: str, name: str, where: str, start: int, duration: int, args: str) -> tuple[str, int]:
    return (f'  {{\n    "ph": "X", "cat": "{category}", "name": "{name}", {where},\n    "ts": {micro(start)}, '
            f'"dur": {micro(duration)},\n    "args": {{\n      {args}\n    }}\n  }}'), duration


def kineto_flow(phase: str, number: int, where: str, time: int) -> tuple[str, int]:
    binding = ', "bp": "e"' if phase == "f" else ""
    return (f'  {{\n    "ph": "{phase}", "id": {number}, {where}, "ts": {micro(time)},\n'
            f'    "cat": "ac2g", "name": "ac2g"{binding}\n  }}'), 0


def kineto_events() -> Iterator[tuple[str, int]]:
    n_steps = 0
    for number, thread, start, duration, work in simulate():
        if start >= UPTIME + n_steps * STEP:
            yield kineto_slice("user_annotation", f"ProfilerStep#{n_steps}", f'"pid": {PROCESS}, "tid": {PROCESS - 1}',
                               UPTIME + n_steps * STEP, STEP, '"Record function id": 0')
            n_steps += 1
        host, ids = f'"pid": {PROCESS}, "tid": {PROCESS + thread}', f'"External id": {number}'
        if not work:
            yield kineto_slice("cpu_op", OPERATORS[number * number % 1009 % len(OPERATORS)], host, start, duration,
                               f'{ids}, "Record function id": 0, "Input type": ["float", "Scalar"], '
                               f'"Input Dims": [[16, {32 << number % 7}, 1024], []], "Ev Idx": {number - 1}')
            continue
        device, ids = f'"pid": 0, "tid": {work.stream}', f'{ids}, "correlation": {number}'
        args = f'{ids}, "device": 0, "context": 1, "stream": {work.stream},\n      '
        if work.kernel is None:
            yield kineto_slice("gpu_memcpy", "Memcpy HtoD (Pinned -> Device)", device, work.start, work.duration,
                               f'{args}"bytes": {work.size}, "memory bandwidth (GB/s)": {work.size / work.duration}')
        else:
            yield kineto_slice("kernel", KERNELS[work.kernel], device, work.start, work.duration,
                               f'{args}"registers per thread": {20 + work.kernel % 40}, "shared memory": 0, '
                               f'"blocks per SM": {work.size / 108:f},\n      "grid": [{work.size}, 1, 1], '
                               f'"block": [256, 1, 1], "est. achieved occupancy %": {work.size % 97}')
        yield kineto_flow("f", number, device, work.start)
        yield kineto_slice("cuda_runtime", "cudaMemcpyAsync" if work.kernel is None else "cudaLaunchKernel", host,
                           start, duration, f'{ids}, "cbid": {41 if work.kernel is None else 211}')
        yield kineto_flow("s", number, host, start)


def write_events(path: str, events: Iterator[tuple[str, int]]) -> int:
    total = 0
    with open(path, "w", encoding="ascii") as out:
        out.write(f'{{"baseTimeNanoseconds": {EPOCH}, "traceEvents": [\n')
        for text, duration in events:
            out.write(text + ",\n")
            total += duration
        out.write('{"ph": "M", "name": "process_name", "pid": 0, "args": {"name": "GPU 0"}}]}\n')
    return total


def plain(name: str, thread: int, start: int, duration: int, more: str = "") -> tuple[str, int]:
    return f'{{"ph":"X","name":"{name}","pid":1,"tid":{thread},"ts":{start},"dur":{duration}{more}}}', duration * 1000


def pair(phases: str, start: int, end: int, more: str) -> tuple[str, int]:
    edges = (f'{{"ph":"{phase}","name":"a","pid":1,"ts":{time}{more}}}' for phase, time in zip(phases, (start, end)))
    return ",".join(edges), (end - start) * 1000


# Event i of n.
SHAPES: dict[str, Callable[[int, int], tuple[str, int]]] = {
    "distinct names": lambda i, n: plain(f"name_{i}", 1, i * 2, 1),
    "tracks": lambda i, n: plain("a", i, i, 5),
    "slices that all overlap": lambda i, n: plain("a", 1, i, n),
    "slices in reversed order": lambda i, n: plain("a", 1, (n - i) * 2, 1),
    "names of 10 KiB": lambda i, n: plain(f"k{i}<" + "T<int>, " * 1280 + "int>()", 1, i * 2, 1),
    "nested begins and ends": lambda i, n: pair("BE", i, 2 * n - i, ""),
    "async slices that all overlap": lambda i, n: pair("be", i, n + i, f',"id":{i}'),
    "damaged events": lambda i, n: plain("C:\\src", 1, i * 2, 1, ',"args":{"a":inf,"b":1,5}'),
    "nested names": lambda i, n: plain(f"name_{i}", 1, i, 2 * (n - i)),
    "devices": lambda i, n: kineto_slice("kernel", "k", f'"pid": {i}, "tid": 7', 1000 + i, 5000, f'"device": {i}'),
}

# Schema 26, in its order; nvprof reads no less.
COLUMNS = {
    "CONCURRENT_KERNEL": """cacheConfig sharedMemoryConfig registersPerThread partitionedGlobalCacheRequested
        partitionedGlobalCacheExecuted start end completed deviceId contextId streamId gridX gridY gridZ blockX blockY
        blockZ staticSharedMemory dynamicSharedMemory localMemoryPerThread localMemoryTotal correlationId gridId name
        queued submitted launchType isSharedMemoryCarveoutRequested sharedMemoryCarveoutRequested sharedMemoryExecuted
        graphNodeId shmemLimitConfig graphId pAccessPolicyWindow channelID channelType clusterX clusterY clusterZ
        clusterSchedulingPolicy localMemoryTotal_v2 maxPotentialClusterSize maxActiveClusters""",
    "MEMCPY": """copyKind srcKind dstKind flags bytes start end deviceId contextId streamId correlationId
        runtimeCorrelationId graphNodeId graphId channelID channelType copyCount""",
    "RUNTIME": "cbid start end processId threadId correlationId returnValue",
    "CONTEXT": """contextId deviceId computeApiKind nullStreamId parentContextId isGreenContext numMultiprocessors
        cigMode""",
    "DEVICE": """flags globalMemoryBandwidth globalMemorySize constantMemorySize l2CacheSize numThreadsPerWarp
        coreClockRate numMemcpyEngines numMultiprocessors maxIPC maxWarpsPerMultiprocessor maxBlocksPerMultiprocessor
        maxSharedMemoryPerMultiprocessor maxRegistersPerMultiprocessor maxRegistersPerBlock maxSharedMemoryPerBlock
        maxThreadsPerBlock maxBlockDimX maxBlockDimY maxBlockDimZ maxGridDimX maxGridDimY maxGridDimZ
        computeCapabilityMajor computeCapabilityMinor id eccEnabled uuid name isCudaVisible isMigEnabled gpuInstanceId
        computeInstanceId migUuid isNumaNode numaId""",
}
DEFAULTS: dict[str, object] = {
    "cacheConfig": bytes(1), "pAccessPolicyWindow": bytes(8), "uuid": bytes(16), "migUuid": bytes(16), "blockX": 256,
    **dict.fromkeys("contextId gridY gridZ blockY blockZ computeApiKind copyCount isCudaVisible".split(), 1)}


def write_database(path: str, count: int) -> int:
    database, total = sqlite3.connect(path), 0
    database.execute("CREATE TABLE Version AS SELECT 26 AS version")
    database.execute("CREATE TABLE StringTable(_id_ INTEGER PRIMARY KEY, value TEXT)")
    mangled = (f"_ZN9synthetic6native9kernel{i:03}ILi4ENS_5ArrayIPcLi3EEEEEviT0_" for i in range(len(KERNELS)))
    database.executemany("INSERT INTO StringTable VALUES (?, ?)", enumerate([GPU, *mangled], 1))
    blanks = {kind: {name: DEFAULTS.get(name, 0) for name in names.split()} for kind, names in COLUMNS.items()}
    for kind, blank in blanks.items():
        declared = (f"{name} {'BLOB' if isinstance(value, bytes) else 'INT'}" for name, value in blank.items())
        database.execute(f"CREATE TABLE CUPTI_ACTIVITY_KIND_{kind}(_id_ INTEGER PRIMARY KEY, {', '.join(declared)})")

    def insert(kind: str, **given: int) -> None:
        row = {**blanks[kind], **given}
        database.execute(f"INSERT INTO CUPTI_ACTIVITY_KIND_{kind} VALUES (NULL{', ?' * len(row)})", [*row.values()])

    insert("DEVICE", name=1, numMultiprocessors=80, numThreadsPerWarp=32, computeCapabilityMajor=7)
    insert("CONTEXT", nullStreamId=7)
    for call, work in launches(count // 2):
        total += call.duration + work.duration
        insert("RUNTIME", cbid=41 if work.kernel is None else 211, start=EPOCH + call.start, processId=PROCESS,
               end=EPOCH + call.start + call.duration, threadId=PROCESS + call.thread, correlationId=call.number)
        common = {"start": EPOCH + work.start, "end": EPOCH + work.start + work.duration, "streamId": work.stream,
                  "correlationId": call.number}
        if work.kernel is None:
            insert("MEMCPY", copyKind=1, srcKind=2, dstKind=3, bytes=work.size, **common)
        else:
            insert("CONCURRENT_KERNEL", name=work.kernel + 2, gridX=work.size, registersPerThread=32,
                   completed=common["end"], gridId=call.number, **common)
    database.commit()
    database.close()
    return total


def write_log(path: str, count: int) -> int:
    def line(*cells: object) -> str:
        widths = (8, 9, 20, 15, 9, 9, 9, 9, 11, 11, 11, 16, 9, 9)
        return " ".join(f"{cell:>{width}}" for cell, width in zip(cells, widths)) + f"  {cells[-1]}\n"

    rows = sorted(launches(count), key=lambda launch: launch[1].start)
    with open(path, "w", encoding="ascii") as out:
        out.write(f"=={PROCESS}== Profiling application: synthetic\n=={PROCESS}== Profiling result:\n")
        out.write(line(*"Start,Duration,Grid Size,Block Size,Regs*,SSMem*,DSMem*,Size,Throughput,SrcMemType,"
                        "DstMemType,Device,Context,Stream,Name".split(",")))
        for call, work in rows:
            times = f"{(work.start - UPTIME) / 1e9:.5f}s", f"{micro(work.duration)}us"
            if work.kernel is None:
                out.write(line(*times, *"-----", f"{work.size}B", f"{work.size / work.duration:.4f}GB/s", "Pinned",
                               "Device", GPU, 1, work.stream, "[CUDA memcpy HtoD]"))
            else:
                out.write(line(*times, f"({work.size} 1 1)", "(256 1 1)", 32, "0B", "0B", *"----", GPU, 1,
                               work.stream, f"{KERNELS[work.kernel]} [{call.number}]"))
        out.write("\nRegs: the legend, without which the table counts as cut.\n")
    return sum(work.duration for _, work in rows)


def write_stack(path: str, count: int) -> int:
    with open(path, "w", encoding="ascii") as out:
        out.write(";".join(f"name_{i}" for i in range(count)) + " 1\n")
    return 0  # samples are not times


def write_runs(path: str, count: int) -> int:
    with open(path, "w", encoding="ascii") as out:
        for process in range(1, count + 1):
            out.write(f"=={process}== Profiling application: synthetic\n=={process}== Profiling result:\n"
                      "Time(%) Time Calls Avg Min Max Name\n100.00% 1.0us 1 1.0us 1.0us 1.0us k\n")
    return count * 1000


def write(form: str, count: int, path: str) -> int:
    if form in SHAPES:
        return write_events(path, (SHAPES[form](i, count) for i in range(count)))
    if form == "json":
        return write_events(path, itertools.islice(kineto_events(), count))
    return {"nvprof-db": write_database, "nvprof-log": write_log, "frames in a folded stack": write_stack,
            "nvprof runs": write_runs}[form](path, count)


if __name__ == "__main__":
    print(write(sys.argv[1], int(sys.argv[2]), sys.argv[3]))
