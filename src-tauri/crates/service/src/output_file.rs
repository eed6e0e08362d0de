//! Writes a plan or an export where a person asked, without harming a table or another kind of file.

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use lakeshift_core::{ErrorCode, Problem};

use crate::file_problem;
use crate::planning::invalid;

pub(crate) struct OutputFile<'a> {
    pub path: &'a Path,
    /// What it is, as in "a saved plan".
    pub kind: &'a str,
    /// Texts of which one is near the start of any file of this kind.
    pub marks: &'a [&'a str],
}

impl OutputFile<'_> {
    pub fn write<'t>(
        &self,
        mut tables: impl Iterator<Item = &'t str>,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), Problem> {
        let path = self.path.display();
        let folder =
            std::path::absolute(self.path).ok().and_then(|path| dunce::canonicalize(path.parent()?).ok());
        if let Some(table) =
            tables.find(|table| folder.as_ref().is_some_and(|folder| folder.starts_with(table)))
        {
            return Err(invalid(&format!("{path} lies inside the table {table}"), "Choose another folder."));
        }
        if self.holds_something_else() {
            let message = format!("{path} exists and is not {}, so it was not replaced", self.kind);
            return Err(invalid(&message, "Choose another name."));
        }
        let write = || {
            let mut file = BufWriter::new(File::create(self.path)?);
            fill(&mut file)?;
            file.flush()
        };
        write().map_err(|error| file_problem(ErrorCode::Io, "write", self.path, &error))
    }

    fn holds_something_else(&self) -> bool {
        let mut start = Vec::new();
        let was_read = self.path.is_file()
            && File::open(self.path).and_then(|file| file.take(200).read_to_end(&mut start)).is_ok();
        let start = String::from_utf8_lossy(&start);
        was_read && !start.trim().is_empty() && !self.marks.iter().any(|mark| start.contains(mark))
    }
}
