"""Prints a trace's total "dur" in nanoseconds, and the seconds that json.load alone took."""
import json
import os
import sys
import time

if __name__ == "__main__":
    started = time.perf_counter()
    with open(sys.argv[1], encoding="utf-8") as file:
        trace = json.load(file)
    seconds = time.perf_counter() - started
    events = trace["traceEvents"] if isinstance(trace, dict) else trace
    print(sum(round(event.get("dur", 0) * 1000) for event in events), seconds, flush=True)
    os._exit(0)  # freeing the tree takes seconds
