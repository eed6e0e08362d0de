use std::sync::Arc;

use lakeshift_core::assessment::Readiness;
use lakeshift_core::inventory::*;
use lakeshift_core::mapping::*;
use lakeshift_core::sheet::clipboard;
use proptest::prelude::*;

use crate::estate::*;

const SCHEMAS: &str = "Source Database,Target Catalog,Target Database\ns,by_schema,moved\n";

#[test]
fn the_default_catalog_is_always_a_legal_name() {
    for (prefix, workspace, catalog) in [
        ("", "Sales (EU) / prod.1", "sales_eu_prod_1"),
        ("UC_", "Größe-ws", "uc_größe_ws"),
        ("", "System", "system_workspace"),
        ("", "…", "workspace"),
    ] {
        let defaults =
            MappingDefaults { prefix: prefix.into(), workspace_name: workspace.into(), ..Default::default() };
        assert_eq!(defaults.default_catalog(&Inventory::default()), catalog);
    }
}

#[test]
fn a_tables_row_beats_its_schemas_which_beats_the_default() {
    let estate = Estate::named(&["s.a", "s.b", "t.c"]);
    let mut mapping = imported(&[&format!("{UCX_HEADER}\nw,by_table,s,s,a,renamed"), SCHEMAS]);
    let targets = |mapping: &Mapping| {
        ["s.a", "s.b", "t.c"].map(|name| estate.row(mapping, name).target.unwrap_or_default())
    };

    assert_eq!(targets(&mapping), ["by_table.s.renamed", "", ""]);
    mapping.settings.defaults.only_listed = false;
    assert_eq!(targets(&mapping), ["by_table.s.renamed", "by_schema.moved.b", "ws.t.c"]);
}

#[test]
fn a_function_follows_most_of_its_schemas_tables() {
    let mut estate = Estate::named(&["s.a", "s.b", "s.c", "t.d"]);
    estate.objects.extend(["s.f", "t.g"].map(|name| object(ObjectKind::Function, name)));

    let mapping = imported(&[&format!("{UCX_HEADER}\nw,apart,s,x,a,a\nw,main,s,x,b,b\nw,main,s,x,c,c")]);

    assert_eq!(estate.row(&mapping, "s.f").target.unwrap(), "main.x.f");
    assert_eq!(estate.row(&mapping, "t.g").status, Readiness::Unmapped);
}

#[test]
fn an_unskipped_table_is_an_exception_to_its_schema_but_not_to_a_marker() {
    let mut estate = Estate::named(&["s.a", "s.b", "s.marked"]);
    estate.objects[2].properties.insert(SKIP_MARKER.into(), "True".into());
    let [schema, a, marked] = ["", "a", "marked"].map(|name| Source::new("s", name));
    let skipped = Mapping::default().patched(Mapping::default().skipping(&[&schema], true));
    let mapping = skipped.patched(skipped.skipping(&[&a, &marked], false));

    let statuses = ["s.a", "s.b", "s.marked"].map(|name| estate.row(&mapping, name).status);

    assert_eq!(statuses, [Readiness::Ready, Readiness::Skipped, Readiness::Skipped]);
    assert_eq!(skipped.patched(skipped.skipping(&[&schema], false)), Mapping::default());
}

#[test]
fn skipping_and_unskipping_a_table_that_was_left_out_does_not_map_it() {
    let (estate, source) = (Estate::named(&["s.a", "s.b"]), Source::new("s", "b"));
    let listed = imported(&[&format!("{UCX_HEADER}\nw,main,s,s,a,a")]);

    let skipped = listed.patched(listed.skipping(&[&source], true));

    assert_eq!(estate.row(&skipped, "s.b").status, Readiness::Skipped);
    assert_eq!(export(&Resolver::new(&skipped, &estate.inventory()), Layout::Tables).0.rows.len(), 1);
    assert_eq!(skipped.patched(skipped.skipping(&[&source], false)), listed);
}

#[test]
fn a_row_that_joins_a_ucx_file_is_written_as_ucx_would() {
    let inventory = Estate::named(&["s.a", "s.b"]).inventory();
    let file = format!("{UCX_HEADER},recon_tolerance_percent,compare_rows\r\nprod,main,s,x,a,a,5,True\r\n");
    let listed = imported(&[&file]);

    let mapping = listed.patched(Resolver::new(&listed, &inventory).adding(&[Source::new("s", "b")]));

    let text = export(&Resolver::new(&mapping, &inventory), Layout::Tables).0.to_csv();
    assert_eq!(text, file + "prod,main,s,x,b,b,0,False\r\n");
}

#[test]
fn the_clipboard_is_read_as_spreadsheets_write_it() {
    let cases: [(&str, &[&[&str]]); 5] = [
        ("a\tb\r\n", &[&["a", "b"]]),
        ("a\n\nc\n", &[&["a"], &[""], &["c"]]),
        ("\"a\tb\n\"\"c\"\"\"\t007", &[&["a\tb\n\"c\"", "007"]]),
        ("\"big\" one\t\"open", &[&["\"big\" one", "\"open"]]),
        ("", &[&[""]]),
    ];
    for (text, rows) in cases {
        assert_eq!(clipboard::parse(text), rows, "{text:?}");
    }
}

const CELL: &str = "([=+@'\"a;,ø-]([=+@'\"a;,ø\t\n -]{0,4}[a'\"])?)?";

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_cells_survive_the_clipboard(rows in proptest::collection::vec(proptest::collection::vec(CELL, 1..3), 1..4)) {
        prop_assert_eq!(clipboard::parse(&clipboard::write(rows.clone().into_iter())), rows);
    }

    #[test]
    fn any_file_survives_a_round_trip_and_holds_no_formula(cells in proptest::collection::vec(("[=+@a,;ø-]{1,3}", CELL), 1..5)) {
        let row = |(number, (name, note)): (usize, &(String, String))| {
            let extras = (!note.is_empty()).then(|| ("=note".to_owned(), note.clone())).into_iter().collect();
            let rule = Rule { catalog: name.clone(), schema: "s".into(), table: name.clone(), extras, ..Rule::default() };
            (Source::new("s", &format!("t{number}")), Arc::new(rule))
        };
        let file = MappingFile { layout: Layout::Tables, extra_columns: vec!["=note".into()], rows: cells.iter().enumerate().map(row).collect() };

        let text = file.to_csv();

        let mut read = MappingFile::read(text.as_bytes()).unwrap();
        read.rows.iter_mut().for_each(|(_, rule)| Arc::make_mut(rule).position = None);
        prop_assert_eq!(read, file);
        for record in csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes()).records() {
            prop_assert!(record.unwrap().iter().all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
        }
    }

    #[test]
    fn any_bytes_give_a_file_or_a_reason(start in proptest::sample::select(vec![UCX_HEADER, SCHEMAS, "PK\u{3}\u{4}", ""]), rest in "[a,;\"\n\r\t\0.é]{0,30}") {
        if let Err(Rejection(problems)) = MappingFile::read(format!("{start}{rest}").as_bytes()) {
            prop_assert!(!problems.is_empty() && problems.iter().all(|problem| !problem.message.is_empty()));
        }
    }
}
