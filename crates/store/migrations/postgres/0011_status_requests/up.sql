-- How many requests there have been for the commit, in all states.
ALTER TABLE commit_statuses ADD COLUMN requests INTEGER NOT NULL DEFAULT 0;
