-- Library format 3.

-- Volumes -----------------------------------------------------------------------------------------

-- The volume that held the directory when it was last online. NULL if that is unknown.
ALTER TABLE directories ADD COLUMN root_volume_id INTEGER;

-- The volume that holds the file, if that is mounted inside its directory.
ALTER TABLE locations ADD COLUMN nested_volume_id INTEGER;
-- The file's volume is no longer at its path, so the location is offline although its directory is not.
ALTER TABLE locations ADD COLUMN is_unmounted INTEGER NOT NULL DEFAULT 0;

-- Versions ----------------------------------------------------------------------------------------

DROP TRIGGER location_inserted;
DROP TRIGGER location_updated;
DROP TRIGGER location_deleted;
DROP INDEX documents_by_last_file_key;
ALTER TABLE documents DROP COLUMN last_file_key;
-- With `signature`, the fingerprint: hashes of the text's dates and numbers, as postcard.
ALTER TABLE documents ADD COLUMN figures BLOB;
-- Why it has no location: 'deleted', or 'superseded' by a version that has its decisions. NULL if it has a
-- location, or has not been seen since it was imported or restored.
ALTER TABLE documents ADD COLUMN absence TEXT;

-- A document that resembles `source_id`, which has decisions. store/src/versions.rs defines the relations.
CREATE TABLE likely_versions (
    document_id INTEGER NOT NULL REFERENCES documents ON UPDATE CASCADE ON DELETE CASCADE,
    source_id   INTEGER NOT NULL REFERENCES documents ON UPDATE CASCADE ON DELETE CASCADE,
    relation    TEXT NOT NULL,
    PRIMARY KEY (document_id, source_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX likely_versions_by_source ON likely_versions (source_id);
CREATE INDEX likely_versions_by_relation ON likely_versions (relation);

-- The backup --------------------------------------------------------------------------------------

-- What the backup's journal must record. It is empty between transactions. A row without a `kind` says that
-- a document's path or fingerprint has changed or, without a `hash` too, the settings or directories.
CREATE TABLE backup_changes (
    hash        BLOB,
    is_deletion INTEGER NOT NULL DEFAULT 0,
    kind        TEXT,
    subject     TEXT,
    name        TEXT,
    value       TEXT
) STRICT;

CREATE TRIGGER backup_decision_inserted AFTER INSERT ON decisions BEGIN
    INSERT INTO backup_changes
    VALUES ((SELECT hash FROM documents WHERE id = new.document_id), 0, new.kind, new.subject, new.name, new.value);
END;
CREATE TRIGGER backup_decision_deleted AFTER DELETE ON decisions BEGIN
    INSERT INTO backup_changes
    VALUES ((SELECT hash FROM documents WHERE id = old.document_id), 1, old.kind, old.subject, old.name, old.value);
END;
-- A cascade would delete the decisions when their document's hash is already gone.
CREATE TRIGGER backup_document_deleted BEFORE DELETE ON documents BEGIN
    DELETE FROM decisions WHERE document_id = old.id;
END;
CREATE TRIGGER backup_document_updated AFTER UPDATE OF signature, last_path, absence ON documents
WHEN EXISTS (SELECT 1 FROM decisions WHERE document_id = new.id) BEGIN
    INSERT INTO backup_changes (hash) VALUES (new.hash);
END;
CREATE TRIGGER backup_directory_inserted AFTER INSERT ON directories BEGIN
    INSERT INTO backup_changes (hash) VALUES (NULL);
END;
CREATE TRIGGER backup_directory_updated AFTER UPDATE OF path, options ON directories BEGIN
    INSERT INTO backup_changes (hash) VALUES (NULL);
END;
CREATE TRIGGER backup_directory_deleted AFTER DELETE ON directories BEGIN
    INSERT INTO backup_changes (hash) VALUES (NULL);
END;
CREATE TRIGGER backup_settings_inserted AFTER INSERT ON state WHEN new.name = 'settings' BEGIN
    INSERT INTO backup_changes (hash) VALUES (NULL);
END;
CREATE TRIGGER backup_settings_updated AFTER UPDATE ON state WHEN new.name = 'settings' BEGIN
    INSERT INTO backup_changes (hash) VALUES (NULL);
END;

-- Locations ---------------------------------------------------------------------------------------

CREATE TRIGGER location_inserted AFTER INSERT ON locations BEGIN
    INSERT INTO stale_contents SELECT id FROM contents WHERE document_id = new.document_id;
    UPDATE documents SET absence = NULL WHERE id = new.document_id AND ifnull(signature, absence) IS NOT NULL;
END;
CREATE TRIGGER location_updated AFTER UPDATE ON locations BEGIN
    INSERT INTO stale_contents SELECT id FROM contents WHERE document_id IN (old.document_id, new.document_id);
    UPDATE documents SET last_path = old.path WHERE id = old.document_id;
    UPDATE documents SET absence = NULL WHERE id = new.document_id AND ifnull(signature, absence) IS NOT NULL;
    INSERT INTO orphan_candidates VALUES (old.document_id) ON CONFLICT DO NOTHING;
END;
CREATE TRIGGER location_deleted AFTER DELETE ON locations BEGIN
    INSERT INTO stale_contents SELECT id FROM contents WHERE document_id = old.document_id;
    UPDATE documents SET last_path = old.path WHERE id = old.document_id;
    INSERT INTO orphan_candidates VALUES (old.document_id) ON CONFLICT DO NOTHING;
END;

-- The next update sets their `absence`.
INSERT INTO orphan_candidates SELECT id FROM documents WHERE id NOT IN (SELECT document_id FROM locations)
ON CONFLICT DO NOTHING;

-- Metadata ----------------------------------------------------------------------------------------

-- `contents.metadata` holds what was extracted, and `catalog.metadata` the same with the corrections applied.
ALTER TABLE contents DROP COLUMN metadata_key;
ALTER TABLE catalog DROP COLUMN author;
ALTER TABLE catalog DROP COLUMN date_source;
ALTER TABLE catalog DROP COLUMN type;
ALTER TABLE catalog DROP COLUMN issuer;
ALTER TABLE catalog DROP COLUMN recipient;
ALTER TABLE catalog DROP COLUMN amount;
ALTER TABLE catalog DROP COLUMN currency;
ALTER TABLE catalog DROP COLUMN due_date;
ALTER TABLE catalog DROP COLUMN doi;
ALTER TABLE catalog DROP COLUMN note;
ALTER TABLE catalog ADD COLUMN metadata TEXT NOT NULL DEFAULT '{}';
-- The key of the extracted issuer, which a decision may rename.
ALTER TABLE catalog ADD COLUMN issuer_key TEXT;
ALTER TABLE catalog ADD COLUMN amount REAL;
CREATE INDEX catalog_by_issuer ON catalog (issuer_key) WHERE issuer_key IS NOT NULL;
CREATE INDEX catalog_by_amount ON catalog (amount) WHERE amount IS NOT NULL;

CREATE TRIGGER content_metadata_updated AFTER UPDATE OF metadata ON contents
WHEN old.metadata IS NOT new.metadata BEGIN
    INSERT INTO stale_contents VALUES (new.id);
END;
CREATE TRIGGER issuer_renamed AFTER INSERT ON decisions WHEN new.kind = 'issuer' BEGIN
    INSERT INTO stale_contents SELECT content_id FROM catalog WHERE issuer_key = new.subject;
END;
CREATE TRIGGER issuer_reset AFTER DELETE ON decisions WHEN old.kind = 'issuer' BEGIN
    INSERT INTO stale_contents SELECT content_id FROM catalog WHERE issuer_key = old.subject;
END;

-- Tags from files and rules -----------------------------------------------------------------------

-- The tags that a file manager has put on a file, as a JSON list.
CREATE TABLE desktop_tags (
    location_id INTEGER PRIMARY KEY REFERENCES locations ON DELETE CASCADE,
    names       TEXT NOT NULL
) STRICT;

-- The tags of files and of rules, before merges and hiding are applied.
CREATE TABLE declared_tags (
    content_id INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
    source     TEXT NOT NULL,           -- 'file' or 'rule'
    subject    TEXT NOT NULL,
    name       TEXT NOT NULL,
    PRIMARY KEY (content_id, source, subject)
) STRICT, WITHOUT ROWID;
CREATE INDEX declared_tags_by_subject ON declared_tags (subject, source);

CREATE TRIGGER rule_match_inserted AFTER INSERT ON declared_tags WHEN new.source = 'rule' BEGIN
    INSERT INTO stale_contents VALUES (new.content_id);
END;
CREATE TRIGGER rule_match_deleted AFTER DELETE ON declared_tags WHEN old.source = 'rule' BEGIN
    INSERT INTO stale_contents VALUES (old.content_id);
END;
CREATE TRIGGER rule_deleted AFTER DELETE ON decisions WHEN old.kind = 'rule' BEGIN
    DELETE FROM declared_tags WHERE subject = old.subject AND source = 'rule';
END;

-- Rules do not see the tags that only a rule gives.
ALTER TABLE taggings ADD COLUMN is_from_rule_only INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tags ADD COLUMN file_count INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tags ADD COLUMN rule_count INTEGER NOT NULL DEFAULT 0;
DROP INDEX tags_by_rank;
CREATE INDEX tags_by_rank
ON tags (is_pinned DESC, document_count DESC, subject, name, colour, user_count, file_count, rule_count);

-- The catalog is computed again, since its rows and its packed columns have changed.
DELETE FROM column_blocks;
DELETE FROM facets;
DELETE FROM tags;
UPDATE catalog_state SET document_count = 0, word_count = 0;
INSERT INTO stale_contents SELECT content_id FROM catalog;
