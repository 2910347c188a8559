-- What an OpenAPI document says, once for all the versions that publish it.
CREATE TABLE openapi_documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    application_id BIGINT NOT NULL REFERENCES applications ON DELETE CASCADE,
    digest TEXT NOT NULL,
    bytes BIGINT NOT NULL,
    document TEXT NOT NULL,
    UNIQUE (application_id, digest)
);

CREATE TABLE provider_contracts (
    version_id INTEGER PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    application_id BIGINT NOT NULL,
    document_id BIGINT NOT NULL REFERENCES openapi_documents ON DELETE CASCADE,
    -- Null until the provider reports its own tests.
    tests_passed BOOLEAN,
    tests TEXT
);
CREATE INDEX provider_contracts_in_order ON provider_contracts (application_id, version_id);
CREATE INDEX provider_contracts_by_document ON provider_contracts (document_id);

-- Neither side ever changes, so each pair is compared once.
CREATE TABLE comparisons (
    document_id BIGINT NOT NULL REFERENCES openapi_documents ON DELETE CASCADE,
    content_id BIGINT NOT NULL REFERENCES contents ON DELETE CASCADE,
    comparison TEXT NOT NULL,
    PRIMARY KEY (document_id, content_id)
);
CREATE INDEX comparisons_by_content ON comparisons (content_id);

-- Static results that wait for a comparison too long to make inside a write.
CREATE TABLE due_comparisons (
    version_id BIGINT NOT NULL REFERENCES provider_contracts ON DELETE CASCADE,
    content_id BIGINT NOT NULL REFERENCES contents ON DELETE CASCADE,
    PRIMARY KEY (version_id, content_id)
) WITHOUT ROWID;
