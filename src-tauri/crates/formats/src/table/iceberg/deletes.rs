//! Turns position deletes, deletion vectors and equality deletes into each file's deleted rows.
//!
//! Keys are compared on rows as the table sees them, so that a key column which a file holds only
//! as a partition value or a default still matches.

use std::collections::{BTreeMap, HashMap, HashSet};

use arrow::array::AsArray;
use arrow::datatypes::Int64Type;
use arrow::row::{RowConverter, SortField};
use iceberg::spec::{DataContentType, DataFileFormat, Struct, TableMetadata};
use roaring::RoaringTreemap;

use super::manifests::{Entry, locate};
use super::read::unreadable;
use super::schema::Columns;
use crate::file::{FooterReader, Matching, bind, read_rows, vector};
use crate::schema::{Field, Type};
use crate::snapshot::DataFile;
use crate::table::Table;
use crate::work::in_parallel;
use crate::{Error, RelPath, Result};

/// `files` are the opened forms of `data`, in the same order.
pub fn apply(
    table: &Table,
    metadata: &TableMetadata,
    columns: &mut Columns,
    data: &[Entry],
    deletes: &[Entry],
    files: &mut [DataFile],
) -> Result<()> {
    let (by_key, by_position): (Vec<&Entry>, Vec<&Entry>) =
        deletes.iter().partition(|entry| entry.file().content_type() == DataContentType::EqualityDeletes);

    let mut deleted = vec![RoaringTreemap::new(); files.len()];
    let mut key_sets: BTreeMap<Vec<i32>, Vec<&Entry>> = BTreeMap::new();
    for entry in by_key {
        key_sets.entry(entry.file().equality_ids().unwrap_or_default()).or_default().push(entry);
    }
    for (ids, entries) in key_sets {
        let keys = DeletedKeys::read(table, key_fields(table, metadata, columns, &ids)?, &entries)?;
        let pairs: Vec<_> = data.iter().zip(files.iter()).collect();
        for (all, found) in deleted
            .iter_mut()
            .zip(in_parallel(&pairs, |(entry, file)| keys.positions_in(table, entry, file))?)
        {
            *all |= found;
        }
    }

    let index: HashMap<&RelPath, usize> =
        data.iter().enumerate().map(|(index, entry)| (&entry.path, index)).collect();
    let find = |recorded: &str| index.get(&locate(table, metadata, recorded).ok()?).copied();
    let positions = in_parallel(&by_position, |entry| match entry.file().file_format() {
        DataFileFormat::Puffin => deletion_vector(table, entry),
        _ => position_deletes(table, entry),
    })?;
    for (entry, targets) in by_position.iter().zip(positions) {
        for (recorded, rows) in targets {
            if let Some(index) =
                find(&recorded).filter(|index| data[*index].sequence_number <= entry.sequence_number)
            {
                deleted[index] |= rows;
            }
        }
    }
    files.iter_mut().zip(deleted).for_each(|(file, deleted)| file.deleted = deleted);
    Ok(())
}

fn open(table: &Table, entry: &Entry) -> Result<DataFile> {
    Ok(DataFile::new(entry.path.clone(), FooterReader::new(&table.folder).read(&entry.path)?, Vec::new()))
}

fn position_deletes(table: &Table, entry: &Entry) -> Result<HashMap<String, RoaringTreemap>> {
    let file = open(table, entry)?;
    let fields = [Field::new("file_path", Type::String), Field::new("pos", Type::Long)];
    let bindings = bind(&fields, &file.footer.layout.fields, Matching::ByName);
    let mut targets: HashMap<String, RoaringTreemap> = HashMap::new();
    for batch in read_rows(&table.folder, &file, &fields, &bindings)? {
        let batch = batch?;
        for (path, position) in
            batch.column(0).as_string::<i32>().iter().zip(batch.column(1).as_primitive::<Int64Type>())
        {
            let (Some(path), Some(Ok(position))) = (path, position.map(u64::try_from)) else {
                return Err(table.folder.corrupt(&entry.path, "a delete has no file or position"));
            };
            targets.entry(path.to_owned()).or_default().insert(position);
        }
    }
    Ok(targets)
}

fn deletion_vector(table: &Table, entry: &Entry) -> Result<HashMap<String, RoaringTreemap>> {
    let listed = entry.file();
    let range = || {
        let start = u64::try_from(listed.content_offset()?).ok()?;
        Some(start..start.checked_add(listed.content_size_in_bytes()?.try_into().ok()?)?)
    };
    let blob = table.folder.read_range(&entry.path, range().unwrap_or_default())?;
    let decode = || Some(HashMap::from([(listed.referenced_data_file()?, vector::decode(&blob)?)]));
    table.folder.decode(&entry.path, || decode().ok_or("a deletion vector in it is unreadable"))
}

