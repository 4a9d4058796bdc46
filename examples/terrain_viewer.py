#!/usr/bin/env python3
"""A toy terrain viewer that shows how to use perf_log.py. Its terrain is synthetic and its downloads are sleeps.

    python3 terrain_viewer.py > terrain-viewer.log
"""
import math
import time
import zlib
from concurrent.futures import ThreadPoolExecutor

from perf_log import FpsCounter, perf

Heights = list[list[float]]
Triangle = tuple[float, float, float]

VIEW_SECONDS = 6
FRAME_SECONDS = 1 / 72


def sample(size: int) -> Heights:
    return [[sum(math.sin(x * k / 40) * math.cos(y * k / 55) / k for k in range(1, 7)) for x in range(size)]
            for y in range(size)]


def smooth(heights: Heights) -> Heights:
    return [[(left + here + right + below) / 4 for left, here, right, below in zip(row, row[1:], row[2:], under[1:])]
            for row, under in zip(heights, heights[1:])]


def triangulate(heights: Heights, name: str) -> list[Triangle]:
    with perf(f"triangulate {name} n_cells={2 * (len(heights) - 1) * (len(heights[0]) - 1)}"):
        return [triangle for row, under in zip(heights, heights[1:])
                for a, b, c, d in zip(row, row[1:], under, under[1:]) for triangle in ((a, b, c), (b, d, c))]


def download(tile: int) -> bytes:
    with perf(f"download tile #{tile}"):
        time.sleep(0.05 + 0.02 * (tile % 3))
        return bytes([tile]) * 4096


def shade(mesh: list[Triangle], sun: float) -> bytes:
    return bytes(int(127 + 127 * math.sin(sun + 9 * (b - a) + 9 * (c - a))) for a, b, c in mesh)


@perf("TIN build")
def build_tin() -> list[Triangle]:
    with perf("sample survey points n_pts=40000"):
        heights = sample(200)
    for phase in range(1, 4):
        with perf(f"Phase {phase} smoothing"):
            heights = smooth(heights)
    return triangulate(heights, "site")


@perf("DEM extension")
def extend_dem() -> list[Triangle]:
    with perf("download elevation model"):
        time.sleep(0.3)
    return triangulate(sample(150), "surroundings")


@perf("Satellite draping")
def drape(mesh: list[Triangle]) -> None:
    with perf("wait for tiles"), ThreadPoolExecutor(3, "download") as pool:
        list(pool.map(download, range(12)))
    with perf("shade mesh"):
        shade(mesh, 0)


@perf("Captures")
def capture(mesh: list[Triangle]) -> None:
    for view in range(4):
        with perf(f"capture view #{view}"):
            zlib.compress(shade(mesh, view))


def interact(mesh: list[Triangle]) -> None:
    fps, start = FpsCounter(), time.perf_counter()
    while (now := time.perf_counter()) < start + VIEW_SECONDS:
        shade(mesh[::16], now)
        time.sleep(max(0, now + FRAME_SECONDS - time.perf_counter()))
        fps.tick()


def main() -> None:
    print("Loading the site")
    mesh = build_tin() + extend_dem()
    drape(mesh)
    capture(mesh)
    print("Orbiting the camera")
    interact(mesh)


if __name__ == "__main__":
    main()
