//! Finds a table's fields in a file.

use std::collections::{HashMap, HashSet};

use super::StoredField;
use crate::schema::{Field, Type, dotted};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Matching {
    ByName,
    /// By id, and by name where the file's field has no id.
    ById,
}

/// One entry per table field; `None` where the file lacks it.
pub type Bindings = Vec<Option<Binding>>;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Binding {
    /// Among the stored siblings.
    pub position: usize,
    pub children: Bindings,
}

pub fn bind(fields: &[Field], stored: &[StoredField], matching: Matching) -> Bindings {
    let claimed: HashSet<&str> =
        fields.iter().flat_map(|field| &field.stored_names).map(String::as_str).collect();
    let (mut by_id, mut by_name, mut by_folded_name) = (HashMap::new(), HashMap::new(), HashMap::new());
    for (position, field) in stored.iter().enumerate().rev() {
        match field.id.filter(|_| matching == Matching::ById) {
            Some(id) => by_id.insert(id, position),
            None if claimed.contains(field.name.as_str()) => by_name.insert(field.name.as_str(), position),
            None => by_folded_name.insert(field.name.to_lowercase(), position),
        };
    }
    let find = |field: &Field| {
        let names = || field.stored_names.iter();
        let position = *(field.id.and_then(|id| by_id.get(&id)))
            .or_else(|| names().find_map(|name| by_name.get(name.as_str())))
            .or_else(|| names().find_map(|name| by_folded_name.get(&name.to_lowercase())))?;
        Some(bind_at(position, field, &stored[position], matching))
    };
    fields.iter().map(find).collect()
}

fn bind_at(position: usize, field: &Field, stored: &StoredField, matching: Matching) -> Binding {
    let children = match field.data_type {
        _ if field.data_type != stored.data_type => Vec::new(),
        Type::Struct => bind(&field.children, &stored.children, matching),
        // The parts of a list or map go by their place: writers name them as they like.
        _ => (field.children.iter().zip(&stored.children).enumerate())
            .map(|(position, (part, stored))| Some(bind_at(position, part, stored, matching)))
            .collect(),
    };
    Binding { position, children }
}

/// A primitive table field that the file holds, with its dotted name and its stored form.
pub type BoundLeaf<'a> = (String, &'a Field, &'a StoredField);

pub fn bound_leaves<'a>(
    fields: &'a [Field],
    stored: &'a [StoredField],
    bindings: &[Option<Binding>],
) -> Vec<BoundLeaf<'a>> {
    let mut leaves = Vec::new();
    for (field, binding) in fields.iter().zip(bindings) {
        let Some(binding) = binding else { continue };
        let stored = &stored[binding.position];
        if field.data_type.is_nested() && field.data_type == stored.data_type {
            let inner = bound_leaves(&field.children, &stored.children, &binding.children);
            leaves.extend(
                inner.into_iter().map(|(name, leaf, stored)| (dotted(&field.name, &name), leaf, stored)),
            );
        } else {
            leaves.push((field.name.clone(), field, stored));
        }
    }
    leaves
}
