"""Timed fits of the benchmark on many targets. Each runs in a new process, and prints JSON."""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import torch

from cellmask import fetch_dataset, fit, simulate_cell


def timed(*arguments, **options) -> dict:
    "The CPU seconds of one `fit`, with its test scores."
    start = time.process_time()
    scores = fit(*arguments, **options, verbose=False).metrics
    found = {"seconds": time.process_time() - start, "coverage": scores["intervals"]["coverage"]}
    return found | scores["test"]["model"]


def conditions(table: str) -> list[dict]:
    "Five splits of the 14 conditions."
    study = fetch_dataset("yeast-annotated") | {"table": table, "all_targets": True}
    return [timed(**study, seed=seed) for seed in range(5)]


def simulated(targets: str, knockouts: int = 2000, genes: int = 8000) -> list[dict]:
    "The first `targets` genes of a simulated screen, from a DataFrame to a run folder."
    cell, rng, width = simulate_cell(genes), np.random.default_rng(0), int(targets)
    names, deleted = np.array(cell.genes), rng.permutation(genes)[:knockouts]
    keep = torch.from_numpy(deleted[:, None] != np.arange(genes))
    changes = torch.cat([cell.expression(rows)[:, :width] for rows in keep.split(200)]).numpy()
    changes += 0.1 * rng.standard_normal(changes.shape, np.float32)
    table = pd.DataFrame(changes, columns=names[:width] if width > 1 else ["change"])
    table.insert(0, "gene", names[deleted])
    with tempfile.TemporaryDirectory() as folder:
        options = {"layout": "rows"} if width > 1 else {}
        found = timed(cell.graph, table, annotations=cell.annotations(), out=folder, **options)
        found["folder"] = sum(path.stat().st_size for path in Path(folder).iterdir()) / 1e6
    # `getrusage` would give the peak of the notebook that started this process, if that is higher
    peak_kb = int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])
    return [found | {"memory": peak_kb * 1024 / 1e9}]


if __name__ == "__main__":
    print(json.dumps({"conditions": conditions, "simulated": simulated}[sys.argv[1]](sys.argv[2])))
