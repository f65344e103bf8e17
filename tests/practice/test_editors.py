import pytest

from workbench.errors import WorkbenchError
from workbench.practice.editors import Editor, find_editor


@pytest.fixture
def install(tmp_path, monkeypatch):
    folder = tmp_path / "my programs"
    folder.mkdir()
    monkeypatch.setenv("PATH", str(folder))

    def install(name):
        (folder / name).touch(0o755)
        return str(folder / name)

    return install


def test_visual_comes_before_editor_and_keeps_its_arguments(install, monkeypatch):
    monkeypatch.setenv("EDITOR", install("vi"))
    monkeypatch.setenv("VISUAL", "code --wait --profile 'my own'")
    code = install("code")
    assert find_editor().command == (code, "--wait", "--profile", "my own")


def test_an_unquoted_path_with_spaces_is_one_program(install, monkeypatch):
    monkeypatch.setenv("EDITOR", editor := install("my editor"))
    assert find_editor().command == (editor,)


def test_with_neither_set_a_common_editor_is_used_or_the_remedy_named(install):
    with pytest.raises(WorkbenchError, match=r"Set \$EDITOR, or press i"):
        find_editor()
    vi = install("vi")
    assert find_editor().command == (vi,)


def test_an_unclosed_quote_is_named(monkeypatch):
    monkeypatch.setenv("EDITOR", "vim 'oops")
    with pytest.raises(WorkbenchError, match="EDITOR cannot be read"):
        find_editor()


@pytest.mark.parametrize(
    ("command", "windowed"),
    [
        ("/bin/code -w", True),
        ("vim", False),
        ("vim -g", True),
        ("emacs", True),
        ("emacs -nw", False),
    ],
)
def test_which_editors_have_a_window_of_their_own(command, windowed, monkeypatch):
    monkeypatch.setenv("DISPLAY", ":0")
    assert Editor(tuple(command.split())).has_window is windowed


def test_only_editors_known_to_take_a_line_are_given_one():
    assert Editor(("/bin/vim", "-n")).at_line(21).command == ("/bin/vim", "-n", "+21")
    assert Editor(("/bin/mine",)).at_line(21).command == ("/bin/mine",)
