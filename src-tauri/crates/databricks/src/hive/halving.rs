//! When to stop halving a failing statement about many tables.

use lakeshift_core::Problem;

/// Finding one bad table among 500 takes ten failures in a row.
const MOST_IN_A_ROW: usize = 16;

#[derive(Default)]
pub struct Failures {
    in_a_row: usize,
}

impl Failures {
    /// Passes on a fatal problem, and counts any other.
    pub fn note<T>(&mut self, result: Result<T, Problem>) -> Result<Result<T, Problem>, Problem> {
        self.in_a_row = if result.is_ok() { 0 } else { self.in_a_row + 1 };
        Problem::unless_fatal(result)
    }

    /// Whether most tables seem to fail, so that asking for each costs less than halving.
    pub fn are_general(&self) -> bool {
        self.in_a_row >= MOST_IN_A_ROW
    }
}
