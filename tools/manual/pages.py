"""Which page defines each public name, and the order of the sidebar."""

import json
import posixpath
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from nbdev.config import get_config

import cellmask

PARTS = {
    "Knockout studies": ("study", "io", "datasets", "evaluation", "storage"),
    "Models": ("models", "training"),
    "Masks and layers": ("masks",),
    "Loaders": ("loaders",),
    "Reinforcement learning": ("rl",),
    "Tensors and devices": ("core", "check"),
}


class Page(NamedTuple):
    "A notebook that the site shows."

    path: str  # Below `nbs/`
    title: str
    public: list[str]  # The public names that it defines

    @property
    def folder(self) -> str:
        "The top folder, or the name of a page that is in none."
        return self.path.split("/")[0].removesuffix(".ipynb")

    @property
    def is_internal(self) -> bool:
        "Whether it is for those who work on the package."
        tasks = ("index", "api", "tutorials", "guide", "benchmarks")
        return not self.public and self.folder not in tasks and self.title != "The command line"

    def link_to(self, other: "Page") -> str:
        "The relative address of another notebook. Quarto turns it into that of its page."
        return posixpath.relpath(other.path, posixpath.dirname(self.path) or ".")


@cache
def pages() -> dict[str, Page]:
    "Every notebook but the tests, by its path."
    root, found = Path(get_config().nbs_path), {}
    for file in sorted(root.rglob("*.ipynb")):
        if not re.search(r"^tests/|(^|/)[._]", path := file.relative_to(root).as_posix()):
            cells = json.loads(file.read_text("utf-8"))["cells"]
            text = "\n".join("".join(cell["source"]) for cell in cells)
            if not (title := re.match(r"# (.+)", text)):
                raise ValueError(f"{path} must open with a `# Title` line")
            modules = [f"cellmask.{m}" for m in re.findall(r"(?m)^#\| default_exp (\S+)", text)]
            public = [name for name, home in cellmask._HOMES.items() if home in modules]
            found[path] = Page(path, title[1], public)
    return found


def in_part(part: str) -> list[Page]:
    "The pages of one of `PARTS`. `fit` leads."
    found = [page for folder in PARTS[part] for page in pages().values() if page.folder == folder]
    return sorted(found, key=lambda page: ("fit" not in page.public, "Study" not in page.public))


def sidebar() -> dict:
    "Quarto's settings for the sidebar: tasks, then the public names, and internals last."
    placed: set[str] = set()

    def entries(chosen: list[Page]) -> list[dict]:
        new = [page for page in chosen if page.path not in placed]
        placed.update(page.path for page in new)
        return [
            {"text": "Overview" if p.folder == "index" else p.title, "href": p.path} for p in new
        ]

    def within(folder: str) -> list[dict]:
        return entries([p for p in pages().values() if p.folder == folder and not p.is_internal])

    def parts(internal: bool) -> list[dict]:
        chosen = {part: [p for p in in_part(part) if p.is_internal == internal] for part in PARTS}
        return [{"section": part, "contents": entries(chosen[part])} for part in PARTS]

    sections = {
        "Tutorials": within("tutorials"),
        "Guide": within("guide"),
        "Reference": within("api") + within("cli") + parts(internal=False),
        "Benchmarks": within("benchmarks"),
        "Internals": parts(internal=True),
    }
    contents = within("index") + [{"section": s, "contents": sections[s]} for s in sections]
    sections["Internals"] += [{"section": "Tooling", "contents": entries(list(pages().values()))}]
    return {"website": {"sidebar": {"contents": contents}}}
