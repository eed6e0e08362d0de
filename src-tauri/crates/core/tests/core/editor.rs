use lakeshift_core::inventory::Source;
use lakeshift_core::mapping::{MappingProblemKind as Kind, *};
use proptest::prelude::*;

use crate::estate::*;

const CATALOG: usize = 3;
const TABLE: usize = 5;
const SKIP: usize = 6;
const LOCATION: usize = 7;
const METHOD: usize = 8;

fn editor_with(mapping: Mapping) -> Editor {
    let mut editor = Editor::default();
    editor.set_inventory(
        Estate::named(&["hr.staff", "s.a", "s.b", "s.c"]).with_target("main.s.taken", &[]).inventory(),
    );
    editor.load(mapping, Patch::default());
    editor.open(&MappingQuery::default());
    editor
}

fn range(top: usize, left: usize, bottom: usize, right: usize) -> CellRange {
    CellRange { top, left, bottom, right }
}

fn set(editor: &mut Editor, row: usize, column: usize, text: &str) {
    editor.edit(&MappingEdit::Set { range: range(row, column, row, column), text: text.into() }).unwrap();
}

fn paste(range: CellRange, text: &str) -> MappingEdit {
    MappingEdit::Paste { range, text: text.into() }
}

fn targets(editor: &mut Editor) -> Vec<String> {
    editor.open(&MappingQuery::default());
    editor.copy(range(0, CATALOG, usize::MAX, TABLE)).lines().map(|line| line.replace('\t', ".")).collect()
}

fn problems(editor: &mut Editor) -> Vec<(String, usize, Kind)> {
    editor
        .problems(0, 99)
        .into_iter()
        .map(|listed| (listed.source, listed.column, listed.problem.kind))
        .collect()
}

#[test]
fn a_paste_is_tiled_and_stores_only_what_differs() {
    let mut editor = editor_with(Mapping::default());

    let back = editor.edit(&paste(range(0, CATALOG, 3, CATALOG), "Main\tx\r\nws\ts\r\n")).unwrap();

    assert_eq!(editor.outcome(&back).range, Some(range(0, CATALOG, 2, CATALOG + 1)));
    assert_eq!(targets(&mut editor), ["main.x.staff", "ws.s.a", "main.x.b", "ws.s.c"]);
    assert_eq!(editor.summary().unsaved, 2);
}

#[test]
fn a_paste_that_would_land_wrongly_changes_nothing() {
    let mut editor = editor_with(Mapping::default());
    let cases = [
        (paste(range(3, CATALOG, 3, CATALOG), "a\nb"), "there is room for 1 row"),
        (paste(range(1, 0, 1, 0), "s\tb\t\tmain\ts\tb"), "is for `b`, and would land on s.a"),
        (paste(range(1, 1, 1, 1), "x"), "cannot be edited"),
    ];
    for (edit, cause) in cases {
        let message = editor.edit(&edit).unwrap_err().message;
        assert!(message.contains(cause), "{message}");
    }
    assert_eq!(editor.draft(), &Mapping::default());
}

#[test]
fn fill_and_replace_leave_hidden_rows_alone() {
    let mut editor = editor_with(Mapping::default());
    editor.open(&MappingQuery {
        search: "ws.s.".into(),
        sort: Some(1),
        descending: true,
        ..Default::default()
    });
    set(&mut editor, 0, CATALOG, "Dev_dev");
    let all = range(0, CATALOG, usize::MAX, CATALOG);
    let replace =
        Replace { range: range(1, 0, 9, 9), find: "DEV".into(), with: "prod".into(), whole_cell: false };

    editor.edit(&MappingEdit::Fill { from: range(0, CATALOG, 0, CATALOG), to: all }).unwrap();
    let preview = editor.preview_replace(&replace).unwrap();
    editor.edit(&MappingEdit::Replace { replace }).unwrap();

    assert_eq!((preview.changed, preview.rows[0].after.as_deref()), (2, Some("prod_prod.s.b")));
    assert_eq!(targets(&mut editor), ["ws.hr.staff", "prod_prod.s.a", "prod_prod.s.b", "dev_dev.s.c"]);
}

