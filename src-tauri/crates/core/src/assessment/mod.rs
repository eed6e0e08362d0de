mod page;
mod terms;

pub use page::*;
pub use terms::*;
