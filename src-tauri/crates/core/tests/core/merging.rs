use lakeshift_core::inventory::Source;
use lakeshift_core::mapping::*;
use proptest::prelude::*;

use crate::estate::*;

const NAMES: [&str; 4] = ["s.a", "s.b", "s.c", "s.d"];

/// Each table's catalog, or nothing for one that the file leaves out.
type Catalogs = [Option<&'static str>; 4];

fn text(catalogs: Catalogs) -> String {
    let rows = NAMES
        .iter()
        .zip(catalogs)
        .filter_map(|(name, catalog)| Some(format!("ws,{},s,s,{1},{1}\r\n", catalog?, &name[2..])));
    format!("{UCX_HEADER}\r\n{}", rows.collect::<String>())
}

fn merged(mapping: &Mapping, theirs: Catalogs, prefer: Option<Side>) -> Merge {
    let theirs = MappingFile::read(text(theirs).as_bytes()).unwrap();
    merge(
        mapping,
        &Estate::named(&NAMES).inventory(),
        Some(&theirs),
        &UploadRequest { prefer, ..Default::default() },
    )
}

fn sorted(text: &str) -> Vec<&str> {
    let mut lines: Vec<_> = text.lines().collect();
    lines.sort_unstable();
    lines
}

#[test]
fn a_row_that_a_colleague_removed_leaves_the_others_on_their_defaults() {
    let first =
        merge(&Mapping::default(), &Estate::named(&NAMES).inventory(), None, &UploadRequest::default());
    assert_eq!((&*first.text, first.mapping.rules().len()), (&*text([Some("ws"); 4]), 0));

    let theirs = [Some("ws"), None, Some("main"), Some("ws")];
    let mut second = merged(&first.mapping, theirs, None);

    assert_eq!((&*second.text, second.outgoing.is_empty()), (&*text(theirs), true));
    second.mapping.settings.defaults.catalog = "later".into();
    let targets =
        NAMES.map(|name| Estate::named(&NAMES).row(&second.mapping, name).target.unwrap_or_default());
    assert_eq!(targets, ["later.s.a", "", "main.s.c", "later.s.d"]);
}

#[test]
fn one_tables_exception_does_not_move_its_schema() {
    let estate = Estate::named(&NAMES);
    let first = merge(&Mapping::default(), &estate.inventory(), None, &UploadRequest::default());

    let second = merged(&first.mapping, [Some("restricted"), None, Some("ws"), Some("ws")], None);

    assert_eq!(estate.row(&second.mapping, "s").target.unwrap(), "ws.s");
    assert!(second.notes[0].contains("stay out until you add them"));
}

#[test]
fn a_first_upload_lets_no_default_overrule_the_file_and_keeps_its_columns() {
    let inventory = Estate::named(&NAMES).inventory();
    let mut mapping = Mapping::default();
    mapping.apply(Patch {
        settings: None,
        rules: vec![mapping.changed(&Source::new("s", "a"), |rule| rule.catalog = "mine".into())],
    });
    let file = |first: &str| {
        format!(
            "{UCX_HEADER},recon_tolerance_percent\r\nws,{first},s,s,a,a,5\r\nws,main,s,s,b,b,5\r\nws,ws,s,s,c,c,5\r\n"
        )
    };

    let result = merge(
        &mapping,
        &inventory,
        Some(&MappingFile::read(file("ws").as_bytes()).unwrap()),
        &UploadRequest::default(),
    );

    assert_eq!((&*result.text, result.conflicts.len()), (&*file("mine"), 0));
}

#[test]
fn a_skip_that_a_colleague_cleared_does_not_come_back_from_our_schemas_row() {
    let estate = Estate::named(&NAMES);
    let skipped = Mapping::default().patched(Mapping::default().skipping(&[&Source::new("s", "")], true));
    let first = merge(&skipped, &estate.inventory(), None, &UploadRequest::default());
    let theirs = MappingFile::read(first.text.replace("b,b,true", "b,b,").as_bytes()).unwrap();

    let second = merge(&first.mapping, &estate.inventory(), Some(&theirs), &UploadRequest::default());

    assert_eq!(
        NAMES.map(|name| estate.row(&second.mapping, name).status_label),
        ["Skipped", "Ready", "Skipped", "Skipped"]
    );
}

#[test]
fn a_schema_can_be_unskipped_after_its_file_was_imported_again() {
    let (estate, schema) = (Estate::named(&NAMES), Source::new("s", ""));
    let skipped = Mapping::default().patched(Mapping::default().skipping(&[&schema], true));
    let file = export(&Resolver::new(&skipped, &estate.inventory()), Layout::Tables).0;

    let again = skipped.patched(file.replacing(&skipped));

    assert_eq!(estate.row(&again, "s.a").status_label, "Skipped");
    assert_eq!(estate.row(&again.patched(again.skipping(&[&schema], false)), "s.a").status_label, "Ready");
}

fn catalogs() -> impl Strategy<Value = Catalogs> {
    proptest::array::uniform4(proptest::sample::select(vec![None, Some("x"), Some("y"), Some("z")]))
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_sides_change_is_lost_unless_the_user_chose(base in catalogs(), ours in catalogs(), theirs in catalogs(), takes_ours: bool) {
        let mut mapping = imported(&[&text(ours)]);
        mapping.settings.shared = Some(text(base).into());
        let clashes = |row: usize| ours[row] != base[row] && theirs[row] != base[row] && ours[row] != theirs[row];

        let conflicts: Vec<_> = merged(&mapping, theirs, None).conflicts.into_iter().map(|row| row.source).collect();
        let result = merged(&mapping, theirs, Some(if takes_ours { Side::Ours } else { Side::Theirs }));

        prop_assert_eq!(conflicts, (0..4).filter(|row| clashes(*row)).map(|row| NAMES[row]).collect::<Vec<_>>());
        let expected: Catalogs = std::array::from_fn(|row| match clashes(row) {
            true => if takes_ours { ours[row] } else { theirs[row] },
            false => if ours[row] == base[row] { theirs[row] } else { ours[row] },
        });
        let expected_text = text(expected);
        prop_assert_eq!(sorted(&result.text), sorted(&expected_text));
        let again = merged(&result.mapping, expected, None);
        prop_assert!(again.incoming.is_empty() && again.outgoing.is_empty() && again.conflicts.is_empty());
    }
}
