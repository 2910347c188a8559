use diesel::{allow_tables_to_appear_in_same_query, joinable, table};

table! {
    openapi_documents {
        id -> BigInt,
        application_id -> BigInt,
        digest -> Text,
        bytes -> BigInt,
        document -> Text,
    }
}

table! {
    provider_contracts (version_id) {
        version_id -> BigInt,
        application_id -> BigInt,
        document_id -> BigInt,
        tests_passed -> Nullable<Bool>,
        tests -> Nullable<Text>,
    }
}

table! {
    comparisons (document_id, content_id) {
        document_id -> BigInt,
        content_id -> BigInt,
        comparison -> Text,
    }
}

table! {
    due_comparisons (version_id, content_id) {
        version_id -> BigInt,
        content_id -> BigInt,
    }
}

joinable!(provider_contracts -> openapi_documents (document_id));
allow_tables_to_appear_in_same_query!(openapi_documents, provider_contracts);
