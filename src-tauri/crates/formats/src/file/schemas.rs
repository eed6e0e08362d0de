//! The schemas in a table's footers. Most files share one, and decoding it is most of the work on a footer.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use parquet::file::metadata::ParquetMetaDataReader;
use parquet::schema::types::SchemaDescPtr;

use super::Layout;
use crate::catch_panic;

/// Past this many, each file's schema is decoded anew.
const MAX_RECOGNISED: usize = 16;

#[derive(Default)]
pub struct Schemas {
    recognised: [OnceLock<Recognised>; MAX_RECOGNISED],
    layouts: Mutex<HashSet<Arc<Layout>>>,
}

pub struct Recognised {
    /// A footer's bytes up to the end of its schema.
    start: Vec<u8>,
    pub schema: SchemaDescPtr,
    pub layout: Arc<Layout>,
}

impl Schemas {
    pub fn recognise(&self, footer: &[u8]) -> Option<&Recognised> {
        self.recognised.iter().map_while(OnceLock::get).find(|known| footer.starts_with(&known.start))
    }

    /// Notes what a footer's schema decoded to. That costs a dozen decodings.
    pub fn learn(&self, footer: &[u8], schema: SchemaDescPtr, layout: Arc<Layout>) {
        let Some(free) = self.recognised.iter().find(|slot| slot.get().is_none()) else { return };
        // The decoder stops at the schema's end, so the shortest start that gives this schema holds all of it.
        let gives_schema = |length: usize| {
            let decoded = catch_panic(|| ParquetMetaDataReader::decode_schema(&footer[..length]));
            matches!(decoded, Ok(Ok(decoded)) if decoded == schema)
        };
        let (mut too_short, mut enough) = (0, footer.len());
        while too_short + 1 < enough {
            let middle = too_short.midpoint(enough);
            *(if gives_schema(middle) { &mut enough } else { &mut too_short }) = middle;
        }
        // If another thread took the slot, a later file will teach this schema.
        drop(free.set(Recognised { start: footer[..enough].into(), schema, layout }));
    }

    /// The one copy of this layout.
    pub fn share(&self, layout: Layout) -> Arc<Layout> {
        let mut layouts = self.layouts.lock().unwrap_or_else(PoisonError::into_inner);
        layouts.get(&layout).cloned().unwrap_or_else(|| {
            let layout = Arc::new(layout);
            layouts.insert(Arc::clone(&layout));
            layout
        })
    }
}
