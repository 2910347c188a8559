//! Routes are tried in order, so the busiest come first, and fixed words before placeholders.

use actix_web::{
    Scope,
    web::{ServiceConfig, resource, scope},
};

use super::handlers::{
    applications, environments, index, integrations, matrix, pact_lists, pacts, placements,
    publishing, refs, results, selection, versions,
};

pub fn routes(config: &mut ServiceConfig) {
    config
        .service(resource("/matrix").get(matrix::ask))
        .service(provider("/pacts/provider/{provider}"))
        .service(resource("/contracts/publish").post(publishing::publish))
        .service(resource("/can-i-deploy").get(matrix::can_i_deploy))
        .service(
            resource("/diagnostic/status/heartbeat").get(index::heartbeat).head(index::heartbeat),
        )
        .service(resource("/diagnostic/status/dependencies").get(index::dependencies))
        .service(resource("/").get(index::index))
        .service(resource("/pacts/latest").get(pact_lists::latest_of_all))
        .service(resource("/pacticipants").get(applications::list).post(applications::create))
        .service(resource("/pacticipants/label/{label}").get(applications::with_label))
        .service(application("/pacticipants/{application}"))
        .service(resource("/labels").get(applications::labels))
        .service(resource("/environments").get(environments::list).post(environments::create))
        .service(
            resource("/environments/{uuid}")
                .get(environments::show)
                .put(environments::replace)
                .delete(environments::delete),
        )
        .service(
            resource([
                "/environments/{environment}/{kind:deployed}-versions/currently-deployed",
                "/environments/{environment}/{kind:released}-versions/currently-supported",
            ])
            .get(placements::live),
        )
        .service(
            resource("/{kind:deployed|released}-versions/{uuid}")
                .get(placements::show)
                .patch(placements::change),
        )
        .service(resource("/integrations").get(integrations::list).delete(integrations::delete_all))
        .service(
            resource("/integrations/provider/{provider}/consumer/{consumer}")
                .delete(integrations::delete),
        )
        .service(resource("/matrix/provider/{provider}/consumer/{consumer}").get(matrix::of_pair))
        .service(
            resource("/verification-results/consumer/{consumer}/version/{version}/latest")
                .get(results::latest_of_version),
        )
        .service(provider("/pact/provider/{provider}"))
        .configure(super::webhooks::routes)
        .configure(super::provider_contracts::routes);
}

fn provider(path: &str) -> Scope {
    scope(path)
        .service(pair("/consumer/{consumer}"))
        .service(resource("/for-verification").get(selection::by_query).post(selection::by_body))
        .service(
            resource([
                "",
                "/tag/{tag}",
                "/{latest:latest}",
                "/{latest:latest}/{tag}",
                "/{main:branch}",
                "/{main:branch}/{latest:latest}",
                "/branch/{branch}",
                "/branch/{branch}/{latest:latest}",
            ])
            .get(pact_lists::of_provider),
        )
        .service(
            resource([
                "/provider-states",
                "/provider-states/branch/{branch}",
                "/provider-states/environment/{environment}",
            ])
            .get(selection::provider_states),
        )
}

fn pair(path: &str) -> Scope {
    const CONTENT: [&str; 2] =
        ["/pact-version/{digest}", "/pact-version/{digest}/metadata/{metadata}"];
    const LATEST: [&str; 3] = ["/latest", "/latest/{tag}", "/{untagged:latest-untagged}"];
    let under = |paths: &[&str], rest: &str| {
        Vec::from_iter(paths.iter().map(|path| format!("{path}{rest}")))
    };
    let of_version = |path| {
        resource(path)
            .get(pacts::show)
            .put(pacts::publish)
            .patch(pacts::publish)
            .delete(pacts::delete)
    };
    let latest_results = [&CONTENT[..], &LATEST, &["/version/{version}"]].concat();
    scope(path)
        .service(of_version("/version/{version}"))
        .service(resource(CONTENT).get(pacts::show))
        .service(resource(under(&CONTENT, "/verification-results")).post(results::record))
        .configure(super::webhooks::routes_of_pair)
        .service(
            resource(under(&latest_results, "/verification-results/latest")).get(results::latest),
        )
        .service(
            resource(under(&CONTENT, "/verification-results/{result}"))
                .get(results::show)
                .delete(results::delete),
        )
        .service(resource(LATEST).get(pacts::show))
        .service(
            resource(["/branch/{branch}/latest", "/version/{before}/previous-distinct"])
                .get(pacts::show),
        )
        .service(of_version("/versions/{version}"))
        .service(
            resource([
                "/version/{version}/diff/previous-distinct",
                "/version/{version}/diff/version/{other_version}",
                "/pact-version/{digest}/diff/pact-version/{other_digest}",
            ])
            .get(pacts::diff),
        )
        .service(
            resource([
                "/{main:branch}",
                "/{main:branch}/versions",
                "/{main:branch}/{latest:latest}/versions",
                "/branch/{branch}/{latest:latest}/versions",
            ])
            .get(pact_lists::of_pair),
        )
        .service(
            resource(["/versions", "/tag/{tag}", "/branch/{branch}"])
                .get(pact_lists::of_pair)
                .delete(pact_lists::delete),
        )
}

fn application(path: &str) -> Scope {
    scope(path)
        .service(
            resource(["/branches/{branch}/versions/{version}", "/versions/{version}/tags/{tag}"])
                .get(refs::membership)
                .put(refs::join)
                .delete(refs::leave),
        )
        .service(
            resource("/versions/{version}")
                .get(versions::show)
                .put(versions::save)
                .patch(versions::save)
                .delete(versions::delete),
        )
        .service(
            resource(
                "/versions/{version}/{kind:deployed|released}-versions/environment/{environment}",
            )
            .get(placements::of_version)
            .post(placements::record),
        )
        .service(
            resource("")
                .get(applications::show)
                .put(applications::replace)
                .patch(applications::change)
                .delete(applications::delete),
        )
        .service(
            resource([
                "/latest-version",
                "/latest-version/{tag}",
                "/branches/{branch}/latest-version",
            ])
            .get(versions::show),
        )
        .service(
            resource([
                "/versions",
                "/branches/{branch}/versions",
                "/tags/{tag}/versions",
                "/environments/{environment}/versions",
                "/{placed:deployed-or-released}/versions",
            ])
            .get(versions::list),
        )
        .service(
            resource([
                "/branches/{branch}/latest-version/can-i-deploy/to-environment/{environment}",
                "/latest-version/{tag}/can-i-deploy/to/{to}",
            ])
            .get(matrix::can_i_deploy_head),
        )
        .service(resource("/branches").get(refs::branches).delete(refs::delete_branches))
        .service(resource("/branches/{branch}").get(refs::branch).delete(refs::delete_branch))
        .service(
            resource("/labels/{label}")
                .get(applications::label)
                .put(applications::add_label)
                .delete(applications::remove_label),
        )
}
