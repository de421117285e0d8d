"""Every picture that a lesson draws, live or static, against the one stored in its notebook."""

import io
import os
import sys
from base64 import b64decode

import numpy as np
import pytest
import refresh
from lessons import LESSONS, NUMBERS, ROOT, cells, run
from PIL import Image

EVIDENCE = ROOT / "build/pictures"
NOTICEABLE = 20  # of 255, in any colour channel


def stored_pictures(number):
    """Return a list for each code cell, of its PNGs."""
    return [
        [b64decode(o.data["image/png"]) for o in cell.outputs if "image/png" in o.get("data", {})]
        for cell in cells(number)
        if cell.cell_type == "code"
    ]


def difference(stored, fresh):
    """Say how two PNGs differ, or return None if they look the same."""
    old, new = (Image.open(io.BytesIO(png)).convert("RGB") for png in (stored, fresh))
    if old.size != new.size:
        return f"its size was {old.size}, and is {new.size}"
    changed = np.abs(np.asarray(old, int) - np.asarray(new, int)).max(axis=2) > NOTICEABLE
    return f"{changed.sum()} pixels differ" if changed.any() else None


def compare(lesson, stored, fresh):
    """Fail or skip if any cell's pictures differ, and leave both of each pair in EVIDENCE."""
    for file in EVIDENCE.glob(f"{lesson}-*.png"):
        file.unlink()
    faults = []
    for cell, (olds, news) in enumerate(zip(stored, fresh, strict=True), start=1):
        assert len(olds) == len(news), f"Code cell {cell} has lost or gained a picture."
        for count, (old, new) in enumerate(zip(olds, news, strict=True), start=1):
            if how := difference(old, new):
                name = f"{lesson}-cell{cell}-{count}"
                EVIDENCE.mkdir(parents=True, exist_ok=True)
                (EVIDENCE / f"{name}-stored.png").write_bytes(old)
                (EVIDENCE / f"{name}-fresh.png").write_bytes(new)
                faults.append(f"Code cell {cell}: {how}. See {EVIDENCE / name}-*.png")
    if not faults:
        return
    comparable = refresh.drawn_with() == refresh.INSTALLED and sys.platform == "linux"
    if not (comparable or os.environ.get("REQUIRE_PICTURES")):
        pytest.skip(
            f"'{refresh.INSTALLED}' on {sys.platform} draws other pixels. The stored pictures are "
            f"checked with '{refresh.drawn_with()}' on linux."
        )
    pytest.fail(
        "\n".join([*faults, "If the change is intended, `make refresh` stores it."]), pytrace=False
    )


@pytest.mark.parametrize("number", NUMBERS)
def test_a_lesson_draws_the_pictures_that_it_stores(number):
    compare(LESSONS[number].stem, stored_pictures(number), run(number).pictures)


def test_the_pinned_matplotlib_is_the_one_that_signed_the_static_plots():
    pngs = [png for number in NUMBERS for cell in stored_pictures(number) for png in cell]
    signatures = {Image.open(io.BytesIO(png)).info.get("Software") for png in pngs} - {None}
    versions = {text.split(",")[0].replace("Matplotlib version", "") for text in signatures}
    assert versions == {refresh.drawn_with().split()[0].removeprefix("matplotlib==")}


def square(dot):
    image, file = Image.new("RGB", (9, 9), "white"), io.BytesIO()
    image.putpixel((4, 4), dot)
    image.save(file, "png")
    return file.getvalue()


@pytest.mark.parametrize(
    ("other_matplotlib", "required", "outcome"),
    [(False, "", pytest.fail), (True, "", pytest.skip), (True, "1", pytest.fail)],
)
def test_one_changed_pixel_fails_unless_another_matplotlib_may_be_excused(
    other_matplotlib, required, outcome, tmp_path, monkeypatch
):
    monkeypatch.setitem(globals(), "EVIDENCE", tmp_path)
    monkeypatch.setattr(refresh, "INSTALLED", "other" if other_matplotlib else refresh.drawn_with())
    monkeypatch.setattr(sys, "platform", "linux")
    monkeypatch.setenv("REQUIRE_PICTURES", required)
    black, blue = square((0, 0, 0)), square((0, 0, 21))
    with pytest.raises((pytest.fail.Exception, pytest.skip.Exception)) as caught:
        compare("lesson", [[], [black]], [[], [blue]])
    assert caught.type is outcome.Exception
    assert [file.read_bytes() for file in sorted(tmp_path.iterdir())] == [blue, black]
    compare("lesson", [[], [black]], [[], [square((20, 20, 20))]])
    assert not list(tmp_path.iterdir())


def test_another_matplotlib_refreshes_all_notebooks_and_the_pin_or_nothing(tmp_path, monkeypatch):
    (tmp_path / "notebooks").mkdir()
    files = first, second, pin = [
        tmp_path / n for n in ("notebooks/a.ipynb", "notebooks/b.ipynb", "pin")
    ]
    for file in files:
        file.write_text("old")

    def executed(path):
        if path.read_text() == "broken":
            raise ValueError("A cell complained.")
        return "new"

    for name, value in {"ROOT": tmp_path, "PIN": pin, "executed": executed}.items():
        monkeypatch.setattr(refresh, name, value)
    assert refresh.main([str(first)]) == 1
    second.write_text("broken")
    assert refresh.main([]) == 1
    assert first.read_text() == pin.read_text() == "old"
    second.write_text("old")
    assert refresh.main([]) == 0
    assert [file.read_text().strip() for file in files] == ["new", "new", refresh.INSTALLED]
    first.write_text("old")
    assert refresh.main([str(first)]) == 0
    assert first.read_text() == "new"
