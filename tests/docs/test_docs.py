"""The README and the docs can't drift: their commands run, their links lead somewhere, and the reference is current."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs import cli_reference
from tests.helpers import ROOT, SAMPLES

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def fenced(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def run(command, folder):
    shutil.copytree(SAMPLES, folder / "sample_data")
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("page", [page for page in PAGES if fenced(page, "sh")], ids=lambda page: page.name)
def test_the_shell_commands_run(page, tmp_path):
    output = run(["bash", "-eo", "pipefail", "-c", "\n".join(fenced(page, "sh"))], tmp_path)
    assert output or len(os.listdir(tmp_path)) > 1


@pytest.mark.parametrize("page", [page for page in PAGES if fenced(page, "python")], ids=lambda page: page.name)
def test_the_python_runs(page, tmp_path):
    assert run([sys.executable, "-c", "\n".join(fenced(page, "python"))], tmp_path)


def test_the_reference_is_what_make_docs_writes():
    assert cli_reference.PAGE.read_text(encoding="utf-8") == cli_reference.reference()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_a_heading(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / file if file else page
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_prints_what_its_commands_print(tmp_path):
    """Apart from the first, which says how to install, each block of text is some paragraphs of their output."""
    output = run(["bash", "-e", "-c", "export COLUMNS=80\n" + "\n".join(fenced(PAGES[0], "sh"))], tmp_path)
    paragraphs = [paragraph for block in fenced(PAGES[0], "text")[1:] for paragraph in block.strip().split("\n\n")]
    assert len(paragraphs) > 3

    def words(text):  # versions of rich pad a table differently
        return " ".join(text.replace("─", "").split())

    assert [paragraph for paragraph in paragraphs if words(paragraph) not in words(output)] == []
