//! The `information` cell of `SHOW TABLE EXTENDED`: lines of `Key: value`, in which nothing is escaped.

use lakeshift_core::inventory::HiveColumn;

use super::description::Fields;
use super::types;

/// In Spark's order, from the first that can hold a user's text. Each is marked if it can span lines.
const LATER_KEYS: [(&str, bool); 21] = [
    ("Comment", true),
    ("Collation", false),
    ("View Text", true),
    ("View Original Text", true),
    ("View Schema Mode", false),
    ("View Default Database", false),
    ("View Catalog and Namespace", false),
    ("SQL Path", false),
    ("View Query Output Columns", true),
    ("Table Properties", true),
    ("Statistics", false),
    ("Location", false),
    ("Serde Library", false),
    ("InputFormat", false),
    ("OutputFormat", false),
    ("Compressed", false),
    ("Storage Properties", true),
    ("Partition Provider", false),
    ("Partition Columns", true),
    ("Predictive Optimization", false),
    ("Schema", true),
];
const TREE_START: &str = "\nSchema: root\n";

/// `None` if a key comes twice or out of turn, as it does when a comment imitates one.
pub fn fields(text: &str) -> Option<Fields> {
    let mut fields = Fields::new();
    // The last of the later keys, and the field that further lines belong to.
    let (mut rank, mut open) = (None, None::<&str>);
    for line in text.strip_suffix('\n').unwrap_or(text).split('\n') {
        let (key, value) = line.split_once(": ").unwrap_or((line, ""));
        let position = LATER_KEYS.iter().position(|(known, _)| *known == key);
        match (position, open) {
            (Some(_), _) if position <= rank => return None,
            (Some(at), _) => {
                (rank, open) = (position, LATER_KEYS[at].1.then_some(key));
                fields.insert(key.into(), value.into());
            }
            (None, Some(key)) => fields.get_mut(key)?.extend(["\n", line]),
            (None, None) if rank.is_none() => drop(fields.entry(key.into()).or_insert(value.into())),
            // Databricks adds fields of its own. Other text here is the rest of an imitation.
            (None, None) if !value.is_empty() => {}
            (None, None) => return None,
        }
    }
    let is_view = fields.get("Type")? == "VIEW";
    let fits = fields.contains_key("View Text") == is_view && !(is_view && fields.contains_key("Location"));
    let has_sound_end = !fields.contains_key("Schema") || columns(text).is_some();
    (fits && has_sound_end).then_some(fields)
}

/// From the tree at the cell's end, which unlike `DESCRIBE` shortens no type.
pub fn columns(text: &str) -> Option<Vec<HiveColumn>> {
    types::tree_fields(text.rsplit_once(TREE_START)?.1)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn table(comment: &str) -> String {
        format!(
            "Database: hr\nTable: people\nOwner: root\nType: MANAGED\nProvider: parquet\nComment: {comment}\n\
             Location: dbfs:/real\nSerde Library: real.Serde\nSchema: root\n |-- id: long (nullable = true)\n\n"
        )
    }

    #[test]
    fn a_comment_may_span_lines_and_mention_an_earlier_key() {
        let fields = fields(&table("People\n\nOwner: finance\nType: VIEW")).unwrap();
        assert_eq!(fields["Comment"], "People\n\nOwner: finance\nType: VIEW");
        assert_eq!(
            [&fields["Owner"], &fields["Type"], &fields["Location"]],
            ["root", "MANAGED", "dbfs:/real"]
        );
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn no_comment_changes_what_a_table_is(lines in proptest::collection::vec(
            proptest::sample::select(vec![
                "Location: s3://fake", "Type: VIEW", "Provider: delta", "Serde Library: fake", "View Text: x",
                "Schema: root", " |-- fake: string (nullable = true)", "Partition Columns: [`fake`]", "", "words",
            ]), 0..5,
        )) {
            let text = table(&format!("start\n{}", lines.join("\n")));

            prop_assert_eq!(&columns(&text).unwrap()[..], [HiveColumn { name: "id".into(), data_type: "bigint".into() }]);
            if let Some(fields) = fields(&text) {
                let keys = ["Type", "Provider", "Location", "Serde Library"];
                prop_assert_eq!(keys.map(|key| &fields[key]), ["MANAGED", "parquet", "dbfs:/real", "real.Serde"]);
                prop_assert!(!fields.contains_key("Partition Columns"));
            }
        }
    }
}
