"""Opening the graph's file. Each use has a connection of its own, so threads share nothing."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from vetner.errors import VetnerError

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"vetn")
_SCHEMA = Path(__file__).with_name("schema.sql")
_PATIENCE = 30  # seconds to wait for another program's write


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """A connection that sees the graph as it is at one moment."""
    with _connected(path, create=False) as connection:
        connection.execute("BEGIN")
        yield connection


@contextmanager
def writing(path: Path, *, create: bool) -> Iterator[sqlite3.Connection]:
    with _connected(path, create=create) as connection:
        # With a write-ahead log, look-ups go on during a build, and commits are cheap.
        connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
        connection.executescript("PRAGMA cache_size = -64000; PRAGMA temp_store = MEMORY")
        try:
            yield connection
        finally:
            # Back to a single file, which also opens in a read-only folder. While others have it open, the log stays.
            with suppress(sqlite3.OperationalError):
                connection.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")


@contextmanager
def transaction(connection: sqlite3.Connection) -> Iterator[None]:
    with connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


def files_of(path: Path) -> list[Path]:
    """The graph's file, and those that SQLite keeps beside it during a write."""
    return [Path(f"{path.resolve()}{suffix}") for suffix in ("", "-wal", "-shm", "-journal")]


@contextmanager
def _connected(path: Path, *, create: bool) -> Iterator[sqlite3.Connection]:
    missing = VetnerError(f"{path}: there is no graph here. Check the path, or make one with `vetner graph build`.")
    if path.is_dir() or not (create or path.exists()):
        raise missing
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path.absolute(), timeout=_PATIENCE, isolation_level=None)) as connection:
            if not _has_graph(connection, path):
                if not create:
                    raise missing
                marks = f"PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {FORMAT}"
                connection.executescript(f"BEGIN IMMEDIATE; {_SCHEMA.read_text('utf-8')} {marks}; COMMIT")
            yield connection
    except sqlite3.DatabaseError as error:
        match getattr(error, "sqlite_errorcode", 0) & 0xFF:
            case sqlite3.SQLITE_NOTADB:
                raise _foreign(path) from None
            case sqlite3.SQLITE_CORRUPT:
                remedy = "Restore a copy, or build it again under another name"
            case sqlite3.SQLITE_BUSY:
                remedy = "Another program is writing to it: try again when that has finished"
            case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_FULL | sqlite3.SQLITE_IOERR:
                remedy = "Check its permissions and the free space"
            case _:
                raise
        raise VetnerError(f"{path}: {error}. {remedy}.") from None


def _has_graph(connection: sqlite3.Connection, path: Path) -> bool:
    """False if the database is empty. Anything else that this release cannot read is refused."""
    application, version, tables = connection.execute(
        "SELECT *, (SELECT count(*) FROM sqlite_master) FROM pragma_application_id, pragma_user_version"
    ).fetchone()
    if application != _APPLICATION_ID:
        # SQLite takes a file of one byte for an empty database.
        if tables or path.stat().st_size:
            raise _foreign(path)
        return False
    if version > FORMAT:
        raise VetnerError(f"{path}: this graph has format {version}, and this release reads {FORMAT}. Upgrade vetner.")
    return True


def _foreign(path: Path) -> VetnerError:
    return VetnerError(f"{path}: this file is not a vetner graph. Give another path for the graph.")
