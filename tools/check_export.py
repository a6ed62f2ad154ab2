"""Run the notebooks against the importable `cellmask`, each in a process of its own.

Under `nbdev_test` a notebook tests its own definitions. Here its tests meet the exported module, so
coverage.py sees the lines, and an installed wheel can be tested without nbdev. With `--visible`,
only the code that the site shows is run, in an empty folder, as a reader would copy it.
"""

import argparse
import contextlib
import copy
import functools
import importlib
import io
import multiprocessing
import os
import re
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from multiprocessing.connection import wait
from pathlib import Path
from tempfile import TemporaryDirectory

from project import (
    BIN,
    EXPORTED,
    NEVER,
    ONE_THREAD,
    QUICK,
    ROOT,
    WORKERS,
    code_cells,
    marked,
    notebooks,
    tally,
)

SHOW_DOC = re.compile(r"^(from nbdev\.showdoc import .*|show_doc\(.*\))$", re.M)
SHELL = re.compile(r"^``` ?sh\n(.*?)^```", re.M | re.S)
LONG = re.compile("nbs/(cli.ipynb|tests/|tutorials/)")  # First, so that none runs alone at the end
DATA = "CELLMASK_DATA"
SMALL, SECONDS = 20_000, 1.0  # Values in an interpreted call; time for each kernel and notebook


def run_cells(path: Path, slow: Callable | None = None) -> None:
    "Run a notebook inside its module, and its slow cells within the context `slow`, if given."
    cells, namespace = code_cells(path), vars(sys.modules["__main__"])
    if found := re.search(r"^#\s*\|\s*default_exp\s+(\S+)", "\n".join(cells), re.M):
        namespace = vars(importlib.import_module(f"cellmask.{found[1]}".removesuffix(".__init__")))
    exported = dict(namespace)
    os.chdir(path.parent)
    sys.path.insert(0, str(path.parent))  # As in Jupyter, for the modules beside a notebook
    for i, source in enumerate(cells):
        if marked(source, f"needs_data|{NEVER}") or marked(source, "slow") and not slow:
            continue
        code = compile(SHOW_DOC.sub("", source), f"<{path.name}, code cell {i + 1}>", "exec")
        if marked(source, EXPORTED):  # An earlier example may have used one of its names
            bound = set(re.findall(r"^(?:def |class )?(\w+)", source, re.M))
            namespace.update({name: exported[name] for name in bound & exported.keys()})
        else:
            with slow() if marked(source, "slow") else contextlib.nullcontext():
                exec(code, namespace)


def run_visible(path: Path) -> None:
    "Run a page's visible code. In a tutorial or on the command line's page, run `sh` blocks too."
    from execnb.nbio import read_nb
    from nbdev.processors import FilterDefaults

    from manual.examples import is_example

    if DATA not in os.environ and re.search("needs_data|--dataset ", path.read_text("utf-8")):
        return print(f"skipped: {path.name} needs {DATA}", file=sys.stderr)
    FilterDefaults()(page := read_nb(path))
    namespace = vars(sys.modules["__main__"])
    namespace["display"] = print  # Jupyter's own
    os.environ["PATH"] = os.pathsep.join([str(BIN), *os.get_exec_path()])
    has_commands = re.search("nbs/(tutorials|cli)", path.as_posix())
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        for cell in page.cells:
            if is_example(cell) and not marked(cell.source, NEVER):
                exec(
                    compile(cell.source, f"<{path.name}: {cell.source[:50]!r}>", "exec"), namespace
                )
            for commands in SHELL.findall(cell.source) if has_commands else ():
                done = subprocess.run(["bash", "-ec", commands], capture_output=True, text=True)
                if done.returncode:
                    sys.exit(f"{path.name}:\n{commands}{done.stderr}")


