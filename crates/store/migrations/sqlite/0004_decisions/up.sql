-- Decisions hold names and no keys, so that they outlive what they were about.
CREATE TABLE decisions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL UNIQUE,
    summary TEXT NOT NULL,
    document TEXT NOT NULL
);

CREATE TABLE decision_subjects (
    application TEXT NOT NULL,
    decision_id BIGINT NOT NULL REFERENCES decisions,
    PRIMARY KEY (application, decision_id)
) WITHOUT ROWID;
