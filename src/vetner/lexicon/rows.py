"""Reading a small table of terms, as a spreadsheet or a person saves it."""

import csv
from pathlib import Path

from vetner.errors import VetnerError
from vetner.files import numbered_lines, read_text
from vetner.text.fold import fold

# The headings that each column may have, folded.
HEADINGS = {
    "term": ("term", "terms", "text", "name", "word", "术语", "名称", "词语", "词条", "实体"),
    "label": ("label", "type", "标签", "类型", "类别"),
    "concept": ("concept", "概念", "标准名", "标准名称"),
    "frequency": ("frequency", "count", "词频", "频次"),
}
_COLUMNS = {heading: column for column, headings in HEADINGS.items() for heading in headings}
_SEPARATORS = "\t,;，；|"
_TITLE_LINES = 10


def read_rows(path: Path, columns: tuple[str, ...]) -> list[tuple[int, dict[str, str]]]:
    """Each row's line number and its fields by column: those that a heading row names, or else `columns` in order."""
    lines = ["" if line.startswith("# ") else line for _, line in numbered_lines(read_text(path))]
    # A comma in a few lines is part of a name (2,4-滴); a separator is in most.
    filled = [line for line in lines if line.strip()]
    separator = max(_SEPARATORS, key=lambda mark: sum(mark in line for line in filled))
    if path.suffix.lower() != ".csv" and 2 * sum(separator in line for line in filled) < len(filled):
        separator = "\t"
    reader = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True, strict=True)
    rows = []
    number = 1
    try:
        for row in reader:
            if any(fields := [" ".join(field.split()) for field in row]):
                rows.append((number, fields))
            number = reader.line_num + 1
    except csv.Error as error:
        raise VetnerError(f"{path}:{number}: this line cannot be read ({error}). Check its quotation marks.") from None

    has_heading = False
    for index, (_, fields) in enumerate(rows[:_TITLE_LINES]):
        named = tuple(_COLUMNS.get(fold(field), "") for field in fields)
        if "term" in named and (index == 0 or sum(map(bool, named)) > 1):
            columns, rows, has_heading = named, rows[index + 1 :], True
            break
    if not rows:
        raise VetnerError(f"{path}: it holds no terms. Write one on each line.")
    for number, fields in rows:
        if not fold("".join(fields[columns.index("term") :][:1])).strip() or any(fields[len(columns) :]):
            raise VetnerError(
                f"{path}:{number}: this line has no term, or too many fields. "
                f"Write {'one field under each heading' if has_heading else ', '.join(columns)}."
            )
    return [(number, dict(zip(columns, fields, strict=False))) for number, fields in rows]
