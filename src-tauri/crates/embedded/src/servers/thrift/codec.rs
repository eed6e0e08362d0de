//! Thrift's binary protocol to and from JSON.
//!
//! A generated client drops the fields of a newer server, and an entry that it wrote back would lose them. Here a
//! field that no shape names is kept as bytes, under `#` and its id.

use std::io::{self, Read};

use serde_json::{Map, Value as Json, json};

use super::shapes::{Fields, Method, Shape};

pub const VERSION_BYTE: u8 = 0x80;
const CALL: u8 = 1;
const EXCEPTION: u8 = 3;
const MAX_DEPTH: usize = 32;
const MAX_LENGTH: usize = 256 << 20;

const STOP: u8 = 0;
const BOOL: u8 = 2;
const I32: u8 = 8;
const STRING: u8 = 11;
const STRUCT: u8 = 12;
const MAP: u8 = 13;
const SET: u8 = 14;
const LIST: u8 = 15;

pub enum Reply {
    Value(Json),
    /// By its id among the method's exceptions; zero for one of Thrift's own.
    Thrown {
        field: i16,
        message: String,
    },
}

pub fn call(method: &Method, arguments: &Json) -> Vec<u8> {
    let mut bytes = vec![VERSION_BYTE, 1, 0, CALL];
    write(&mut bytes, &Shape::Text, &json!(method.name));
    bytes.extend(0_i32.to_be_bytes());
    write(&mut bytes, &Shape::Struct(method.arguments), arguments);
    bytes
}

pub fn reply(input: &mut impl Read, method: &Method) -> io::Result<Reply> {
    const MESSAGE: Shape = Shape::Struct(&[(1, "message", Shape::Text)]);
    let thrown = |field, exception: Json| Reply::Thrown {
        field,
        message: exception["message"].as_str().unwrap_or_default().into(),
    };
    let [version, _, _, kind] = array(input)?;
    if version != VERSION_BYTE || read(input, &Shape::Text)? != method.name {
        return Err(invalid("it answered another request"));
    }
    array::<4>(input)?;
    if kind == EXCEPTION {
        return Ok(thrown(0, read(input, &MESSAGE)?));
    }
    let mut reply = Reply::Value(Json::Null);
    while let Some((kind, id)) = field_header(input)? {
        match id {
            0 if kind == kind_of(&method.returns) => reply = Reply::Value(read(input, &method.returns)?),
            1.. if kind == STRUCT => reply = thrown(id, read(input, &MESSAGE)?),
            _ => copy(input, kind, &mut Vec::new(), 0)?,
        }
    }
    Ok(reply)
}

fn kind_of(shape: &Shape) -> u8 {
    match shape {
        Shape::Bool => BOOL,
        Shape::Int => I32,
        Shape::Text => STRING,
        Shape::TextMap => MAP,
        Shape::List(_) => LIST,
        Shape::Struct(_) => STRUCT,
    }
}

fn write(bytes: &mut Vec<u8>, shape: &Shape, value: &Json) {
    let write_length = |bytes: &mut Vec<u8>, length: usize| bytes.extend((length as u32).to_be_bytes());
    match shape {
        Shape::Bool => bytes.push(u8::from(value == true)),
        Shape::Int => bytes.extend((value.as_i64().unwrap_or(0) as i32).to_be_bytes()),
        Shape::Text => {
            let text = value.as_str().unwrap_or_default();
            write_length(bytes, text.len());
            bytes.extend(text.as_bytes());
        }
        Shape::TextMap => {
            bytes.extend([STRING, STRING]);
            write_length(bytes, value.as_object().map_or(0, Map::len));
            for (key, text) in value.as_object().into_iter().flatten() {
                [&json!(key), text].into_iter().for_each(|text| write(bytes, &Shape::Text, text));
            }
        }
        Shape::List(item) => {
            bytes.push(kind_of(item));
            write_length(bytes, value.as_array().map_or(0, Vec::len));
            value.as_array().into_iter().flatten().for_each(|value| write(bytes, item, value));
        }
        Shape::Struct(fields) => {
            for (key, value) in value.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null())
            {
                if let Some((id, _, shape)) = fields.iter().find(|(_, name, _)| name == key) {
                    bytes.push(kind_of(shape));
                    bytes.extend(id.to_be_bytes());
                    write(bytes, shape, value);
                } else if key.starts_with('#') {
                    bytes.extend(value.as_str().and_then(|text| hex::decode(text).ok()).unwrap_or_default());
                }
            }
            bytes.push(STOP);
        }
    }
}

fn read(input: &mut impl Read, shape: &Shape) -> io::Result<Json> {
    Ok(match shape {
        Shape::Bool => json!(array::<1>(input)? != [0]),
        Shape::Int => json!(i32::from_be_bytes(array(input)?)),
        Shape::Text => {
            let (length, mut text) = (length(array(input)?)?, Vec::new());
            take(input, length, &mut text)?;
            Json::String(
                String::from_utf8(text)
                    .unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into()),
            )
        }
        Shape::TextMap => {
            let mut pairs = Map::new();
            for _ in 0..items(input, &[STRING, STRING])? {
                let key = read(input, &Shape::Text)?;
                pairs.insert(key.as_str().unwrap_or_default().into(), read(input, &Shape::Text)?);
            }
            pairs.into()
        }
        Shape::List(item) => {
            (0..items(input, &[kind_of(item)])?).map(|_| read(input, item)).collect::<io::Result<_>>()?
        }
        Shape::Struct(fields) => read_struct(input, fields)?.into(),
    })
}

