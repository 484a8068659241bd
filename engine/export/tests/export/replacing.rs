use std::{fs, thread};

use diorama_export::{ExportError, export_game};
use diorama_game::pack;

use crate::project::{Project, showing};

#[test]
fn exporting_again_leaves_nothing_stale_and_keeps_what_others_put_there() {
    let project = Project::new();
    project.export("Old", &showing("assets/a.gltf")).unwrap();
    project.write("out/README.txt", "mine");
    project.export("New", &showing("assets/b.gltf")).unwrap();

    let fresh = Project::new();
    fresh.write("out/README.txt", "mine");
    fresh.export("New", &showing("assets/b.gltf")).unwrap();
    assert_eq!(project.output(), fresh.output());
    assert_eq!(fs::read_dir(project.path("out")).unwrap().count(), 3);
}

#[test]
fn a_file_that_no_export_made_is_never_replaced() {
    let cases = [(false, "New"), (false, "data/game.json"), (true, "New"), (true, "data/files/notes.txt")];
    for (has_previous, stranger) in cases {
        let project = Project::new();
        if has_previous {
            project.export("Old", &showing("assets/a.gltf")).unwrap();
        }
        project.write(&format!("out/{stranger}"), "{}");
        let before = project.output();
        let error = project.export("New", &showing("assets/b.gltf")).unwrap_err();
        assert!(matches!(error, ExportError::InTheWay(_)), "{error}");
        assert_eq!(project.output(), before);
    }
}

#[test]
fn an_export_that_is_cancelled_half_way_leaves_the_previous_one_whole() {
    let project = Project::new();
    project.export("Game", &showing("assets/a.gltf")).unwrap();
    let before = project.output();

    let error = project.with("Game", &showing("assets/b.gltf"), |export| {
        export.progress.cancel();
        export_game(export).unwrap_err()
    });
    assert!(matches!(error, ExportError::Cancelled), "{error}");
    assert_eq!(project.output(), before);
    assert_eq!(fs::read_dir(project.path("out")).unwrap().count(), 2);
}

#[test]
fn exports_at_once_take_turns() {
    let project = Project::new();
    thread::scope(|threads| {
        for name in ["a", "b", "a", "b", "a", "b"] {
            let project = &project;
            threads.spawn(move || project.export(name, &showing(&format!("assets/{name}.gltf"))).unwrap());
        }
    });
    let (manifest, _) = pack::open(&project.path("out")).unwrap();
    assert_eq!(project.packed()[2], format!("files/assets/{}.gltf", manifest.name));
    assert_eq!(fs::read_dir(project.path("out")).unwrap().count(), 2);
}

#[test]
fn a_second_export_packs_only_what_changed_and_gives_the_same_bytes_as_a_first() {
    let (project, fresh, level) = (Project::new(), Project::new(), showing("assets/a.gltf"));
    assert_eq!(project.export("Game", &level).unwrap().reused, 0);
    assert_eq!(project.export("Game", &level).unwrap().reused, 3);
    for project in [&project, &fresh] {
        project.write("project/assets/a.bin", [0; 36]);
    }
    assert_eq!(project.export("Game", &level).unwrap().reused, 2);
    fresh.export("Game", &level).unwrap();
    assert_eq!(project.output(), fresh.output());
}
