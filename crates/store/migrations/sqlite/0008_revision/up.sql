-- Changes with every commit, so that one look shows whether anything has changed, on any replica.
CREATE TABLE revision (
    id BIGINT NOT NULL PRIMARY KEY,
    number BIGINT NOT NULL
);
INSERT INTO revision (id, number) VALUES (1, 0);
