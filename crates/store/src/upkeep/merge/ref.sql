UPDATE ref_members SET ref_id = :into WHERE ref_id = :from;
DELETE FROM refs WHERE id = :from;
