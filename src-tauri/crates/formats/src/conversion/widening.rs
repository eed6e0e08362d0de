//! Delta's type widening, which keeps files that hold a column in a narrower type than the table now has.

use std::collections::HashSet;
use std::sync::Arc;

use super::target::Target;
use crate::file::{Binding, StoredField};
use crate::schema::Field;
use crate::snapshot::DataFile;

/// Notes in the target's schema the narrower types of the files that stay. Its readers must be told of each.
pub fn record<'a>(target: &mut Target, files: impl Iterator<Item = &'a DataFile>) {
    let mut seen = HashSet::new();
    for layout in files.map(|file| &file.footer.layout).filter(|layout| seen.insert(Arc::as_ptr(layout))) {
        let bindings = target.bindings(layout);
        note(&mut target.schema, &layout.fields, &bindings);
    }
}

fn note(fields: &mut [Field], stored: &[StoredField], bindings: &[Option<Binding>]) {
    for (field, binding) in fields.iter_mut().zip(bindings) {
        let Some(binding) = binding else { continue };
        let stored = &stored[binding.position];
        if stored.data_type != field.data_type && !field.earlier_types.contains(&stored.data_type) {
            field.earlier_types.push(stored.data_type);
        }
        note(&mut field.children, &stored.children, &binding.children);
    }
}
