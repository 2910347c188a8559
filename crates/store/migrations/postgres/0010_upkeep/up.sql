-- What applications were called before a rename or a merge.
CREATE TABLE former_names (
    name TEXT COLLATE "C" NOT NULL PRIMARY KEY,
    application_id BIGINT NOT NULL REFERENCES applications ON DELETE CASCADE
);
