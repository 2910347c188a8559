use std::path::{Path, PathBuf};

use contract_compat::{Diff, DiffOptions, Direction, Verdict, diff};
use contract_model::{
    Fault,
    fixture::parse_document,
    json::syntax_fault,
    schema::{SchemaName, Schemas},
    text::did_you_mean,
};
use serde_json::Value;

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
    /// A folder that holds `schemas/`, for registry names and references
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
        let registry = self.registry.as_deref().map(registry::schemas).transpose()?;
        let (old, new) = (load(&self.old, registry.as_ref())?, load(&self.new, registry.as_ref())?);
        let direction = match self.direction {
            Use::Response => Direction::Response,
            Use::Request => Direction::Request,
        };
        let options = DiffOptions { direction, strict: self.strict };
        let diff = diff(&old, &new, options, &registry.unwrap_or_default()).map_err(|fault| {
            let file = match fault.file.as_deref() {
                Some("old") => Some(self.old),
                Some("new") => Some(self.new),
                _ => fault.file,
            };
            Fault { file, ..fault }
        })?;
        context.printer.answer(&diff, || render(&diff));
        Ok((diff.verdict == Verdict::Compatible).into())
    }
}

fn load(argument: &str, registry: Option<&Schemas>) -> Result<Value> {
    let path = Path::new(argument);
    match argument.parse() {
        Ok(name) if !path.exists() => look_up(&name, registry),
        _ if path
            .extension()
            .is_some_and(|it| ["yaml", "yml"].iter().any(|yaml| it.eq_ignore_ascii_case(yaml))) =>
        {
            let named = |faults: Vec<Fault>| {
                Vec::from_iter(faults.into_iter().map(|it| it.in_file(argument)))
            };
            Ok(parse_document(&files::read(path)?).map_err(named)?)
        }
        _ => Ok(serde_json::from_str(&files::read(path)?)
            .map_err(|error| syntax_fault(&error).in_file(argument))?),
    }
}

fn look_up(name: &SchemaName, registry: Option<&Schemas>) -> Result<Value> {
    let Some(registry) = registry else {
        let advice = "to read it from a registry, give --registry FOLDER";
        return Err(Failure::Usage(format!("there is no file `{name}`; {advice}")));
    };
    registry.get(name).cloned().ok_or_else(|| {
        let known = Vec::from_iter(registry.keys().map(ToString::to_string));
        let advice = did_you_mean(&name.to_string(), known.iter().map(String::as_str));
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
