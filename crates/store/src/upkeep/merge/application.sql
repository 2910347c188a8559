UPDATE versions SET application_id = :into WHERE application_id = :from;
UPDATE refs SET application_id = :into WHERE application_id = :from;
UPDATE refs SET head_id = (SELECT max(version_id) FROM ref_members WHERE ref_id = refs.id)
    WHERE application_id = :into;
UPDATE placements SET application_id = :into
    WHERE version_id IN (SELECT id FROM versions WHERE application_id = :into) AND application_id = :from;
UPDATE openapi_documents SET application_id = :into WHERE application_id = :from;
UPDATE provider_contracts SET application_id = :into WHERE application_id = :from;
INSERT INTO labels SELECT :into, name, created_at FROM labels WHERE application_id = :from
    ON CONFLICT DO NOTHING;

UPDATE requirements SET provider_id = :into WHERE provider_id = :from;
INSERT INTO requirements SELECT profile, :into, provider_id, content_id FROM requirements
    WHERE consumer_id = :from ON CONFLICT DO NOTHING;
DELETE FROM requirements WHERE consumer_id = :from;

INSERT INTO repositories SELECT :into, kind, endpoint, secret, username, environments, status_name,
    base_url, 0, paused_until FROM repositories WHERE application_id = :from ON CONFLICT DO NOTHING;
UPDATE commit_statuses SET application_id = :into WHERE application_id = :from
    AND sha NOT IN (SELECT sha FROM commit_statuses WHERE application_id = :into)
    AND (SELECT endpoint FROM repositories WHERE application_id = :from)
        = (SELECT endpoint FROM repositories WHERE application_id = :into);
UPDATE webhooks SET consumer = (SELECT name FROM applications WHERE id = :into)
    WHERE consumer = (SELECT name FROM applications WHERE id = :from);
UPDATE webhooks SET provider = (SELECT name FROM applications WHERE id = :into)
    WHERE provider = (SELECT name FROM applications WHERE id = :from);

-- Decisions keep the name that they were made under, and are found by both.
INSERT INTO decision_subjects SELECT (SELECT name FROM applications WHERE id = :into), decision_id
    FROM decision_subjects WHERE application = (SELECT name FROM applications WHERE id = :from)
    ON CONFLICT DO NOTHING;

DELETE FROM former_names WHERE name IN (SELECT name FROM applications WHERE id IN (:from, :into));
UPDATE former_names SET application_id = :into WHERE application_id = :from;
INSERT INTO former_names SELECT name, :into FROM applications WHERE id = :from;

UPDATE applications SET created_at = (SELECT min(created_at) FROM applications WHERE id IN (:from, :into))
    WHERE id = :into;
DELETE FROM applications WHERE id = :from;
