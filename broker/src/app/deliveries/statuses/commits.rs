//! The commit that a version was built from.

use contract_store::{Db, Version};
use itertools::Itertools;

use crate::{
    app::deliveries::verdicts::doubts::Doubt,
    error::{Error, Result},
};

/// A version that is, or holds, a full commit SHA needs no such call.
pub fn set_commit(db: &mut Db, version: &Version, sha: &str) -> Result<()> {
    let sha = sha.trim().to_ascii_lowercase();
    if !is_sha(&sha) {
        return Err(Error::invalid("commit", "must be a full SHA, of 40 or 64 hexadecimal digits"));
    }
    if commit_of(db, version)?.as_ref() == Some(&sha) {
        return Ok(());
    }
    db.save_commit_sha(version.id, &sha)?;
    if db.repository(version.application_id)?.is_some() {
        Doubt::Version(version.id).raise(db)?;
    }
    Ok(())
}

pub fn commit_of(db: &mut Db, version: &Version) -> Result<Option<String>> {
    Ok(db.commit_sha(version.id)?.or_else(|| sha_in(&version.number)))
}

fn is_sha(text: &str) -> bool {
    matches!(text.len(), 40 | 64) && text.chars().all(|c| c.is_ascii_hexdigit())
}

/// Of two SHAs in one number, neither is guessed to be the commit.
fn sha_in(number: &str) -> Option<String> {
    let runs = number.split(|c: char| !c.is_ascii_hexdigit());
    runs.filter(|run| is_sha(run)).exactly_one().ok().map(str::to_ascii_lowercase)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_holds_a_commit_only_if_it_has_one_full_sha() {
        let sha = "0123456789abcdef0123456789abcdef01234567";
        for number in [sha.to_uppercase(), format!("1.2.3+{sha}"), format!("v1-4-g{sha}-dirty")] {
            assert_eq!(sha_in(&number).as_deref(), Some(sha), "{number}");
        }
        for number in ["1.2.3".into(), sha[..7].into(), format!("{sha}0"), format!("{sha}+{sha}")] {
            assert_eq!(sha_in(&number), None, "{number}");
        }
    }
}
