-- Format 1. Users keep these files: a change here needs a new version, and an upgrade from each earlier one.

CREATE TABLE sources (
    id INTEGER PRIMARY KEY,
    name TEXT UNIQUE,  -- given last, when the source takes the place of an older one
    documents INTEGER NOT NULL DEFAULT 0,
    evidence INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE sentences (
    id INTEGER PRIMARY KEY,
    source INTEGER NOT NULL,
    ordinal INTEGER NOT NULL,  -- of its document in the source
    document TEXT,             -- that document's id, if the source gives one
    sheet TEXT,
    "row" INTEGER,
    page INTEGER,
    start INTEGER NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX sentences_by_source ON sentences (source);

CREATE TABLE nodes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    label TEXT NOT NULL,
    name TEXT NOT NULL,
    terms TEXT NOT NULL,  -- a JSON list: what an edge to this node adds to `postings`
    UNIQUE (name, label)
);

CREATE TABLE aliases (
    id INTEGER PRIMARY KEY,
    node INTEGER NOT NULL,
    text TEXT NOT NULL,
    folded TEXT NOT NULL,
    UNIQUE (node, text)
);
CREATE INDEX aliases_by_folded ON aliases (folded);

CREATE TABLE alias_uses (
    source INTEGER NOT NULL,
    alias INTEGER NOT NULL,
    PRIMARY KEY (source, alias)
) WITHOUT ROWID;
CREATE INDEX alias_uses_by_alias ON alias_uses (alias);

CREATE TABLE edges (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    head INTEGER NOT NULL,
    relation TEXT NOT NULL,
    tail INTEGER NOT NULL,
    documents INTEGER NOT NULL DEFAULT 0,
    evidence INTEGER NOT NULL DEFAULT 0,
    UNIQUE (head, tail)
);
CREATE INDEX edges_by_head ON edges (head, relation, documents DESC);
CREATE INDEX edges_by_tail ON edges (tail, relation, documents DESC);

CREATE TABLE degrees (
    node INTEGER NOT NULL,
    relation TEXT NOT NULL,
    edges INTEGER NOT NULL,
    PRIMARY KEY (node, relation)
) WITHOUT ROWID;

CREATE TRIGGER edge_added AFTER INSERT ON edges BEGIN
    INSERT INTO degrees VALUES (new.head, new.relation, 1), (new.tail, new.relation, 1)
    ON CONFLICT DO UPDATE SET edges = edges + 1;
END;

CREATE TABLE evidence (
    sentence INTEGER NOT NULL,
    edge INTEGER NOT NULL,
    start INTEGER NOT NULL,
    "end" INTEGER NOT NULL,
    head_start INTEGER NOT NULL,
    head_end INTEGER NOT NULL,
    score REAL NOT NULL,
    hypothetical INTEGER NOT NULL,
    PRIMARY KEY (sentence, edge, start)
) WITHOUT ROWID;
CREATE INDEX evidence_by_edge ON evidence (edge, hypothetical, score DESC);

-- The index that `match` reads: how often a term occurs in the signs, or hosts, that documents give a disease.
CREATE TABLE postings (
    term TEXT NOT NULL,
    disease INTEGER NOT NULL,
    weight INTEGER NOT NULL,
    PRIMARY KEY (term, disease)
) WITHOUT ROWID;
CREATE INDEX postings_by_weight ON postings (term, weight DESC);

CREATE TABLE terms (
    term TEXT PRIMARY KEY,
    diseases INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TRIGGER posting_added AFTER INSERT ON postings BEGIN
    INSERT INTO terms VALUES (new.term, 1) ON CONFLICT DO UPDATE SET diseases = diseases + 1;
END;

-- What has lost its last support goes.
CREATE TRIGGER posting_emptied AFTER UPDATE ON postings WHEN new.weight = 0 BEGIN
    DELETE FROM postings WHERE term = new.term AND disease = new.disease;
    UPDATE terms SET diseases = diseases - 1 WHERE term = new.term;
    DELETE FROM terms WHERE term = new.term AND diseases = 0;
END;

CREATE TRIGGER edge_emptied AFTER UPDATE ON edges WHEN new.evidence = 0 BEGIN
    DELETE FROM edges WHERE id = new.id;
    UPDATE degrees SET edges = edges - 1 WHERE node IN (new.head, new.tail) AND relation = new.relation;
    DELETE FROM degrees WHERE node IN (new.head, new.tail) AND edges = 0;
END;

CREATE TRIGGER alias_unused AFTER DELETE ON alias_uses
WHEN NOT EXISTS (SELECT 1 FROM alias_uses WHERE alias = old.alias) BEGIN
    DELETE FROM aliases WHERE id = old.alias;
END;

CREATE TRIGGER node_unnamed AFTER DELETE ON aliases
WHEN NOT EXISTS (SELECT 1 FROM aliases WHERE node = old.node) BEGIN
    DELETE FROM nodes WHERE id = old.node;
END;
