INSERT INTO publications SELECT version_id, :into, kind, content_id, created_at FROM publications
    WHERE integration_id = :from ON CONFLICT DO NOTHING;
DELETE FROM publications WHERE integration_id = :from;
UPDATE pins SET integration_id = :into
    WHERE content_id IN (SELECT id FROM contents WHERE integration_id = :from);
UPDATE contents SET integration_id = :into WHERE integration_id = :from;
UPDATE deliveries SET integration_id = :into WHERE integration_id = :from;
DELETE FROM integrations WHERE id = :from;
