//! A table's first rows, as text.

use arrow::util::display::{ArrayFormatter, FormatOptions};
use lakeshift_core::inspect::RowSample;

use crate::file::read_rows;
use crate::schema::Type;
use crate::{Error, Folder, Result, Snapshot};

pub fn first_rows(folder: &Folder, snapshot: &Snapshot, limit: usize) -> Result<RowSample> {
    let (schema, options) =
        (&snapshot.schema, FormatOptions::new().with_null("null").with_display_error(true));
    let mut sample =
        RowSample { columns: schema.iter().map(|field| field.name.clone()).collect(), rows: Vec::new() };
    for file in &snapshot.files {
        let bindings = snapshot.bindings(file);
        let mut batches = read_rows(folder, file, schema, &bindings)?;
        while sample.rows.len() < limit
            && let Some(batch) = batches.next().transpose()?
        {
            let formatters = batch.columns().iter().map(|column| ArrayFormatter::try_new(column, &options));
            let formatters = formatters.collect::<Result<Vec<_>, _>>().map_err(Error::internal)?;
            for row in 0..batch.num_rows().min(limit - sample.rows.len()) {
                let cell = |column: usize| {
                    let text = batch
                        .column(column)
                        .is_valid(row)
                        .then(|| formatters[column].value(row).to_string())?;
                    let uuid =
                        text.parse::<uuid::Uuid>().ok().filter(|_| schema[column].data_type == Type::Uuid);
                    Some(RowSample::cell(uuid.map_or(text, |uuid| uuid.to_string())))
                };
                sample.rows.push((0..schema.len()).map(cell).collect());
            }
        }
        if sample.rows.len() >= limit {
            break;
        }
    }
    Ok(sample)
}
