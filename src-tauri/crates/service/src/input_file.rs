//! Reads a list that a person hands over.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use lakeshift_core::{ErrorCode, Problem, sheet};

use crate::file_problem;

/// `-` is standard input. No more is read than shows that a file is too large.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, Problem> {
    let failure = |error| file_problem(ErrorCode::InvalidInput, "read", path, &error);
    let too_large =
        |problem: Problem| Problem { message: format!("{}: {}", path.display(), problem.message), ..problem };
    let source: Box<dyn Read> = if path == Path::new("-") {
        Box::new(std::io::stdin())
    } else {
        let file = File::open(path).map_err(failure)?;
        sheet::check_size(file.metadata().map_err(failure)?.len()).map_err(too_large)?;
        Box::new(file)
    };
    let mut bytes = Vec::new();
    source.take(sheet::MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(failure)?;
    sheet::check_size(bytes.len() as u64).map(|()| bytes).map_err(too_large)
}
