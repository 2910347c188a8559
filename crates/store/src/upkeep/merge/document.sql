UPDATE provider_contracts SET document_id = :into WHERE document_id = :from;
INSERT INTO comparisons SELECT :into, content_id, comparison FROM comparisons WHERE document_id = :from
    ON CONFLICT DO NOTHING;
DELETE FROM openapi_documents WHERE id = :from;
