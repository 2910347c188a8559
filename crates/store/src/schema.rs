//! The tables as diesel sees them. The migrations say what the columns mean.

use diesel::{allow_tables_to_appear_in_same_query, joinable, table};

table! {
    applications {
        id -> BigInt,
        name -> Text,
        likeness -> Text,
        display_name -> Nullable<Text>,
        repository_url -> Nullable<Text>,
        repository_name -> Nullable<Text>,
        repository_namespace -> Nullable<Text>,
        main_branch -> Nullable<Text>,
        created_at -> BigInt,
        updated_at -> BigInt,
    }
}

table! {
    labels (application_id, name) {
        application_id -> BigInt,
        name -> Text,
        created_at -> BigInt,
    }
}

table! {
    versions {
        id -> BigInt,
        application_id -> BigInt,
        number -> Text,
        build_url -> Nullable<Text>,
        created_at -> BigInt,
    }
}

table! {
    refs {
        id -> BigInt,
        application_id -> BigInt,
        kind -> Text,
        name -> Text,
        head_id -> Nullable<BigInt>,
        created_at -> BigInt,
    }
}

table! {
    ref_members (version_id, ref_id) {
        ref_id -> BigInt,
        version_id -> BigInt,
        created_at -> BigInt,
    }
}

table! {
    environments {
        id -> BigInt,
        uuid -> Text,
        name -> Text,
        display_name -> Nullable<Text>,
        production -> Bool,
        contacts -> Nullable<Text>,
        policy -> Nullable<Text>,
        created_at -> BigInt,
        updated_at -> BigInt,
    }
}

table! {
    placements {
        id -> BigInt,
        uuid -> Text,
        kind -> Text,
        environment_id -> BigInt,
        application_id -> BigInt,
        version_id -> BigInt,
        instance -> Nullable<Text>,
        created_at -> BigInt,
        ended_at -> Nullable<BigInt>,
    }
}

table! {
    integrations {
        id -> BigInt,
        consumer_id -> BigInt,
        provider_id -> BigInt,
        created_at -> BigInt,
    }
}

table! {
    contents {
        id -> BigInt,
        integration_id -> BigInt,
        digest -> Text,
        kind -> Text,
        settled_at -> BigInt,
    }
}

table! {
    content_documents (content_id) {
        content_id -> BigInt,
        document -> Text,
    }
}

table! {
    publications (version_id, integration_id, kind) {
        version_id -> BigInt,
        integration_id -> BigInt,
        kind -> Text,
        content_id -> BigInt,
        created_at -> BigInt,
    }
}

table! {
    results {
        id -> BigInt,
        content_id -> BigInt,
        version_id -> BigInt,
        outcome -> Text,
        is_static -> Bool,
        work_in_progress -> Bool,
        withdrawn -> Bool,
        created_at -> BigInt,
    }
}

table! {
    result_reports (result_id) {
        result_id -> BigInt,
        report -> Text,
    }
}

joinable!(placements -> versions (version_id));
joinable!(publications -> contents (content_id));
joinable!(publications -> versions (version_id));
joinable!(ref_members -> refs (ref_id));
joinable!(ref_members -> versions (version_id));
joinable!(refs -> applications (application_id));
joinable!(refs -> versions (head_id));
joinable!(results -> contents (content_id));
joinable!(results -> versions (version_id));
joinable!(versions -> applications (application_id));

allow_tables_to_appear_in_same_query!(
    applications,
    contents,
    integrations,
    placements,
    publications,
    ref_members,
    refs,
    results,
    versions,
);
