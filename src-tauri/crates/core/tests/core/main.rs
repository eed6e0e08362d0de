#![allow(clippy::unwrap_used)]

mod plans;
mod typescript;
