"""What the benchmark notebooks share: clocks, a memory gauge, the graph, peers and charts."""

import ctypes
import gc
import importlib.util
import json
import os
import pickle
import platform
import subprocess
import sys
import time
import zipfile
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from statistics import median
from types import ModuleType
from typing import Any
from urllib.parse import quote

import cloudpickle
import matplotlib.pyplot as plt
import pandas as pd
import torch
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from torch_geometric.data import HeteroData

ON_GPU = torch.cuda.is_available()
DEVICE = torch.device("cuda" if ON_GPU else "cpu")
GENES = 6607
RELATION_SIZES = (139463, 37767, 200801, 146713, 11787, 11085, 996199, 822094, 72617)
PEERS = Path(__file__).parents[2] / ".peers"


def _clock() -> float:
    if ON_GPU:
        torch.cuda.synchronize()
    return time.perf_counter()


WORK_CLOCK = _clock if ON_GPU else time.process_time  # On a CPU it ignores other programs


def race(
    calls: dict[str, Callable], rounds: int = 5, warmup: int = 1, clock: Callable = _clock
) -> dict[str, float]:
    "Median seconds of each call. The calls take turns, so that noise reaches all alike."
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(warmup + rounds):
        for name, call in calls.items():
            start = clock()
            call()
            times[name].append(clock() - start)
    return {name: median(seen[warmup:]) for name, seen in times.items()}


def seconds(call: Callable, rounds: int = 5, warmup: int = 1) -> float:
    "Median seconds of one call."
    return race({"call": call}, rounds, warmup)["call"]


def fresh_processes(call: Callable[[], dict[str, float]], count: int = 3) -> pd.DataFrame:
    """The result of `call` in several new interpreters, one after another: a row for each.

    A time that depends on the state of the heap can differ twofold between processes.
    A GPU's memory is not on that heap, so there the calls stay in this process.
    """
    if ON_GPU:
        return pd.DataFrame([call() for _ in range(count)])
    script = (
        f"import json, pickle, sys, torch; torch.set_num_threads({torch.get_num_threads()}); "
        "print(json.dumps(pickle.load(sys.stdin.buffer)()))"
    )
    options = dict(input=cloudpickle.dumps(call), stdout=subprocess.PIPE, cwd=Path(__file__).parent)
    command = [sys.executable, "-c", script]
    runs = (subprocess.run(command, check=True, **options) for _ in range(count))
    return pd.DataFrame([json.loads(run.stdout.splitlines()[-1]) for run in runs])


def cached(key: str, call: Callable) -> Any:
    """The result of `call`, kept in the folder that CELLMASK_BENCH_CACHE names, if it names one.

    A long benchmark can then run in pieces. Empty the folder when the measured code changes.
    """
    if not (folder := os.environ.get("CELLMASK_BENCH_CACHE")):
        return call()
    path = PEERS.parent / folder / f"{quote(key, safe='')}.pickle"
    if not path.exists():
        result = pickle.dumps(call())
        path.parent.mkdir(parents=True, exist_ok=True)
        path.with_suffix(".part").write_bytes(result)
        path.with_suffix(".part").replace(path)
    return pickle.loads(path.read_bytes())


