use diesel::{
    backend::Backend,
    prelude::*,
    query_builder::{AstPass, QueryFragment, QueryId},
    serialize::ToSql,
    sql_types::BigInt,
};

/// SQL with a number for each `?`. It is prepared once, which diesel never does with an `UPDATE`.
pub(crate) struct Statement<'a>(pub &'static str, pub &'a [i64]);

impl<D: Backend> QueryFragment<D> for Statement<'_>
where
    i64: ToSql<BigInt, D>,
{
    fn walk_ast<'b>(&'b self, mut out: AstPass<'_, 'b, D>) -> QueryResult<()> {
        let mut numbers = self.1.iter();
        for part in self.0.split('?') {
            out.push_sql(part);
            numbers.next().map(|number| out.push_bind_param::<BigInt, _>(number)).transpose()?;
        }
        Ok(())
    }
}

impl QueryId for Statement<'_> {
    type QueryId = ();
    const HAS_STATIC_QUERY_ID: bool = false;
}

impl<C> RunQueryDsl<C> for Statement<'_> {}