fn read_struct(input: &mut impl Read, fields: Fields) -> io::Result<Map<String, Json>> {
    let mut members = Map::new();
    while let Some((kind, id)) = field_header(input)? {
        match fields.iter().find(|(own, _, shape)| *own == id && kind_of(shape) == kind) {
            Some((_, name, shape)) => members.insert((*name).into(), read(input, shape)?),
            None => {
                let mut raw = [&[kind][..], &id.to_be_bytes()].concat();
                copy(input, kind, &mut raw, 0)?;
                members.insert(format!("#{id}"), hex::encode(raw).into())
            }
        };
    }
    Ok(members)
}

/// Copies one value of any kind.
fn copy(input: &mut impl Read, kind: u8, raw: &mut Vec<u8>, depth: usize) -> io::Result<()> {
    let mut header = |kinds: usize| {
        take(input, kinds + 4, raw)?;
        let (kinds, count) = raw[raw.len() - kinds - 4..].split_at(kinds);
        Ok::<_, io::Error>((
            kinds.to_vec(),
            length(count.try_into().map_err(|_| invalid("a length is cut off"))?)?,
        ))
    };
    match kind {
        _ if depth > MAX_DEPTH => Err(invalid("it nests too deeply")),
        BOOL | 3 => take(input, 1, raw),
        6 => take(input, 2, raw),
        I32 => take(input, 4, raw),
        4 | 10 => take(input, 8, raw),
        STRING => {
            let (_, length) = header(0)?;
            take(input, length, raw)
        }
        MAP | SET | LIST => {
            let (kinds, count) = header(if kind == MAP { 2 } else { 1 })?;
            (0..count).try_for_each(|_| kinds.iter().try_for_each(|kind| copy(input, *kind, raw, depth + 1)))
        }
        STRUCT => {
            while let Some((kind, id)) = field_header(input)? {
                raw.push(kind);
                raw.extend(id.to_be_bytes());
                copy(input, kind, raw, depth + 1)?;
            }
            raw.push(STOP);
            Ok(())
        }
        _ => Err(invalid("it holds a value of no known kind")),
    }
}

fn field_header(input: &mut impl Read) -> io::Result<Option<(u8, i16)>> {
    let [kind] = array(input)?;
    (kind != STOP).then(|| Ok((kind, i16::from_be_bytes(array(input)?)))).transpose()
}

/// How many items a list or a map has, which must be of these kinds.
fn items(input: &mut impl Read, expected: &[u8]) -> io::Result<usize> {
    let mut kinds = Vec::new();
    take(input, expected.len(), &mut kinds)?;
    let count = length(array(input)?)?;
    if count == 0 || kinds == expected {
        Ok(count)
    } else {
        Err(invalid("a list holds values of another kind"))
    }
}

fn length(bytes: [u8; 4]) -> io::Result<usize> {
    Some(u32::from_be_bytes(bytes) as usize)
        .filter(|length| *length <= MAX_LENGTH)
        .ok_or_else(|| invalid("a length is impossible"))
}

/// Memory grows with what arrives, and not with what a length claims.
fn take(input: &mut impl Read, length: usize, into: &mut Vec<u8>) -> io::Result<()> {
    into.reserve(length.min(1 << 16));
    if input.take(length as u64).read_to_end(into)? == length {
        Ok(())
    } else {
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}

fn array<const N: usize>(input: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes)
}

fn invalid(cause: &str) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("its answer is not Thrift: {cause}"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::shapes::{GET_TABLES, TABLE};
    use super::*;

    fn encoded(shape: &Shape, value: &Json) -> Vec<u8> {
        let mut bytes = Vec::new();
        write(&mut bytes, shape, value);
        bytes
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn fields_that_a_shape_lacks_go_back_as_they_came(name in ".*", parameters in prop::collection::btree_map(".*", ".*", 0..4), buckets: i32) {
            let storage = json!({ "Columns": [{ "Name": name, "Type": "int" }], "Compressed": true, "NumberOfBuckets": buckets });
            let table = json!({ "Name": name, "Parameters": parameters, "StorageDescriptor": storage });
            let (bytes, older) = (encoded(&TABLE, &table), Shape::Struct(&[(1, "Name", Shape::Text)]));

            prop_assert_eq!(read(&mut &bytes[..], &TABLE).unwrap(), table);
            prop_assert_eq!(encoded(&older, &read(&mut &bytes[..], &older).unwrap()), bytes);
        }

        #[test]
        fn an_answer_that_is_cut_off_or_garbled_is_an_error(noise in prop::collection::vec(1..=u8::MAX, 0..60)) {
            let mut bytes = call(&GET_TABLES, &json!({}));
            bytes.pop();
            bytes.extend(noise);
            prop_assert!(reply(&mut &bytes[..], &GET_TABLES).is_err());
        }
    }
}
