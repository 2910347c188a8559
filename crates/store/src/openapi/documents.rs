use contract_model::Digest;
use diesel::{dsl, prelude::*};

use super::schema::{openapi_documents as documents, provider_contracts};
use crate::{
    Db, Id, Result, Version,
    connection::{load_each, run},
};

/// A provider version's document.
#[derive(Clone, Copy, Debug, Queryable)]
pub struct ProviderContract {
    pub version_id: Id,
    pub application_id: Id,
    pub document_id: Id,
    #[diesel(deserialize_as = String)]
    pub digest: Digest,
    pub bytes: i64,
    /// `None` until the provider reports its own tests.
    pub tests_passed: Option<bool>,
}

#[dsl::auto_type(no_type_alias)]
fn all() -> _ {
    provider_contracts::table.inner_join(documents::table).select((
        provider_contracts::version_id,
        provider_contracts::application_id,
        provider_contracts::document_id,
        documents::digest,
        documents::bytes,
        provider_contracts::tests_passed,
    ))
}

impl Db {
    pub fn provider_contracts(&mut self, versions: &[Id]) -> Result<Vec<ProviderContract>> {
        load_each!(self, all(), provider_contracts::version_id, versions)
    }

    /// Newest version first.
    pub fn newest_provider_contracts(
        &mut self,
        provider: Id,
        limit: i64,
    ) -> Result<Vec<ProviderContract>> {
        let query = all().filter(provider_contracts::application_id.eq(provider));
        run!(self, query.order(provider_contracts::version_id.desc()).limit(limit), load)
    }

    pub fn openapi_document(&mut self, id: Id) -> Result<String> {
        run!(self, documents::table.find(id).select(documents::document), get_result)
    }

    /// What the provider said of its own tests: a JSON object.
    pub fn own_tests(&mut self, version: Id) -> Result<Option<String>> {
        let row = provider_contracts::table.find(version);
        run!(self, row.select(provider_contracts::tests), get_result)
    }

    pub fn create_provider_contract(
        &mut self,
        version: &Version,
        digest: Digest,
        text: &str,
    ) -> Result<ProviderContract> {
        self.features = None;
        let (application_id, bytes) = (version.application_id, text.len() as i64);
        let key = (
            documents::application_id.eq(application_id),
            documents::digest.eq(digest.to_string()),
        );
        let known = documents::table.filter(key.0.and(key.1.clone())).select(documents::id);
        let document_id: Id = match run!(self, known, optional)? {
            Some(id) => id,
            None => {
                let row = (key, documents::bytes.eq(bytes), documents::document.eq(text));
                let insert = diesel::insert_into(documents::table).values(row);
                run!(self, insert.returning(documents::id), get_result)?
            }
        };
        let row = (
            provider_contracts::version_id.eq(version.id),
            provider_contracts::application_id.eq(application_id),
            provider_contracts::document_id.eq(document_id),
        );
        run!(self, diesel::insert_into(provider_contracts::table).values(row), execute)?;
        run!(self, all().filter(provider_contracts::version_id.eq(version.id)), get_result)
    }

    pub fn set_own_tests(
        &mut self,
        contract: &mut ProviderContract,
        passed: bool,
        tests: &str,
    ) -> Result<()> {
        contract.tests_passed = Some(passed);
        let change =
            (provider_contracts::tests_passed.eq(passed), provider_contracts::tests.eq(tests));
        let row = provider_contracts::table.find(contract.version_id);
        run!(self, diesel::update(row).set(change), execute).map(drop)
    }
}
