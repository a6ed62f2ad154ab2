"""Make .venv and install this checkout into it. Does nothing if that has been done already."""

import argparse
import shutil
import subprocess
import sys
from configparser import ConfigParser
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"
UNFINISHED = VENV / "cellmask-unfinished"


def run(*command: object, advice: str) -> None:
    "Run a command, up to three times, since a download may break off."
    if all(subprocess.run(list(map(str, command)), cwd=ROOT).returncode for _ in range(3)):
        sys.exit(f"The install failed, and the next run will redo it. {advice}")


def create(oldest: str) -> None:
    "Start from an empty .venv, since an interrupted pip can leave half a package."
    if sys.version_info < tuple(map(int, oldest.split("."))):
        sys.exit(f"cellmask needs Python {oldest} or newer; name one: make PYTHON=python{oldest}")
    base = Path(sys.executable).resolve()  # An activated .venv is about to be deleted
    if UNFINISHED.exists():
        shutil.rmtree(VENV)
    VENV.mkdir(exist_ok=True)
    UNFINISHED.touch()
    run(base, "-m", "venv", VENV, advice="On Debian or Ubuntu, install python3-venv.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--extra", help="`dev` for the development tools, `lab` for JupyterLab")
    parser.add_argument("--constraints", default="constraints.txt", help="empty for none")
    args = parser.parse_args()
    config = ConfigParser()
    config.read(ROOT / "settings.ini", encoding="utf-8")
    settings = config["DEFAULT"]

    # A stamp holds what the install depended on. The path is there because the install is editable.
    keys = ["version", "requirements", "console_scripts"]
    pins = (ROOT / "constraints.txt").read_text(encoding="utf-8")
    state = "\n".join([str(ROOT), pins, *(settings[key] for key in keys)])
    stamps = {VENV / "cellmask-installed": state}
    if args.extra:
        more = settings[f"{args.extra}_requirements"]
        stamps[VENV / f"cellmask-installed-{args.extra}"] = f"{state}\n{more}"
    if UNFINISHED.exists() or not PYTHON.exists():
        create(settings["min_python"])
    elif all(path.exists() and path.read_text("utf-8") == text for path, text in stamps.items()):
        return

    print("Installing into .venv. This takes a few minutes, once.", flush=True)
    UNFINISHED.touch()
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-compile"]
    pip += ["--constraint", args.constraints] if args.constraints else []
    run(*pip, "torch", advice="If pip lacks the pinned torch, add CONSTRAINTS= to `make`.")
    project = f".[{args.extra}]" if args.extra else "."
    run(*pip, "--editable", project, advice="pip gives the cause above.")
    for packages in VENV.glob("lib/*/site-packages"):  # nbdev imports tools/manual/ by name
        (packages / "cellmask-tools.pth").write_text(f"{ROOT / 'tools'}\n", encoding="utf-8")
    # pip would compile on one core. Some packages ship a file for another Python, which fails here.
    subprocess.run([PYTHON, "-W", "ignore", "-m", "compileall", "-qq", "-j0", VENV / "lib"])
    for path, text in stamps.items():
        path.write_text(text, encoding="utf-8")
    UNFINISHED.unlink()


if __name__ == "__main__":
    main()
