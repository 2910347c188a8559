-- One row, from the first publication of a schema or profile on.
CREATE TABLE registry (
    id INTEGER PRIMARY KEY,
    digest TEXT NOT NULL,
    -- Candidates' tokens come from it.
    secret TEXT NOT NULL,
    bundle TEXT NOT NULL
);

-- Every change of state. Rows are only ever added.
CREATE TABLE registry_changes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    change TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX registry_changes_by_name ON registry_changes (name, id);

-- A row for each time that a schema changed, in itself or through a `$ref`.
CREATE TABLE schema_revisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    digest TEXT NOT NULL,
    -- It and all that it referred to, by name.
    schemas TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
CREATE INDEX schema_revisions_by_name ON schema_revisions (name, id);

-- The schemas and profiles that each fixture set pinned.
CREATE TABLE pins (
    content_id BIGINT NOT NULL REFERENCES contents ON DELETE CASCADE,
    name TEXT NOT NULL,
    integration_id BIGINT NOT NULL,
    digest TEXT NOT NULL,
    role TEXT NOT NULL,
    PRIMARY KEY (content_id, name)
) WITHOUT ROWID;
CREATE INDEX pins_by_name ON pins (name, digest, integration_id);

-- The fixture sets that live profiles require. No key cascades here, as no deletion may lift one.
CREATE TABLE requirements (
    profile TEXT NOT NULL,
    consumer_id BIGINT NOT NULL,
    provider_id BIGINT NOT NULL,
    content_id BIGINT NOT NULL,
    PRIMARY KEY (profile, consumer_id)
) WITHOUT ROWID;
CREATE INDEX requirements_by_provider ON requirements (provider_id, content_id);
CREATE INDEX requirements_by_consumer ON requirements (consumer_id);

-- What clients were given on each day (YYYY-MM-DD, in UTC).
CREATE TABLE traffic (
    day TEXT NOT NULL PRIMARY KEY,
    counts TEXT NOT NULL
);
