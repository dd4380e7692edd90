"""Writes the site: the page, its files, the lessons and the engine."""

import hashlib
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic_core import to_json

from app import assets, links, page
from app.i18n import LANGUAGES
from app.session import lessons
from app.site.engine import write_engine
from bpengine import InputError

# What a site consists of. Anything else in its folder is left alone.
ENTRIES = ("engine", "static", "lessons", "lessons.json", ".nojekyll", "index.html")
MARK = "engine/*/core.bin"


def write_site(folder: Path, public_url: str | None = None) -> None:
    """Replaces an earlier site there, but only once the new one is whole."""
    public_url = public_url and links.base(public_url)
    taken = [name for name in ENTRIES if (folder / name).exists() and name != ".nojekyll"]
    if taken and not any(folder.glob(MARK)):
        raise InputError(
            "Cannot write the site to {path}: its {name} would be lost. Choose another folder.",
            path=str(folder),
            name=taken[0],
        )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as temporary:
            _fill(new := Path(temporary), public_url)
            for name in ENTRIES:
                if (folder / name).is_dir():
                    shutil.rmtree(folder / name)
                (new / name).replace(folder / name)
    except OSError as error:
        raise InputError(
            "Cannot write {path}: {reason}.", path=str(folder), reason=error.strerror or ""
        ) from None


def _fill(folder: Path, public_url: str | None) -> None:
    write_engine(engine := folder / "engine" / "new")
    files = {
        file.relative_to(engine).as_posix(): file.read_bytes()
        for file in sorted(engine.rglob("*"))
        if file.is_file()
    }
    # Named by its content, so that a browser's cache never mixes two versions.
    engine = engine.rename(engine.with_name(hashlib.sha256(b"".join(files.values())).hexdigest()[:12]))
    site = {
        "engine": f"engine/{engine.name}/",
        "bytes": sum(len(files[f"{name}.bin"]) for name in ("wasm", "stdlib", "core")),
    }
    written = {
        **{f"static/{name}": file.read_bytes() for name, file in assets.every_file().items()},
        **{f"lessons/{name}.toml": lessons.shipped(name) for name in lessons.SHIPPED},
        "lessons.json": to_json(lessons.titles()),
        "index.html": page.render("site.js", LANGUAGES, site=site, publicUrl=public_url).encode(),
        # Or GitHub Pages would leave out the files whose names begin with an underscore.
        ".nojekyll": b"",
    }
    for name, content in written.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
