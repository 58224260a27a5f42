"""What `--html` does with the pages that are already in its folder."""

import shutil

from support import RIGHT


def test_stale_pages_go_and_edited_ones_are_kept_and_named(here):
    pages = here.path / "pages/students"
    here.submit_all(dict.fromkeys(["ann", "bob", "cy", "dee"], RIGHT), "--html", "pages")
    for name in ("ann", "cy"):
        page = pages / f"{name}.html"
        page.write_bytes(page.read_bytes().replace(b"</body>", b"Well done</body>"))
    shutil.copy(pages / "bob.html", pages / "saved.html")
    here.write("pages/students/own.html", "mine")
    for name in ("bob", "cy"):
        (here.path / f"class/{name}.py").unlink()
    for _ in range(2):
        text = here.grade(here.toy, "class", "--html", "pages").text
        assert {path.stem for path in pages.iterdir()} == {"ann", "ann-2", "cy", "dee", "own", "saved"}
        named = {path.stem for path in pages.iterdir() if f"{path.name} is not from this run" in text}
        assert named == {"ann", "cy", "own", "saved"}
    assert "Well done" in (pages / "ann.html").read_text()
    assert "students/ann-2.html" in (here.path / "pages/index.html").read_text()
