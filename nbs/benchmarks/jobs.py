"""Time a whole study in a process of its own, on one thread."""

import json

from cellmask.core.testing import run_python

SCRIPT = """
import json, os, time, warnings
os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")
import numpy as np
from cellmask import fetch_dataset, fit, load_study
warnings.simplefilter("ignore")
found, began = {{}}, time.process_time()
def stop():
    peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
    found.setdefault("seconds", time.process_time() - began)
    found.setdefault("GB", int(peak.split()[1]) * 1024 / 1e9)
{code}
stop()
print(json.dumps(found))
"""


def job(code: str) -> dict[str, float]:
    "What `code` puts in `found`, with its CPU seconds and peak GB up to its `stop()` or its end."
    return json.loads(run_python(SCRIPT.format(code=code), timeout=7200).splitlines()[-1])


def verdict(met: bool) -> str:
    return "met" if met else "MISSED"
