//! The tables as diesel sees them. The migration says what the columns mean.

use diesel::{allow_tables_to_appear_in_same_query, table};

use crate::schema::refs;

table! {
    secrets (name) {
        name -> Text,
        hosts -> Text,
        sealed -> Text,
        updated_at -> BigInt,
    }
}

table! {
    webhooks {
        id -> BigInt,
        uuid -> Text,
        description -> Nullable<Text>,
        enabled -> Bool,
        topics -> Text,
        follows_verdicts -> Bool,
        consumer -> Nullable<Text>,
        consumer_label -> Nullable<Text>,
        provider -> Nullable<Text>,
        provider_label -> Nullable<Text>,
        environment -> Nullable<Text>,
        signing_secret -> Nullable<Text>,
        request -> Text,
        sealed_request -> Nullable<Text>,
        base_url -> Text,
        busy_until -> BigInt,
        created_at -> BigInt,
        updated_at -> BigInt,
    }
}

table! {
    deliveries {
        id -> BigInt,
        uuid -> Text,
        webhook_id -> BigInt,
        topic -> Text,
        is_manual -> Bool,
        integration_id -> Nullable<BigInt>,
        content_id -> Nullable<BigInt>,
        consumer_version_id -> Nullable<BigInt>,
        result_id -> Nullable<BigInt>,
        verifier -> Nullable<Text>,
        state -> Text,
        attempts -> Integer,
        due_at -> BigInt,
        created_at -> BigInt,
        parameters -> Text,
        log -> Text,
    }
}

table! {
    repositories (application_id) {
        application_id -> BigInt,
        kind -> Text,
        endpoint -> Text,
        secret -> Text,
        username -> Nullable<Text>,
        environments -> Text,
        status_name -> Text,
        base_url -> Text,
        busy_until -> BigInt,
        paused_until -> BigInt,
    }
}

table! {
    commits (version_id) {
        version_id -> BigInt,
        sha -> Text,
    }
}

table! {
    commit_statuses (application_id, sha) {
        application_id -> BigInt,
        sha -> Text,
        version_id -> BigInt,
        environment -> Nullable<Text>,
        wanted -> Text,
        description -> Text,
        sent -> Nullable<Text>,
        requests -> Integer,
        attempts -> Integer,
        error -> Nullable<Text>,
        due_at -> BigInt,
    }
}

table! {
    known_verdicts (version_id, environment) {
        version_id -> BigInt,
        environment -> Text,
        verdict -> Text,
    }
}

table! {
    doubts {
        id -> BigInt,
        about -> Text,
        due_at -> BigInt,
    }
}

table! {
    periodic_jobs (name) {
        name -> Text,
        due_at -> BigInt,
    }
}

allow_tables_to_appear_in_same_query!(webhooks, deliveries);
allow_tables_to_appear_in_same_query!(repositories, commit_statuses);
allow_tables_to_appear_in_same_query!(refs, commit_statuses);
