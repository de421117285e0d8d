"""Find the files that a notebook links to, imports or reads by name. Nothing is run."""

import ast
import posixpath
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from IPython.core.inputtransformer2 import TransformerManager

from .cells import Notebook, code_cells, source, syntax

NOT_RENDERED = re.compile(r"<!--.*?-->|(`+).*?\1", re.DOTALL)
LINK = re.compile(
    r"""\]\(\s*<?((?:[^()<>"\n]|\([^()]*\))+)  # [text](address "title")
    | ^\ *\[[^]]+\]:\ *<?([^>"\n]+)            # [label]: address
    | \b(?:href|src)=(?:"([^"]+)|'([^']+)|([^\s>]+))""",
    re.VERBOSE | re.MULTILINE,
)
# Calls that take a file's name and do not read it. What they wrote may be an answer.
NOT_READING = re.compile(r"print|to_\w+|save\w*|write_\w+|remove")


def needed(notebook: Notebook, folder: Path, origin: Path, names: list[Path]) -> set[Path]:
    """Return those of `names`, the files in `origin`, that this notebook in `folder` needs."""
    known = {spelling(name): name for name in names}
    folders = {spelling(parent) for name in names for parent in name.parents}
    addresses = {spelling(folder / address) for address in links(notebook)}
    found = {known[address] for address in addresses & known.keys()}
    # A line such as %run helper.py becomes a call. What follows %%time is read as plain code.
    cells = [re.sub(r"\A%%.*", "", source(cell)) for cell in code_cells(notebook)]
    programs = [(folder, [syntax(TransformerManager().transform_cell(cell)) for cell in cells])]
    for home, trees in programs:  # The list grows as helpers turn up.
        words = {word for tree in trees if tree for word in mentioned(tree)}
        # A folder may be named apart from its file, as in Path("data") / "flats.csv".
        places = {spelling(folder / word) for word in words} & folders | {folder, home}
        for word in words:
            matches = {spelling(f"{place}/{word}") for place in places} & known.keys()
            # Of several files of one name, only a path that is written out whole says which.
            if len(matches) == 1 and "." in word and (name := known[matches.pop()]) not in found:
                found.add(name)
                if name.suffix == ".py":
                    programs.append((name.parent, [syntax((origin / name).read_bytes())]))
    return found


def spelling(path: Path | str) -> str:
    """Spell a path in one way, whichever system wrote its slashes and accents."""
    return unicodedata.normalize("NFC", posixpath.normpath(str(path).replace("\\", "/")))


def links(notebook: Notebook) -> Iterator[str]:
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            for address in LINK.findall(NOT_RENDERED.sub("", source(cell))):
                yield unquote(re.split("[#?]", "".join(address))[0].strip())


def mentioned(node: ast.AST) -> Iterator[str]:
    """Yield the strings in some code, and the path of each module that it may import."""
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        yield node.value
    elif isinstance(node, ast.Import | ast.ImportFrom):
        for alias in node.names:
            module = Path("../" * (getattr(node, "level", 0) - 1))
            for part in f"{getattr(node, 'module', None) or ''}.{alias.name}".strip(".").split("."):
                module /= part
                yield from (f"{module}.py", f"{module}/__init__.py")
    else:
        skips_name = isinstance(node, ast.Call) and does_not_read(node)
        for child in ast.iter_child_nodes(node):
            if not (skips_name and isinstance(child, ast.Constant | ast.keyword)):
                yield from mentioned(child)


def does_not_read(call: ast.Call) -> bool:
    function = ast.unparse(call.func).rpartition(".")[2]
    opens_to_write = function == "open" and re.search(r"'[wax][bt]?'", ast.unparse(call))
    return bool(opens_to_write or NOT_READING.fullmatch(function))
