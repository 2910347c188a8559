-- Tokens and sessions are known by the SHA-256 of their secrets. A caller is JSON.
CREATE TABLE tokens (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest TEXT NOT NULL UNIQUE,
    caller TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    revoked_at BIGINT
);

CREATE TABLE sessions (
    digest TEXT NOT NULL PRIMARY KEY,
    caller TEXT NOT NULL,
    -- The token that was signed in with, whose revocation ends the session.
    token_id BIGINT REFERENCES tokens,
    expires_at BIGINT NOT NULL
);

CREATE TABLE audit_entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    caller TEXT NOT NULL,
    action TEXT NOT NULL,
    details TEXT NOT NULL,
    created_at BIGINT NOT NULL
);
