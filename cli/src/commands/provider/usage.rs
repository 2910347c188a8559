use std::collections::BTreeSet;

use contract_model::api::openapi::{ConsumerVersion, OperationUsage, ProviderUsage, ResponseField};
use itertools::Itertools;

use crate::{
    Context,
    failure::{Answer, Result},
    printer::{Plain, table},
};

#[derive(clap::Args)]
pub struct Arguments {
    /// The provider's name in the contracts
    #[arg(long, value_name = "NAME")]
    provider: String,
    /// Count only the consumers that are live here [default: in any environment]
    #[arg(short, long, value_name = "NAME")]
    environment: Option<String>,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result {
        let broker = context.broker.connect()?;
        let mut url = broker.url(&["api", "providers", &self.provider, "usage"]);
        if let Some(environment) = &self.environment {
            url.query_pairs_mut().append_pair("environment", environment);
        }
        let answer: ProviderUsage = broker.get(url)?;
        context.printer.answer(&answer, || text(&self.provider, &answer));
        answer.notices.iter().for_each(|notice| context.printer.warning(&notice.text));
        Ok(Answer::Yes)
    }
}

fn text(provider: &str, answer: &ProviderUsage) -> String {
    let operations = &answer.usage.operations;
    let listed = match operations.as_slice() {
        [] => "No live consumer uses anything.".to_owned(),
        _ => table(["OPERATION", "STATUS", "FIELD", "USED BY"], operations.iter().flat_map(rows)),
    };
    let source = match &answer.document_version {
        Some(version) => {
            format!("Unused fields are those of the OpenAPI document of {provider} {version}.")
        }
        None => format!("To see unused fields too, publish an OpenAPI document of {provider}."),
    };
    format!("{listed}\n\n{}", Plain(source))
}

fn rows(operation: &OperationUsage) -> Vec<[String; 4]> {
    let nobody = BTreeSet::new();
    let used = operation.fields.iter().map(|it| (&it.field, &it.consumers));
    let unused = operation.unused_fields.iter().flatten().map(|field| (field, &nobody));
    let fields = used.chain(unused).sorted().map(|(ResponseField { status, field }, users)| {
        [String::new(), status.clone(), field.clone(), names(users)]
    });
    let name = format!("{} {}", operation.method, operation.path);
    let head = [name, String::new(), String::new(), names(&operation.consumers)];
    [head].into_iter().chain(fields).collect()
}

fn names(users: &BTreeSet<ConsumerVersion>) -> String {
    if users.is_empty() {
        return "nobody".to_owned();
    }
    users.iter().map(|it| format!("{} {}", it.consumer, it.version)).join(", ")
}
