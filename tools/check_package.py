"""Install the package outside the checkout, and use it as a user would.

The wheel, the sdist and a git URL must install the same files. That install, on the newest
dependencies, is made read-only and used with no writable home folder, by an unprivileged user if
this script runs as root. It is then used again on the lowest versions that settings.ini allows.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path
from tempfile import TemporaryDirectory

from project import ONE_THREAD, copy_tree, differing, files

NOBODY = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
# The notebooks that lean most on pandas, and those of the numba kernels
ON_NEWEST = [
    r"core/.*kernels",
    r"^io/(?!4)",  # Not those of cells, which need anndata
    r"study/.*results",
    r"tests/readers",
    r"rl/.*scan",
    r"loaders/.*(sparse_rows|epoch_order|sparse_linear|distinct|pairs|edge_lists)",
    r"masks/.*(incidence|products)",
]
WRITE_CELLS = """
import cellmask, numpy, torch
cell = cellmask.simulate_cell(60)
cell.cells().write_h5ad("cells.h5ad")
ends = torch.cat([store.edge_index for store in cell.graph.edge_stores], 1).T
numpy.savetxt("links.csv", numpy.array(cell.genes)[ends], "%s", ",")
"""
ENV = {key: value for key, value in os.environ.items() if not key.startswith(("PYTHON", "GIT_"))}


def run(*command: object, tries: int = 1, **options: object) -> str:
    "A command's output. If it fails every try, so does the check."
    words = [str(word) for word in command]
    options = {"env": ENV} | options
    done = subprocess.run(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )
    if done.returncode and tries > 1:
        return run(*command, tries=tries - 1, **options)
    if done.returncode:
        sys.exit(f"{done.stdout}\nFAILED {' '.join(words)}")
    return done.stdout


def require(holds: object, claim: str, evidence: object = "") -> None:
    if not holds:
        sys.exit(f"{evidence}\nFAILED {claim}")
    print(f"ok: {claim}", flush=True)


def succeeds(*command: object) -> bool:
    "Whether the unprivileged user can run this."
    try:
        return not subprocess.run(command, capture_output=True, cwd="/", **NOBODY).returncode
    except OSError:
        return False


def interpreter() -> Path:
    "A Python that the unprivileged user can run. One in root's home folder is out of reach."
    probe = f"import sys, venv; assert sys.version_info >= {sys.version_info[:2]}"
    for found in (sys.executable, shutil.which("python3", path=os.defpath)):
        if found and succeeds(Path(found).resolve(), "-c", probe):
            return Path(found).resolve()
    sys.exit("No Python here can be run by an unprivileged user; run this check as one.")


def pip(venv: Path, *words: object) -> None:
    install = [sys.executable, "-m", "pip", "--python", venv / "bin/python", "install"]
    run(*install, "--no-compile", *words, cwd=venv, tries=3)


def compile_imports(venv: Path) -> None:
    "Byte code for just what is used; compiling all of torch would take longer than the demo."
    used = "torch._dynamo, torch_geometric.nn, numba, pandas, pylab, sklearn.ensemble"
    run(venv / "bin/python", "-c", f"import {used}", cwd=venv)


def change(venv: Path, *words: object) -> None:
    "Install other versions into the read-only environment."
    run("chmod", "-R", "u+w", venv)
    pip(venv, *words)
    compile_imports(venv)
    run("chmod", "-R", "a+rX,a-w", venv)


def install(tree: Path, venv: Path) -> Path:
    "Install by each route in turn, and give the installed package's folder."
    git = ["git", "-c", "user.name=check", "-c", "user.email=", "-c", "commit.gpgsign=false"]
    for step in (["init"], ["add", "."], ["commit", "--no-verify", "-m", "Check the package"]):
        run(*git, *step, cwd=tree)
    run(sys.executable, "-m", "build", cwd=tree, tries=3)
    (wheel,), (sdist,) = tree.glob("dist/*.whl"), tree.glob("dist/*.tar.gz")
    run(interpreter(), "-m", "venv", "--without-pip", venv)
    pip(venv, "--constraint", tree / "constraints.txt", wheel)
    (package,) = venv.glob("lib/*/site-packages/cellmask")
    for route, source in [("sdist", sdist), ("git URL", f"git+{tree.as_uri()}"), ("wheel", wheel)]:
        pip(venv, "--no-deps", "--force-reinstall", source)
        run(venv / "bin/cellmask", "--version", cwd=venv)
        wrong = differing(files(tree / "cellmask"), files(package))
        require(not wrong, f"the {route} installs exactly the exported files", wrong)
    require((package / "py.typed").exists(), "py.typed is shipped")
    compile_imports(venv)
    return package


def check_cells(venv: Path, user: dict) -> None:
    "The Perturb-seq job: simulated cells to a report, and to predicted profiles."
    cellmask, python, work = venv / "bin/cellmask", venv / "bin/python", user["cwd"]
    run(python, "-c", WRITE_CELLS, **user)
    inputs = ["--table", "cells.h5ad", "--network", "links.csv"]
    printed = run(cellmask, "fit", *inputs, "--out", "cells", "--overwrite", **user)
    r = json.loads((work / "cells/metrics.json").read_text())["test"]["model"]["pearson_delta"]
    reported = (work / "cells/report.html").exists()
    require(r > 0.3 and reported, f"cells lead to a report (pearson_delta = {r:.2f})", printed)

    (work / "genes.txt").write_text("gene\nSIM01\nSIM02\n")
    run(cellmask, "predict", "cells", "--table", "genes.txt", "--out", "profiles.h5ad", **user)
    shape = run(python, "-c", "import anndata; print(anndata.read_h5ad('profiles.h5ad'))", **user)
    require("= 2 \N{MULTIPLICATION SIGN} 60" in shape, "predict writes profiles", shape)


def check_commands(venv: Path, user: dict) -> None:
    cellmask, work = venv / "bin/cellmask", user["cwd"]
    traced = user | {"env": user["env"] | {"PYTHONPROFILEIMPORTTIME": "1"}}
    for flag in ("--help", "--version"):
        imported = re.findall(r"^import time:.*\| +(\w+)", run(cellmask, flag, **traced), re.M)
        require("cellmask" in imported and "torch" not in imported, f"{flag} loads no torch")

    printed = run(cellmask, "demo", "--out", "run", "--overwrite", **user)
    pearson = json.loads((work / "run/metrics.json").read_text())["test"]["model"]["pearson"]
    drawn = (work / "run/report.png").read_bytes().startswith(b"\x89PNG")
    require(pearson > 0.3 and drawn, f"the demo runs and learns (r = {pearson:.2f})", printed)

    rows = (work / "run/predictions.csv").read_text().splitlines()
    genotypes = [row.split(",")[0] for row in rows[-5:]]
    (work / "new.csv").write_text("\n".join(["genotype", *genotypes, ""]))
    run(cellmask, "predict", "run", "--table", "new.csv", "--out", "predicted.csv", **user)
    predicted = (work / "predicted.csv").read_text().splitlines()[1:]
    require([row.split(",")[0] for row in predicted] == genotypes, "predict answers", predicted)
    gene = genotypes[0].split("+")[0]
    run(cellmask, "screen", "run", "--with", gene, "--top", 3, "--out", "top.csv", **user)
    top = (work / "top.csv").read_text().splitlines()[1:]
    require(len(top) == 3 and all(gene in row for row in top), "screen answers", top)
    run(cellmask, "check", **user)
    print("ok: `cellmask check` passes every part", flush=True)
    check_cells(venv, user)


def check_types(venv: Path, user: dict) -> None:
    python, script = venv / "bin/python", venv.with_name("typed") / "use.py"
    names = run(python, "-c", "import cellmask; print(*cellmask.__all__)", **user).split()
    lines = ["import cellmask", *(f"reveal_type(cellmask.{name})" for name in names)]
    script.parent.mkdir()
    script.write_text("\n".join([*lines, "cellmask.maskd"]))
    command = [sys.executable, "-m", "mypy", "--python-executable", python, script.name]
    report = subprocess.run(command, cwd=script.parent, env=ENV, capture_output=True, text=True)
    types = re.findall(r'Revealed type is "(.*)"', report.stdout)
    require(len(types) == len(names) and "Any" not in types, "mypy sees every public name", report)
    errors = re.findall(r"error: (.*)", report.stdout)
    require(len(errors) == 1 and '"maskd"' in errors[0], "mypy rejects a misspelt name", report)


def lowest(tree: Path, torch: bool) -> list[str]:
    "Each requirement at the lowest version that it allows."
    config = ConfigParser()
    config.read(tree / "settings.ini", encoding="utf-8")
    pins = [each.replace(">=", "==") for each in config["DEFAULT"]["requirements"].split()]
    require(all("==" in pin for pin in pins), "every requirement has a lower bound", pins)
    return [pin for pin in pins if torch or not pin.startswith("torch==")]


def check(folder: Path, lowest_torch: bool) -> None:
    tree, venv, work = copy_tree(folder / "tree"), folder / "venv", folder / "work"
    package = install(tree, venv)
    shutil.rmtree(tree / "cellmask")  # Only the install is left to import
    work.mkdir()
    if NOBODY:
        os.chown(work, NOBODY["user"], NOBODY["group"])
    run("chmod", "-R", "a+rX,a-w", venv, tree)
    folder.chmod(0o755)
    env = {"PATH": os.defpath, "HOME": str(tree), "TMPDIR": str(work)} | ONE_THREAD
    data = os.environ.get("CELLMASK_DATA")
    if data and succeeds("ls", Path(data).resolve()):
        env["CELLMASK_DATA"] = str(Path(data).resolve())
    user = {"env": env, "cwd": work} | NOBODY
    require(not succeeds("touch", package / "probe"), "the install is read-only")

    check_commands(venv, user)
    check_types(venv, user)

    # The newest anndata for Python 3.11 holds pandas below 3, which users of a later Python get
    python = venv / "bin/python"
    change(venv, "--upgrade", "--no-deps", "pandas")
    pandas = run(python, "-c", "import pandas; print(pandas.__version__)", **user).strip()
    require(int(pandas.split(".")[0]) >= 3, f"it now has pandas {pandas}")
    report = run(python, tree / "tools/check_export.py", *ON_NEWEST, **user)
    print(f"ok: the readers' and kernels' notebooks run against it ({report.splitlines()[-1]})")

    run("chmod", "-R", "u+w", venv)  # The newest anndata brought a zarr that breaks the lowest
    run(sys.executable, "-m", "pip", "--python", python, "uninstall", "--yes", "zarr")
    change(venv, *(pins := lowest(tree, lowest_torch)))
    print("Now on", *pins, flush=True)
    check_commands(venv, user)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    about = "lower torch too; several GB, unless pip is given an index of CPU builds"
    parser.add_argument("--lowest-torch", action="store_true", help=about)
    args = parser.parse_args()
    with TemporaryDirectory() as temporary:
        check(Path(temporary).resolve(), args.lowest_torch)
