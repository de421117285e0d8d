"""The regression-course command: its options, and the server that it starts."""

import json
import runpy
import sys
from pathlib import Path
from unittest.mock import Mock
from urllib.error import HTTPError

import pytest
from serving import serve
from traitlets.config import Config

from course_tools import PACKAGE
from course_tools.options import parse


@pytest.mark.parametrize(
    ("line", "folder", "passed_on"),
    [
        ("", "my-course", ""),
        ("mine", "mine", ""),
        ("--port 9999", "my-course", "--port 9999"),
        ("--port=9999", "my-course", "--port=9999"),
        ("--port 9999 mine", "mine", "--port 9999"),
        ("--port=9999 mine", "mine", "--port=9999"),
        ("mine --port 9999", "mine", "--port 9999"),
        ("--no-browser mine --ip 127.0.0.1", "mine", "--no-browser --ip 127.0.0.1"),
        ("-y mine", "mine", "-y"),
        ("--custom-css mine", "mine", "--custom-css"),
        ("--ServerApp.base_url mine", "my-course", "--ServerApp.base_url mine"),
        ("--no-solutions mine --copy-only", "mine", ""),
        ("--from theirs --lessons 1-3 mine", "mine", ""),
        ("2027 --lessons 2", "2027", ""),
        ("--lessons 2 2027-spring", "2027-spring", ""),
        ("--lessons 2 ./4", "4", ""),
        ("--lessons 2 --port 9999", "my-course", "--port 9999"),
        ("mine --include a.csv b.csv --no-browser", "mine", "--no-browser"),
    ],
)
def test_folder_is_told_from_jupyterlab_options(line, folder, passed_on):
    options = parse(line.split())
    assert (options.folder, options.lab_options) == (Path.cwd() / folder, passed_on.split())


def test_two_folders_are_refused(capsys):
    with pytest.raises(SystemExit):
        parse(["my", "course"])
    assert "one FOLDER" in capsys.readouterr().err


@pytest.mark.parametrize(
    "typo",
    ["--no-solution", "--no_solutions", "--nosolutions", "-no-solutions", "--No-Solutions",
     "–no-solutions", "--no-solution=1", "--without-solutions", "--no.solutions"],
)  # fmt: skip
def test_a_mistyped_no_solutions_is_refused(typo, capsys):
    with pytest.raises(SystemExit):
        parse([typo, "--copy-only"])
    assert "Did you mean --no-solutions?" in capsys.readouterr().err


@pytest.mark.parametrize("line", ["--no", "--student", "--form mine", "--copy_only"])
def test_any_unknown_option_is_refused(line, capsys):
    with pytest.raises(SystemExit):
        parse(line.split())
    assert f"no option {line.split()[0]}" in capsys.readouterr().err


def test_lessons_are_numbers_and_ranges():
    assert parse(["--lessons", "0-2, 05"]).lessons == {0, 1, 2, 5}


@pytest.mark.parametrize("text", ["", "two", "3-1", "1-", "1,,2"])
def test_other_lessons_are_refused(text, capsys):
    with pytest.raises(SystemExit):
        parse(["--lessons", text])
    assert "such as 2 or 0-3,5" in capsys.readouterr().err


@pytest.mark.parametrize("line", ["--lessons 2 4", "--lessons=2 4-6", "mine --lessons 2 ,4"])
def test_a_second_lesson_is_not_taken_for_a_folder(line, capsys):
    with pytest.raises(SystemExit):
        parse(line.split())
    assert "with commas" in capsys.readouterr().err


def test_kernel_messages_are_sent_at_once(monkeypatch):
    file = str(PACKAGE / "jupyter/jupyter_server_config.py")
    config = runpy.run_path(file, {"get_config": Config})["c"]
    connection = config.ServerApp.kernel_websocket_connection_class
    monkeypatch.setattr(connection.__base__, "connect", lambda self: "connected")
    monkeypatch.setattr(connection, "websocket_handler", Mock())
    assert connection().connect() == "connected"
    connection.websocket_handler.set_nodelay.assert_called_once_with(True)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """The real command, for a user with settings of their own and another kernel named python3."""
    home = tmp_path_factory.mktemp("home")
    kernel = home / "JUPYTER_DATA_DIR/kernels/python3"
    kernel.mkdir(parents=True)
    spec = {"argv": ["another-python"], "display_name": "Other", "language": "python"}
    (kernel / "kernel.json").write_text(json.dumps(spec))
    (home / "jupyter_server_config.json").write_text('{"ServerApp": {"base_url": "/mine/"}}')
    command = [sys.executable, "-c", "from course_tools.launch import main; main()"]
    settings = {"JUPYTER_CONFIG_PATH": str(home), "JUPYTER_PREFER_ENV_PATH": "0"}
    with serve([*command, home / "my course", "--lessons", "2-3"], home, settings) as server:
        yield server


def test_the_address_is_the_folders_first_lesson_under_the_users_own_settings(lab):
    assert "/mine/lab/tree/02_batch_gradient_descent.ipynb?token=" in lab.address
    assert lab.api("contents/02_batch_gradient_descent.ipynb")["type"] == "notebook"


def test_the_token_is_required(lab):
    with pytest.raises(HTTPError, match="403") as refusal:
        lab.api("contents", token="wrong")
    refusal.value.close()


def test_the_kernel_is_this_python(lab):
    python = lab.api("kernelspecs")["kernelspecs"]["python3"]["spec"]["argv"][0]
    assert python == "python" or Path(python).samefile(sys.executable)  # "python" is the server's


def test_the_server_starts_with_the_extension_and_no_warning_about_its_hook(lab):
    printed = lab.log.read_text("utf-8")
    assert "course_tools.server | extension was successfully loaded" in printed
    assert "pre_save_hook" not in printed
