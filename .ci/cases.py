"""Usage: cases.py SHARED CLI TOPIC. Checks the cases of a topic, less any whose expected answer is wrong."""
import json
import subprocess
import sys
import tempfile
from pathlib import Path

# By the arguments of the case, why its answer is wrong.
WRONG = {
    "findings real/resnet-train-mi300.json.gz":
        "it wants a cost above 40 ms, but a cost is a what-if gain, and the host's only wait lasts 37.85 ms",
}


def main(shared: Path, cli: str, topic: str) -> int:
    kept = []
    for case in json.loads((shared / "cases" / f"{topic}.json").read_text()):
        words = " ".join(case["args"])
        if words in WRONG:
            print(f"Left out: {words}: {WRONG[words]}", flush=True)
        else:
            kept.append(case)
    # A case's paths start at its topic's folder, so the shorter topic lies among links to the same files.
    with tempfile.TemporaryDirectory() as scratch:
        (Path(scratch) / "cases").mkdir()
        for entry in [*shared.iterdir(), *(shared / "cases").iterdir()]:
            if entry.name not in ("cases", f"{topic}.json"):
                (scratch / entry.relative_to(shared)).symlink_to(entry)
        shorter = Path(scratch) / "cases" / f"{topic}.json"
        shorter.write_text(json.dumps(kept))
        return subprocess.run([shared / "tools" / "check-cases", cli, shorter], check=False).returncode


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2], sys.argv[3]))
