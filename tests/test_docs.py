import dataclasses
import re

import pytest
from support import ROOT

import sparring
from sparring.learn.tiles.settings import Settings

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {page.name: re.findall(r"```python\n(.*?)```", page.read_text("utf-8"), re.DOTALL) for page in PAGES}


@pytest.mark.parametrize("example", [example for found in EXAMPLES.values() for example in found], ids=lambda _: "")
def test_the_examples_run(example):
    scope = {}
    exec(example, scope)
    assert scope["result"].games == 10


def test_links_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page, target)


def test_every_public_name_exists_and_is_documented():
    text = (ROOT / "docs" / "python.md").read_text("utf-8")
    for name in sparring.__all__:
        assert getattr(sparring, name) is not None
        assert re.search(rf"[`.]{name}\b", text), name


def test_every_setting_of_the_learner_is_documented():
    text = (ROOT / "docs" / "training.md").read_text("utf-8")
    assert [field.name for field in dataclasses.fields(Settings) if f"`{field.name.rstrip('_')}" not in text] == []
