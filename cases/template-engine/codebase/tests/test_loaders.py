import pytest

from stencil import ChainLoader, Environment, FileLoader, MemoryLoader, TemplateNotFound


class CountingLoader(MemoryLoader):
    def __init__(self, templates):
        super().__init__(templates)
        self.reads = []

    def read(self, name):
        self.reads.append(name)
        return super().read(name)


def test_the_least_recently_used_template_is_read_again():
    loader = CountingLoader({"a": "", "b": "", "c": ""})
    env = Environment(loader, cache_size=2)
    for name in "abacab":
        env.render(name)
    assert loader.reads == ["a", "b", "c", "b"]


def test_an_edit_to_an_included_template_shows_at_once(loader, render):
    for text in ("old", "new"):
        loader.save("footer", text)
        assert render("{% include 'footer' %}") == text


def test_a_deleted_template_is_gone(env, loader):
    loader.save("page", "text")
    env.render("page")
    loader.delete("page")
    with pytest.raises(TemplateNotFound):
        env.render("page")


def test_an_edited_file_is_read_again(tmp_path):
    env = Environment(FileLoader(tmp_path))
    for text in ("café", "coffee shop"):
        (tmp_path / "page.html").write_text(text, encoding="utf-8")
        assert env.render("page.html") == text


def test_files_outside_the_folder_are_not_found(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "notes.txt").write_text("notes")
    with pytest.raises(TemplateNotFound):
        Environment(FileLoader(tmp_path / "site")).render("../notes.txt")


def test_a_chain_prefers_its_first_loader():
    theme = MemoryLoader({"logo": "theme"})
    stock = MemoryLoader({"logo": "stock", "page": "[{% include 'logo' %}]"})
    assert Environment(ChainLoader(theme, stock)).render("page") == "[theme]"


def test_a_chain_follows_edits():
    stock = MemoryLoader()
    env = Environment(ChainLoader(MemoryLoader(), stock))
    for text in ("old", "new"):
        stock.save("logo", text)
        assert env.render("logo") == text


def test_a_chain_notices_a_new_override():
    theme = MemoryLoader()
    env = Environment(ChainLoader(theme, MemoryLoader({"logo": "stock"})))
    assert env.render("logo") == "stock"
    theme.save("logo", "theme")
    assert env.render("logo") == "theme"