def interpret_kernels() -> None:
    """Let coverage.py see numba's loops: small calls also run in Python, on copied arguments.

    A line therefore counts only if a test's own input reaches it. The test still gets the compiled
    result, and a large input does not take minutes as it would with NUMBA_DISABLE_JIT.
    """
    from cellmask.core import kernels

    cpu_kernel = kernels.cpu_kernel

    def both(loop: Callable | None = None, **options: object) -> Callable:
        compiled, spent = cpu_kernel(loop, **options), 0.0
        if loop is None:
            return compiled

        @functools.wraps(loop)
        def call(*args: object) -> object:
            nonlocal spent
            if spent < SECONDS and sum(getattr(arg, "size", 1) for arg in args) <= SMALL:
                start = time.process_time()
                with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"):
                    loop(*copy.deepcopy(args))  # Python's integers overflow differently
                spent += time.process_time() - start
            return compiled(*args)

        return call

    kernels.cpu_kernel = both


def meter(folder: str):
    import coverage

    return coverage.Coverage(Path(folder, "lines"), config_file=ROOT / "pyproject.toml")


def run_measured(path: Path, folder: str) -> None:
    "Run every cell. The floor holds without the slow cells, and only they get the real data."
    lines, data = meter(folder), os.environ.pop(DATA, None)

    @contextlib.contextmanager
    def unmeasured() -> Iterator[None]:
        lines.stop()
        os.environ.update({DATA: data} if data else {})
        yield
        os.environ.pop(DATA, None)
        lines.start()

    lines.start()
    interpret_kernels()
    try:
        run_cells(path, unmeasured)
    finally:
        lines.stop()
        lines.save()


def run_one(path: Path, run: Callable[[Path], None]) -> None:
    sys.modules["__main__"] = type(sys)("__main__")
    warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
    with contextlib.redirect_stdout(io.StringIO()):
        run(path)


def run_all(paths: list[Path], run: Callable[[Path], None]) -> list[str]:
    "The notebooks that fail."
    for heavy in ("torch._dynamo", "torch_geometric.nn", "pandas", "pylab", "sklearn.ensemble"):
        importlib.import_module(heavy)  # Once, before the forks
    importlib.import_module("numba").njit(lambda: 0)()  # Its first compilation loads the rest of it
    waiting = sorted(paths, key=lambda path: not LONG.search(path.as_posix()))
    running, failed = {}, []
    while waiting or running:
        while waiting and len(running) < WORKERS:
            path = waiting.pop(0)
            name = str(path.relative_to(ROOT))
            process = multiprocessing.get_context("fork").Process(
                target=run_one, args=(path, run), name=name
            )
            process.start()
            running[process.sentinel] = process, time.monotonic()
        for sentinel in wait(list(running)):
            process, start = running.pop(sentinel)
            process.join()
            print(f"ran {process.name} in {time.monotonic() - start:.0f} s", flush=True)
            failed += [process.name] if process.exitcode else []
    return failed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", help="run the notebooks whose paths match")
    parser.add_argument("--coverage", action="store_true", help="and run the slow cells too")
    parser.add_argument("--visible", action="store_true", help="run what the site shows")
    args = parser.parse_args()
    os.environ.update(ONE_THREAD, MPLBACKEND="agg")
    if args.visible:
        paths = notebooks(*args.patterns or ["^(?!tests/)"])
        return tally(len(paths), run_all(paths, run_visible))
    os.environ.update(QUICK)
    paths = notebooks(*args.patterns or ["^(?!tutorials/|index)"])
    if not args.coverage:
        return tally(len(paths), run_all(paths, run_cells))
    with TemporaryDirectory() as folder:
        failed = run_all(paths, functools.partial(run_measured, folder=folder))
        lines = meter(folder)
        lines.combine([folder])
        percent, floor = lines.report(), lines.get_option("report:fail_under")
    print(f"The tests cover {percent:.1f}% of the exported lines; the floor is {floor:g}%.")
    return tally(len(paths), failed) or int(percent < floor)


if __name__ == "__main__":
    sys.exit(main())
