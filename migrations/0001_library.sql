-- Paths are the system's own bytes. Ids are never used twice, so a stale id finds nothing.

-- What the user decided, and what is needed to find its documents again ------------------------

CREATE TABLE folders (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    path    BLOB NOT NULL UNIQUE,
    options TEXT NOT NULL,              -- JSON
    -- Tells this folder from another disk's at the same path. NULL accepts what is there next.
    identity INTEGER,
    offline INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A document with decisions stays when its last file goes, and waits for its return.
CREATE TABLE documents (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    hash        BLOB NOT NULL UNIQUE,
    -- Hashed word pairs that recognise an edited version. Only documents with decisions have one.
    sketch      BLOB,
    -- The file that it last left.
    last_path   BLOB,
    last_key    INTEGER,
    -- The earlier version whose id it takes, if that has no file left when the update ends.
    predecessor INTEGER
) STRICT;
CREATE INDEX documents_by_last_path ON documents (last_path) WHERE sketch IS NOT NULL;
CREATE INDEX documents_by_last_key ON documents (last_key) WHERE sketch IS NOT NULL;
CREATE INDEX documents_by_predecessor ON documents (predecessor) WHERE predecessor IS NOT NULL;

-- Decisions name tags by their spelling, never by a computed key or id: see curation/decisions.rs.
CREATE TABLE decisions (
    kind        TEXT NOT NULL,
    document_id INTEGER REFERENCES documents ON UPDATE CASCADE ON DELETE CASCADE,
    subject     TEXT NOT NULL,          -- the name in lower case
    name        TEXT NOT NULL,
    value       TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX decisions_once ON decisions (kind, subject, ifnull(document_id, 0));
CREATE INDEX decisions_by_document ON decisions (document_id);

-- The settings, and small notes of the indexer, as JSON.
CREATE TABLE state (
    name  TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

-- What can be computed again --------------------------------------------------------------------

-- Counts writes, so that every process knows when its catalogue is out of date.
CREATE TABLE revisions (
    documents INTEGER NOT NULL,
    labels    INTEGER NOT NULL
) STRICT;
INSERT INTO revisions VALUES (0, 0);

CREATE TABLE files (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    folder_id   INTEGER NOT NULL REFERENCES folders ON DELETE CASCADE,
    document_id INTEGER NOT NULL REFERENCES documents ON UPDATE CASCADE,
    path        BLOB NOT NULL UNIQUE,
    size        INTEGER NOT NULL,
    modified    INTEGER NOT NULL,       -- nanoseconds since 1970
    changed     INTEGER NOT NULL,
    key         INTEGER NOT NULL        -- the same after a rename
) STRICT;
CREATE INDEX files_by_document ON files (document_id);

-- What reading a document gave. New text is a new row, so all that was made of the old goes with it.
CREATE TABLE contents (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id    INTEGER NOT NULL UNIQUE REFERENCES documents ON UPDATE CASCADE ON DELETE CASCADE,
    reader_version INTEGER NOT NULL,
    format         TEXT NOT NULL,
    title          TEXT,
    author         TEXT,
    date           TEXT,
    language       TEXT NOT NULL,
    words          INTEGER NOT NULL,
    pages          INTEGER,
    ocr            TEXT CHECK (ocr IN ('wanted', 'done')),
    problem_code   TEXT,
    problem        TEXT,
    retry          INTEGER NOT NULL     -- whether the next update reads it again
) STRICT;

CREATE TABLE texts (
    content_id INTEGER PRIMARY KEY REFERENCES contents ON DELETE CASCADE,
    text       BLOB NOT NULL            -- postcard, then LZ4
) STRICT;

-- Holds words already split and folded by search/tokens.rs.
-- A content's row has its id. A file's name has a row of its own, 2^32 + the file's id, so that a
-- rename indexes no text again.
CREATE VIRTUAL TABLE search USING fts5 (
    body, compounds, title, author, name,
    content = '', contentless_delete = 1, prefix = 3, tokenize = "ascii tokenchars '+#'"
);
INSERT INTO search (search, rank) VALUES ('hashsize', 16777216), ('automerge', 8);

-- The words of `search`, for finding plurals and spellings. May keep words that have gone.
CREATE TABLE words (word TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

CREATE TRIGGER content_deleted AFTER DELETE ON contents BEGIN
    DELETE FROM search WHERE rowid = old.id;
END;

CREATE TRIGGER file_deleted AFTER DELETE ON files BEGIN
    DELETE FROM search WHERE rowid = 4294967296 + old.id;
    UPDATE documents SET last_path = old.path, last_key = old.key WHERE id = old.document_id;
END;

CREATE TABLE extractions (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    content_id INTEGER NOT NULL UNIQUE REFERENCES contents ON DELETE CASCADE,
    recipe     INTEGER NOT NULL,        -- a hash of the method, its options and the model
    extraction BLOB NOT NULL            -- postcard
) STRICT;
CREATE INDEX extractions_by_recipe ON extractions (recipe, content_id);

CREATE TABLE vectors (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    content_id INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
    passages   INTEGER NOT NULL,        -- 0: the one vector of the whole document
    model      INTEGER NOT NULL,        -- a hash of the model's id
    vectors    BLOB NOT NULL,           -- postcard
    UNIQUE (content_id, passages)
) STRICT;
CREATE INDEX vectors_by_model ON vectors (model, passages, content_id);

CREATE TABLE automatic_tags (
    name     TEXT NOT NULL,
    variants BLOB NOT NULL,             -- postcard: the keys of the keyphrases that it stands for
    contents BLOB NOT NULL              -- postcard: content ids with weights
) STRICT;

CREATE TABLE map (
    places BLOB NOT NULL                -- postcard: content ids with x and y
) STRICT;

CREATE TABLE topics (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    position INTEGER NOT NULL,
    name     TEXT NOT NULL,
    parent   INTEGER,                   -- the position of its parent
    contents BLOB NOT NULL              -- postcard: content ids, with those of its sub-topics
) STRICT;
