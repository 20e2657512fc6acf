"""Every snippet in the manual is run, or is an excerpt of a file that is run elsewhere."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^(?:<!-- from: (\S+) -->\n)?```(\w*)\n(.*?)^```$", re.M | re.S)
# Rust snippets are the doctests of `bargein-tests`. The rest are output and diagrams.
NOT_RUN_HERE = {"rust", "text", "json", "mermaid"}

SNIPPETS = [
    pytest.param(*block.groups(), id=f"{page.name}:{text.count(chr(10), 0, block.start()) + 1}")
    for page in PAGES
    for text in [page.read_text(encoding="utf-8")]
    for block in FENCE.finditer(text)
    if block[1] or block[2] not in NOT_RUN_HERE
]


def run(*command, **options):
    path = f"{ROOT / 'target/debug'}{os.pathsep}{os.environ['PATH']}"
    env = {**os.environ, "PATH": path}
    return subprocess.check_output(command, cwd=ROOT, env=env, text=True, **options)


@pytest.mark.parametrize(("source", "language", "code"), SNIPPETS)
def test_snippet(request, tmp_path, source, language, code):
    if source:
        lines = map(str.strip, (ROOT / source).read_text(encoding="utf-8").splitlines())
        for line in filter(None, map(str.strip, code.splitlines())):
            assert line in lines, f"{source} does not have this line, or not in this order"
    elif language == "c":
        (tmp_path / "snippet.c").write_text(code)
        run(request.getfixturevalue("installed").build(tmp_path / "snippet.c", tmp_path))
    elif language == "go":
        if not shutil.which("go"):
            pytest.skip("Go is not installed")
        (tmp_path / "main.go").write_text(code)
        lib = request.getfixturevalue("installed").prefix / "lib"
        paths = [f"PKG_CONFIG_PATH={lib}/pkgconfig", f"LD_LIBRARY_PATH={lib}"]
        # It says in a comment what it prints.
        assert f") // {run('env', *paths, 'go', 'run', tmp_path / 'main.go')}" in code
    else:
        interpreters = {
            "python": [sys.executable, "-"],
            "js": ["node", "--input-type=module"],
            "sh": ["sh", "-e"],
        }
        run(*interpreters[language], input=code.replace("/tmp/", f"{tmp_path}/"))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_maintainers_page_has_each_event_that_livekits_adapter_sends():
    adapter = (ROOT / "bindings-python/python/bargein/livekit").glob("*.py")
    source = "".join(file.read_text("utf-8") for file in adapter)
    listed = re.findall(r"`(\w+)`", (ROOT / "docs/maintainers.md").read_text("utf-8"))
    # These two serve features that LiveKit does not have.
    assert {*re.findall(r"\bSession\.(\w+)", source)} - {*listed} == {"expect_answer", "survive"}


@pytest.mark.parametrize(
    "command",
    [[sys.executable, "examples/python/host_loop.py"], ["node", "examples/node/host_loop.mjs"]],
    ids=["python", "node"],
)
def test_host_loop_example(command):
    assert run(*command) == Path(__file__).with_name("host_loop.txt").read_text()
