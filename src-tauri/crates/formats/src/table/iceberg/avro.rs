//! Replaces the column metrics in a manifest's bytes.
//!
//! They are nine tenths of a manifest, and the iceberg crate builds a tree for each. So it is given manifests
//! without them to read and to write, and they are taken out or put in here.

use std::borrow::Cow;
use std::io::Read;

use flate2::read::DeflateDecoder;
use serde_json::Value as Json;

pub const MAGIC: &[u8] = b"Obj\x01";
const SYNC_BYTES: usize = 16;
const MAX_BLOCK_BYTES: u64 = 1 << 30;
const CODEC: &[u8] = b"avro.codec";
/// Left out, so that the manifest is read as version 2. Spark's `add_files` writes version 1 with entries that inherit
/// their snapshot and sequence number, which the crate allows only from version 2 on.
const VERSION_1: (&[u8], &[u8]) = (b"format-version", b"1");
const METRICS: [&str; 6] =
    ["column_sizes", "value_counts", "null_value_counts", "nan_value_counts", "lower_bounds", "upper_bounds"];

/// As much of a type as passing over its values needs.
enum Shape {
    Fixed(usize),
    Number,
    Bytes,
    Array(Box<Shape>),
    Union(Vec<Shape>),
    Record(Vec<Shape>),
    /// One of [`METRICS`]: null, or an array of these items.
    Metric(&'static str, Box<Shape>),
}

/// Gives an uncompressed manifest. `items` appends the items of a metric of an entry, and says how many they are,
/// or `None` to leave it as it is.
///
/// `None` if the manifest is damaged, or uses parts of Avro that Iceberg's own writers do not by default.
pub fn with_metrics(
    manifest: &[u8],
    mut items: impl FnMut(usize, &str, &mut Vec<u8>) -> Option<usize>,
) -> Option<Vec<u8>> {
    let mut input = manifest.strip_prefix(MAGIC)?;
    let mut header = Vec::new();
    each_item(&mut input, |input| {
        header.push((bytes(input)?, bytes(input)?));
        Some(())
    })?;
    let sync = input.split_off(..SYNC_BYTES)?;
    let setting = |name: &[u8]| header.iter().rfind(|(key, _)| *key == name).map(|(_, value)| *value);
    let shape = Shape::of(&serde_json::from_slice(setting(b"avro.schema")?).ok()?)?;
    let codec = setting(CODEC).unwrap_or(b"null");

    let mut output = MAGIC.to_vec();
    // Avro takes an absent codec for null, but pyiceberg does not.
    header.retain(|setting| setting.0 != CODEC && *setting != VERSION_1);
    header.push((CODEC, b"null"));
    push_number(&mut output, header.len() as i64);
    header.iter().flat_map(|(key, value)| [key, value]).for_each(|text| push_bytes(&mut output, text));
    push_number(&mut output, 0);
    output.extend(sync);

    let (mut entry, mut block, mut scratch) = (0, Vec::new(), Vec::new());
    while !input.is_empty() {
        let count = length(&mut input)?;
        let records = unpacked(bytes(&mut input)?, codec)?;
        let mut records = Some(&records[..]).filter(|records| count <= records.len())?;
        block.clear();
        for _ in 0..count {
            shape.copy(&mut records, &mut block, &mut |name, block| {
                scratch.clear();
                items(entry, name, &mut scratch).map(|count| push_present_array(block, count, &scratch))
            })?;
            entry += 1;
        }
        input = input.strip_prefix(sync).filter(|_| records.is_empty())?;
        push_number(&mut output, count as i64);
        push_bytes(&mut output, &block);
        output.extend(sync);
    }
    Some(output)
}

impl Shape {
    fn of(schema: &Json) -> Option<Self> {
        let kind = match schema {
            Json::Array(branches) => {
                return branches.iter().map(Self::of).collect::<Option<_>>().map(Self::Union);
            }
            Json::Object(parts) => parts.get("type")?,
            name => name,
        };
        Some(match kind.as_str()? {
            "null" => Self::Fixed(0),
            "boolean" => Self::Fixed(1),
            "float" => Self::Fixed(4),
            "double" => Self::Fixed(8),
            "fixed" => Self::Fixed(schema["size"].as_u64()?.try_into().ok()?),
            "int" | "long" => Self::Number,
            "bytes" | "string" => Self::Bytes,
            "array" => Self::Array(Self::of(&schema["items"])?.into()),
            "record" => {
                Self::Record(schema["fields"].as_array()?.iter().map(Self::of_field).collect::<Option<_>>()?)
            }
            _ => return None,
        })
    }

