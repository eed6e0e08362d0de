use lakeshift_core::query::References;
use proptest::prelude::*;

fn relations(sql: &str) -> String {
    let references = References::of(sql, "hive_metastore.s");
    assert_eq!(references.error, None, "{sql}");
    references.relations.iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn only_names_in_a_relations_place_are_relations() {
    for (sql, expected) in [
        ("select * from A, Hive_Metastore.`x` . b, spark_catalog.x.7c, main.x.d", "s.a x.7c x.b"),
        ("SELECT 'from z', r'\\', `from y` /* /* from x */ from w */ FROM a -- , v", "s.a"),
        (
            "SELECT extract(day FROM z), trim(FROM y), t.from, j:from FROM a WHERE x IS NOT DISTINCT FROM w",
            "s.a",
        ),
        (
            "SELECT DISTINCT x FROM a JOIN b USING (x, y), (c CROSS JOIN (d)), LATERAL (TABLE e) GROUP BY x, y",
            "s.a s.b s.c s.d s.e",
        ),
        ("SELECT * EXCEPT (z, y) FROM a LATERAL VIEW explode(m) t AS k, v ORDER BY k, v", "s.a"),
        ("SELECT table, count(table) FROM VALUES (1, z), (2, y) AS t (x, w), a", "s.a"),
        ("FROM a SELECT x, y UNION ALL TABLE b INTERSECT (FROM c SELECT 1)", "s.a s.b s.c"),
        ("SELECT * FROM a@v3, b VERSION AS OF 2, range(3), STREAM x.c, stream z", "s.a s.b s.stream x.c"),
        ("SELECT sum(x) OVER w FROM a WINDOW w AS (ORDER BY y), v AS (ORDER BY z)", "s.a"),
        ("WITH a AS (SELECT * FROM a, b), b (x) AS (TABLE A) SELECT * FROM b, s.c, c", "s.a s.b s.c"),
        (
            "SELECT * FROM (WITH a AS (SELECT 1) (SELECT * FROM a)) x JOIN b ON x.id IN (SELECT id FROM a)",
            "s.a s.b",
        ),
        ("WITH RECURSIVE r AS (SELECT * FROM a UNION ALL SELECT * FROM r) TABLE r", "s.a"),
    ] {
        assert_eq!(relations(sql), expected, "{sql}");
    }
}

#[test]
fn calls_paths_and_dynamic_names_are_told_apart() {
    let found = References::of(
        "SELECT x.f(g(1)) FROM delta.`s3://k:hush@b/t`, x.rows(2), delta.t, IDENTIFIER('x.u')",
        "s",
    );

    let names =
        |sources: &[_]| sources.iter().map(lakeshift_core::inventory::Source::to_string).collect::<Vec<_>>();
    assert_eq!(names(&found.relations), ["delta.t", "x.u"]);
    assert_eq!(
        (names(&found.functions), names(&found.bare_calls)),
        (vec!["x.f".into(), "x.rows".into()], vec!["s.g".into()])
    );
    assert_eq!((found.paths, found.has_dynamic_name), (vec!["s3://b/t".into()], true));
}

#[test]
fn a_view_that_binds_in_unity_catalog_reaches_hive_only_by_a_full_name() {
    let found = References::of("SELECT * FROM a, x.b, hive_metastore.x.c", "main.s");
    assert_eq!(found.relations.iter().map(ToString::to_string).collect::<Vec<_>>(), ["x.c"]);
}

#[test]
fn nesting_needs_no_stack() {
    assert_eq!(relations(&format!("{}a{}", "SELECT * FROM (".repeat(50_000), ")".repeat(50_000))), "s.a");
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_text_causes_a_panic(words in proptest::collection::vec(
        proptest::sample::select(vec!["SELECT", "FROM", "WITH", "AS", "(", ")", ",", ".", "a", "'", "`", "/*", "*/", "\\", "é", "r\"", "IDENTIFIER", " "]), 0..14,
    )) {
        let found = References::of(&words.concat(), "s");
        prop_assert!(found.error.is_none() || found.relations.is_empty());
    }

    #[test]
    fn wrapping_a_query_keeps_what_it_reads(wrappers in proptest::collection::vec(proptest::sample::select(vec![
        "SELECT * FROM (?) x", "WITH t AS (?) SELECT * FROM t", "SELECT (?) AS v", "SELECT 1 WHERE EXISTS (?)", "(?) UNION (SELECT 1)",
    ]), 0..6)) {
        let sql = wrappers.iter().fold("SELECT * FROM t, x.u".to_owned(), |inner, outer| outer.replace('?', &inner));
        prop_assert_eq!(relations(&sql), "s.t x.u");
    }
}
