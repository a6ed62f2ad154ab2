"""Open every page of docs/ in headless Chromium, and report what is broken.

A page fails on a broken link or anchor, a missing image, a script error, a request to another
site (which is blocked) or content wider than a phone. Links to other sites are not followed.
A search for a public name must lead first to its definition.
The site is served below a prefix, as on GitHub Pages, so a link from the root fails too.
"""

import argparse
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from urllib.parse import unquote, urldefrag

from playwright.sync_api import Page, Route, sync_playwright

DOCS = Path(__file__).resolve().parents[1] / "docs"
PREFIX = "/project/"
SCREENS = {"desktop": {"width": 1280, "height": 900}, "phone": {"width": 390, "height": 740}}
BROWSERS = ["chromium", "chromium-browser", "google-chrome"]
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
SURVEY = """() => {
  const all = selector => [...document.querySelectorAll(selector)];
  const clips = e => getComputedStyle(e).overflowX != "visible";
  const scrolls = e => e.matches("main *") && (clips(e) || scrolls(e.parentElement));
  const right = e => e.getBoundingClientRect().right;
  const sticksOut = e => right(e) > screen.width + 1 && !scrolls(e.parentElement);
  return {
    names: all(".names a code").map(e => e.textContent),
    ids: all("[id]").map(e => e.id),
    links: [...new Set(all("a[href]").map(e => e.href))],
    images: all("img").filter(e => !e.naturalWidth).map(e => e.src),
    wide: all("main *").filter(sticksOut).slice(0, 1).map(e => e.outerHTML.slice(0, 80)),
  };
}"""
COVERED = """document.querySelector(":target h2").getBoundingClientRect().top
  < document.querySelector("#quarto-header").getBoundingClientRect().bottom"""


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        if not self.path.startswith(PREFIX):
            return self.send_error(404)
        self.path = self.path[len(PREFIX) - 1 :]
        super().do_GET()

    def log_message(self, *args: object) -> None:
        pass


@contextmanager
def serve(site: Path) -> Iterator[str]:
    "Serve a folder on the loopback interface, and give its address."
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}{PREFIX}"
        server.shutdown()


def watch(tab: Page, base: str, faults: list[str]) -> None:
    "Record errors as they happen, and block every request that leaves the site."

    def report(fault: str) -> None:
        faults.append(f"{tab.url.removeprefix(base)}: {fault}")

    def block(route: Route) -> None:
        report(f"outside request to {route.request.url}")
        route.abort()

    tab.context.route(lambda url: not url.startswith(base), block)
    tab.on("pageerror", lambda error: report(f"script error: {error.message}"))
    tab.on("response", lambda r: report(f"{r.status} for {r.url}") if r.status >= 400 else None)
    tab.on("console", lambda m: report(f"console: {m.text}") if m.type == "error" else None)


def faults_of(site: Path, base: str, surveys: dict[str, dict]) -> Iterator[str]:
    "What the pages' surveys show, taken together."
    for name, survey in surveys.items():
        yield from (f"{name}: missing image {source}" for source in survey["images"])
        yield from (f"{name}: wider than a phone: {element}" for element in survey["wide"])
        if re.search(
            rf"(?<![\w.])({DOCS.parent}|{Path.home()}|/tmp)/", (site / name).read_text("utf-8")
        ):
            yield f"{name}: shows a folder of the machine that ran it"
        for link in survey["links"]:
            if not link.startswith((base.removesuffix(PREFIX), "file:")):
                continue
            path, anchor = map(unquote, urldefrag(link))
            target = path.removeprefix(base) + ("index.html" if path.endswith("/") else "")
            if not path.startswith(base) or not (site / target).is_file():
                yield f"{name}: broken link to {target}"
            elif anchor and target in surveys and anchor not in surveys[target]["ids"]:
                yield f"{name}: no anchor #{anchor} in {target}"


def search_faults(tab: Page, base: str, surveys: dict[str, dict]) -> Iterator[str]:
    "Search for each public name as a reader would. Then follow the last result."
    if not (names := [name for survey in surveys.values() for name in survey["names"]]):
        return
    tab.goto(base)
    tab.click("#quarto-search button")
    for name in names:
        tab.fill(".aa-Input", name)
        first = tab.locator(f".search-result-link[href*='?q={name}#']").first
        first.wait_for()
        address = tab.locator(".search-result-link").first.get_attribute("href")
        if not address.endswith(f"#{name.lower()}"):
            yield f"search for {name} leads to {address}"
    first.click()
    tab.wait_for_url(lambda url: ".html" in url)
    tab.wait_for_timeout(1000)  # It scrolls
    if tab.evaluate(COVERED):
        yield f"{tab.url} opens with its heading under the top bar"


def photograph(tab: Page, stem: Path) -> None:
    "Save the page at each width, ending at the phone's."
    stem.parent.mkdir(parents=True, exist_ok=True)
    for screen, size in SCREENS.items():
        tab.set_viewport_size(size)
        tab.reload()
        tab.screenshot(path=f"{stem}-{screen}.png", full_page=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", nargs="*", help="paths within the site; by default all")
    parser.add_argument("--site", type=Path, default=DOCS)
    parser.add_argument("--screenshots", type=Path, metavar="DIR", help="also save pictures here")
    args = parser.parse_args()
    browser = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if not browser:
        sys.exit("Put `chromium` on PATH (Debian: apt install chromium), or set CHROMIUM to it")
    found = sorted(path.relative_to(args.site).as_posix() for path in args.site.rglob("*.html"))
    if not found:
        sys.exit(f"{args.site} holds no pages: run `make docs` first")
    faults: list[str] = []
    surveys = {}
    with serve(args.site) as base, sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=browser, args=FLAGS)
        tab = chromium.new_page(viewport=SCREENS["phone"])
        watch(tab, base, faults)
        for name in args.pages or found:
            tab.goto(base + name)
            surveys[name] = tab.evaluate(SURVEY)
            if args.screenshots:
                photograph(tab, args.screenshots / name.removesuffix(".html"))
        faults += [*faults_of(args.site, base, surveys), *search_faults(tab, base, surveys)]
    print(*dict.fromkeys(faults), f"{len(surveys)} pages, {len(set(faults))} faults", sep="\n")
    sys.exit(bool(faults))


if __name__ == "__main__":
    main()
