use diesel::{allow_tables_to_appear_in_same_query, table};

use crate::schema::{placements, publications};

table! {
    registry {
        id -> BigInt,
        digest -> Text,
        secret -> Text,
        bundle -> Text,
    }
}

table! {
    registry_changes {
        id -> BigInt,
        name -> Text,
        change -> Text,
        created_at -> BigInt,
    }
}

table! {
    schema_revisions {
        id -> BigInt,
        name -> Text,
        digest -> Text,
        schemas -> Text,
        created_at -> BigInt,
    }
}

table! {
    pins (content_id, name) {
        content_id -> BigInt,
        name -> Text,
        integration_id -> BigInt,
        digest -> Text,
        role -> Text,
    }
}

table! {
    requirements (profile, consumer_id) {
        profile -> Text,
        consumer_id -> BigInt,
        provider_id -> BigInt,
        content_id -> BigInt,
    }
}

table! {
    traffic (day) {
        day -> Text,
        counts -> Text,
    }
}

allow_tables_to_appear_in_same_query!(pins, publications);
allow_tables_to_appear_in_same_query!(pins, placements);
