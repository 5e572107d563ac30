"""The routes that extract: from texts, and from a file."""

import io
import json
from functools import partial
from typing import Annotated, Any

from anyio import CapacityLimiter, to_thread
from fastapi import APIRouter, Form, Query, Request, Response, UploadFile

from vetner import results
from vetner.document import Document
from vetner.errors import VetnerError
from vetner.extraction import Extractor
from vetner.extraction.relations import check_labels, with_relations
from vetner.formats import ReadOptions, jsonl
from vetner.results import Format, Rows
from vetner.server.lanes import Lanes
from vetner.server.limits import Limits
from vetner.server.schemas import Documents, FileDocuments, Texts, documented, parse
from vetner.server.uploads import read_upload

_MEDIA_TYPES = {
    Format.JSONL: "application/x-ndjson",
    Format.CSV: "text/csv",
    Format.TSV: "text/tab-separated-values",
    Format.XLSX: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    Format.HTML: "text/html",
}
_DOWNLOADS: dict[int | str, dict[str, Any]] = {200: {"content": {name: {} for name in _MEDIA_TYPES.values()}}}
_READERS = 2
_NOTES_CHARACTERS = 500  # escaped, they must fit in what proxies allow for headers

FormatQuery = Annotated[Format | None, Query(alias="format", description="Answer with a file in this format.")]
RowsQuery = Annotated[Rows | None, Query(description="What a row of xlsx, csv or tsv is. Default: records.")]


def routes(extractor: Extractor, limits: Limits) -> APIRouter:
    router, lanes, readers = APIRouter(), Lanes(extractor), CapacityLimiter(_READERS)

    async def answer(
        documents: list[Document], relations: bool, form: Format | None, rows: Rows | None, notes: list[str] | None
    ) -> Response:
        if rows and form in (None, Format.JSONL, Format.HTML):
            raise VetnerError("rows is for spreadsheets. Add format=xlsx or format=csv.")
        if relations and (form is Format.HTML or rows not in (None, Rows.RELATIONS)):
            raise VetnerError("This output has no place for relations. Ask for JSON, or a spreadsheet without rows.")
        if relations := relations or rows is Rows.RELATIONS:
            check_labels(extractor.labels)
        rows = Rows.RELATIONS if relations else rows or Rows.RECORDS
        content = await lanes.extract(documents, partial(_render, form=form, rows=rows, notes=notes))
        if form is None:
            return Response(content, media_type="application/json")
        headers = {"content-disposition": f'attachment; filename="vetner.{form}"'}
        if notes:
            joined = " ".join(notes)
            headers["vetner-notes"] = json.dumps(joined[:_NOTES_CHARACTERS] + "…" * (len(joined) > _NOTES_CHARACTERS))
        return Response(content, headers=headers, media_type=_MEDIA_TYPES[form])

    @router.post("/extract", response_model=Documents, responses=_DOWNLOADS, openapi_extra=documented(Texts))
    async def extract(request: Request, form: FormatQuery = None, rows: RowsQuery = None) -> Response:
        """A document for each text, in order. Offsets count code points."""
        body = parse(await request.body(), Texts)
        limits.check(len(body.texts), sum(map(len, body.texts)))
        return await answer([*map(Document, body.texts)], body.relations, form, rows, None)

    @router.post("/extract/file", response_model=FileDocuments, responses=_DOWNLOADS)
    async def extract_file(
        file: UploadFile,
        column: Annotated[list[str] | None, Form(description="The columns that hold text.")] = None,
        sheet: Annotated[list[str] | None, Form(description="The sheets to read.")] = None,
        relations: Annotated[bool, Form()] = False,
        form: FormatQuery = None,
        rows: RowsQuery = None,
    ) -> Response:
        """A document for each row, line or page of a file. The end of its name gives its format."""
        options = ReadOptions(column or (), sheet or ())
        read = partial(read_upload, file.file, file.filename or "", options, limits)
        documents, notes = await to_thread.run_sync(read, limiter=readers)
        return await answer(documents, relations, form, rows, notes)

    return router


def _render(documents: list[Document], form: Format | None, rows: Rows, notes: list[str] | None) -> bytes:
    if rows is Rows.RELATIONS:
        documents = [*map(with_relations, documents)]
    if form is None:
        rest = "" if notes is None else f', "notes": {json.dumps(notes)}'
        return f'{{"documents": [{", ".join(map(jsonl.write, documents))}]{rest}}}'.encode()
    stream = io.BytesIO()
    results.write(documents, stream, form, rows)
    return stream.getvalue()
