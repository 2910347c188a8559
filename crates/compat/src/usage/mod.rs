//! Who uses which operation and response field of a provider, and which fields nobody uses.

pub(crate) mod field;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use contract_model::api::openapi::{
    ConsumerVersion, FieldUsage, OperationUsage, ResponseField, Usage,
};

use self::field::{Field, fields_of_example, fields_of_schema};
use crate::{
    bundle::bundle,
    openapi::{
        Contract, Document,
        exchange::{Body, Exchange},
        operation::Operation,
    },
    path,
    shape::Catalog,
};

#[derive(Default)]
struct Tally {
    consumers: BTreeSet<ConsumerVersion>,
    used: BTreeMap<ResponseField, BTreeSet<ConsumerVersion>>,
    /// By status.
    declared: Option<BTreeMap<String, BTreeSet<Field>>>,
    /// Whether a contract may read fields that it does not list: in a formula, or in XML.
    is_opaque: bool,
}

/// The usage of one provider by these consumers, versions and contracts.
pub fn usage<'a>(
    contracts: impl IntoIterator<Item = (&'a str, &'a str, Contract<'a>)>,
    document: Option<&Document>,
) -> Usage {
    let mut tallies: BTreeMap<(String, String), Tally> = BTreeMap::new();
    let key = |operation: &Operation| (operation.template.clone(), operation.method.clone());
    if let Some(document) = document {
        for operation in &document.operations {
            tallies.entry(key(operation)).or_default().declared =
                Some(declared(&document.catalog, operation));
        }
    }
    for (consumer, version, contract) in contracts {
        let user = ConsumerVersion { consumer: consumer.to_owned(), version: version.to_owned() };
        for expectation in contract.expectations() {
            for exchange in expectation.exchanges.iter().chain(&expectation.calls) {
                let operation =
                    document.and_then(|it| it.route(exchange).ok()).map(|route| route.operation);
                let own = || (exchange.path.clone(), exchange.method.clone());
                let tally = tallies.entry(operation.map_or_else(own, key)).or_default();
                tally.add(&user, exchange, operation);
                tally.is_opaque |= expectation.doubt.is_some();
            }
        }
    }
    let operations = tallies.into_iter().map(|((path, method), tally)| tally.finish(method, path));
    Usage { operations: operations.collect() }
}

fn declared(catalog: &Catalog, operation: &Operation) -> BTreeMap<String, BTreeSet<Field>> {
    let responses = operation.responses.iter().map(|(status, response)| {
        let schemas = response.content.iter().filter_map(|it| it.schema.as_ref());
        (status.clone(), schemas.flat_map(|schema| fields_of_schema(catalog, schema)).collect())
    });
    responses.collect()
}

fn relied_on(exchange: &Exchange) -> BTreeSet<Field> {
    match (&exchange.response.body, &exchange.schema) {
        (Some(Body::Json(example)), _) => fields_of_example(example),
        (_, Some((schema, registry))) => bundle(schema, registry)
            .map(Catalog::split)
            .map(|(root, catalog)| fields_of_schema(&catalog, &root))
            .unwrap_or_default(),
        _ => BTreeSet::new(),
    }
}

impl Tally {
    fn add(&mut self, user: &ConsumerVersion, exchange: &Exchange, operation: Option<&Operation>) {
        self.consumers.insert(user.clone());
        self.is_opaque |= matches!(exchange.response.body, Some(Body::Text(_) | Body::Binary));
        let fields = relied_on(exchange);
        for status in &exchange.statuses {
            let response = operation.and_then(|operation| operation.response(*status));
            let status = response.map_or_else(|| status.to_string(), |(key, _)| key.clone());
            let declared = self.declared.as_ref().and_then(|declared| declared.get(&status));
            for field in &fields {
                let field =
                    declared.map_or_else(|| field.clone(), |it| field.among(it)).under(path::ROOT);
                let users = self.used.entry(ResponseField { status: status.clone(), field });
                users.or_default().insert(user.clone());
            }
        }
    }

    fn finish(self, method: String, path: String) -> OperationUsage {
        let unused_fields = self.declared.filter(|_| !self.is_opaque).map(|declared| {
            let all = declared.iter().flat_map(|(status, fields)| {
                fields
                    .iter()
                    .map(|it| ResponseField { status: status.clone(), field: it.under(path::ROOT) })
            });
            all.filter(|field| !self.used.contains_key(field)).collect()
        });
        let fields =
            self.used.into_iter().map(|(field, consumers)| FieldUsage { field, consumers });
        OperationUsage {
            method,
            path,
            consumers: self.consumers,
            fields: fields.collect(),
            unused_fields,
        }
    }
}
