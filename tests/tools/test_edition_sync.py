from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tools.chapters import read, write
from tools.edition import edition_path, stale
from tools.sync_cells import sync_chapter


def test_code_is_carried_over_and_changed_prose_is_flagged_but_kept(tmp_path):
    path = tmp_path / "01.ipynb"
    edition_path(path).parent.mkdir()
    cells = [new_markdown_cell("Hello"), new_code_cell('setup("en")'), new_code_cell("1")]
    english = new_notebook(cells=cells)
    write(english, path)
    sync_chapter(path)
    japanese = read(edition_path(path))
    assert stale(english, japanese) == [0] and japanese.cells[1].source == 'setup("ja")'

    japanese.cells[0].source = "こんにちは"
    for cell in japanese.cells[1:]:
        cell.outputs = [new_output("stream", text="saved")]
    write(japanese, edition_path(path))
    sync_chapter(path, translated=True)
    assert stale(english, read(edition_path(path))) == []

    english.cells[0].source, english.cells[2].source = "Goodbye", "2"
    write(english, path)
    sync_chapter(path)
    japanese = read(edition_path(path))
    assert stale(english, japanese) == [0]
    assert [cell.source for cell in japanese.cells] == ["こんにちは", 'setup("ja")', "2"]
    assert [len(cell.outputs) for cell in japanese.cells[1:]] == [1, 0]
