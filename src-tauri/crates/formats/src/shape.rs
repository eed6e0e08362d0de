//! Works out once what holds for all files of one shape. A table has many files, and few shapes.

use std::sync::Arc;

use foldhash::HashMap;

use crate::snapshot::DataFile;

/// One value for each file. `of` may look at a file's layout, its hint's obstacle and the names of its constants.
pub fn by_shape<'a, T>(
    files: impl IntoIterator<Item = &'a DataFile>,
    mut of: impl FnMut(&'a DataFile) -> T,
) -> Vec<Arc<T>> {
    let mut known = HashMap::default();
    let value = |file: &'a DataFile| {
        let constants = Vec::from_iter(file.constants.iter().map(|(name, _)| name));
        let shape = (Arc::as_ptr(&file.footer.layout), file.footer.hint_obstacle, constants);
        Arc::clone(known.entry(shape).or_insert_with(|| Arc::new(of(file))))
    };
    files.into_iter().map(value).collect()
}
