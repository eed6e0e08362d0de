//! The patterns of `SHOW TABLE EXTENDED … LIKE`: regular expressions in which `*` is any text and `|` parts them.

use lakeshift_core::inventory::{Batch, Source};

pub const MAX_PATTERN_CHARS: usize = 2048;

/// Runs of at most `size` wanted names, out of all of a schema's names in order.
pub fn batches(
    schema: &str,
    names: &[String],
    size: usize,
    is_wanted: impl Fn(&String) -> bool,
) -> Vec<Batch> {
    let (mut batches, mut start) = (Vec::new(), 0);
    for run in names.chunk_by(|a, b| is_wanted(a) == is_wanted(b)).flat_map(|run| run.chunks(size)) {
        let neighbours = [names[..start].last().cloned(), names.get(start + run.len()).cloned()];
        if run.iter().all(&is_wanted) {
            batches.push(Batch { schema: schema.into(), names: run.into(), neighbours });
        }
        start += run.len();
    }
    batches
}

pub fn single(source: &Source) -> Batch {
    // As its own neighbour, it is spelt in full.
    let neighbours = [Some(source.name.clone()), None];
    Batch { schema: source.schema.clone(), names: vec![source.name.clone()], neighbours }
}

/// For a batch of two names or more.
pub fn halves(batch: &Batch) -> [Batch; 2] {
    let (first, second) = batch.names.split_at(batch.names.len() / 2);
    let [before, after] = batch.neighbours.clone();
    [(first, [before, second.first().cloned()]), (second, [first.last().cloned(), after])]
        .map(|(names, neighbours)| Batch { schema: batch.schema.clone(), names: names.into(), neighbours })
}

/// Each name's shortest prefix that no name outside the batch has, so that long names need no more statements.
pub fn pattern(batch: &Batch) -> String {
    let part = |name: &String| {
        let shared = |other: &String| name.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
        let length = batch.neighbours.iter().flatten().map(|other| shared(other) + 1).max().unwrap_or(0);
        // Hive allows nothing else in a name. Where a metastore does, a few more tables may match.
        let plain =
            name.chars().take(length).map(|c| if c.is_ascii_alphanumeric() || c == '_' { c } else { '*' });
        plain.chain((length <= name.chars().count()).then_some('*')).collect::<String>()
    };
    let mut parts: Vec<_> = batch.names.iter().map(part).collect();
    parts.dedup();
    parts.join("|")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn matches(pattern: &str, name: &str) -> bool {
        pattern
            .split('|')
            .any(|part| part.strip_suffix('*').map_or(part == name, |prefix| name.starts_with(prefix)))
    }

    #[test]
    fn long_names_fit_one_pattern() {
        let names: Vec<_> =
            (0..10_000).map(|number| format!("fact_{number:05}_{}", "x".repeat(100))).collect();
        let patterns: Vec<_> = batches("s", &names, 500, |_| true).iter().map(pattern).collect();
        assert_eq!(patterns.len(), 20);
        assert_eq!(patterns[1], "fact_005*|fact_006*|fact_007*|fact_008*|fact_009*");
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn a_pattern_matches_its_batch_and_nothing_else(
            names in proptest::collection::btree_set("[ab_]{1,4}", 1..40),
            size in 1..8_usize,
        ) {
            let names = Vec::from_iter(names);
            let is_wanted = |name: &String| !name.ends_with("ab");
            let whole = batches("s", &names, size, is_wanted);
            let split = whole.iter().filter(|batch| batch.names.len() > 1).flat_map(halves);

            let covered: Vec<_> = whole.iter().flat_map(|batch| &batch.names).collect();
            prop_assert_eq!(covered, names.iter().filter(|name| is_wanted(name)).collect::<Vec<_>>());
            for batch in whole.iter().cloned().chain(split) {
                let matched: Vec<_> = names.iter().filter(|name| matches(&pattern(&batch), name)).cloned().collect();
                prop_assert_eq!(matched, batch.names);
            }
        }
    }
}
