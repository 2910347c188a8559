-- The newest entries of one webhook's log, and of one caller's.
CREATE INDEX deliveries_by_webhook ON deliveries (webhook_id, id);
CREATE INDEX audit_entries_by_caller ON audit_entries (caller, id);
