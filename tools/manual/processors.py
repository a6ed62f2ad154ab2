"""Titles, signatures and links, in place of nbdev's own processors for them.

nbdev's `show_doc` runs each notebook's exported cells, and its links are absolute. These read the
exported package instead, so no cell is run, and their links are relative, so the site works at
any address.
"""

import inspect
import posixpath
import re
import warnings
from importlib import import_module
from pathlib import Path
from typing import Any

import yaml
from execnb.nbio import mk_cell
from nbdev.config import get_config
from nbdev.frontmatter import FrontmatterProc
from nbdev.process import Processor

import cellmask
from cellmask.core.docments import docments_of, members_of

from .examples import EXPORTED, HIDDEN, bound, statements
from .pages import PARTS, Page, in_part, pages, sidebar

# These also name devices, reductions and tensor methods, so prose links them only as `cellmask.x`.
AMBIGUOUS = {"cat", "clone", "cpu", "cuda", "detach", "mean", "stack"}
PROSE = re.compile(
    r"^```.*?^```|^#[^\n]*"
    r"|(?<!!)\[(?P<text>(?:`[^`]*`|[^\[\]`])*)\]\((?P<target>[^)\s]+)\)"
    r"|(?P<ticks>`+)(?P<code>.+?)(?P=ticks)",
    re.M | re.S,
)


def _markdown(text: str) -> Any:
    cell = mk_cell(text, "markdown")
    cell.directives_ = {}
    return cell


def _page(notebook: Any) -> Page | None:
    root = Path(get_config().nbs_path).resolve()
    return pages().get(Path(notebook.path_).resolve().relative_to(root).as_posix())


class Title(FrontmatterProc):
    "Keep the prose of the first cell, and fold a benchmark's code."

    def begin(self) -> None:
        cells, page = self.nb.cells, _page(self.nb)
        head: Any = re.match(r"(?:# (.+))?\n*((?:>.*\n?)*)", cells[0].source)
        self.fm = {"title": head[1], "description": " ".join(re.sub("(?m)^>", "", head[2]).split())}
        cells[0]["source"] = cells[0].source[head.end() :].strip()
        if page and page.folder == "benchmarks":
            self.fm |= {"code-fold": True}

    def end(self) -> None:
        super().end()
        self.nb.cells[0].directives_ = {}


def _docstring(value: Any) -> str:
    text = inspect.cleandoc(value.__doc__ or "") if callable(value) else ""
    made_up = text.startswith(f"{getattr(value, '__name__', '')}(")  # By `dataclass`
    return "" if made_up else re.split(r"\n\n(?:Parameters|Returns):\n", text)[0]


def _type_name(annotation: Any) -> str:
    "An annotation without its modules. Nothing for one that says nothing."
    if annotation in (inspect.Parameter.empty, None, Any):
        return ""
    return re.sub(r"\b(\w+\.)+|ForwardRef|'", "", inspect.formatannotation(annotation))


def _signature(value: Any) -> inspect.Signature:
    "That of a function or class, as a caller sees it."
    try:
        signature = inspect.signature(value)
    except (TypeError, ValueError):  # A constant, or a subclass of a built-in type
        return inspect.Signature()
    shown = [p for p in signature.parameters.values() if not re.match("(self|cls)$|_", p.name)]
    result = signature.empty if inspect.isclass(value) else signature.return_annotation
    return inspect.Signature(shown, return_annotation=result)


def definition(name: str, value: Any, is_property: bool = False) -> str:
    "A signature, a docstring, and each parameter's type and docment."
    found, comments = _signature(value), docments_of(value)
    parameters = found.parameters.values()
    untyped = inspect.Signature([p.replace(annotation=p.empty) for p in parameters])
    arguments = re.sub(r"<function \S*<lambda> at \w+>", "...", str(untyped))  # It has no name
    arguments = re.sub(r"<(?:class '|function )([\w.]+)[^>]*>", r"\1", arguments)
    call = f"{'class ' * inspect.isclass(value)}{name.split('.')[-1]}{arguments}"
    signature = name if is_property else call if callable(value) else f"{name} = {value!r}"
    types = {p.name: p.annotation for p in parameters} | {"return": found.return_annotation}
    terms = []
    for key, annotation in types.items():
        kind, comment = _type_name(annotation), comments.get(key)
        if kind or comment:
            term = "Returns" if key == "return" else f"`{key}`"
            term += f" `{kind}`{{.type}}" if kind else ""
            terms.append(f"{term}\n:   {comment or '&nbsp;'}")
    listed = ["::: docments", *terms, ":::"] if terms else []
    return "\n\n".join([f"```{{.python .signature}}\n{signature}\n```", _docstring(value), *listed])


