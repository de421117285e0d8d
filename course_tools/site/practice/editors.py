"""Give the pages their editors, and the site the Python that judges what is typed into them."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from bs4 import BeautifulSoup
from nbformat import NotebookNode

from ...folders import write
from ...mentions import needed
from ...selection import Selection
from ...solutions import answered_in
from ..downloads import Unavailable
from ..pages import Entry
from . import runtime
from .tasks import Task, find, try_out

SCRIPT = """<link rel="stylesheet" href="static/practice.css">
<script type="module" src="static/practice.js"></script>"""
EDITOR = """<template id="site-editor"><div class="editor">
<textarea rows="4" spellcheck="false" autocapitalize="off" autocorrect="off" autocomplete="off"
  translate="no"></textarea>
<div class="buttons"><button class="check">Check</button>
<button class="inward">Indent</button><button class="outward">Unindent</button>
<button class="again">Starter</button></div>
<p class="loading" hidden><progress aria-label="Python's loading"></progress> <span></span></p>
<p class="verdict" role="status"></p><p class="unsaved" role="alert"></p>
<div class="prints"><p>check calls your function on several inputs. Your code printed:</p>
<pre class="printed" tabindex="0"></pre></div>
<p class="help"><span class="keys"><kbd>Shift</kbd> + <kbd>Enter</kbd> checks, and
<kbd>Ctrl</kbd> + <kbd>]</kbd> indents. </span>Your answer stays in this browser, and goes into
<a download>the notebook for download</a>. <a href="python/licences.txt">Licences</a></p>
</div></template>"""


def prepare(
    site: Path, notebooks: dict[Entry, NotebookNode], selection: Selection
) -> tuple[dict[Entry, list[Task]], list[str]]:
    """Put the checker into `site`. Return each page's tasks, and what the author should be told."""
    tasks = {entry: found for entry, notebook in notebooks.items() if (found := find(notebook))}
    scripts = {n: selection.origin / n for n in selection.everything if n.suffix == ".py"}
    modules = runtime.checker({name: scripts[name] for name in scripts.keys() & selection.files})
    # The course may have an exercise of the same name as one of these, and must not judge it.
    answers = {name: answered_in(path) for name, path in scripts.items()}
    with TemporaryDirectory() as scratch:
        write(Path(scratch), modules)
        for entry, found in tasks.items():
            used = answers.keys() & needed(notebooks[entry], Path(), selection)
            for task in found:
                task.own = [name for name in task.names if any(name in answers[f] for f in used)]
            try_out(found, Path(scratch))

    notes = []
    for entry, task in [(page, task) for page in tasks for task in tasks[page]]:
        for file, names in answers.items():
            if file not in modules and names.intersection(task.names):
                task.obstacle = f"its answer is in {file}. To publish that: --include {file}"
        if task.obstacle:
            name = task.name or "An exercise"
            notes.append(f"{name} in {entry.notebook} is left to the notebook: {task.obstacle}")
    if all(task.obstacle for found in tasks.values() for task in found):
        return {}, notes
    try:
        runtime.install(site, modules)
    except Unavailable as reason:
        return {}, [f"The site is built without checking, since {reason}"]
    shutil.copytree(Path(__file__).with_name("static"), site / "static", dirs_exist_ok=True)
    return tasks, notes


def add(page: BeautifulSoup, entry: Entry, tasks: dict[Entry, list[Task]]) -> None:
    """Mark the page's exercises for practice.js, and tell it of the other pages' exercises."""
    if not tasks:
        return
    boxes = page.select("main > div > .task")  # An output may use that class too.
    for box, task in zip(boxes, tasks.get(entry, []), strict=True):
        if not task.obstacle:
            heading = box.find_previous("h2")
            section = heading["id"] if heading else ""
            box["data-task"] = json.dumps(vars(task) | {"section": section})
    lessons = [
        {
            "notebook": other.notebook,
            "page": quote(other.page),
            "names": [task.name for task in found if not task.obstacle],
        }
        for other, found in tasks.items()
    ]
    about = page.new_tag("script", id="site-practice", type="application/json")
    about.string = json.dumps({"notebook": entry.notebook, "lessons": lessons}).replace(
        "<", r"\u003c"
    )
    (body,) = page.select("body")
    body.extend([about, BeautifulSoup(SCRIPT, "html.parser")])  # Every page's contents need these.
    if page.select("[data-task]"):
        page.select("p.notebook")[0].insert(0, "The exercises are checked on this page. ")
        editor = EDITOR.replace("<a download>", f'<a href="{quote(entry.notebook)}" download>')
        body.append(BeautifulSoup(editor, "html.parser"))