    /// A partition field may have a metric's name, but is never an array.
    fn of_field(field: &Json) -> Option<Self> {
        let metric = METRICS.into_iter().find(|name| field["name"] == *name);
        Some(match (metric, &field["type"]) {
            (Some(name), Json::Array(branches))
                if let [null, array] = &branches[..]
                    && null == "null"
                    && array["type"] == "array" =>
            {
                Self::Metric(name, Self::of(&array["items"])?.into())
            }
            (_, other) => Self::of(other)?,
        })
    }

    fn copy(
        &self,
        input: &mut &[u8],
        output: &mut Vec<u8>,
        replace: &mut impl FnMut(&str, &mut Vec<u8>) -> Option<()>,
    ) -> Option<()> {
        if let Self::Record(fields) = self {
            return fields.iter().try_for_each(|field| field.copy(input, output, replace));
        }
        let start = *input;
        self.pass(input)?;
        if !matches!(self, Self::Metric(name, _) if replace(name, output).is_some()) {
            output.extend(&start[..start.len() - input.len()]);
        }
        Some(())
    }

    fn pass(&self, input: &mut &[u8]) -> Option<()> {
        match self {
            Self::Fixed(size) => input.split_off(..*size).map(drop),
            Self::Number => number(input).map(drop),
            Self::Bytes => bytes(input).map(drop),
            Self::Array(item) => each_item(input, |input| item.pass(input)),
            Self::Union(branches) => branches.get(length(input)?)?.pass(input),
            Self::Record(fields) => fields.iter().try_for_each(|field| field.pass(input)),
            Self::Metric(_, item) => match number(input)? {
                0 => Some(()),
                1 => each_item(input, |input| item.pass(input)),
                _ => None,
            },
        }
    }
}

fn unpacked<'a>(block: &'a [u8], codec: &[u8]) -> Option<Cow<'a, [u8]>> {
    let mut records = Vec::new();
    match codec {
        b"null" => Some(block.into()),
        b"deflate" => {
            let length = DeflateDecoder::new(block).take(MAX_BLOCK_BYTES).read_to_end(&mut records).ok()?;
            ((length as u64) < MAX_BLOCK_BYTES).then(|| records.into())
        }
        _ => None,
    }
}

/// An array or a map comes in blocks. A negative count is followed by its block's size.
fn each_item<'a>(input: &mut &'a [u8], mut item: impl FnMut(&mut &'a [u8]) -> Option<()>) -> Option<()> {
    loop {
        let count = match number(input)? {
            0 => return Some(()),
            count @ ..0 => number(input).map(|_size| count)?,
            count => count,
        };
        for _ in 0..count.unsigned_abs() {
            // Items without bytes could be counted without end.
            let left = input.len();
            item(input).filter(|()| input.len() < left)?;
        }
    }
}

fn number(input: &mut &[u8]) -> Option<i64> {
    let mut zigzag = 0_u64;
    for shift in (0..u64::BITS).step_by(7) {
        let byte = *input.split_off_first()?;
        zigzag |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some((zigzag >> 1).cast_signed() ^ -(zigzag & 1).cast_signed());
        }
    }
    None
}

fn length(input: &mut &[u8]) -> Option<usize> {
    number(input)?.try_into().ok()
}

fn bytes<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    let length = length(input)?;
    input.split_off(..length)
}

pub fn push_number(output: &mut Vec<u8>, number: i64) {
    let mut zigzag = ((number << 1) ^ (number >> 63)).cast_unsigned();
    while zigzag >= 0x80 {
        output.push(zigzag as u8 | 0x80);
        zigzag >>= 7;
    }
    output.push(zigzag as u8);
}

pub fn push_bytes(output: &mut Vec<u8>, bytes: &[u8]) {
    push_number(output, bytes.len() as i64);
    output.extend(bytes);
}