class Definitions(Processor):
    "Put each definition's entry in place of its cell. Beside public names, internal ones fold."

    def begin(self) -> None:
        page, cells = _page(self.nb), self.nb.cells
        modules = [name for cell in cells for name in cell.directives_.get("default_exp", [])]
        if not page or not modules or not (page.public or page.is_internal):
            return
        self.page, self.module = page, import_module(f"cellmask.{modules[0]}")
        shown = [re.findall(r"(?m)^show_doc\(([\w.]+)", cell.source) for cell in cells]
        self.placed = {name for names in shown for name in names}
        public = [getattr(cellmask, name) for name in self.page.public]
        results = {_type_name(_signature(value).return_annotation) for value in public}
        self.public = {*self.page.public, *results, *self.placed}
        for cell, names in reversed(list(zip(cells, shown, strict=True))):
            text = [self.entry(name, True) for name in names]
            if EXPORTED & cell.directives_.keys():
                is_listed = not {"exporti", "hide"} & cell.directives_.keys()
                for name in (name for node in statements(cell) for name in bound(node)):
                    text += self.entries(name, is_listed) if name not in self.placed else []
            if text:
                cells[cell.idx_] = _markdown("\n\n".join(text))

    def entries(self, name: str, is_listed: bool) -> list[str]:
        "A definition and its methods, apart from those that `show_doc` places elsewhere."
        value, is_public = getattr(self.module, name, None), name in self.public
        if not is_public and not (is_listed and callable(value) and name[0] != "_"):
            return []
        members = members_of(value) if is_public or not self.page.public else {}
        names = [name, *(f"{name}.{member}" for member in members)]
        return [self.entry(each, is_public) for each in names if each not in self.placed]

    def entry(self, name: str, is_public: bool) -> str:
        "Only second-level headings are found by name in Quarto's search, so public names get one."
        value, *member = getattr(self.module, name.split(".")[0]), *name.split(".")[1:]
        is_property = bool(member) and not callable(getattr(value, member[0]))
        text = definition(name, members_of(value)[member[0]] if member else value, is_property)
        if is_public:
            return f"## `{name}` {{#{name.lower()} .symbol}}\n\n{text}"
        if not self.page.public:  # `gin` alone would clash with a section "GIN"
            return f"### `{name}` {{#internal-{name} .symbol}}\n\n{text}"
        summary = f"<summary>Internal: <code>{name}</code></summary>"
        return f'<details class="internal">{summary}\n\n{text}\n\n</details>'


class Prose(Processor):
    "Link public names to their pages, drop hidden cells and bare headings, and write the sidebar."

    def begin(self) -> None:
        page = _page(self.nb)
        self.page: Any = page  # `None` on a notebook that is no page
        self.homes = {name: home for home in pages().values() for name in home.public}
        cells = [c for c in self.nb.cells if c.source and not HIDDEN & c.directives_.keys()]
        if page and page.is_internal:
            cells.insert(1, _markdown("::: names\nInternal: this may change in any release.\n:::"))
        elif page and page.public:
            names = ", ".join(f"[`{name}`](#{name.lower()})" for name in page.public)
            cells.insert(1, _markdown(f"::: names\n`from cellmask import` {names}\n:::"))
        elif page and page.folder == "api":
            cells += [_markdown(self.listing(part)) for part in PARTS]
        self.nb.cells, below = [], 1
        for cell in reversed(cells):  # A heading is bare if the next is not one of its own
            level = len(re.findall("^#*(?= )|$", cell.source)[0]) * (cell.cell_type == "markdown")
            if "\n" in cell.source.strip() or not 0 < below <= level:
                self.nb.cells.insert(0, cell)
                below = level

    def listing(self, part: str) -> str:
        "The public names of one part, each with its docstring's first sentence."
        terms = []
        for name in (name for page in in_part(part) for name in page.public):
            value = getattr(cellmask, name)
            summary = re.split(r"(?<=\.)\s", " ".join(_docstring(value).split()))[0]
            terms.append(f"`cellmask.{name}`\n:   {summary or value}")
        return "\n\n".join([f"## {part}", "::: docments", *terms, ":::"])

    def cell(self, cell: Any) -> None:
        if self.page and cell.cell_type == "markdown":
            self.seen: set[str] = set()
            cell["source"] = PROSE.sub(self.link, cell.source)
        for data in (output.get("data", {}) for output in cell.get("outputs", [])):
            if "text/html" in data:  # For HTML output, Quarto would load scripts from another site
                table = re.sub(r"(?s)<style scoped>.*?</style>", "", "".join(data.pop("text/html")))
                data.setdefault(
                    "text/markdown", ["```{=html}\n", re.sub(r"\n *<", "<", table), "\n```"]
                )
        images = [output.get("data", {}).get("image/png") for output in cell.get("outputs", [])]
        if any(images):  # A figure that is also the cell's value is stored twice
            is_new = [not image or images.index(image) == i for i, image in enumerate(images)]
            cell["outputs"] = [out for out, new in zip(cell.outputs, is_new, strict=True) if new]

    def link(self, match: re.Match) -> str:
        "Link the first mention of a public name. Unlink a file that the site does not hold."
        if match["target"] and not re.match(r"#|\w+:", match["target"]):
            path = posixpath.join(posixpath.dirname(self.page.path), match["target"].split("#")[0])
            if not (Path(get_config().nbs_path) / path).exists():
                warnings.warn(
                    f"{self.page.path} links to {match['target']}, which is missing", stacklevel=1
                )
            return match[0] if posixpath.normpath(path) in pages() else match["text"]
        name = (match["code"] or "").removeprefix("cellmask.").removesuffix("()")
        owner, _, member = name.partition(".")
        home = self.homes.get(owner, self.page)
        if home is self.page or name in self.seen or match["code"] in AMBIGUOUS:
            return match[0]
        self.seen.add(name)
        anchor = name if member in members_of(getattr(cellmask, owner)) else owner
        text = name if self.page.folder == "api" else match["code"]
        return f"[`{text}`]({self.page.link_to(home)}#{anchor.lower()})"

    def end(self) -> None:
        path, text = get_config().config_path / "_proc/sidebar.yml", yaml.safe_dump(sidebar())
        if path.parent.exists() and not (path.exists() and path.read_text("utf-8") == text):
            path.write_text(text, "utf-8")
