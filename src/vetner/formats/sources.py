"""Finding the files under a path, and choosing a reader for each. A reader is imported once a file needs it."""

from collections.abc import Iterator
from importlib import import_module
from os import PathLike
from pathlib import Path, PurePath
from typing import BinaryIO

from vetner.document import Document, Source
from vetner.errors import VetnerError
from vetner.files import as_text
from vetner.formats import jsonl
from vetner.formats.options import ReadOptions

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
# The module whose `read(stream, name, options)` takes each kind of file. Any other kind is text or JSON Lines.
_READERS = {
    suffix: module
    for module, suffixes in {
        "delimited": ".csv .tsv",
        "workbook": ".xlsx .xlsm .xls .et",
        "word": ".docx .docm",
        "webpage": ".html .htm .xhtml .shtml",
        "pdf": ".pdf",
        "ocr": ".png .jpg .jpeg .tif .tiff .bmp .webp .gif",
    }.items()
    for suffix in suffixes.split()
}
_REMEDIES = {
    suffix: remedy
    for remedy, suffixes in {
        "Save it as .docx": ".doc .wps .rtf .odt .mht .mhtml",
        "Save it as .xlsx": ".ods .xlsb .numbers",
        "Save it as PDF": ".ppt .pptx .caj .ofd .epub",
        "Save it as JPEG": ".heic",
        "Unpack it first": ".zip .rar .7z .gz",
    }.items()
    for suffix in suffixes.split()
}
_DEFAULTS = ReadOptions()


def read_texts(path: str | PathLike[str], options: ReadOptions = _DEFAULTS) -> Iterator[Document]:
    """Read a file or a folder, lazily: a document for each row, JSON line or page, or for each other file."""
    for file in list_files(Path(path)):
        try:
            stream = file.open("rb")
        except OSError as error:
            raise VetnerError(f"{file}: cannot read it ({error.strerror}). Check its permissions.") from None
        with stream:
            yield from read_stream(stream, str(file), options)


def read_stream(stream: BinaryIO, name: str, options: ReadOptions = _DEFAULTS) -> Iterator[Document]:
    """As `read_texts`, for an open file such as an upload. The end of `name` gives the format."""
    suffix = PurePath(name).suffix.lower()
    if suffix in _REMEDIES:
        raise VetnerError(f"{name}: vetner does not read {suffix} files. {_REMEDIES[suffix]}.")
    if not stream.seekable() or stream.tell():
        from shutil import copyfileobj
        from tempfile import TemporaryFile

        with TemporaryFile() as copy:
            copyfileobj(stream, copy)
            copy.seek(0)
            yield from read_stream(copy, name, options)
    elif suffix in _READERS:
        yield from import_module(f"vetner.formats.{_READERS[suffix]}").read(stream, name, options)
    else:
        yield from _read_text(stream, name, suffix, options)


def _read_text(stream: BinaryIO, name: str, suffix: str, options: ReadOptions) -> Iterator[Document]:
    with as_text(stream, name) as text:
        start = text.tell()
        is_json = suffix in JSON_SUFFIXES or jsonl.recognises(text.read(4096))
        text.seek(start)
        if is_json and options.columns:
            from vetner.formats.tables import read_objects

            yield from read_objects(jsonl.records(text, name), name, options.columns)
        elif is_json:
            yield from jsonl.read_lines(text, name, labelled=False)
        elif options.columns and not suffix:  # a table in a pipe
            from vetner.formats.delimited import read_lines

            yield from read_lines(text, name, options)
        else:
            yield Document(text.read(), id=name, origin=name, source=Source(name))


def list_files(path: Path) -> list[Path]:
    """The path itself or, for a folder, the files under it but for those that programs keep for themselves."""
    if not path.exists():
        raise VetnerError(f"{path}: there is no such file or folder. Check the path.")
    if not path.is_dir():
        return [path]
    files = []
    for folder, folders, names in path.walk(on_error=_refuse_folder):
        # A browser saves the scripts and icons of 猪瘟.html in 猪瘟_files.
        assets = {f"{PurePath(name).stem}_files" for name in names if name.lower().endswith((".html", ".htm"))}
        folders[:] = [name for name in folders if name not in assets and not _is_clutter(name)]
        files += [folder / name for name in names if not _is_clutter(name) and (folder / name).is_file()]
    if not files:
        raise VetnerError(f"{path}: this folder holds no files. Check the path.")
    return sorted(files, key=Path.as_posix)


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in ("thumbs.db", "desktop.ini", "__macosx")


def _refuse_folder(error: OSError) -> None:
    raise VetnerError(f"{error.filename}: cannot read this folder ({error.strerror}). Check its permissions.")
