use std::path::{Path, PathBuf};

use contract_compat::{Diff, DiffOptions, Direction, Verdict, diff};
use contract_model::{
    Fault,
    fixture::parse_document,
    json::{Role, Rounded, syntax_fault},
    schema::{SchemaName, Schemas},
    text::did_you_mean,
};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    Context,
    failure::{Failure, Result},
    printer::{BAD, DOUBTFUL, GOOD, Plain},
    sources::{files, registry},
};

/// The longest witness that is printed as text.
const MAX_PRINTED: usize = 2_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// The schema in use: a file, or a registry name such as `action.add.v1`
    old: String,
    /// The changed schema: a file or a registry name
    new: String,
    /// How the schema is used
    #[arg(long, value_enum, default_value = "response", ignore_case = true)]
    direction: Use,
    /// Do not assume that a writer sends only the properties that it declares
    #[arg(long)]
    strict: bool,
    /// A folder that holds `schemas/`, for names and references, instead of the broker
    #[arg(long, value_name = "FOLDER")]
    registry: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Use {
    /// Old readers must accept all that NEW allows
    Response,
    /// NEW must accept all that OLD allowed
    Request,
}

impl Arguments {
    pub fn run(self, context: &Context) -> Result {
        let direction = match self.direction {
            Use::Response => Direction::Response,
            Use::Request => Direction::Request,
        };
        let options = DiffOptions { direction, strict: self.strict };
        let asks_broker = self.registry.is_none() && (is_name(&self.old) || is_name(&self.new));
        let diff =
            if asks_broker { self.in_broker(context, options)? } else { self.here(options)? };
        context.printer.answer(&diff, || render(&diff));
        Ok((diff.verdict == Verdict::Compatible).into())
    }

    fn here(self, options: DiffOptions) -> Result<Diff> {
        let registry = self.registry.as_deref().map(registry::schemas).transpose()?;
        let registry = registry.unwrap_or_default();
        let [old, new] = [&self.old, &self.new].map(|side| match is_name(side) {
            true => look_up(side, &registry),
            false => load(side),
        });
        Ok(diff(&old?, &new?, options, &registry).map_err(|fault| {
            let file = match fault.file.as_deref() {
                Some("old") => Some(self.old),
                Some("new") => Some(self.new),
                _ => fault.file,
            };
            Fault { file, ..fault }
        })?)
    }

    fn in_broker(self, context: &Context, options: DiffOptions) -> Result<Diff> {
        let [old, new] = [self.old, self.new]
            .map(|side| if is_name(&side) { Ok(side.into()) } else { load(&side) });
        let DiffOptions { direction, strict } = options;
        let question = json!({"old": old?, "new": new?, "direction": direction, "strict": strict});
        let broker = context.broker.connect()?;
        broker.send(Method::POST, broker.url(&["api", "schemas", "diff"]), &question)
    }
}

/// `NAME` or `NAME@REVISION`, unless a file is called so.
fn is_name(argument: &str) -> bool {
    let name = argument.split('@').next().unwrap_or_default();
    name.parse::<SchemaName>().is_ok() && !Path::new(argument).exists()
}

fn load(file: &str) -> Result<Value> {
    let path = Path::new(file);
    let (text, extension) = (files::read(path)?, path.extension().unwrap_or_default());
    let is_yaml = ["yaml", "yml"].iter().any(|yaml| extension.eq_ignore_ascii_case(yaml));
    let schema = if is_yaml { parse_document(&text) } else { parse_json(&text) };
    Ok(schema.map_err(|faults| Fault::all_in(faults, file))?)
}

/// The file may be someone else's, so only what could change the verdict is refused.
fn parse_json(text: &str) -> std::result::Result<Value, Vec<Fault>> {
    let schema = serde_json::from_str(text).map_err(|error| vec![syntax_fault(&error)])?;
    Rounded::in_text(text).refuse(&schema, |role| role != Role::Data)?;
    Ok(schema)
}

fn look_up(name: &str, registry: &Schemas) -> Result<Value> {
    name.parse().ok().and_then(|name| registry.get(&name).cloned()).ok_or_else(|| {
        let known = Vec::from_iter(registry.keys().map(ToString::to_string));
        let advice = did_you_mean(name, known.iter().map(String::as_str));
        Failure::Usage(format!("the registry has no schema `{name}`{advice}"))
    })
}

fn render(diff: &Diff) -> String {
    let (writer, reader) = match diff.direction {
        Direction::Response => ("the new schema", "the old schema"),
        Direction::Request => ("the old schema", "the new schema"),
    };
    let mut lines = vec![match diff.verdict {
        Verdict::Compatible => {
            format!("{GOOD}compatible{GOOD:#}: {reader} accepts all that {writer} allows")
        }
        Verdict::Breaking => {
            format!("{BAD}breaking{BAD:#}: {writer} allows documents that {reader} rejects")
        }
        Verdict::Undecided => {
            format!(
                "{DOUBTFUL}undecided{DOUBTFUL:#}: {reader} may not accept all that {writer} allows"
            )
        }
    }];
    lines.extend(diff.findings.iter().map(|finding| {
        format!("  {}: {} [{}]", Plain(&finding.path), Plain(&finding.message), finding.rule)
    }));
    lines.extend(diff.witness.as_ref().map(|witness| match witness.to_string() {
        text if text.len() <= MAX_PRINTED => format!("witness: {}", Plain(text)),
        text => format!("witness: {} bytes long; --output json prints it", text.len()),
    }));
    lines.extend(
        diff.assumption.as_ref().map(|what| format!("assuming that {what} (--strict drops this)")),
    );
    lines.join("\n")
}
