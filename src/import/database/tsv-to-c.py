#!/usr/bin/env python3
"""Turn tables of CUPTI's ids into arrays of EmberCuptiId: tsv-to-c.py OUTPUT TABLE.tsv..."""
import json
import sys
from pathlib import Path


def array(table: Path) -> str:
    rows = sorted((int(number), words) for number, *words in map(str.split, table.read_text().splitlines()))
    body = "".join(f"  {{ {number}, {', '.join(map(json.dumps, words))} }},\n" for number, words in rows)
    return f"static const EmberCuptiId {table.stem.replace('-', '_')}[] = {{\n{body}}};\n"


if __name__ == "__main__":
    Path(sys.argv[1]).write_text("".join(array(Path(name)) for name in sys.argv[2:]))
