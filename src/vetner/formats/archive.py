"""The zip file that holds a workbook or a Word document."""

from typing import BinaryIO
from zipfile import ZipFile

from vetner.files import check_size


def open_archive(stream: BinaryIO, limit: int) -> ZipFile:
    archive = ZipFile(stream)
    parts = [part for part in archive.infolist() if part.filename.lower().endswith((".xml", ".rels"))]
    check_size(sum(part.file_size for part in parts), limit, "unpacks to")
    return archive
