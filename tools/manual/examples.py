"""Cut a page's tests from its examples, and give what is left the imports that it needs.

A notebook imports in its exported cells and defines its own names, and the site shows neither.
So each page gets one import cell, worked out from the code that a reader sees.
`check_export.py --visible` runs that code.
"""

import ast
import re
import sys
import textwrap
from collections import defaultdict
from typing import Any

from execnb.nbio import mk_cell
from nbdev.process import Processor

import cellmask

EXPORTED = {"export", "exporti", "exports"}
HIDDEN = {"hide", "slow", "default_exp", *EXPORTED}
TEST_TOOLS = ("fastcore.test", "hypothesis", "cellmask.core.testing")


def is_example(cell: Any) -> bool:
    "Whether the site shows a cell's code."
    quiet = ["false"] in (cell.directives_.get("echo:"), cell.directives_.get("include:"))
    code = cell.cell_type == "code" and not re.match(r"show_doc\(", cell.source)
    return code and not quiet and not HIDDEN & cell.directives_.keys()


def statements(cell: Any) -> list[ast.stmt]:
    "A cell's top-level statements. A cell that uses IPython's own syntax has none."
    try:
        return ast.parse(cell.source).body if cell.cell_type == "code" else []
    except SyntaxError:
        return []


def bound(node: ast.stmt) -> list[str]:
    "The names that a statement assigns or defines."
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    names = [name for name in ast.walk(node) if isinstance(name, ast.Name)]
    return [name.id for name in names if isinstance(name.ctx, ast.Store)]


def _read(nodes: list[ast.stmt]) -> set[str]:
    "The names that some statements read, apart from those of their functions' arguments."
    found: set[str] = set()
    for node in nodes:
        inner = list(ast.walk(node))
        loads = {n.id for n in inner if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
        found |= loads - {n.arg for n in inner if isinstance(n, ast.arg)}
    return found


def _origins(cells: list) -> list[tuple[str, str, str]]:
    "Each name that a notebook imports or exports, its module, and how an import spells it."
    found, own = [], ""
    for cell in cells:
        own = "".join(f"cellmask.{name}" for name in cell.directives_.get("default_exp", [])) or own
        for node in statements(cell):
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = getattr(node, "module", "")
                found += [
                    (a.asname or a.name.split(".")[0], module, ast.unparse(a)) for a in node.names
                ]
            elif EXPORTED & cell.directives_.keys():
                found += [(name, own, name) for name in bound(node)]
    return [(n, "cellmask" if cellmask._HOMES.get(s) == m else m, s) for n, m, s in found]


def _import_cell(origins: list[tuple[str, str, str]]) -> str:
    "Imports in the usual order: the standard library, other packages, and then cellmask."
    modules, groups = defaultdict(set), defaultdict(list)
    for _, module, spelling in origins:
        modules[bool(module), module or spelling].add(spelling)
    for (is_from, module), spellings in sorted(modules.items()):
        line = f"from {module} import {', '.join(sorted(spellings))}"
        if len(line) > 88:
            names = textwrap.wrap(", ".join(sorted(spellings)), 84)
            line = "\n    ".join([f"from {module} import (", *names]) + "\n)"
        top = re.split(r"[. ]", module)[0]
        group = top == "cellmask", top not in sys.stdlib_module_names
        groups[group].append(line if is_from else f"import {module}")
    return "\n\n".join("\n".join(groups[group]) for group in sorted(groups))


class Examples(Processor):
    "Cut the statements that use a test tool, and put one import cell before the first example."

    def begin(self) -> None:
        origins = _origins(self.nb.cells)
        tools = {name for name, module, _ in origins if module.startswith(TEST_TOOLS)}
        examples, tested = list(filter(is_example, self.nb.cells)), []
        for cell in examples:
            lines, nodes = cell.source.split("\n"), statements(cell)
            for node in nodes:
                if _read([node]) & tools:
                    tools |= {node.name} if isinstance(node, ast.FunctionDef) else set()
                    first = min(
                        part.lineno for part in [node, *getattr(node, "decorator_list", [])]
                    )
                    for line in range(first - 1, node.end_lineno or 0):
                        lines[line] = None
            tested.append(None in lines)
            only_imports = nodes and all(isinstance(n, ast.Import | ast.ImportFrom) for n in nodes)
            kept = [] if only_imports else [line for line in lines if line is not None]
            cell["source"] = "\n".join(kept).strip()
        needed: set[str] = set()
        for cell, was_test in reversed(list(zip(examples, tested, strict=True))):
            nodes = statements(cell)
            feeds_later = needed & {name for node in nodes for name in bound(node)}
            if not cell.source or was_test and not (nodes and cell.get("outputs") or feeds_later):
                cell.directives_["hide"] = []
            else:
                needed |= _read(nodes)
        shown = list(filter(is_example, examples))
        inline = {name for name, *_ in _origins(shown)}
        if source := _import_cell([o for o in origins if o[0] in needed - inline]):
            self.nb.cells.insert(shown[0].idx_, cell := mk_cell(source, id="imports"))
            cell.directives_ = {}
