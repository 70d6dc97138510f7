"""The page's files use nothing that came after Safari 15.4. The browser tests run without those functions too."""

import re
from pathlib import Path

import old_safari
import pytest

import sparring.web

STATIC = Path(sparring.web.__file__).with_name("static")


def newer_css(text):
    text = re.sub(r"(?s)/\*.*?\*/|\"[^\"]*\"|#[0-9a-f]{3,8}\b", "", text)
    heads = re.findall(r"([^{};]*)\{", text)
    declarations = re.findall(r"(?<=[{;])\s*([\w-]+)\s*:([^{};]*)(?=[;}])", text)
    values = " ".join(value for _, value in declarations)
    selectors = " ".join(head for head in heads if "@" not in head)
    queries = " ".join(head for head in heads if "@media" in head)
    prefixed = [name for name in old_safari.PREFIXED_ONLY if text.count(name) == 2 * text.count(f"-webkit-{name}")]
    used = [
        ([name for name, _ in declarations if name[:2] != "--" and name not in prefixed], old_safari.CSS_PROPERTIES),
        (re.findall(r"([\w-]+)\(", values), old_safari.CSS_FUNCTIONS),
        (re.findall(r"\d([a-z]+)", values), old_safari.CSS_UNITS),
        (re.findall(r":([\w-]+)", selectors), old_safari.CSS_PSEUDOS),
        (re.findall(r"@([\w-]+)", text), old_safari.CSS_AT_RULES),
        (re.findall(r"\(([^:)]*)", queries), old_safari.MEDIA_FEATURES),
        (re.findall(r"\b(?:subgrid|masonry|clip|safe|allow-discrete)\b", values), ""),
        (["nesting"] if re.search(r"\{[^{}]*\{", re.sub(r"@(?:media|keyframes)[^{]*\{", "", text)) else [], ""),
    ]
    return {name for names, known in used for name in names if name not in known.split()}


def newer_script(text):
    found = {name for name, pattern in old_safari.NEWER_SYNTAX.items() if re.search(pattern, text, re.MULTILINE)}
    for owner, members in old_safari.NEWER_MEMBERS.items():
        if owner == "Iterator.prototype":  # Arrays have methods of the same names.
            before = r"(?<!Object)\.(?:keys|values|entries)\(\)\s*\."
        else:
            before = r"\." if "." in owner else r"\b" if owner == "globalThis" else rf"\b{owner}\."
        found |= {name for name in members.split() if name != "size" and re.search(rf"{before}{name}\b", text)}
    return found


@pytest.mark.parametrize(("suffix", "newer"), [("css", newer_css), ("js", newer_script)])
def test_no_file_uses_a_newer_feature(suffix, newer):
    found = {path.name: newer(path.read_text(encoding="utf-8")) for path in STATIC.rglob(f"*.{suffix}")}
    assert found
    assert {name: features for name, features in found.items() if features} == {}


@pytest.mark.parametrize(
    ("newer", "text", "feature"),
    [
        (newer_css, "a { color: light-dark(red, blue); }", "light-dark"),
        (newer_css, "a { --tint: color-mix(in srgb, red, blue) }", "color-mix"),
        (newer_css, "a { color: red; b { color: blue; } }", "nesting"),
        (newer_css, "@container (min-width: 5px) { a { color: red; } }", "container"),
        (newer_css, "@media (width <= 5px) { a { color: red; } }", "width <= 5px"),
        (newer_css, "a { height: 2lh; }", "lh"),
        (newer_css, "a { text-wrap: balance; }", "text-wrap"),
        (newer_css, "a { user-select: none; }", "user-select"),
        (newer_css, "dialog:modal { color: red; }", "modal"),
        (newer_script, "AbortSignal.any([a, b])", "any"),
        (newer_script, "cells.with(0, 1)", "with"),
        (newer_script, "found.values().map(f)", "map"),
        (newer_script, "text.split(/(?<=a)b/)", "lookbehind"),
        (newer_script, "class A { static { f(); } }", "a static block"),
    ],
)
def test_a_newer_feature_is_noticed(newer, text, feature):
    assert feature in newer(text)
