//! Partition columns and values from folder names.

use std::collections::HashMap;

use chrono_tz::Tz;
use lakeshift_core::text::is_same_name;
use lakeshift_core::{Finding, PartitionColumn};

use crate::hive::{self, Level};
use crate::schema::{Field, Type};
use crate::snapshot::{DataFile, stated_type};
use crate::value::{Value, lacks_zone};
use crate::{Error, Folder, ReadOptions, Result, Snapshot};

pub struct Levels {
    columns: Vec<Column>,
    /// For each run of files in one folder: how many they are, and the text of each level.
    texts: Vec<(usize, Vec<Option<String>>)>,
}

struct Column {
    name: String,
    stated_type: Option<Type>,
}

impl Levels {
    /// Refuses folders that do not all have the same levels.
    pub fn of(folder: &Folder, files: &[DataFile], options: &ReadOptions) -> Result<Self> {
        let shown = |file: &DataFile| folder.resolve(&file.path).display().to_string();
        let parse = |file: &DataFile| {
            let unreadable = || {
                Error::Partitions(format!("A folder name in {} has an escape that is not UTF-8", shown(file)))
            };
            hive::parse(file.path.folder_prefix()).ok_or_else(unreadable)
        };
        let runs = Vec::from_iter(files.chunk_by(|a, b| a.path.folder_prefix() == b.path.folder_prefix()));
        let levels = runs.iter().map(|run| parse(&run[0])).collect::<Result<Vec<_>>>()?;
        let (Some(first_file), Some(first)) = (files.first(), levels.first()) else {
            return Ok(Self { columns: Vec::new(), texts: Vec::new() });
        };
        let keys = |levels: &[Level]| -> Vec<_> {
            levels.iter().map(|level| level.key.as_deref().map(str::to_lowercase)).collect()
        };
        if let Some((run, _)) = runs.iter().zip(&levels).find(|(_, other)| keys(other) != keys(first)) {
            let (first, other) = (shown(first_file), shown(&run[0]));
            return Err(Error::Partitions(format!(
                "The files are not partitioned alike: compare {first} with {other}"
            )));
        }
        let columns = columns(first, &options.partitions)
            .map_err(|cause| Error::Partitions(format!("{cause}, in {}", shown(first_file))))?;
        let values = levels.into_iter().map(|levels| levels.into_iter().map(|level| level.value).collect());
        let texts = runs.iter().map(|run| run.len()).zip(values).collect();
        Ok(Self { columns, texts })
    }

    /// Adds the columns to the schema, and their values to the files.
    pub fn apply(self, folder: &Folder, snapshot: &mut Snapshot, options: &ReadOptions) -> Result<()> {
        for (level, column) in self.columns.iter().enumerate() {
            let runs = || self.texts.iter().map(|(files, texts)| (*files, texts[level].as_deref()));
            let in_files = snapshot.schema.iter().position(|field| is_same_name(&field.name, &column.name));
            let stored_type = in_files.map(|index| snapshot.schema[index].data_type);
            let data_type = column
                .stated_type
                .or(stored_type)
                .unwrap_or_else(|| infer(runs().filter_map(|(_, text)| text)));
            let name = in_files.map_or(&column.name, |index| &snapshot.schema[index].name).clone();
            match in_files {
                Some(index) => snapshot.schema[index] = Field::new(&name, data_type),
                None => snapshot.schema.push(Field::new(&name, data_type)),
            }

            let mut respelled = None;
            let mut values: HashMap<&str, Value> = HashMap::new();
            let texts = runs().flat_map(|(files, text)| std::iter::repeat_n(text, files));
            for (file, text) in snapshot.files.iter_mut().zip(texts) {
                if let Some(text) = text.filter(|text| !values.contains_key(text)) {
                    let value = Value::parse(text, data_type, options.zone).ok_or_else(|| {
                        let path = folder.resolve(&file.path);
                        Error::Partitions(format!(
                            "`{text}` is not a value of `{name}`, whose type is {data_type}, in {}",
                            path.display()
                        ))
                    })?;
                    snapshot.assumed_zone |= data_type == Type::Timestamp && lacks_zone(text);
                    let spelled = value.spell(data_type, options.zone).filter(|spelled| spelled != text);
                    respelled = respelled.or(spelled.map(|spelled| (text, spelled)));
                    values.insert(text, value);
                }
                file.constants.push((name.clone(), text.and_then(|text| values.get(text).cloned())));
            }
            if let Some((text, spelled)) =
                respelled.filter(|_| column.stated_type.is_some() && !data_type.is_timestamp())
            {
                snapshot
                    .findings
                    .push(Finding::warning(format!("As {data_type}, `{name}={text}` is read as {spelled}.")));
            }
            snapshot.partition_columns.push(name);
        }
        Ok(())
    }
}

/// Stated columns correct keyed levels by name. Levels without a key take the other names, in order.
fn columns(levels: &[Level], stated: &[PartitionColumn]) -> Result<Vec<Column>, String> {
    let is_key = |name: &str| {
        levels.iter().any(|level| level.key.as_deref().is_some_and(|key| is_same_name(key, name)))
    };
    let mut spare = stated.iter().filter(|column| !is_key(&column.name));
    let mut columns: Vec<Column> = Vec::new();
    for level in levels {
        let (name, stated) = match &level.key {
            Some(key) => (key, stated.iter().find(|column| is_same_name(&column.name, key))),
            None => {
                let folder = level.value.as_deref().unwrap_or(hive::NULL);
                let unnamed = || {
                    format!(
                        "Folder `{folder}` has no key=, so it is another table or its partition column needs a name"
                    )
                };
                let column = spare.next().ok_or_else(unnamed)?;
                (&column.name, Some(column))
            }
        };
        if name.is_empty() || columns.iter().any(|column| is_same_name(&column.name, name)) {
            return Err(format!("Each partition level needs a name of its own, and `{name}` is not one"));
        }
        columns.push(Column { name: name.clone(), stated_type: stated.map(stated_type).transpose()? });
    }
    spare.next().map_or(Ok(columns), |column| Err(format!("No folder level is `{}`", column.name)))
}

/// The first type in which every text is spelled back as it stands, so that `007` stays a string.
fn infer<'a>(texts: impl Iterator<Item = &'a str> + Clone) -> Type {
    let survives = |text: &str, data_type| {
        Value::parse(text, data_type, Tz::UTC)
            .and_then(|value| value.spell(data_type, Tz::UTC))
            .is_some_and(|spelled| spelled == text)
    };
    let fits = |data_type: &Type| {
        texts.clone().next().is_some() && texts.clone().all(|text| survives(text, *data_type))
    };
    [Type::Int, Type::Long, Type::Date, Type::Boolean].into_iter().find(fits).unwrap_or(Type::String)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_is_inferred_only_if_the_text_survives() {
        let cases: [(&[&str], Type); 8] = [
            (&["7", "-12"], Type::Int),
            (&["7", "3000000000"], Type::Long),
            (&["7", "007"], Type::String),
            (&["+7"], Type::String),
            (&["2024-01-31"], Type::Date),
            (&["2024-1-31"], Type::String),
            (&["true", "false"], Type::Boolean),
            (&[], Type::String),
        ];
        for (texts, expected) in cases {
            assert_eq!(infer(texts.iter().copied()), expected, "{texts:?}");
        }
    }
}
