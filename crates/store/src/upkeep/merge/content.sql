UPDATE publications SET content_id = :into WHERE content_id = :from;
UPDATE results SET content_id = :into WHERE content_id = :from;
UPDATE requirements SET content_id = :into WHERE content_id = :from;
UPDATE deliveries SET content_id = :into
    WHERE integration_id = (SELECT integration_id FROM contents WHERE id = :from) AND content_id = :from;
INSERT INTO comparisons SELECT document_id, :into, comparison FROM comparisons WHERE content_id = :from
    ON CONFLICT DO NOTHING;
INSERT INTO due_comparisons SELECT version_id, :into FROM due_comparisons WHERE content_id = :from
    ON CONFLICT DO NOTHING;
DELETE FROM contents WHERE id = :from;
