-- A webhook and a repository each have one request in flight at most, across all replicas: whoever
-- sends it holds `busy_until`. A `due_at` at the end of time means that there is nothing to send.

CREATE TABLE secrets (
    name TEXT NOT NULL PRIMARY KEY,
    hosts TEXT NOT NULL,
    sealed TEXT NOT NULL,
    updated_at BIGINT NOT NULL
);

CREATE TABLE webhooks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid TEXT NOT NULL UNIQUE,
    description TEXT,
    enabled BOOLEAN NOT NULL,
    topics TEXT NOT NULL,
    follows_verdicts BOOLEAN NOT NULL,
    consumer TEXT REFERENCES applications (name) ON DELETE CASCADE,
    consumer_label TEXT,
    provider TEXT REFERENCES applications (name) ON DELETE CASCADE,
    provider_label TEXT,
    environment TEXT,
    signing_secret TEXT,
    -- With credentials masked. If it has any, the whole request is in `sealed_request`.
    request TEXT NOT NULL,
    sealed_request TEXT,
    -- Where its author saw the broker.
    base_url TEXT NOT NULL,
    busy_until BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    updated_at BIGINT NOT NULL
);
CREATE INDEX webhooks_in_use ON webhooks (enabled, follows_verdicts);
CREATE INDEX webhooks_by_provider ON webhooks (provider);

-- A delivery outlives what caused it, so those ids are not foreign keys.
CREATE TABLE deliveries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid TEXT NOT NULL UNIQUE,
    webhook_id BIGINT NOT NULL REFERENCES webhooks ON DELETE CASCADE,
    topic TEXT NOT NULL,
    is_manual BOOLEAN NOT NULL,
    integration_id BIGINT,
    content_id BIGINT,
    consumer_version_id BIGINT,
    result_id BIGINT,
    -- The provider version that is expected to verify the content.
    verifier TEXT,
    state TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    due_at BIGINT NOT NULL,
    created_at BIGINT NOT NULL,
    parameters TEXT NOT NULL,
    log TEXT NOT NULL
);
CREATE INDEX deliveries_due ON deliveries (webhook_id, due_at, id);
CREATE INDEX deliveries_by_state ON deliveries (state, id);
CREATE INDEX deliveries_by_integration ON deliveries (integration_id, id);
CREATE INDEX deliveries_by_version ON deliveries (consumer_version_id);
CREATE INDEX deliveries_by_result ON deliveries (result_id) WHERE result_id IS NOT NULL;
CREATE INDEX deliveries_by_verifier ON deliveries (content_id, verifier, id) WHERE verifier IS NOT NULL;

CREATE TABLE repositories (
    application_id INTEGER PRIMARY KEY REFERENCES applications ON DELETE CASCADE,
    kind TEXT NOT NULL,
    endpoint TEXT NOT NULL,
    secret TEXT NOT NULL,
    username TEXT,
    -- One name to a line.
    environments TEXT NOT NULL,
    status_name TEXT NOT NULL,
    base_url TEXT NOT NULL,
    busy_until BIGINT NOT NULL DEFAULT 0,
    -- The end of the host's rate limit.
    paused_until BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE commits (
    version_id INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    sha TEXT NOT NULL
);

CREATE TABLE commit_statuses (
    application_id BIGINT NOT NULL REFERENCES repositories ON DELETE CASCADE,
    sha TEXT NOT NULL,
    -- The newest version built from the commit.
    version_id BIGINT NOT NULL REFERENCES versions ON DELETE CASCADE,
    environment TEXT,
    wanted TEXT NOT NULL,
    description TEXT NOT NULL,
    -- Null while nobody knows what the host shows.
    sent TEXT,
    attempts INTEGER NOT NULL,
    error TEXT,
    due_at BIGINT NOT NULL,
    PRIMARY KEY (application_id, sha)
);
CREATE INDEX commit_statuses_due ON commit_statuses (application_id, due_at);
CREATE INDEX commit_statuses_in_order ON commit_statuses (application_id, version_id);
CREATE INDEX commit_statuses_by_state ON commit_statuses (application_id, wanted, version_id);
CREATE INDEX commit_statuses_by_version ON commit_statuses (version_id);

-- The last verdict that webhooks were told of. An empty environment stands for can-i-merge.
CREATE TABLE known_verdicts (
    version_id BIGINT NOT NULL REFERENCES versions ON DELETE CASCADE,
    environment TEXT NOT NULL,
    verdict TEXT NOT NULL,
    PRIMARY KEY (version_id, environment)
) WITHOUT ROWID;

-- Where an answer of the gate may have changed. Doubting something again gives it a new id.
CREATE TABLE doubts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    about TEXT NOT NULL UNIQUE,
    due_at BIGINT NOT NULL
);

CREATE TABLE periodic_jobs (
    name TEXT NOT NULL PRIMARY KEY,
    due_at BIGINT NOT NULL
);
