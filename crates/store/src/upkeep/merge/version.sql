INSERT INTO ref_members SELECT ref_id, :into, created_at FROM ref_members WHERE version_id = :from
    ON CONFLICT DO NOTHING;
INSERT INTO publications SELECT :into, integration_id, kind, content_id, created_at FROM publications
    WHERE version_id = :from ON CONFLICT DO NOTHING;
INSERT INTO provider_contracts SELECT :into, application_id, document_id, tests_passed, tests
    FROM provider_contracts WHERE version_id = :from ON CONFLICT DO NOTHING;
INSERT INTO due_comparisons SELECT :into, content_id FROM due_comparisons WHERE version_id = :from
    ON CONFLICT DO NOTHING;
INSERT INTO commits SELECT :into, sha FROM commits WHERE version_id = :from ON CONFLICT DO NOTHING;
INSERT INTO known_verdicts SELECT :into, environment, verdict FROM known_verdicts WHERE version_id = :from
    ON CONFLICT DO NOTHING;
UPDATE results SET version_id = :into WHERE version_id = :from;
UPDATE placements SET version_id = :into WHERE version_id = :from;
UPDATE commit_statuses SET version_id = :into WHERE version_id = :from;
UPDATE deliveries SET consumer_version_id = :into WHERE consumer_version_id = :from;
UPDATE versions SET build_url = (SELECT build_url FROM versions WHERE id = :from)
    WHERE id = :into AND build_url IS NULL;
DELETE FROM versions WHERE id = :from;