#[test]
fn each_kind_of_problem_is_shown_in_its_cell() {
    let rows = "w,main,s,s,a,twin\nw,main,s,s,b,twin\nw,main,s,s,c,taken\nw,main,s,s,gone,twin";
    let mut editor = editor_with(imported(&[&format!("{UCX_HEADER}\n{rows}")]));
    let listed = |source: &str, column, kind| (source.to_owned(), column, kind);
    assert_eq!(
        problems(&mut editor),
        [
            listed("s.a", TABLE, Kind::DuplicateTarget),
            listed("s.b", TABLE, Kind::DuplicateTarget),
            listed("s.c", TABLE, Kind::TargetTaken),
            listed("hr.staff", 1, Kind::Unmapped),
            listed("s.gone", 1, Kind::UnknownSource),
        ]
    );
    assert_eq!(editor.next_problem(4, 1).unwrap().row, Some(0));

    set(&mut editor, 0, SKIP, "Yes");
    set(&mut editor, 1, CATALOG, "hive_metastore");
    set(&mut editor, 1, METHOD, "in place");
    set(&mut editor, 2, TABLE, "two words");
    set(&mut editor, 2, LOCATION, "s3://lake/c");
    editor.edit(&MappingEdit::Remove { range: range(3, 0, 3, 0) }).unwrap();
    editor.edit(&MappingEdit::Add { range: range(4, 0, 4, 0) }).unwrap();

    assert_eq!(
        problems(&mut editor),
        [
            listed("s.b", CATALOG, Kind::IllegalName),
            listed("s.b", METHOD, Kind::BadValue),
            listed("s.c", TABLE, Kind::IllegalName),
            listed("s.c", LOCATION, Kind::BadValue),
        ]
    );
}

#[test]
fn typing_is_checked_and_completed_without_changing_anything() {
    let mut editor = editor_with(Mapping::default());

    let clash = editor.check_cell(1, TABLE, "B").unwrap();

    assert_eq!(clash.message, "s.b also goes to ws.s.b.");
    assert_eq!(editor.check_cell(1, TABLE, "fine"), None);
    assert_eq!(
        (editor.complete(1, CATALOG, ""), editor.complete(1, METHOD, "c")),
        (vec!["main".into(), "ws".into()], vec!["clone".into(), "copy".into(), "sync".into()])
    );
    assert_eq!(editor.draft(), &Mapping::default());
}

#[test]
fn a_change_from_outside_joins_the_unsaved_cells_of_its_row() {
    let mut editor = editor_with(Mapping::default());
    set(&mut editor, 1, CATALOG, "main");
    let saved = editor.saved().clone();

    editor.rebase(saved.patched(saved.skipping(&[&Source::new("s", "a")], true)));

    let cells = editor.rows(1, 1).remove(0).cells;
    assert_eq!(
        [CATALOG, SKIP].map(|column| (cells[column].text.as_str(), cells[column].is_edited)),
        [("main", true), ("true", false)]
    );
}

#[test]
fn a_change_from_outside_survives_a_cleared_row_and_other_defaults_and_leaves_undo() {
    let schema = Source::new("s", "");
    let mut editor = editor_with(imported(&["src_schema,catalog_name,dst_schema\ns,main,x"]));
    editor.open(&MappingQuery { sheet: Layout::Schemas, ..Default::default() });
    editor.edit(&MappingEdit::Remove { range: range(0, 0, 0, 0) }).unwrap();
    let elsewhere = editor.saved().patched(editor.saved().skipping(&[&Source::new("hr", "")], true));
    editor.rebase(elsewhere);
    assert_eq!(editor.summary().undo.as_deref(), Some("Remove rows"));
    editor
        .edit(&MappingEdit::Defaults {
            defaults: MappingDefaults { prefix: "uc".into(), ..Default::default() },
        })
        .unwrap();

    let mut saved = editor.saved().patched(editor.saved().skipping(&[&schema], true));
    saved.settings.defaults.max_copy_size = "1 GB".into();
    editor.rebase(saved);

    let MappingSummary { defaults, undo, .. } = editor.summary();
    assert_eq!((defaults.prefix.as_str(), defaults.max_copy_size.as_str(), undo), ("uc", "1 GB", None));
    assert_eq!(*editor.draft().rules()[&schema], Rule { skip: "true".into(), ..Rule::default() });
}

