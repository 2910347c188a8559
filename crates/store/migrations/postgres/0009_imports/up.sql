-- What an import from a Pact Broker keeps for its next run: what it downloaded, and how it left
-- each application. Nothing else reads it.
CREATE TABLE import_notes (
    subject TEXT NOT NULL PRIMARY KEY,
    note TEXT NOT NULL
);
