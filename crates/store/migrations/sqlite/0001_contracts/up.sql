-- Times are microseconds since 1970. Order never comes from them, but from ids.

CREATE TABLE applications (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    likeness TEXT NOT NULL,
    display_name TEXT,
    repository_url TEXT,
    repository_name TEXT,
    repository_namespace TEXT,
    main_branch TEXT,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL
);
CREATE INDEX applications_by_likeness ON applications (likeness);

CREATE TABLE labels (
    application_id BIGINT NOT NULL REFERENCES applications ON DELETE CASCADE,
    name TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (application_id, name)
) WITHOUT ROWID;

CREATE TABLE versions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    application_id BIGINT NOT NULL REFERENCES applications ON DELETE CASCADE,
    number TEXT NOT NULL,
    build_url TEXT,
    created_at BIGINT NOT NULL,
    UNIQUE (application_id, number)
);
CREATE INDEX versions_in_order ON versions (application_id, id);

-- Branches and tags. The head is the newest member.
CREATE TABLE refs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    application_id BIGINT NOT NULL REFERENCES applications ON DELETE CASCADE,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    head_id BIGINT,
    created_at BIGINT NOT NULL,
    UNIQUE (application_id, kind, name)
);
CREATE INDEX refs_by_head ON refs (head_id);

CREATE TABLE ref_members (
    ref_id BIGINT NOT NULL REFERENCES refs ON DELETE CASCADE,
    version_id BIGINT NOT NULL REFERENCES versions ON DELETE CASCADE,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (version_id, ref_id)
) WITHOUT ROWID;
CREATE INDEX ref_members_in_order ON ref_members (ref_id, version_id);

CREATE TABLE environments (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL UNIQUE,
    display_name TEXT,
    production BOOLEAN NOT NULL,
    contacts TEXT,
    policy TEXT,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL
);

-- Deployments and releases. One that has not ended is live.
CREATE TABLE placements (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    environment_id BIGINT NOT NULL REFERENCES environments ON DELETE CASCADE,
    application_id BIGINT NOT NULL,
    version_id BIGINT NOT NULL REFERENCES versions ON DELETE CASCADE,
    instance TEXT,
    created_at BIGINT NOT NULL,
    ended_at BIGINT
);
CREATE INDEX placements_live ON placements (application_id, environment_id) WHERE ended_at IS NULL;
CREATE INDEX placements_by_version ON placements (version_id, ended_at);
CREATE INDEX placements_by_environment ON placements (environment_id, ended_at, application_id);

CREATE TABLE integrations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    consumer_id BIGINT NOT NULL REFERENCES applications ON DELETE CASCADE,
    provider_id BIGINT NOT NULL REFERENCES applications ON DELETE CASCADE,
    created_at BIGINT NOT NULL,
    UNIQUE (consumer_id, provider_id)
);
CREATE INDEX integrations_by_provider ON integrations (provider_id);

-- What a contract says, once for all the versions that publish it.
CREATE TABLE contents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    integration_id BIGINT NOT NULL REFERENCES integrations ON DELETE CASCADE,
    digest TEXT NOT NULL,
    kind TEXT NOT NULL,
    -- When the provider's main branch first passed it; the end of time until then. It lets the
    -- search for work in progress skip the long tail of old content.
    settled_at BIGINT NOT NULL,
    UNIQUE (integration_id, digest)
);
CREATE INDEX contents_by_settling ON contents (integration_id, settled_at);

CREATE TABLE content_documents (
    content_id INTEGER PRIMARY KEY REFERENCES contents ON DELETE CASCADE,
    document TEXT NOT NULL
);

CREATE TABLE publications (
    version_id BIGINT NOT NULL REFERENCES versions ON DELETE CASCADE,
    integration_id BIGINT NOT NULL,
    kind TEXT NOT NULL,
    content_id BIGINT NOT NULL REFERENCES contents ON DELETE CASCADE,
    created_at BIGINT NOT NULL,
    PRIMARY KEY (version_id, integration_id, kind)
) WITHOUT ROWID;
CREATE INDEX publications_in_order ON publications (integration_id, kind, version_id);
CREATE INDEX publications_by_content ON publications (content_id, version_id);

CREATE TABLE results (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    content_id BIGINT NOT NULL REFERENCES contents ON DELETE CASCADE,
    version_id BIGINT NOT NULL REFERENCES versions ON DELETE CASCADE,
    outcome TEXT NOT NULL,
    is_static BOOLEAN NOT NULL,
    work_in_progress BOOLEAN NOT NULL,
    -- A later result of the same pair was deleted. This one stays readable, but does not count again.
    withdrawn BOOLEAN NOT NULL DEFAULT FALSE,
    created_at BIGINT NOT NULL
);
CREATE INDEX results_by_pair ON results (version_id, content_id);
CREATE INDEX results_in_order ON results (content_id, id);

CREATE TABLE result_reports (
    result_id INTEGER PRIMARY KEY REFERENCES results ON DELETE CASCADE,
    report TEXT NOT NULL
);
