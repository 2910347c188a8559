use askama::Template;

use crate::{
    app::overview::matrix::{self, Matrix},
    http::Reply,
    ui::{Ui, paging::Pager, visit::render},
};

const ROWS: usize = 15;
const COLUMNS: usize = 10;

#[derive(Template)]
#[template(path = "matrix.html")]
struct Page<'a> {
    ui: &'a Ui,
    matrix: Matrix,
    rows: Pager,
    columns: Pager,
}

pub async fn show(ui: Ui) -> Reply {
    let (consumer, provider) = (ui.required("consumer")?, ui.required("provider")?);
    let (rows, columns) = (ui.paging(ROWS), ui.paging_by("columns", COLUMNS));
    let (down, across) = (rows.window(), columns.window());
    let matrix = ui.read(move |db| matrix::of(db, &consumer, &provider, down, across)).await?;
    let (rows, columns) =
        (rows.pager(matrix.has_older_rows), columns.pager(matrix.has_older_columns));
    render(&Page { ui: &ui, matrix, rows, columns })
}
