#!/usr/bin/env python3
"""Record the PyTorch example traces: a small image model trained on random data.

    train_step.py OUT.json.gz            the baseline
    train_step.py --slow OUT.json.gz     the same job with two common mistakes

Needs PyTorch and a CUDA GPU.
"""
import argparse
import gzip
import json
import tempfile
from pathlib import Path

import torch
from torch import nn
from torch.profiler import ProfilerActivity, profile, record_function, schedule

BATCH, SIZE, CLASSES = 192, 128, 100
WAIT, WARMUP, ACTIVE = 2, 3, 5
# What the profiler says about the recording machine is no part of the example.
PRIVATE_KEYS = ("traceName", "host_name", "trace_id")


def make_model() -> nn.Module:
    layers: list[nn.Module] = []
    for before, after in ((3, 64), (64, 128), (128, 256), (256, 256)):
        layers += [nn.Conv2d(before, after, 3, padding=1), nn.BatchNorm2d(after), nn.ReLU(), nn.MaxPool2d(2)]
    return nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(256, CLASSES))


def train(raw_trace: Path, slow: bool) -> None:
    torch.manual_seed(1)
    model = make_model().cuda()
    optimizer = torch.optim.SGD(model.parameters(), lr=0.01, momentum=0.9)
    images = torch.randn(BATCH, 3, SIZE, SIZE)
    labels = torch.randint(CLASSES, (BATCH,), device="cuda")
    if not slow:
        images = images.pin_memory()
    upload, statistics = torch.cuda.Stream(), torch.cuda.Stream()
    main = torch.cuda.current_stream()
    upcoming = images.cuda()

    with profile(activities=[ProfilerActivity.CPU, ProfilerActivity.CUDA], profile_memory=True,
                 schedule=schedule(wait=WAIT, warmup=WARMUP, active=ACTIVE, repeat=1),
                 on_trace_ready=lambda done: done.export_chrome_trace(str(raw_trace))) as profiler:
        for _ in range(WAIT + WARMUP + ACTIVE):
            main.wait_stream(upload)
            batch = upcoming
            batch.record_stream(main)
            with record_function("load next batch"), torch.cuda.stream(upload):
                upcoming = images.to("cuda", non_blocking=True)
            with record_function("input statistics"), torch.cuda.stream(statistics):
                statistics.wait_stream(main)
                torch.var_mean(batch, dim=(0, 2, 3))
            with record_function("forward"):
                loss = nn.functional.cross_entropy(model(batch), labels)
            with record_function("backward"):
                optimizer.zero_grad()
                loss.backward()
            if slow:
                with record_function("log gradients"):
                    for parameter in model.parameters():
                        if parameter.grad is not None:
                            parameter.grad.cpu()
            optimizer.step()
            with record_function("read loss"):
                loss.item()
            profiler.step()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--slow", action="store_true", help="upload from pageable memory and copy every gradient back")
    parser.add_argument("out", type=Path)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        raw_trace = Path(folder) / "trace.json"
        train(raw_trace, args.slow)
        text = raw_trace.read_text()
    recorded = json.loads(text)
    # Edited as text: a round trip through floats would change the timestamps.
    for key in PRIVATE_KEYS:
        if isinstance(recorded.get(key), str):
            text = text.replace(json.dumps(recorded[key]), '""')
    args.out.write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
