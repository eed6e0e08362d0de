//! The sizes past which a table is refused. `docs/limits.md` states them.

pub const MAX_FILES: usize = 2_000_000;
pub const MAX_NESTING: usize = 32;
pub const MAX_FOOTER_BYTES: u64 = 256_000_000;
