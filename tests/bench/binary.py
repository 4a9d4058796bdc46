"""Writes the same synthetic events in each binary format, and as JSON. Usage: binary.py FORMAT COUNT FILE

Each has operators, launches and kernels, with two arguments on each operator. It prints the summed durations.
"""
import functools
import itertools
import sqlite3
import sys
from collections.abc import Iterator
from typing import NamedTuple, Union

from synthetic import KERNELS, OPERATORS, PROCESS, THREADS, UPTIME, kineto_slice, simulate, write_events

NAMES = ["", "hipLaunchKernel", *OPERATORS, *KERNELS]
LAUNCH, FIRST_OPERATOR, FIRST_KERNEL = 1, 2, 2 + len(OPERATORS)
BLOCK = 256


class Event(NamedTuple):
    name: int
    lane: int  # a thread, or from THREADS on a stream
    start: int
    duration: int
    number: int
    size: int

    @property
    def is_operator(self) -> bool:
        return FIRST_OPERATOR <= self.name < FIRST_KERNEL

    @property
    def arguments(self) -> list[tuple[str, Union[int, str]]]:
        return [("index", self.number), ("shape", f"[16, {32 << self.number % 7}, 1024]")] if self.is_operator else []


def list_events() -> Iterator[Event]:
    for number, thread, start, duration, work in simulate():
        if not work:
            yield Event(FIRST_OPERATOR + number * number % 1009 % len(OPERATORS), thread, start, duration, number, 0)
        elif work.kernel is not None:
            yield Event(FIRST_KERNEL + work.kernel, THREADS + thread, work.start, work.duration, number, work.size)
            yield Event(LAUNCH, thread, start, duration, number, 0)


def write_json(path: str, events: list[Event]) -> None:
    def spell(event: Event) -> tuple[str, int]:
        where, args = f'"pid": {PROCESS}, "tid": {PROCESS + event.lane}', f'"correlation": {event.number}'
        category = "cpu_op" if event.is_operator else "cuda_runtime" if event.name == LAUNCH else "kernel"
        if event.is_operator:
            args = f'"index": {event.number}, "shape": "{event.arguments[1][1]}"'
        elif event.size:
            where = f'"pid": 0, "tid": {event.lane}'
            args += f', "device": 0, "stream": {event.lane}, "grid": [{event.size}, 1, 1], "block": [{BLOCK}, 1, 1]'
        return kineto_slice(category, NAMES[event.name], where, event.start, event.duration, args)

    write_events(path, map(spell, events))


def varint(number: int) -> bytes:
    out = bytearray()
    while number >= 0x80:
        out.append(number & 0x7f | 0x80)
        number >>= 7
    return bytes(out) + bytes([number])


def field(number: int, *values: Union[int, str, bytes]) -> bytes:
    """One number, or texts and fields that are joined."""
    if isinstance(values[0], int):
        return varint(number << 3) + varint(values[0])
    body = b"".join(value if isinstance(value, bytes) else str(value).encode() for value in values)
    return varint(number << 3 | 2) + varint(len(body)) + body


def write_perfetto(path: str, events: list[Event]) -> None:
    keys = ["", "index", "shape", "corr_id", "agent", "queue", "grid_size", "workgroup_size"]
    categories = ["", "host", "hip_api", "kernel_dispatch"]
    packet = functools.partial(field, 1, field(10, 1))
    with open(path, "wb") as out:
        out.write(packet(field(12, *(field(kind, field(1, i), field(2, text))
                                     for kind, texts in ((1, categories), (2, NAMES), (3, keys))
                                     for i, text in enumerate(texts) if i))))
        out.write(packet(field(60, field(1, 100), field(3, field(1, PROCESS)))))
        for lane in range(2 * THREADS):
            thread = field(4, field(1, PROCESS), field(2, PROCESS + lane)) if lane < THREADS else b""
            out.write(packet(field(60, field(1, 1 + lane), field(5, 100), thread)))
        for event in events:
            args = event.arguments or [("corr_id", event.number)]
            if event.size:
                args += [("agent", 0), ("queue", event.lane), ("grid_size", event.size * BLOCK),
                         ("workgroup_size", BLOCK)]
            track, category = field(11, 1 + event.lane), 1 if event.is_operator else 3 if event.size else 2
            notes = (field(4, field(1, keys.index(key)), field(3 if isinstance(value, int) else 6, value))
                     for key, value in args)
            out.write(packet(field(8, event.start),
                             field(11, field(9, 1), track, field(3, category), field(10, event.name), *notes)))
            out.write(packet(field(8, event.start + event.duration), field(11, field(9, 2), track)))


