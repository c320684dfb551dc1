-- Library format 2. docs/architecture.md describes the table groups.
-- Paths are the system's own bytes. Ids are never reused, so a stale id finds nothing.
--
-- The tables of format 1 are renamed to format1_*, and store/src/migration.rs moves their rows and drops them.

DROP TRIGGER content_deleted;
DROP TRIGGER file_deleted;
DROP TABLE search;
DROP TABLE words;
DROP TABLE revisions;
DROP INDEX documents_by_last_path;
DROP INDEX documents_by_predecessor;
DROP INDEX decisions_by_document;
DROP INDEX vectors_by_model;
ALTER TABLE documents RENAME TO format1_documents;
ALTER TABLE decisions RENAME TO format1_decisions;
ALTER TABLE contents RENAME TO format1_contents;
ALTER TABLE extractions RENAME TO format1_extractions;
ALTER TABLE vectors RENAME TO format1_vectors;
ALTER TABLE automatic_tags RENAME TO format1_automatic_tags;
ALTER TABLE topics RENAME TO format1_topics;
ALTER TABLE folders RENAME TO format1_folders;
ALTER TABLE files RENAME TO format1_files;
ALTER TABLE texts RENAME TO format1_texts;
ALTER TABLE map RENAME TO format1_map;

-- Decisions, and what identifies their documents ---------------------------------------------------
-- The table `state` of format 1 stays: the settings and other small records, as JSON.

