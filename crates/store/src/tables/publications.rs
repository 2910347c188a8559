use contract_model::ContractKind;
use diesel::{
    dsl::{self, exists, not},
    prelude::*,
};

use super::contents::{COLUMNS, Columns};
use crate::{
    Content, Db, Id, Integration, RefKind, Result, Time, Version, Window,
    connection::{load_each, run},
    schema::{contents, integrations, publications, ref_members, refs, versions},
};

/// A consumer version's contract with one provider.
#[derive(Clone, Debug, Queryable)]
pub struct Publication {
    pub version_id: Id,
    /// The consumer version's number.
    pub version: String,
    pub content: Content,
    pub created_at: Time,
}

/// Which consumer versions to look among.
#[derive(Clone, Copy, Debug)]
pub enum Among {
    All,
    /// The members of a branch or tag.
    Ref(Id),
    Untagged,
    /// Those older than a version, whose content is another.
    DistinctBefore {
        version: Id,
        content: Id,
    },
}

#[dsl::auto_type(no_type_alias)]
fn all() -> _ {
    let content: Columns = COLUMNS;
    publications::table.inner_join(versions::table).inner_join(contents::table).select((
        publications::version_id,
        versions::number,
        content,
        publications::created_at,
    ))
}

impl Db {
    /// All contracts of these consumer versions.
    pub fn publications_of(&mut self, versions: &[Id]) -> Result<Vec<Publication>> {
        load_each!(self, all(), publications::version_id, versions)
    }

    /// The contracts of these consumer versions with one provider.
    pub fn publications_for(&mut self, provider: Id, versions: &[Id]) -> Result<Vec<Publication>> {
        let is_with_provider = (integrations::consumer_id.eq(versions::application_id))
            .and(integrations::provider_id.eq(provider))
            .and(integrations::id.eq(publications::integration_id));
        let query = all().inner_join(integrations::table.on(is_with_provider));
        load_each!(self, query, publications::version_id, versions)
    }

    pub fn publication(
        &mut self,
        pair: &Integration,
        kind: ContractKind,
        version: &str,
    ) -> Result<Option<Publication>> {
        let query = all()
            .filter(versions::application_id.eq(pair.consumer_id).and(versions::number.eq(version)))
            .filter(publications::integration_id.eq(pair.id))
            .filter(publications::kind.eq(kind.word()));
        run!(self, query, optional)
    }

    /// Newest consumer version first.
    pub fn publications(
        &mut self,
        integration: Id,
        kind: ContractKind,
        among: Among,
        window: Window,
    ) -> Result<Vec<Publication>> {
        let query = all()
            .filter(
                publications::integration_id
                    .eq(integration)
                    .and(publications::kind.eq(kind.word())),
            )
            .order(publications::version_id.desc())
            .offset(window.offset)
            .limit(window.limit);
        let is_member = ref_members::version_id.eq(publications::version_id);
        match among {
            Among::All => run!(self, query, load),
            Among::Ref(id) => {
                let members = ref_members::table.on(is_member.and(ref_members::ref_id.eq(id)));
                let query = all()
                    .inner_join(members)
                    .filter(publications::integration_id.eq(integration))
                    .filter(publications::kind.eq(kind.word()))
                    .order(ref_members::version_id.desc());
                run!(self, query.offset(window.offset).limit(window.limit), load)
            }
            Among::Untagged => {
                let memberships = ref_members::table.inner_join(refs::table);
                let tags = memberships.filter(is_member.and(refs::kind.eq(RefKind::Tag)));
                run!(self, query.filter(not(exists(tags))), load)
            }
            Among::DistinctBefore { version, content } => {
                let is_older = publications::version_id.lt(version);
                run!(self, query.filter(is_older.and(publications::content_id.ne(content))), load)
            }
        }
    }

    /// The versions that published this content, newest first.
    pub fn publications_with(&mut self, content: Id, window: Window) -> Result<Vec<Publication>> {
        let query = all().filter(publications::content_id.eq(content));
        let query = query.order(publications::version_id.desc());
        run!(self, query.offset(window.offset).limit(window.limit), load)
    }

    /// The contracts at the heads of branches and tags that were published after one time, and
    /// whose content the provider's main branch had not passed before another.
    pub fn unsettled_heads(
        &mut self,
        integrations: &[Id],
        published_after: Time,
        unsettled_at: Time,
    ) -> Result<Vec<Publication>> {
        let headed = refs::table.filter(refs::head_id.eq(publications::version_id.nullable()));
        let query = all()
            .filter(contents::settled_at.ge(unsettled_at))
            .filter(publications::created_at.gt(published_after).and(exists(headed)));
        load_each!(self, query, contents::integration_id, integrations)
    }

    /// The version must have no other contract of this kind with the provider.
    pub fn publish(&mut self, version: &Version, content: Content) -> Result<Publication> {
        let insert = diesel::insert_into(publications::table).values((
            publications::version_id.eq(version.id),
            publications::integration_id.eq(content.integration_id),
            publications::kind.eq(content.kind.word()),
            publications::content_id.eq(content.id),
            publications::created_at.eq(self.now),
        ));
        run!(self, insert, execute)?;
        let (version_id, version) = (version.id, version.number.clone());
        Ok(Publication { version_id, version, content, created_at: self.now })
    }

    /// The content and its results stay, for other versions.
    pub fn delete_publication(&mut self, publication: &Publication) -> Result<()> {
        let Content { integration_id, kind, .. } = publication.content;
        let row = publications::table.find((publication.version_id, integration_id, kind.word()));
        run!(self, diesel::delete(row), execute).map(drop)
    }
}