def write_xplane(path: str, events: list[Event]) -> None:
    keys = ["", "index", "shape", "correlation_id", "kernel_details",
            *(f"grid:{1 << i},1,1 block:{BLOCK},1,1" for i in range(13))]
    lines: list[list[bytes]] = [[] for _ in range(2 * THREADS)]
    for event in events:
        stats = [field(4, field(1, keys.index(key)), field(4 if isinstance(value, int) else 5, value))
                 for key, value in event.arguments or [("correlation_id", event.number)]]
        if event.size:
            stats.append(field(4, field(1, 4), field(7, 4 + event.size.bit_length())))
        lines[event.lane].append(field(4, field(1, event.name), field(2, (event.start - UPTIME) * 1000),
                                       field(3, event.duration * 1000), *stats))
    names = [field(kind, field(1, i), field(2, field(2, text)))
             for kind, texts in ((4, NAMES), (5, keys)) for i, text in enumerate(texts)]
    with open(path, "wb") as out:
        for first, plane, line in ((0, "/host:CPU", "python/"), (THREADS, "/device:GPU:0", "Stream #")):
            out.write(field(1, field(2, plane), *(field(3, field(1, lane), field(2, f"{line}{lane}"), *lines[lane])
                                                  for lane in range(first, first + THREADS)), *names))


def write_rocpd(path: str, events: list[Event]) -> None:
    """With the run's GUID in every row, as rocprofv3 writes it."""
    database, guid = sqlite3.connect(path), "00000000-0000-0000-0000-000000000000"

    def add(table: str, columns: str, rows: Iterator[tuple[Union[int, str], ...]]) -> None:
        database.execute(f"CREATE TABLE rocpd_{table}_0 (id INTEGER PRIMARY KEY, guid DEFAULT '{guid}', {columns})")
        marks = ",".join("?" for _ in columns.split(","))
        database.executemany(f"INSERT INTO rocpd_{table}_0 ({columns}) VALUES ({marks})", rows)

    add("metadata", "tag, value", iter([("schema_version", "3")]))
    add("string", "string", ((text,) for text in [*NAMES[1:], "HIP_RUNTIME_API"]))
    add("info_kernel_symbol", "display_name", ((text,) for text in NAMES[1:]))
    add("event", "category_id, stack_id, extdata",
        ((len(NAMES) if event.name == LAUNCH else 1, event.number, "{}") for event in events))
    add("arg", "event_id, name, value",
        ((i, key, str(value)) for i, event in enumerate(events, 1) for key, value in event.arguments))
    add("region", "pid, tid, start, end, name_id, event_id",
        ((PROCESS, PROCESS + event.lane, event.start, event.start + event.duration, event.name, i)
         for i, event in enumerate(events, 1) if not event.size))
    add("kernel_dispatch", "kernel_id, stream_id, start, end, workgroup_size_x, grid_size_x, event_id",
        ((event.name, event.lane, event.start, event.start + event.duration, BLOCK, event.size * BLOCK, i)
         for i, event in enumerate(events, 1) if event.size))
    database.commit()
    database.close()


WRITERS = {"twin-json": write_json, "perfetto": write_perfetto, "xplane": write_xplane, "rocpd": write_rocpd}

if __name__ == "__main__":
    chosen = list(itertools.islice(list_events(), int(sys.argv[2])))
    WRITERS[sys.argv[1]](sys.argv[3], chosen)
    print(sum(event.duration for event in chosen))
