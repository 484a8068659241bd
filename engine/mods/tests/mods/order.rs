use std::fs;

use diorama_mods::{Standing, discover};
use serde_json::{Value, json};

use crate::manifest;

/// A line for each mod in the order of loading: its id, and its reason if it is refused. `Z.Off` is disabled.
fn outcome(mods: &[(&str, Value)]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    for (index, (id, more)) in mods.iter().enumerate() {
        let place = folder.path().join(index.to_string());
        fs::create_dir(&place).unwrap();
        fs::write(place.join("mod.json"), manifest(id, more.clone())).unwrap();
    }
    let line = |found: diorama_mods::Mod| match found.standing {
        Standing::Loadable => found.id,
        Standing::Disabled => format!("{} off", found.id),
        Standing::Refused(reason) => format!(
            "{}: {}",
            found.id,
            reason.replace(folder.path().to_str().unwrap(), "").replace('\\', "/")
        ),
    };
    discover(&[folder.path().into()], |id| id == "Z.Off").into_iter().map(line).collect()
}

fn needs(id: &str, range: &str) -> Value {
    json!({"dependencies": {id: range}})
}

#[test]
fn dependencies_come_first_and_the_rest_go_by_id() {
    let mods =
        [("A.A", needs("C.C", "^1")), ("D.D", json!({})), ("C.C", needs("B.B", "*")), ("B.B", json!({}))];
    assert_eq!(outcome(&mods), ["B.B", "C.C", "A.A", "D.D"]);
}

#[test]
fn an_unmet_need_refuses_the_mod_and_its_dependents_alone() {
    let mods = [
        ("A.Fine", json!({})),
        ("B.Lost", needs("No.Such", "*")),
        ("C.Picky", needs("A.Fine", "^2")),
        ("D.Above", needs("C.Picky", "*")),
        ("E.Future", json!({"engine": ">=99"})),
        ("F.Lonely", needs("Z.Off", "*")),
        ("Z.Off", json!({})),
    ];
    let future = format!("E.Future: it needs Diorama >=99, and this is {}", env!("CARGO_PKG_VERSION"));
    let expected = [
        "A.Fine",
        "B.Lost: it needs No.Such *, which is missing",
        "C.Picky: it needs A.Fine ^2, and that is at 1.2.0",
        "D.Above: it needs C.Picky *, which cannot be loaded",
        &future,
        "F.Lonely: it needs Z.Off *, which is disabled",
        "Z.Off off",
    ];
    assert_eq!(outcome(&mods), expected);
}

#[test]
fn cycles_and_duplicates_refuse_all_who_take_part() {
    let mods = [
        ("A.A", needs("B.B", "*")),
        ("B.B", needs("A.A", "*")),
        ("C.C", needs("A.A", "*")),
        ("D.D", json!({})),
        ("D.d", json!({})),
        ("E.E", json!({})),
    ];
    let expected = [
        "E.E",
        "A.A: its dependencies form a cycle: A.A needs B.B needs A.A",
        "B.B: its dependencies form a cycle: B.B needs A.A needs B.B",
        "C.C: it needs A.A *, which cannot be loaded",
        "D.D: its id is used by /3 and /4: keep one",
        "D.d: its id is used by /3 and /4: keep one",
    ];
    assert_eq!(outcome(&mods), expected);
}

#[test]
fn a_conflict_counts_only_between_mods_that_would_load() {
    let mods = [
        ("A.A", json!({"conflicts": {"B.B": "*"}})),
        ("B.B", json!({})),
        ("C.C", json!({"conflicts": {"Z.Off": "*", "D.D": "<1", "E.E": "*"}})),
        ("D.D", json!({})),
        ("E.E", needs("No.Such", "*")),
        ("Z.Off", json!({})),
    ];
    let expected = [
        "C.C",
        "D.D",
        "A.A: it conflicts with B.B 1.2.0: disable one of them",
        "B.B: it conflicts with A.A 1.2.0: disable one of them",
    ];
    assert_eq!(outcome(&mods)[..4], expected);
}