def _status_mb(field: str) -> float:
    lines = Path("/proc/self/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(field)) * 1024 / 1e6


def peak_mb(call: Callable) -> float:
    "Peak extra memory of one call in MB: CUDA's allocator, or Linux's resident high-water mark."
    gc.collect()
    if ON_GPU:
        torch.cuda.reset_peak_memory_stats()
        before = torch.cuda.memory_allocated()
        call()
        return (torch.cuda.max_memory_allocated() - before) / 1e6
    ctypes.CDLL(None).malloc_trim(0)  # Else freed pages are reused without being counted
    Path("/proc/self/clear_refs").write_text("5")
    before = _status_mb("VmRSS")
    call()
    return _status_mb("VmHWM") - before


def measure(call: Callable) -> tuple[Any, float, float]:
    """The result, peak MB and seconds of one call, for calls that take long on a CPU.

    On a GPU the first call loads kernels and asks for memory, so the time is that of later ones.
    """
    results, times = [], []
    memory = peak_mb(lambda: times.append(seconds(lambda: results.append(call()), 1, warmup=0)))
    return results[0], memory, seconds(call) if ON_GPU else times[0]


def benchmark_graph(scale: float = 1, genes: int = GENES) -> HeteroData:
    "A synthetic graph the size of torchcell's yeast graph, with `scale` times its edges."
    generator = torch.Generator().manual_seed(0)
    weight = torch.empty(genes).log_normal_(0, 1, generator=generator)
    graph = HeteroData()
    graph["gene"].num_nodes = genes
    for i, size in enumerate(RELATION_SIZES):
        ends = torch.multinomial(weight, 2 * int(size * scale), True, generator=generator)
        graph["gene", f"relation_{i}", "gene"].edge_index = ends.view(2, -1)
    return graph


def knockouts(batch_size: int, seed: int = 0, genes: int = GENES) -> list[torch.Tensor]:
    "Two distinct genes for each sample."
    generator = torch.Generator().manual_seed(seed)
    return [torch.randperm(genes, generator=generator)[:2].clone() for _ in range(batch_size)]


def torchcell(member: str) -> ModuleType:
    "One file of torchcell 1.8.4, such as `nn/masked_gin_conv.py`, from what `make bench` fetched."
    path = PEERS / "torchcell" / member
    if not path.exists():
        with zipfile.ZipFile(next(PEERS.glob("torchcell-1.8.4*.whl"))) as wheel:
            wheel.extract(f"torchcell/{member}", PEERS)
    spec = importlib.util.spec_from_file_location(f"peer_{path.stem}", path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def machine(*peers: str) -> None:
    "Print the hardware and the versions behind a page's figures."
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    names = [line.split(":")[1].strip() for line in lines if line.startswith("model name")]
    where = torch.cuda.get_device_name() if ON_GPU else "no GPU"
    print(f"{names[0] if names else platform.machine()}, {os.cpu_count()} cores, {where}")
    print(f"{torch.get_num_threads()} torch threads, Python {platform.python_version()}")
    print(", ".join(f"{name} {version(name)}" for name in ("torch", "torch-geometric", *peers)))


class Scorecard:
    "Measured ratios beside their targets."

    def __init__(self) -> None:
        self.rows: list[dict] = []

    def add(self, case: str, ours: float, peer: float, unit: str, target: float | None = None):
        "Record a cost, ours and the peer's. `target` is the ratio peer / ours to reach."
        self.rows.append(dict(case=case, ours=ours, peer=peer, unit=unit, target=target))

    def table(self) -> pd.DataFrame:
        "One row for each case, with a verdict."
        rows = {}
        for row in self.rows:
            ratio, target = row["peer"] / row["ours"], row["target"]
            rows[row["case"]] = {
                "cellmask": f"{_figure(row['ours'])} {row['unit']}",
                "peer": f"{_figure(row['peer'])} {row['unit']}",
                "ratio": two_digits(ratio),
                "target": f"{target:g}x" if target else "",
                "verdict": "" if not target else "met" if ratio >= target else "MISSED",
            }
        return pd.DataFrame.from_dict(rows, orient="index")

    def chart(self, title: str = "How far cellmask is ahead of its peer") -> None:
        "The ratios as bars on a log scale, with a tick at each target."
        size = 7, 1.5 + 0.4 * len(self.rows)
        figure, axes = plt.subplots(figsize=size, layout="constrained")
        for i, row in enumerate(self.rows):
            ratio, target = row["peer"] / row["ours"], row["target"]
            axes.barh(i, ratio - 1, left=1, color="C0" if ratio >= (target or 1) else "C3")
            if target:
                axes.plot(target, i, "k|", markersize=18)
        axes.set_yticks(range(len(self.rows)), [row["case"] for row in self.rows])
        axes.set(xscale="log", xlabel="the peer's cost over cellmask's")
        key = {
            "at its target, or ahead where it has none": Patch(color="C0"),
            "short of that": Patch(color="C3"),
            "target": Line2D([], [], color="k", marker="|", markersize=12, linestyle=""),
        }
        figure.legend(key.values(), key, loc="outside lower center", ncols=3, frameon=False)
        figure.suptitle(title)
        axes.invert_yaxis()
        plt.show()


def two_digits(ratio: float) -> str:
    "A ratio to two digits, which is all that a second run repeats."
    rounded = float(f"{ratio:.2g}")
    return f"{rounded:,.0f}x" if rounded >= 10 else f"{rounded:#.2g}x"


def _figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
