"""Finds the user's editor, and opens it in a way that keeps the checks live where it can."""

import os
import re
import shlex
import shutil
import subprocess
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from workbench.errors import WorkbenchError

_FALLBACKS = ("nano", "vim", "vi")
_WINDOWED = frozenset(
    "atom bbedit code codium cursor featherpad geany gedit gnome-text-editor kate kwrite mate "
    "mousepad neovide notepad notepad++ nvim-qt open pluma subl sublime_text windsurf xdg-open "
    "xed zed zeditor "
    "charm clion datagrip dataspell fleet goland idea intellij-idea phpstorm pycharm rider "
    "rubymine rustrover webstorm".split()
)
_VIMS = frozenset({"vim", "gvim", "mvim"})
_EMACSES = frozenset({"emacs", "emacsclient"})
# The flags that each takes, and what follows the file's name.
_GO_TO_LINE = {
    "emacs emacsclient geany gedit gvim joe kak micro mvim nano nvim vi vim": ("+{}", ""),
    "code codium cursor windsurf": ("--goto", ":{}"),
    "helix hx subl sublime_text zed zeditor": ("", ":{}"),
    "charm clion idea kate pycharm webstorm": ("--line {}", ""),
}
_PACKAGING = (
    r"^(com|dev|io|org)\.\w+\.|"
    r"(-(ce|community|eap|educational|gtk|insiders|oss|preview|professional|ultimate))*"
    r"(-?[0-9][0-9.]*)?(\.\w+)?$"
)
_SIDE_BY_SIDE_COLUMNS = 140


@dataclass(frozen=True)
class ExternalEditor:
    command: tuple[str, ...]
    suffix: str = ""

    @property
    def name(self) -> str:
        return Path(self.command[0]).name

    @property
    def has_window(self) -> bool:
        if self._family in _EMACSES:
            display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
            return bool(display) and not self._given(r"--?(nw|tty|no-window-system)|-[cqu]*t[cqu]*")
        if self._family in _VIMS:
            return (self._family != "vim" or self._given("-f?gf?")) and not self._given("-f?vf?")
        return self._family in _WINDOWED

    @property
    def _family(self) -> str:
        """`pycharm` for `pycharm-community` and `pycharm64.exe`."""
        return re.sub(_PACKAGING, "", self.name.lower())

    def _given(self, flag: str) -> bool:
        return any(re.fullmatch(flag, word) for word in self.command[1:])

    def at_line(self, line: int) -> "ExternalEditor":
        """If this editor is known to obey."""
        for names, (flags, suffix) in _GO_TO_LINE.items():
            if self._family in names.split():
                return ExternalEditor(
                    (*self.command, *flags.format(line).split()), suffix.format(line)
                )
        return self

    def open_beside(self, path: Path, failed: Callable[[str], None]) -> None:
        """The window is the user's, so it stays open when the workbench quits."""
        quiet = subprocess.DEVNULL
        try:
            child = subprocess.Popen(
                [*self.command, f"{path}{self.suffix}"],
                stdin=quiet,
                stdout=quiet,
                stderr=quiet,
                start_new_session=True,
            )
        except OSError as error:
            raise self._unstartable(error) from error

        def reap() -> None:
            if code := child.wait():
                failed(f"{self.name} ended with exit code {code}.")

        threading.Thread(target=reap, daemon=True).start()

    def open_in_split(self, path: Path, columns: int, pane: str | None) -> str | None:
        """The tmux pane that holds the editor (`pane`, if it still does), or None outside tmux."""
        if not os.environ.get("TMUX"):
            return None
        if pane and _tmux("select-pane", "-t", pane) is not None:
            return pane
        direction = "-h" if columns >= _SIDE_BY_SIDE_COLUMNS else "-v"
        here = ("-t", os.environ["TMUX_PANE"]) if "TMUX_PANE" in os.environ else ()
        # Given several words, tmux runs them without a shell; but a final `;` is its own syntax.
        words = [
            w[:-1] + "\\;" if w.endswith(";") else w
            for w in (*self.command, f"{path}{self.suffix}")
        ]
        return _tmux("split-window", direction, *here, "-P", "-F", "#{pane_id}", "--", *words)

    def run(self, path: Path) -> None:
        """Give it the terminal until it ends."""
        try:
            code = subprocess.call([*self.command, f"{path}{self.suffix}"])
        except OSError as error:
            raise self._unstartable(error) from error
        if code:
            raise WorkbenchError(f"{self.name} ended with exit code {code}.")

    def _unstartable(self, error: OSError) -> WorkbenchError:
        return WorkbenchError(f"Cannot start {self.name}: {error.strerror}. Press i to edit here.")


def find_editor() -> ExternalEditor:
    for variable in ("VISUAL", "EDITOR"):
        if not (setting := os.environ.get(variable, "").strip()):
            continue
        try:
            words = [setting] if shutil.which(setting) else shlex.split(setting)
        except ValueError as error:
            raise WorkbenchError(f"${variable} cannot be read: {error}.") from error
        if program := shutil.which(os.path.expanduser(words[0])):
            return ExternalEditor((os.path.abspath(program), *words[1:]))
        raise WorkbenchError(
            f"${variable} names {words[0]}, which was not found. Press i to edit here."
        )
    if program := next(filter(None, map(shutil.which, _FALLBACKS)), None):
        return ExternalEditor((program,))
    raise WorkbenchError("No editor was found. Set $EDITOR, or press i to edit here.")


def _tmux(*arguments: str) -> str | None:
    try:
        done = subprocess.run(["tmux", *arguments], capture_output=True, text=True, timeout=5)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else done.stdout.strip()
