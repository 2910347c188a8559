use std::collections::HashSet;

use contract_model::{
    api::gate::{Ask, Subject},
    gate::Named,
};
use contract_store::{Application, Db, Placement, PlacementKind, RefKind, Version};
use itertools::Itertools;

use crate::{
    app::{check_name, pick::Pick},
    error::{Error, Result},
};

const MOST_VERSIONS: usize = 1000;

#[derive(Default)]
pub struct Question {
    /// The versions that would go.
    pub selectors: Vec<Selector>,
    /// What they would meet, of every other application. Without it, one selector meets every
    /// version of the others, and several meet only each other.
    pub target: Option<Pick>,
    /// Contracts with these are shown but do not count.
    pub ignored: Vec<Selector>,
}

/// Which live versions of its own application a named version would take the place of. It matters
/// when several go together: those that stay meet the others too.
#[derive(Clone, Default, PartialEq)]
pub enum Replacing {
    /// As the Pact Broker has it.
    #[default]
    Everything,
    Instance(Option<String>),
    Nothing,
}

impl Replacing {
    pub(super) fn covers(&self, live: &Placement) -> bool {
        let is_deployment = live.kind == PlacementKind::Deployment;
        match self {
            Self::Everything => true,
            Self::Instance(instance) => is_deployment && *instance == live.instance,
            Self::Nothing => false,
        }
    }
}

impl TryFrom<Ask> for Question {
    type Error = Error;

    fn try_from(ask: Ask) -> Result<Self> {
        if !(1..=MOST_VERSIONS).contains(&ask.versions.len()) || ask.ignore.len() > MOST_VERSIONS {
            return Err(Error::invalid(
                "versions",
                format!("must name from 1 to {MOST_VERSIONS} versions"),
            ));
        }
        ask.tag.iter().try_for_each(|tag| check_name("tag", tag))?;
        let tag = ask.tag.map(|name| Pick::Head(RefKind::Tag, name));
        let main = ask.main_branch.then_some(Pick::MainHead(RefKind::Branch));
        let targets = [ask.environment.map(Pick::live_in), tag, main].into_iter().flatten();
        let target = targets.at_most_one().map_err(|_| {
            Error::invalid("environment", "give only one of environment, tag and mainBranch")
        })?;
        let selector =
            |Subject { application, version, branch, main_branch, tag, instance }| Selector {
                latest: version.is_none(),
                replacing: Replacing::Instance(instance),
                environment: None,
                application,
                version,
                branch,
                main_branch,
                tag,
            };
        let ignored = |Named { application, version }| Selector {
            application,
            version,
            ..Selector::default()
        };
        Ok(Self {
            target: target.or((ask.versions.len() == 1).then_some(Pick::Latest)),
            selectors: ask.versions.into_iter().map(selector).collect(),
            ignored: ask.ignore.into_iter().map(ignored).collect(),
        })
    }
}

impl Question {
    /// Whether it is about a few versions, however long the history.
    pub fn is_narrow(&self) -> bool {
        let is_few = |it: &Selector| it.version.is_some() || it.environment.is_some() || it.latest;
        self.selectors.iter().all(is_few) && (self.target.is_some() || self.selectors.len() > 1)
    }
}

/// The versions of an application that meet every condition given.
#[derive(Clone, Default)]
pub struct Selector {
    pub application: String,
    pub version: Option<String>,
    pub branch: Option<String>,
    pub main_branch: bool,
    pub tag: Option<String>,
    pub environment: Option<String>,
    /// Only the newest of them.
    pub latest: bool,
    pub replacing: Replacing,
}

impl Selector {
    /// `None` stands for all versions.
    pub(super) fn versions(
        &self,
        db: &mut Db,
        application: &Application,
    ) -> Result<Option<Vec<Version>>> {
        let mut chosen: Option<Vec<Version>> = None;
        for pick in self.picks(application) {
            let mut found = pick.versions(db, &[application.id])?;
            if let Some(earlier) = chosen {
                let earlier: HashSet<_> = earlier.iter().map(|version| version.id).collect();
                found.retain(|version| earlier.contains(&version.id));
            }
            chosen = Some(found);
        }
        if let Some(versions) = chosen.as_mut().filter(|_| self.latest) {
            *versions = Vec::from_iter(versions.drain(..).max_by_key(|version| version.id));
        }
        Ok(chosen)
    }

    fn picks(&self, application: &Application) -> Vec<Pick> {
        // No branch has an empty name, so an application without a main branch gives no version.
        let main =
            self.main_branch.then(|| application.details.main_branch.clone().unwrap_or_default());
        let branches = self.branch.clone().into_iter().chain(main);
        let picks = (self.version.clone().map(Pick::Number).into_iter())
            .chain(branches.map(|name| Pick::Members(RefKind::Branch, name)))
            .chain(self.tag.clone().map(|name| Pick::Members(RefKind::Tag, name)))
            .chain(self.environment.clone().map(Pick::live_in))
            .collect_vec();
        match picks.as_slice() {
            [] if self.latest => vec![Pick::Latest],
            [Pick::Members(kind, name)] if self.latest => vec![Pick::Head(*kind, name.clone())],
            _ => picks,
        }
    }

    /// Says that it names nothing.
    pub(super) fn absence(&self, application: &Application) -> String {
        let name = &application.name;
        match self.picks(application).as_slice() {
            _ if self.main_branch && application.details.main_branch.is_none() => {
                format!("{name} has no main branch.")
            }
            [Pick::Latest] => format!("{name} has no versions."),
            picks => format!("{name} has no version {}.", picks.iter().join(" and ")),
        }
    }
}