fn any_edit() -> impl Strategy<Value = MappingEdit> {
    let any_range =
        || (0..6_usize, 0..11_usize, 0..6_usize, 0..11_usize).prop_map(|(a, b, c, d)| range(a, b, c, d));
    let text = || "[abA. \t\n\"é]{0,4}";
    prop_oneof![
        (any_range(), text()).prop_map(|(range, text)| MappingEdit::Set { range, text }),
        (any_range(), text()).prop_map(|(range, text)| MappingEdit::Paste { range, text }),
        (any_range(), any_range()).prop_map(|(from, to)| MappingEdit::Fill { from, to }),
        (any_range(), text(), text(), any::<bool>()).prop_map(|(range, find, with, whole_cell)| {
            MappingEdit::Replace { replace: Replace { range, find, with, whole_cell } }
        }),
        any_range().prop_map(|range| MappingEdit::Add { range }),
        any_range().prop_map(|range| MappingEdit::Remove { range }),
        any::<bool>().prop_map(|only_listed| MappingEdit::Defaults {
            defaults: MappingDefaults { only_listed, ..Default::default() }
        }),
        Just(MappingEdit::Discard),
    ]
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_edits_can_be_undone_redone_and_restored(edits in proptest::collection::vec(any_edit(), 0..10)) {
        let saved = imported(&[&format!("{UCX_HEADER},note\nw,main,s,s,b,b,hello\nw,main,s,s,gone,gone,")]);
        let mut editor = editor_with(saved.clone());
        let mut states = vec![saved.clone()];
        for edit in &edits {
            if editor.edit(edit).is_ok_and(|back| !back.is_empty()) {
                states.push(editor.draft().clone());
            }
            prop_assert_eq!(editor.draft(), states.last().unwrap());
        }
        let stored = Mapping::from_json(&saved.to_json().unwrap()).unwrap();
        prop_assert_eq!(&stored.patched(editor.unsaved()), editor.draft());

        for state in states.iter().rev().skip(1) {
            editor.edit(&MappingEdit::Undo).unwrap();
            prop_assert_eq!(editor.draft(), state);
        }
        prop_assert_eq!(editor.summary().unsaved, 0);
        for state in &states[1..] {
            editor.edit(&MappingEdit::Redo).unwrap();
            prop_assert_eq!(editor.draft(), state);
        }
    }

    #[test]
    fn checking_edit_by_edit_finds_what_checking_afresh_does(
        edits in proptest::collection::vec((any_edit(), any::<bool>()), 0..12),
        is_crawled: bool,
    ) {
        let rows = "w,main,s,s,a,a\nw,main,s,s,b,b\nw,main,s,s,gone,a\nw,main,lost,s,t,c";
        let saved = imported(&[&format!("{UCX_HEADER}\n{rows}"), "src_schema,catalog_name,dst_schema\ns,a,a\nlost,a,a"]);
        let start = |unsaved| {
            let mut editor = editor_with(Mapping::default());
            if !is_crawled {
                editor.set_inventory(Default::default());
            }
            editor.load(saved.clone(), unsaved);
            editor
        };
        let found = |editor: &mut Editor| {
            let MappingSummary { errors, warnings, tables, schemas, .. } = editor.summary();
            (errors, warnings, tables, schemas, problems(editor))
        };

        let mut editor = start(Patch::default());
        for (edit, is_on_schemas) in &edits {
            let sheet = if *is_on_schemas { Layout::Schemas } else { Layout::Tables };
            editor.open(&MappingQuery { sheet, ..Default::default() });
            drop(editor.edit(edit));
            editor.check_cell(0, CATALOG, "b");
            prop_assert_eq!(found(&mut editor), found(&mut start(editor.unsaved())));
        }
    }
}
