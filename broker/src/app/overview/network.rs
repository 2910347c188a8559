//! Who depends on whom.

use std::cmp::Reverse;

use contract_store::{Db, Window};
use itertools::Itertools;

use super::standings::{self, Standing};
use crate::{app::applications, error::Result};

/// A larger network is only shown around one application.
const MOST_APPLICATIONS: usize = 30;
const MOST_INTEGRATIONS: usize = 70;

pub struct Network {
    /// Those that can be focused on.
    pub applications: Vec<String>,
    pub is_large: bool,
    pub focus: Option<String>,
    /// The worst of each integration that is shown, the worst first.
    pub standings: Vec<Standing>,
}

/// A large one with no focus is shown around the application that has the most integrations.
pub fn around(db: &mut Db, focus: Option<&str>) -> Result<Network> {
    let ends = db.integration_ends()?;
    let degrees = ends.iter().flat_map(|(consumer, provider)| [*consumer, *provider]).counts();
    let is_large = degrees.len() > MOST_APPLICATIONS || ends.len() > MOST_INTEGRATIONS;
    let busiest = degrees.into_iter().max_by_key(|(id, degree)| (*degree, Reverse(*id)));
    let focus = match (focus, busiest) {
        (Some(name), _) => Some(applications::find(db, name)?),
        (None, Some((id, _))) if is_large => Some(db.application_by_id(id)?),
        _ => None,
    };
    let pairs = match &focus {
        Some(application) => db.integrations_of(application.id)?,
        None => db.integrations()?,
    };
    Ok(Network {
        applications: db.application_names("", Window::ALL)?.into_iter().map(|it| it.1).collect(),
        is_large,
        focus: focus.map(|it| it.name),
        standings: standings::of(db, &pairs)?.into_iter().unique_by(|it| it.pair.id).collect(),
    })
}
