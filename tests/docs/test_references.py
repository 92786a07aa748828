"""What the pages link to and name is there."""

import os
import re
from urllib.parse import unquote, urlsplit

import pytest

from support.command_lines import COMMANDS, command_names, options_of
from support.pages import PAGES, TOP, Page

each_page = pytest.mark.parametrize("page", PAGES, ids=str)


def flags_in(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


@each_page
def test_links_lead_to_files_and_headings(page):
    for link in page.links():
        if not (parts := urlsplit(link)).scheme:
            target = page.path.parent / unquote(parts.path) if parts.path else page.path
            assert target.exists(), link
            assert not parts.fragment or parts.fragment in Page(target).anchors(), link


def test_the_readme_lists_every_page():
    readme, *others = PAGES
    assert {f"docs/{page}" for page in others} <= set(readme.links())


@each_page
def test_commands_in_the_text_have_those_options(page):
    for span in page.code_spans():
        program, *arguments = span.split() or [""]
        if program == "posecue" and arguments:
            names = command_names(arguments)
            assert names or arguments[0].startswith("-"), span
            assert flags_in(span) <= {"--help", *options_of(names)}, span
        elif re.fullmatch(r"tools/[\w-]+", program):
            assert os.access(TOP / program, os.X_OK), span


@each_page
def test_source_files_in_the_text_exist(page):
    for span in page.code_spans():
        if re.fullmatch(r"(cpp|tools|tests|examples)/[\w/.]*|\w+/[\w/]+\.py", span):
            folders = (TOP, TOP / "python/posecue")
            assert any(any(top.glob(f"{span.rstrip('/')}*")) for top in folders), span


def test_the_table_of_commands_has_each_command_and_only_its_options():
    table = re.findall(r"^\| `posecue (.*)", (TOP / "docs/commands.md").read_text(), re.MULTILINE)
    rows = {command_names(row.replace("`", " ").split()): row for row in table}
    assert rows.keys() == COMMANDS.keys() - {("clips",)}
    for names, row in rows.items():
        assert flags_in(row) <= options_of(names), names


@pytest.mark.parametrize("names", COMMANDS, ids=lambda names: " ".join(["posecue", *names]))
def test_every_option_is_on_some_page(names):
    documented = flags_in("\n".join(page.text for page in PAGES))
    options = (param.opts for param in COMMANDS[names].params if param.opts[0].startswith("-"))
    assert [flags for flags in options if documented.isdisjoint(flags)] == []
