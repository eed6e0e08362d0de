//! One schema for files whose own schemas differ.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use crate::file::{Encoding, Matching, StoredField, bind};
use crate::schema::{Field, Type, dotted};
use crate::snapshot::DataFile;
use crate::{Error, Folder, RelPath, Result};

pub struct Merged<'a> {
    /// Every field is nullable, as Spark reads such a folder, except the keys of maps.
    pub schema: Vec<Field>,
    /// Columns that have no type in any file.
    pub untyped: BTreeSet<String>,
    /// One file of each layout.
    pub examples: Vec<&'a DataFile>,
}

pub fn merge<'a>(folder: &Folder, files: &'a [DataFile]) -> Result<Merged<'a>> {
    let mut seen = HashSet::new();
    let examples: Vec<&DataFile> =
        files.iter().filter(|file| seen.insert(Arc::as_ptr(&file.footer.layout))).collect();
    let mut merger = Merger { folder, typed_by: HashMap::new(), untyped: BTreeSet::new() };
    let mut schema = Vec::new();
    for file in &examples {
        merger.merge_members(&mut schema, &file.footer.layout.fields, "", &file.path)?;
    }
    Ok(Merged { schema, untyped: merger.untyped, examples })
}

struct Merger<'a> {
    folder: &'a Folder,
    /// The file that gave each column its type.
    typed_by: HashMap<String, &'a RelPath>,
    untyped: BTreeSet<String>,
}

impl<'a> Merger<'a> {
    fn merge_members(
        &mut self,
        fields: &mut Vec<Field>,
        stored: &[StoredField],
        parent: &str,
        file: &'a RelPath,
    ) -> Result<()> {
        let mut names = HashSet::new();
        if let Some(twin) = stored.iter().find(|field| !names.insert(&field.name)) {
            return Err(self
                .folder
                .corrupt(file, format!("it has two columns named `{}`", dotted(parent, &twin.name))));
        }
        let bindings = bind(fields, stored, Matching::ByName).into_iter().enumerate();
        let known: HashMap<usize, usize> =
            bindings.filter_map(|(index, binding)| Some((binding?.position, index))).collect();
        for (position, stored) in stored.iter().enumerate() {
            let index = known.get(&position).copied().unwrap_or_else(|| {
                fields.push(Field::new(&stored.name, stored.data_type));
                fields.len() - 1
            });
            self.merge_field(&mut fields[index], stored, parent, file)?;
        }
        Ok(())
    }

    fn merge_field(
        &mut self,
        field: &mut Field,
        stored: &StoredField,
        parent: &str,
        file: &'a RelPath,
    ) -> Result<()> {
        let column = dotted(parent, &field.name);
        match self.typed_by.get(&column) {
            None if stored.encoding == Encoding::Untyped => {
                self.untyped.insert(column);
                return Ok(());
            }
            Some(_) if stored.encoding == Encoding::Untyped => return Ok(()),
            None => {
                field.data_type = stored.data_type;
                self.untyped.remove(&column);
                self.typed_by.insert(column.clone(), file);
            }
            Some(first) => {
                field.data_type =
                    field.data_type.widest(stored.data_type).ok_or_else(|| Error::SchemaConflict {
                        column: column.clone(),
                        first_type: field.data_type.to_string(),
                        first: self.folder.resolve(first),
                        second_type: stored.data_type.to_string(),
                        second: self.folder.resolve(file),
                    })?;
            }
        }
        self.merge_members(&mut field.children, &stored.children, &column, file)?;
        if let (Type::Map, Some(key)) = (field.data_type, field.children.first_mut()) {
            key.nullable = false;
        }
        Ok(())
    }
}
