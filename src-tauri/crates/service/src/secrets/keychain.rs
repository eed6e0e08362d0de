//! Secrets in the operating system's keyring.
//!
//! Windows holds 2,560 bytes per entry, so a secret is stored in parts. The first entry names the others,
//! and is written last: a reader sees the old secret or the new one, never a mixture.

use keyring::{Entry, Error};
use lakeshift_core::{ErrorCode, Problem, Secret};
use uuid::Uuid;

use crate::logs;

const SERVICE: &str = "lakeshift";
/// In UTF-16 a character takes up to four bytes.
const PART_CHARS: usize = 600;
const READ_ATTEMPTS: usize = 3;

pub fn check_available() -> Result<(), Problem> {
    Entry::store_status().as_ref().copied().map_err(unavailable)
}

pub fn read(id: &str) -> Result<Option<Secret>, Problem> {
    // A part is missing only if another process has just replaced the secret.
    for _ in 0..READ_ATTEMPTS {
        let Some(index) = get(id)? else { break };
        let parts = part_names(id, &index).map(|name| get(&name)).collect::<Result<Option<String>, _>>()?;
        if let Some(text) = parts {
            return Ok(Some(Secret::new(text)).inspect(logs::keep_out));
        }
    }
    Ok(None)
}

pub fn write(id: &str, secret: &Secret) -> Result<(), Problem> {
    logs::keep_out(secret);
    let (replaced, characters) = (get(id)?, secret.expose().chars().collect::<Vec<_>>());
    let index = format!("{}:{}", Uuid::new_v4().simple(), characters.len().div_ceil(PART_CHARS));
    let stored = (part_names(id, &index).zip(characters.chunks(PART_CHARS)))
        .try_for_each(|(name, part)| set(&name, &String::from_iter(part)))
        .and_then(|()| set(id, &index));
    // Nothing names the parts of a failed write, so they could never be deleted later.
    stored.inspect_err(|_| part_names(id, &index).for_each(|name| drop(remove(&name))))?;
    replaced.iter().flat_map(|index| part_names(id, index)).try_for_each(|name| remove(&name))
}

pub fn delete(id: &str) -> Result<(), Problem> {
    get(id)?
        .iter()
        .flat_map(|index| part_names(id, index))
        .chain([id.to_owned()])
        .try_for_each(|name| remove(&name))
}

fn part_names(id: &str, index: &str) -> impl Iterator<Item = String> + use<> {
    let (generation, count) = index.split_once(':').unwrap_or_default();
    let prefix = format!("{id}/{generation}");
    (0..count.parse::<u16>().unwrap_or(0)).map(move |part| format!("{prefix}/{part}"))
}

fn get(name: &str) -> Result<Option<String>, Problem> {
    with_entry(name, Entry::get_password)
}

fn set(name: &str, text: &str) -> Result<(), Problem> {
    with_entry(name, |entry| entry.set_password(text)).map(drop)
}

fn remove(name: &str) -> Result<(), Problem> {
    with_entry(name, Entry::delete_credential).map(drop)
}

fn with_entry<T>(name: &str, work: impl FnOnce(&Entry) -> keyring::Result<T>) -> Result<Option<T>, Problem> {
    check_available()?;
    match Entry::new(SERVICE, name).and_then(|entry| work(&entry)) {
        Err(Error::NoEntry) => Ok(None),
        result => result.map(Some).map_err(|error| unavailable(&error)),
    }
}

fn unavailable(cause: &Error) -> Problem {
    Problem::new(
        ErrorCode::NoKeyring,
        format!("There is no keyring to keep the secret in, or it is locked ({cause})"),
        "Unlock it, keep the secret in the app's memory, or have it read from an environment variable (--secrets environment). It is never written to a file.",
    )
}
