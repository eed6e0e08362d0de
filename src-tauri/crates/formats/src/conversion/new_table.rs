//! The result as a metadata writer sees it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use roaring::RoaringTreemap;

use super::target::Target;
use crate::file::{Binding, Footer, Layout, StoredField};
use crate::schema::{Field, Type};
use crate::value::Value;
use crate::{Folder, RelPath, Snapshot};

/// Statistics for more columns would cost every reader more than they save. Iceberg stops here too.
const MAX_MEASURED_COLUMNS: usize = 100;

pub struct NewTable<'a> {
    pub folder: &'a Folder,
    pub source: &'a Snapshot,
    pub schema: &'a [Field],
    pub partition_fields: Vec<&'a Field>,
    pub files: Vec<NewFile<'a>>,
    pub target: &'a Target,
}

pub struct NewFile<'a> {
    pub path: RelPath,
    pub footer: Cow<'a, Footer>,
    pub modified_ms: u64,
    /// One value per partition field.
    pub partition: Vec<Option<&'a Value>>,
    /// The positions of its deleted rows, if it has any.
    pub deleted: Option<&'a RoaringTreemap>,
}

pub struct MeasuredColumn<'a> {
    /// From the top-level column down to `field`.
    pub path: Vec<&'a Field>,
    pub field: &'a Field,
    /// Its number in the file.
    pub column: usize,
}

impl NewTable<'_> {
    pub fn is_partition_column(&self, name: &str) -> bool {
        self.partition_fields.iter().any(|field| field.name == name)
    }

    /// For each of these files, what `of` makes of its measured columns, which is the same for all of one layout.
    ///
    /// They are the columns whose statistics describe rows: those inside a list or map describe elements.
    pub fn by_measured_columns<'a, T>(
        &'a self,
        files: &[NewFile],
        of: impl Fn(Vec<MeasuredColumn<'a>>) -> T,
    ) -> Vec<Arc<T>> {
        let measure = |layout: &Layout| {
            let mut columns = Vec::new();
            collect(self.schema, &layout.fields, &self.target.bindings(layout), &[], &mut columns);
            columns.truncate(MAX_MEASURED_COLUMNS);
            Arc::new(of(columns))
        };
        let mut known = HashMap::new();
        let layouts = files.iter().map(|file| &file.footer.layout);
        layouts
            .map(|layout| known.entry(Arc::as_ptr(layout)).or_insert_with(|| measure(layout)).clone())
            .collect()
    }
}

fn collect<'a>(
    fields: &'a [Field],
    stored: &[StoredField],
    bindings: &[Option<Binding>],
    parents: &[&'a Field],
    columns: &mut Vec<MeasuredColumn<'a>>,
) {
    for (field, binding) in fields.iter().zip(bindings) {
        let Some(binding) = binding else { continue };
        let (stored, path) = (&stored[binding.position], [parents, &[field]].concat());
        match stored.data_type {
            Type::Struct => collect(&field.children, &stored.children, &binding.children, &path, columns),
            Type::List | Type::Map => {}
            _ => columns.push(MeasuredColumn { path, field, column: stored.column }),
        }
    }
}
