//! `--pacticipant A --version 1 --pacticipant B --latest --ignore C --version 2`: as in the official
//! CLI, each of these flags is about the application that was named last.

use std::env;

use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, error::ErrorKind};
use contract_model::{
    api::gate::{Ask, Subject},
    gate::Named,
};
use itertools::Itertools;

use crate::{
    build,
    failure::{Failure, Result},
};

const IGNORE_VARIABLE: &str = "PACT_BROKER_CAN_I_DEPLOY_IGNORE";

/// (flag, short flag, value, help)
const FLAGS: [(&str, Option<char>, &str, &str); 8] = [
    ("pacticipant", Some('a'), "NAME", "An application; repeat it for several that go together"),
    ("version", Some('e'), "VERSION", "Its version [default: the commit]"),
    ("latest", Some('l'), "TAG", "Its latest version, or the latest with this tag"),
    ("tag", None, "TAG", "Its latest version with this tag"),
    ("branch", None, "BRANCH", "Its latest version on this branch"),
    ("main-branch", None, "", "Its latest version on its main branch"),
    (
        "application-instance",
        None,
        "INSTANCE",
        "The instance that it goes to, where there are several",
    ),
    ("ignore", None, "NAME", "An application whose contracts do not count; --version narrows it"),
];

/// The flags in the order given, with their values.
pub struct Subjects(Vec<(&'static str, String)>);

impl Args for Subjects {
    fn augment_args(command: Command) -> Command {
        command.args(FLAGS.map(|(name, short, value, help)| {
            let flag = Arg::new(name)
                .long(name)
                .short(short)
                .value_name(value)
                .help(help)
                .action(ArgAction::Append);
            match name {
                "pacticipant" => flag.required(true).visible_alias("app"),
                "application-instance" => flag.alias("target"),
                "latest" => flag.num_args(0..=1).default_missing_value(""),
                "main-branch" => flag.num_args(0).default_missing_value(""),
                _ => flag,
            }
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Subjects {
    fn from_arg_matches(matches: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let given = FLAGS.iter().flat_map(|(name, ..)| {
            let values = matches.get_many::<String>(name).into_iter().flatten();
            matches
                .indices_of(name)
                .into_iter()
                .flatten()
                .zip(values.map(|value| (*name, value.clone())))
        });
        let mut given = given.sorted().map(|(_, flag)| flag).collect_vec();
        if let Some((name, _)) = given.iter().find(|(name, value)| {
            value.trim().is_empty() && !matches!(*name, "latest" | "main-branch")
        }) {
            return Err(clap::Error::raw(
                ErrorKind::InvalidValue,
                format!("--{name} is empty; is its variable set?\n"),
            ));
        }
        // Flags before the first application are about that one.
        let first = given.iter().position(|(name, _)| *name == "pacticipant").unwrap_or_default();
        if given[..first].iter().all(|(name, _)| *name != "ignore") {
            given[..=first].rotate_right(1);
        }
        Ok(Self(given))
    }

    fn update_from_arg_matches(
        &mut self,
        matches: &ArgMatches,
    ) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|read| *self = read)
    }
}

impl Subjects {
    /// The question, as yet without a target.
    pub fn ask(&self) -> Result<Ask> {
        let mut ask = Ask::default();
        for group in self.groups() {
            let application = &group[0].1;
            let value = |flag: &str| {
                let found = group
                    .iter()
                    .filter(|(name, _)| *name == flag)
                    .map(|(_, value)| value.clone())
                    .at_most_one();
                found.map_err(|_| {
                    Failure::Usage(format!("--{flag} is given twice for {application}"))
                })
            };
            let (application, version) = (application.clone(), value("version")?);
            match group[0].0 {
                "ignore" if group.len() == 1 + usize::from(version.is_some()) => {
                    ask.ignore.push(Named { application, version })
                }
                "pacticipant" => ask.versions.push(Subject {
                    version: self.version(&application, version, group)?,
                    tag: value("tag")?.or(value("latest")?.filter(|tag| !tag.is_empty())),
                    branch: value("branch")?,
                    main_branch: value("main-branch")?.is_some(),
                    instance: value("application-instance")?,
                    application,
                }),
                _ => {
                    return Err(Failure::Usage(
                        "put each flag after the --pacticipant that it is about".into(),
                    ));
                }
            }
        }
        let listed = env::var(IGNORE_VARIABLE).unwrap_or_default();
        let names = listed.split(',').map(str::trim).filter(|name| !name.is_empty());
        ask.ignore.extend(names.map(|name| Named { application: name.to_owned(), version: None }));
        Ok(ask)
    }

    /// Says where the version came from, if it was not given and the broker's words are about it.
    pub fn hint(&self, said: &str) -> Option<String> {
        let is_silent =
            |(name, _): &(&str, _)| matches!(*name, "pacticipant" | "application-instance");
        let is_implied = self.groups().any(|group| group.iter().all(is_silent));
        let commit = is_implied.then(build::Commit::find).flatten()?;
        said.contains(&format!("no version numbered `{}`", commit.id)).then(|| {
            format!(
                "hint: that version is {}; publish or verify it first, or give --version",
                commit.origin()
            )
        })
    }

    /// The failure, with the hint if it applies.
    pub fn explain(&self, failure: Failure) -> Failure {
        match self.hint(&failure.to_string()) {
            Some(hint) => Failure::Usage(format!("{failure}\n{hint}")),
            None => failure,
        }
    }

    /// Each application, with the flags that are about it.
    fn groups(&self) -> impl Iterator<Item = &[(&'static str, String)]> {
        self.0.chunk_by(|_, (next, _)| !matches!(*next, "pacticipant" | "ignore"))
    }

    /// A lone application with nothing said of its version is the one being built.
    fn version(
        &self,
        application: &str,
        given: Option<String>,
        group: &[(&str, String)],
    ) -> Result<Option<String>> {
        let has = |flags: &[&str]| group.iter().any(|(name, _)| flags.contains(name));
        if given.is_some() && has(&["latest"]) {
            return Err(Failure::Usage(format!(
                "give --version or --latest for {application}, not both"
            )));
        }
        if given.is_some() || has(&["latest", "tag", "branch", "main-branch"]) {
            return Ok(given);
        }
        let is_alone = self.0.iter().filter(|(name, _)| *name == "pacticipant").count() == 1;
        let version = is_alone.then(build::Commit::find).flatten().map(|commit| commit.id);
        version
            .map(Some)
            .ok_or_else(|| Failure::Usage(format!("give a --version for {application}")))
    }
}
