"""No quiz gives its answer away, and no handout gives away the homework."""

import ast
import re
from collections import Counter
from itertools import takewhile
from typing import NamedTuple

import pytest
from lessons import NUMBERS, cells, python_blocks, tagged
from scipy.stats import binomtest

WITH_HOMEWORK = range(2, 7)
HEDGE = r"perhaps|probably|possibly|likely|maybe|may|might|cannot tell|depends|necessarily"
ABSOLUTE = r"always|never|only|must|every|all|none|nothing"


class Option(NamedTuple):
    letter: str
    text: str
    right: bool


def questions(number):
    """Return each question of a lesson as a list of options."""
    pattern = r"<summary>\((\w)\) (.+?)</summary>\s*(Right\.)?"
    return [
        [Option(letter, text, bool(right)) for letter, text, right in re.findall(pattern, source)]
        for source in tagged(number, "quiz")
    ]


def uses(words, option):
    return re.search(rf"\b({words})\b", option.text, re.IGNORECASE)


@pytest.mark.parametrize("number", NUMBERS[1:])
def test_length_gives_no_answer_away(number):
    longest = shortest = 0
    for options in questions(number):
        (right,) = [len(option.text) for option in options if option.right]
        wrong = [len(option.text) for option in options if not option.right]
        assert max(right, *wrong) <= 1.5 * min(right, *wrong) + 5, options
        longest += right > max(wrong)
        shortest += right < min(wrong)
    assert longest <= 1 and shortest <= 1


def test_position_gives_no_answer_away():
    course = Counter()
    for number in NUMBERS[1:]:
        letters = Counter(o.letter for options in questions(number) for o in options if o.right)
        assert len(letters) >= 2 and max(letters.values()) <= 2, f"lesson {number}: {letters}"
        course += letters
    assert max(course.values()) <= 2 * min(course[letter] for letter in "abc"), course


@pytest.mark.parametrize("words", [HEDGE, ABSOLUTE], ids=["hedges", "absolutes"])
def test_wording_gives_no_answer_away(words):
    """Choosing, or avoiding, the options with such a word must do no better than luck."""
    options = [o for number in NUMBERS[1:] for question in questions(number) for o in question]
    marked = [o for o in options if uses(words, o)]
    luck = sum(o.right for o in options) / len(options)
    if marked:
        assert binomtest(sum(o.right for o in marked), len(marked), luck).pvalue > 0.1, marked


@pytest.mark.parametrize("number", NUMBERS[1:])
def test_a_lessons_hedged_options_are_not_all_right(number):
    hedged = [o for question in questions(number) for o in question if uses(HEDGE, o)]
    assert len(hedged) < 2 or not all(option.right for option in hedged), hedged


def tags(cell):
    return set(cell.metadata.get("tags", []))


def homework(number):
    """Return the cells from the heading "Homework" up to "Read on"."""
    (start,) = [i for i, cell in enumerate(cells(number)) if cell.source.startswith("## Homework")]
    return list(takewhile(lambda c: not c.source.startswith("## Read on"), cells(number)[start:]))


@pytest.mark.parametrize("number", WITH_HOMEWORK)
def test_the_homework_is_a_solver_and_two_problems_on_paper(number):
    prose = "\n".join(cell.source for cell in cells(number) if cell.cell_type == "markdown")
    assert re.findall(r"^## (.+)", prose, re.MULTILINE)[-3:] == ["Recap", "Homework", "Read on"]
    section = homework(number)
    kinds = [tags(cell) for cell in section if tags(cell) - {"notebook-only"}]
    assert kinds == [{"exercise"}, {"hint"}, {"solution"}, *[{"solution", "pencil"}] * 2]
    assert any("### On paper" in cell.source for cell in section)


def calculations(source):
    """Return the statements that calculate something, with every variable called `_`."""
    found = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Assign | ast.AugAssign | ast.Return) and node.value:
            parts = list(ast.walk(node.value))
            for part in parts:
                if isinstance(part, ast.Name):
                    part.id = "_"
            if any(isinstance(part, ast.BinOp) for part in parts):
                found.add(ast.unparse(node.value))
    return found


def test_renaming_does_not_make_a_calculation_new():
    assert calculations("g = X.T @ (X @ b - y)") == calculations("return A.T@(A@w - t)  # note")
    assert calculations("g = X.T @ (X @ b - y)") != calculations("g = X.T @ (X @ b - y) + lam * b")


@pytest.mark.parametrize("number", WITH_HOMEWORK)
def test_a_handout_lacks_the_key_lines_of_the_homeworks_solver(number):
    (solution,) = [cell for cell in homework(number) if tags(cell) == {"solution"}]
    solver = ast.unparse(ast.parse(python_blocks(solution.source)[0]).body[0])
    handout = [c for lesson in NUMBERS for c in cells(lesson) if "solution" not in tags(c)]
    in_view = set()
    for cell in handout:
        for source in [cell.source] if cell.cell_type == "code" else python_blocks(cell.source):
            in_view |= calculations(source)
    prose = "".join("".join(c.source.split()) for c in handout if c.cell_type == "markdown")
    written = {
        line.split(" = ")[-1].replace(" ", "")
        for line in solver.splitlines()
        if re.match(r" +\w+ = ", line) and calculations(line.strip()) - in_view
    }
    assert calculations(solver) - in_view, "every line can be copied from a cell"
    assert not written or any(line not in prose for line in written), "the prose spells it out"