/// An empty one is not written as null, on which pyiceberg's `inspect` fails.
fn push_present_array(output: &mut Vec<u8>, count: usize, items: &[u8]) {
    push_number(output, 1);
    if count > 0 {
        push_number(output, count as i64);
        output.extend(items);
    }
    push_number(output, 0);
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;
    use std::sync::Arc;

    use iceberg::io::FileIO;
    use iceberg::spec::{
        DataContentType, DataFile, DataFileBuilder, DataFileFormat, Datum, Literal, Manifest,
        ManifestWriterBuilder, Struct,
    };
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;

    fn file(rows: u64, bounds: &[i64]) -> DataFile {
        let bounds = (1..).zip(bounds.iter().copied().map(Datum::long));
        DataFileBuilder::default()
            .content(DataContentType::Data)
            .file_path(format!("file:///t/{rows}.parquet"))
            .file_format(DataFileFormat::Parquet)
            .partition(Struct::from_iter([Some(Literal::long(7))]))
            .record_count(rows)
            .file_size_in_bytes(9)
            .lower_bounds(HashMap::from_iter(bounds))
            .build()
            .unwrap()
    }

    /// As the iceberg crate writes it. Its partition field has a metric's name.
    fn manifest(files: &[DataFile]) -> Vec<u8> {
        let column = |id, name| json!({ "id": id, "name": name, "type": "long", "required": false });
        let schema = json!({ "type": "struct", "schema-id": 0, "fields": [column(1, "a"), column(2, "lower_bounds")] });
        let field =
            json!({ "source-id": 2, "field-id": 1000, "name": "lower_bounds", "transform": "identity" });
        let spec = serde_json::from_str(&json!({ "spec-id": 0, "fields": [field] }).to_string()).unwrap();
        let schema = Arc::new(serde_json::from_str(&schema.to_string()).unwrap());
        crate::work::runtime().unwrap().block_on(async {
            let memory = FileIO::new_with_memory();
            let output = memory.new_output("/m").unwrap();
            let mut writer = ManifestWriterBuilder::new(output, Some(1), schema, spec).build_v2_data();
            files.iter().for_each(|file| writer.add_file(file.clone(), 1).unwrap());
            writer.write_manifest_file().await.unwrap();
            memory.new_input("/m").unwrap().read().await.unwrap().into()
        })
    }

    proptest! {
        #![proptest_config(proptest::test_runner::Config { cases: 24, ..crate::seeded() })]

        #[test]
        fn the_crate_reads_replaced_metrics_as_its_own(
            before in prop::collection::vec(any::<i64>(), 0..3),
            after in prop::collection::vec(prop::collection::vec(any::<i64>(), 0..3), 0..6),
        ) {
            let old = Vec::from_iter((0..after.len()).map(|rows| file(rows as u64, &before)));
            let new = Vec::from_iter(after.iter().enumerate().map(|(rows, bounds)| file(rows as u64, bounds)));

            let replaced = with_metrics(&manifest(&old), |entry, name, items| {
                let bounds = if name == "lower_bounds" { &after[entry][..] } else { &[] };
                for (id, bound) in (1..).zip(bounds) {
                    push_number(items, id);
                    push_bytes(items, &bound.to_le_bytes());
                }
                Some(bounds.len())
            });

            let read = |bytes: &[u8]| Manifest::parse_avro(bytes).unwrap();
            prop_assert_eq!(read(&replaced.unwrap()), read(&manifest(&new)));
        }

        #[test]
        fn any_number_reads_back(value: i64) {
            let mut written = Vec::new();
            push_number(&mut written, value);
            prop_assert_eq!(number(&mut &written[..]), Some(value));
        }
    }

    #[test]
    fn a_manifest_that_is_cut_within_a_block_is_left_to_the_crate() {
        let whole = manifest(&[file(1, &[5, 6])]);
        let header = manifest(&[]).len();

        let copy = with_metrics(&whole, |_, _, _| None).unwrap();
        assert_eq!(Manifest::parse_avro(&copy).unwrap(), Manifest::parse_avro(&whole).unwrap());
        for cut in header + 1..whole.len() {
            assert_eq!(with_metrics(&whole[..cut], |_, _, _| Some(0)), None, "{cut}");
        }
    }
}
