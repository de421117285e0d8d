"""Find the files that a notebook links to, imports or reads by name. Nothing is run."""

import ast
import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.parse import unquote

from IPython.core.inputtransformer2 import TransformerManager

from .cells import Notebook, code_cells, source, syntax
from .selection import Selection

NOT_RENDERED = re.compile(r"<!--.*?-->|(`+).*?\1", re.DOTALL)
LINK = re.compile(
    r"""\]\(\s*<?((?:[^()<>"\n]|\([^()]*\))+)  # [text](address "title")
    | ^\ *\[[^]]+\]:\ *<?([^>"\n]+)            # [label]: address
    | \b(?:href|src)=(?:"([^"]+)|'([^']+)|([^\s>]+))""",
    re.VERBOSE | re.MULTILINE,
)
WRITES = re.compile(r"to_(csv|excel|json|parquet|pickle|html)|save\w*|remove")


def needed(notebook: Notebook, folder: Path, selection: Selection) -> set[Path]:
    """Return the files that this notebook in `folder` needs, of those that may follow it."""
    known = {spelling(name): name for name in selection.everything}
    folders = {spelling(parent) for name in selection.everything for parent in name.parents}
    addresses = {spelling(folder / address) for address in links(notebook)}
    found = {known[address] for address in addresses & known.keys()}
    programs = [(folder, [syntax(as_python(source(cell))) for cell in code_cells(notebook)])]
    for home, trees in programs:  # The list grows as helpers turn up.
        nodes = [node for tree in trees if tree for node in ast.walk(tree)]
        words = set(mentioned(nodes))
        # A folder may be named apart from its file, as in Path("data") / "flats.csv".
        places = {spelling(folder / word) for word in words} & folders | {folder, home}
        for word in words - set(mentioned(written(nodes))):  # That may be an answer, or marks.
            matches = {spelling(f"{place}/{word}") for place in places} & known.keys()
            # Of several files of one name, only a path that is written out whole says which.
            if len(matches) == 1 and "." in word and (name := known[matches.pop()]) not in found:
                found.add(name)
                if name.suffix == ".py" and selection.may_follow(name):
                    programs.append((name.parent, [syntax((selection.origin / name).read_bytes())]))
    return set(filter(selection.may_follow, found))


def as_python(code: str) -> str:
    """Turn a line such as %run helper.py into a call. What follows %%time is read as plain code."""
    return TransformerManager().transform_cell(re.sub(r"\A%%.*", "", code))


def spelling(path: Path | str) -> str:
    """Spell a path in one way, whichever system wrote its slashes and accents."""
    return unicodedata.normalize("NFC", posixpath.normpath(str(path).replace("\\", "/")))


def links(notebook: Notebook) -> Iterator[str]:
    for cell in notebook["cells"]:
        if cell["cell_type"] == "markdown":
            for address in LINK.findall(NOT_RENDERED.sub("", source(cell))):
                yield unquote(re.split("[#?]", "".join(address))[0].strip())


def mentioned(nodes: Iterable[ast.AST]) -> Iterator[str]:
    """Yield the strings among these nodes, and the path of each module that they may import."""
    for node in nodes:
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else []:
            module = Path("../" * (getattr(node, "level", 0) - 1))
            for part in f"{getattr(node, 'module', None) or ''}.{alias.name}".strip(".").split("."):
                module /= part
                yield from (f"{module}.py", f"{module}/__init__.py")


def written(nodes: list[ast.AST]) -> list[ast.AST]:
    """Return the nodes that are only printed, or name a file to write, even through a variable."""
    paths: list[ast.AST] = []
    for call in (node for node in nodes if isinstance(node, ast.Call)):
        function = ast.unparse(call.func).rpartition(".")[2]
        opens = function == "open" and re.search(r"'[wax][bt]?'", ast.unparse(call))
        if opens or WRITES.fullmatch(function):
            paths += call.args[:1] or call.keywords
        if opens or function in {"write_text", "write_bytes"}:  # These are a Path's own methods.
            paths.append(call.func)
        if function == "print":
            paths += [word for word in call.args if isinstance(word, ast.Constant)]
    variables = {node.id for path in paths for node in ast.walk(path) if isinstance(node, ast.Name)}
    assignments = [node for node in nodes if isinstance(node, ast.Assign)]
    paths += [line.value for line in assignments if ast.unparse(line.targets[0]) in variables]
    return [node for path in paths for node in ast.walk(path)]