/// A key column may have been dropped since the delete was written.
fn key_fields(
    table: &Table,
    metadata: &TableMetadata,
    columns: &mut Columns,
    ids: &[i32],
) -> Result<Vec<Field>> {
    let mut schemas: Vec<_> = metadata.schemas_iter().collect();
    schemas.sort_by_key(|schema| (schema.schema_id() == metadata.current_schema_id(), schema.schema_id()));
    let field = |id: &i32| {
        let found = schemas.iter().rev().find_map(|schema| schema.as_struct().field_by_id(*id));
        let found = found
            .filter(|field| field.field_type.is_primitive())
            .ok_or("an equality delete has a nested key".to_owned())?;
        // A dropped column's name may since have gone to another, whose constants are not its own.
        let is_current = metadata.current_schema().field_by_id(*id).is_some();
        let name = if is_current { found.name.clone() } else { format!("{} (dropped, id {id})", found.name) };
        Ok(Field { name, nullable: true, ..columns.field(found, "")? })
    };
    let fields = ids.iter().map(field).collect::<Result<Vec<_>, String>>();
    let fields = fields.and_then(|fields| {
        if fields.is_empty() { Err("an equality delete has no key".into()) } else { Ok(fields) }
    });
    fields.map_err(|cause| unreadable(table, &cause))
}

/// A spec id and a partition tuple; `None` for deletes that apply to the whole table.
type Scope<'a> = Option<(i32, &'a Struct)>;

struct DeletedKeys<'a> {
    fields: Vec<Field>,
    encoder: RowConverter,
    /// The newest sequence number at which each key was deleted.
    keys: HashMap<Scope<'a>, HashMap<Box<[u8]>, i64>>,
    newest: i64,
}

impl<'a> DeletedKeys<'a> {
    fn read(table: &Table, fields: Vec<Field>, entries: &[&'a Entry]) -> Result<Self> {
        let types = fields.iter().map(|field| SortField::new(field.to_arrow().data_type().clone()));
        let encoder = RowConverter::new(types.collect()).map_err(Error::internal)?;
        let newest = entries.iter().map(|entry| entry.sequence_number).max().unwrap_or(0);
        let mut all = Self { fields, encoder, keys: HashMap::new(), newest };
        for entry in entries {
            let file = open(table, entry)?;
            if bind(&all.fields, &file.footer.layout.fields, Matching::ById).contains(&None) {
                return Err(table.folder.corrupt(&entry.path, "it lacks one of its key columns"));
            }
            let mut found = HashSet::new();
            all.for_each_key(table, &file, |_, key| found.extend([Box::from(key)]))?;
            let scope = (!entry.spec().is_unpartitioned())
                .then(|| (entry.spec().spec_id(), entry.file().partition()));
            let known = all.keys.entry(scope).or_default();
            for key in found {
                let sequence_number = known.entry(key).or_insert(entry.sequence_number);
                *sequence_number = entry.sequence_number.max(*sequence_number);
            }
        }
        Ok(all)
    }

    fn positions_in(&self, table: &Table, entry: &Entry, file: &DataFile) -> Result<RoaringTreemap> {
        let own = Some((entry.spec().spec_id(), entry.file().partition()));
        let scopes: Vec<_> = [None, own].iter().filter_map(|scope| self.keys.get(scope)).collect();
        let mut positions = RoaringTreemap::new();
        if entry.sequence_number < self.newest && !scopes.is_empty() {
            self.for_each_key(table, file, |position, key| {
                if scopes
                    .iter()
                    .any(|keys| keys.get(key).is_some_and(|deleted_at| entry.sequence_number < *deleted_at))
                {
                    positions.insert(position);
                }
            })?;
        }
        Ok(positions)
    }

    /// The file must have no deleted rows yet, so that row numbers are positions.
    fn for_each_key(&self, table: &Table, file: &DataFile, mut visit: impl FnMut(u64, &[u8])) -> Result<()> {
        let bindings = bind(&self.fields, &file.footer.layout.fields, Matching::ById);
        let mut position = 0;
        for batch in read_rows(&table.folder, file, &self.fields, &bindings)? {
            for key in &self.encoder.convert_columns(batch?.columns()).map_err(Error::internal)? {
                visit(position, key.as_ref());
                position += 1;
            }
        }
        Ok(())
    }
}