CREATE TABLE directories (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    path       BLOB NOT NULL UNIQUE,
    options    TEXT NOT NULL,           -- JSON
    -- Distinguishes this directory from another volume's at the same path. NULL accepts any.
    identity   INTEGER,
    is_offline INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A document with decisions outlives its last location.
CREATE TABLE documents (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    hash           BLOB NOT NULL UNIQUE,
    added          INTEGER NOT NULL DEFAULT (unixepoch()),
    -- A MinHash signature that recognises an edited version. Only documents with decisions have one.
    signature      BLOB,
    -- The location that it last left.
    last_path      BLOB,
    last_file_key  INTEGER,
    -- The earlier version whose id it takes, if that has no location when the update ends.
    predecessor_id INTEGER
) STRICT;
CREATE INDEX documents_by_last_path ON documents (last_path) WHERE signature IS NOT NULL;
CREATE INDEX documents_by_last_file_key ON documents (last_file_key) WHERE signature IS NOT NULL;
CREATE INDEX documents_by_predecessor ON documents (predecessor_id) WHERE predecessor_id IS NOT NULL;

-- The smallest hashes of each signature, by which a near-duplicate finds it.
CREATE TABLE signature_hashes (
    hash        INTEGER NOT NULL,
    document_id INTEGER NOT NULL REFERENCES documents ON UPDATE CASCADE ON DELETE CASCADE,
    PRIMARY KEY (document_id, hash)
) STRICT, WITHOUT ROWID;
CREATE INDEX signature_hashes_by_hash ON signature_hashes (hash);

-- Decisions name tags by spelling and topics by sample documents, never by a computed id.
CREATE TABLE decisions (
    kind        TEXT NOT NULL,
    document_id INTEGER REFERENCES documents ON UPDATE CASCADE ON DELETE CASCADE,
    subject     TEXT NOT NULL,          -- the name in lower case
    name        TEXT NOT NULL,
    value       TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX decisions_by_subject ON decisions (kind, subject, ifnull(document_id, 0));
CREATE INDEX decisions_by_document ON decisions (document_id);

-- The stages' results ------------------------------------------------------------------------------

-- A file, or a member of a container. A member's path is its parent's, then "!/" and its name.
CREATE TABLE locations (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    directory_id INTEGER NOT NULL REFERENCES directories ON DELETE CASCADE,
    parent_id    INTEGER REFERENCES locations ON DELETE CASCADE,
    document_id  INTEGER NOT NULL REFERENCES documents ON UPDATE CASCADE,
    path         BLOB NOT NULL UNIQUE,
    size         INTEGER NOT NULL,
    modified     INTEGER NOT NULL,      -- nanoseconds since 1970
    changed      INTEGER NOT NULL,
    file_key     INTEGER NOT NULL       -- unchanged by a rename
) STRICT;
CREATE INDEX locations_by_document ON locations (document_id);
CREATE INDEX locations_by_parent ON locations (parent_id) WHERE parent_id IS NOT NULL;

-- Reserved: files that are not indexed, with the cause.
CREATE TABLE skipped_files (
    path         BLOB PRIMARY KEY,
    directory_id INTEGER NOT NULL REFERENCES directories ON DELETE CASCADE,
    reason       TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- Documents that have lost a location or a decision since the last update ended.
CREATE TABLE orphan_candidates (document_id INTEGER PRIMARY KEY) STRICT;

-- The *_key columns refer to these strings, which name what produced a result. 0 means no result.
CREATE TABLE cache_keys (
    id  INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE
) STRICT;

-- What reading a document gave. New text is a new row, so all results of the old text cascade.
CREATE TABLE contents (
    id             INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id    INTEGER NOT NULL UNIQUE REFERENCES documents ON UPDATE CASCADE ON DELETE CASCADE,
    format         TEXT NOT NULL,
    title          TEXT,
    author         TEXT,
    date           TEXT,
    metadata       TEXT,                -- reserved: further extracted fields, as JSON
    language       TEXT NOT NULL,
    word_count     INTEGER NOT NULL,
    page_count     INTEGER,
    ocr            TEXT,                -- 'pending' or 'done'
    error_code     TEXT,
    error_message  TEXT,
    needs_retry    INTEGER NOT NULL,
    reader_key     INTEGER NOT NULL,
    metadata_key   INTEGER NOT NULL DEFAULT 0,
    keyphrases_key INTEGER NOT NULL DEFAULT 0,
    terms_key      INTEGER NOT NULL DEFAULT 0,
    passages_key   INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX contents_by_keyphrases_key ON contents (keyphrases_key) WHERE word_count > 0;
CREATE INDEX contents_by_terms_key ON contents (terms_key) WHERE terms_key > 0;
CREATE INDEX contents_by_passages_key ON contents (passages_key, word_count);
CREATE INDEX contents_by_ocr ON contents (ocr) WHERE ocr IS NOT NULL;

-- Each *_start is the chunk's offset in the whole text: in bytes, blocks, words and compounds.
CREATE TABLE text_chunks (
    content_id     INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
    byte_start     INTEGER NOT NULL,
    block_start    INTEGER NOT NULL,
    word_start     INTEGER NOT NULL,
    compound_start INTEGER NOT NULL,
    data           BLOB NOT NULL,       -- postcard, then LZ4
    UNIQUE (content_id, byte_start)
) STRICT;

CREATE TABLE extractions (
    content_id INTEGER PRIMARY KEY REFERENCES contents ON DELETE CASCADE,
    keyphrases BLOB NOT NULL,           -- postcard
    terms      BLOB NOT NULL            -- postcard
) STRICT;

CREATE TABLE vectors (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    content_id  INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
    is_passages INTEGER NOT NULL,       -- 0: the one vector of the whole document
    model_key   INTEGER NOT NULL,
    data        BLOB NOT NULL,          -- postcard
    UNIQUE (content_id, is_passages)
) STRICT;

-- Extractions that the automatic tags and clusters do not cover yet.
CREATE TABLE unclustered_contents (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    content_id INTEGER NOT NULL UNIQUE REFERENCES contents ON DELETE CASCADE
) STRICT;

CREATE TABLE clustering (
    key             TEXT NOT NULL,
    -- Documents at the last clustering; then those added or removed since it, and since tags were chosen.
    clustered_count INTEGER NOT NULL,
    cluster_drift   INTEGER NOT NULL,
    tag_drift       INTEGER NOT NULL,
    -- Extractions that were deleted, and are not in the drifts yet.
    removed_count   INTEGER NOT NULL
) STRICT;
INSERT INTO clustering VALUES ('', 0, 0, 0, 0);

CREATE TABLE clusters (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    position     INTEGER NOT NULL,      -- a parent precedes its children
    name         TEXT NOT NULL,
    parent_id    INTEGER,
    member_count INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A content's deepest cluster, if any, and its point on the map.
CREATE TABLE cluster_members (
    content_id INTEGER PRIMARY KEY REFERENCES contents ON DELETE CASCADE,
    cluster_id INTEGER,
    x          REAL NOT NULL,
    y          REAL NOT NULL
) STRICT;
CREATE INDEX cluster_members_by_cluster ON cluster_members (cluster_id);

CREATE TABLE automatic_tags (
    id                INTEGER PRIMARY KEY,
    name              TEXT NOT NULL,
    subject           TEXT NOT NULL,
    language          TEXT NOT NULL,
    -- With the user's decisions applied.
    effective_name    TEXT NOT NULL,
    effective_subject TEXT NOT NULL,
    is_nested         INTEGER NOT NULL,
    is_hidden         INTEGER NOT NULL
) STRICT;
CREATE INDEX automatic_tags_by_subject ON automatic_tags (subject);
CREATE INDEX automatic_tags_by_effective_subject ON automatic_tags (effective_subject);

-- The keys of the keyphrases that an automatic tag stands for.
CREATE TABLE automatic_tag_variants (
    tag_id INTEGER NOT NULL,
    key    TEXT NOT NULL,
    PRIMARY KEY (tag_id, key)
) STRICT, WITHOUT ROWID;
CREATE INDEX automatic_tag_variants_by_key ON automatic_tag_variants (key);

CREATE TABLE automatic_taggings (
    content_id INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
    tag_id     INTEGER NOT NULL,
    weight     REAL NOT NULL,
    PRIMARY KEY (content_id, tag_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX automatic_taggings_by_tag ON automatic_taggings (tag_id);

-- The read model: the stages' results with the decisions applied -----------------------------------
-- The triggers below record what a write makes stale, and store/src/catalog refreshes it before COMMIT.

CREATE TABLE catalog_state (
    revision       INTEGER NOT NULL,
    document_count INTEGER NOT NULL,
    word_count     INTEGER NOT NULL
) STRICT;
INSERT INTO catalog_state VALUES (0, 0, 0);

-- One row for each content that has a location.
CREATE TABLE catalog (
    content_id  INTEGER PRIMARY KEY,
    path        BLOB NOT NULL,          -- the first location that is online
    copy_count  INTEGER NOT NULL,
    title       TEXT NOT NULL,
    author      TEXT,
    date        TEXT NOT NULL,
    date_source TEXT NOT NULL,
    state       TEXT NOT NULL,
    topic_id    INTEGER,
    -- A hash of the fields that the search index holds beside the text.
    search_hash INTEGER NOT NULL,
    -- Reserved: further effective metadata.
    type        TEXT,
    issuer      TEXT,
    recipient   TEXT,
    amount      TEXT,
    currency    TEXT,
    due_date    TEXT,
    doi         TEXT,
    note        TEXT
) STRICT;
CREATE INDEX catalog_by_topic ON catalog (topic_id) WHERE topic_id IS NOT NULL;
CREATE INDEX catalog_by_problem ON catalog (state) WHERE state IN ('failed', 'awaiting_ocr');

CREATE TABLE facets (
    id             INTEGER PRIMARY KEY,
    field          TEXT NOT NULL,
    value          TEXT NOT NULL,
    document_count INTEGER NOT NULL DEFAULT 0,
    UNIQUE (field, value)
) STRICT;

CREATE TABLE tags (
    id             INTEGER PRIMARY KEY,
    subject        TEXT NOT NULL UNIQUE,
    name           TEXT NOT NULL,
    folded_name    TEXT NOT NULL,
    colour         TEXT,
    is_pinned      INTEGER NOT NULL,
    -- With the documents of its children; then those on which the user put it.
    document_count INTEGER NOT NULL DEFAULT 0,
    user_count     INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX tags_by_rank ON tags (is_pinned DESC, document_count DESC, subject, name, colour, user_count);
CREATE INDEX tags_by_folded_name ON tags (folded_name);

CREATE TABLE tag_words (
    tag_id INTEGER NOT NULL REFERENCES tags ON DELETE CASCADE,
    word   TEXT NOT NULL,
    PRIMARY KEY (tag_id, word)
) STRICT, WITHOUT ROWID;
CREATE INDEX tag_words_by_word ON tag_words (word);

CREATE TABLE taggings (
    content_id   INTEGER NOT NULL,
    tag_id       INTEGER NOT NULL,
    source       TEXT NOT NULL,
    weight       REAL NOT NULL,
    is_inherited INTEGER NOT NULL,      -- from a child of the tag
    PRIMARY KEY (content_id, tag_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX taggings_by_tag ON taggings (tag_id, source, weight);

-- The distinct decisions about tags, whichever documents they are on.
CREATE TABLE tag_names (
    kind      TEXT NOT NULL,
    name      TEXT NOT NULL,
    value     TEXT NOT NULL,
    use_count INTEGER NOT NULL,
    PRIMARY KEY (kind, name, value)
) STRICT, WITHOUT ROWID;

CREATE TABLE topics (
    id        INTEGER PRIMARY KEY,
    position  INTEGER NOT NULL,
    name      TEXT NOT NULL,
    parent_id INTEGER,
    subject   TEXT                      -- of the user's decisions about it
) STRICT;

-- The catalog as packed columns, which a search ranks and counts over. A block is a range of content ids.
CREATE TABLE column_blocks (
    family INTEGER NOT NULL,
    block  INTEGER NOT NULL,
    data   BLOB NOT NULL,
    UNIQUE (family, block)
) STRICT;

-- The change log, compacted: the revision at which each block last changed.
CREATE TABLE block_changes (
    block    INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL
) STRICT;

-- The changes that the search index has not committed yet.
CREATE TABLE search_changes (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    content_id INTEGER NOT NULL,
    operation  TEXT NOT NULL            -- 'insert', 'replace' or 'delete'
) STRICT;

-- Both are empty between transactions.
CREATE TABLE stale_contents (content_id INTEGER NOT NULL) STRICT;
CREATE TABLE stale_tag_names (kind TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL) STRICT;

CREATE TRIGGER directory_updated AFTER UPDATE OF is_offline ON directories
WHEN old.is_offline != new.is_offline BEGIN
    INSERT INTO stale_contents
    SELECT contents.id FROM locations JOIN contents USING (document_id) WHERE directory_id = new.id;
END;

CREATE TRIGGER location_inserted AFTER INSERT ON locations BEGIN
    INSERT INTO stale_contents SELECT id FROM contents WHERE document_id = new.document_id;
END;
CREATE TRIGGER location_updated AFTER UPDATE ON locations BEGIN
    INSERT INTO stale_contents SELECT id FROM contents WHERE document_id IN (old.document_id, new.document_id);
    UPDATE documents SET last_path = old.path, last_file_key = old.file_key WHERE id = old.document_id;
    INSERT INTO orphan_candidates VALUES (old.document_id) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER location_deleted AFTER DELETE ON locations BEGIN
    INSERT INTO stale_contents SELECT id FROM contents WHERE document_id = old.document_id;
    UPDATE documents SET last_path = old.path, last_file_key = old.file_key WHERE id = old.document_id;
    INSERT INTO orphan_candidates VALUES (old.document_id) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER content_inserted AFTER INSERT ON contents BEGIN
    INSERT INTO stale_contents VALUES (new.id);
END;
CREATE TRIGGER content_updated AFTER UPDATE OF document_id, ocr, error_code, keyphrases_key ON contents BEGIN
    INSERT INTO stale_contents VALUES (new.id);
END;
CREATE TRIGGER content_deleted AFTER DELETE ON contents BEGIN
    INSERT INTO stale_contents VALUES (old.id);
END;

CREATE TRIGGER extraction_deleted AFTER DELETE ON extractions BEGIN
    UPDATE clustering SET removed_count = removed_count + 1;
END;

CREATE TRIGGER cluster_member_inserted AFTER INSERT ON cluster_members BEGIN
    UPDATE clusters SET member_count = member_count + 1 WHERE id = new.cluster_id;
    INSERT INTO stale_contents VALUES (new.content_id);
END;
CREATE TRIGGER cluster_member_deleted AFTER DELETE ON cluster_members BEGIN
    UPDATE clusters SET member_count = member_count - 1 WHERE id = old.cluster_id;
    INSERT INTO stale_contents VALUES (old.content_id);
END;

CREATE TRIGGER automatic_tag_updated AFTER UPDATE ON automatic_tags BEGIN
    INSERT INTO stale_contents SELECT content_id FROM automatic_taggings WHERE tag_id = new.id;
END;
CREATE TRIGGER automatic_tagging_inserted AFTER INSERT ON automatic_taggings BEGIN
    INSERT INTO stale_contents VALUES (new.content_id);
END;
CREATE TRIGGER automatic_tagging_deleted AFTER DELETE ON automatic_taggings BEGIN
    INSERT INTO stale_contents VALUES (old.content_id);
END;

CREATE TRIGGER decision_inserted AFTER INSERT ON decisions BEGIN
    INSERT INTO stale_contents SELECT id FROM contents WHERE document_id = new.document_id;
    INSERT INTO tag_names SELECT new.kind, new.name, new.value, 1
    WHERE new.kind IN ('tag', 'alias', 'hidden', 'pinned', 'colour')
    ON CONFLICT DO UPDATE SET use_count = use_count + 1;
END;
CREATE TRIGGER decision_deleted AFTER DELETE ON decisions BEGIN
    INSERT INTO stale_contents SELECT id FROM contents WHERE document_id = old.document_id;
    UPDATE tag_names SET use_count = use_count - 1 WHERE (kind, name, value) = (old.kind, old.name, old.value);
    DELETE FROM tag_names WHERE (kind, name, value, use_count) = (old.kind, old.name, old.value, 0);
    INSERT INTO orphan_candidates SELECT old.document_id WHERE old.document_id IS NOT NULL
    AND NOT EXISTS (SELECT 1 FROM locations WHERE document_id = old.document_id) ON CONFLICT DO NOTHING;
END;

CREATE TRIGGER tag_name_inserted AFTER INSERT ON tag_names BEGIN
    INSERT INTO stale_tag_names VALUES (new.kind, new.name, new.value);
END;
CREATE TRIGGER tag_name_deleted AFTER DELETE ON tag_names BEGIN
    INSERT INTO stale_tag_names VALUES (old.kind, old.name, old.value);
END;
