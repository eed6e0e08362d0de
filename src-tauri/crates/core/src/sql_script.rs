//! A plan's statements as a `.sql` file.

use crate::text::printable;
use crate::{Plan, Verdict};

pub const HEADING: &str = "-- Planned by Lakeshift.";

/// The statements of a table that would be refused are commented out.
pub fn of(plan: &Plan) -> String {
    let comment = |text: &str| format!("-- {}\n", printable(text).trim_end_matches('\\'));
    let mut script =
        format!("{HEADING} Run by hand, these statements have no journal and no checks between them.\n");
    for task in &plan.tasks {
        let strategy = task.strategy.map(|strategy| format!(" ({strategy})")).unwrap_or_default();
        script += &format!("\n{}", comment(&format!("{}{strategy}", task.fqn)));
        match &task.verdict {
            Verdict::Ready => {}
            Verdict::Already { reason } => script += &comment(reason),
            Verdict::Refused { problem } | Verdict::Failed { problem } => {
                script += &comment(&format!("REFUSED: {problem}"))
            }
        }
        for (index, step) in task.steps.iter().enumerate() {
            script += &comment(&format!("{}. {}", index + 1, step.label));
            match &step.sql {
                Some(sql) if task.is_ready() => script += &format!("{sql};\n"),
                Some(sql) => format!("{sql};").split('\n').for_each(|line| script += &comment(line)),
                None => {}
            }
        }
    }
    script
}
