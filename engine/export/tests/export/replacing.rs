use diorama_export::ExportError;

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
    assert_eq!(std::fs::read_dir(project.path("out")).unwrap().count(), 3);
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

/// The asset's path fits under the project, and is past the system's limit under the staging folder.
#[cfg(target_os = "linux")]
#[test]
fn an_export_that_fails_half_way_leaves_the_previous_one_whole() {
    let project = Project::new();
    project.export("Game", &showing("assets/a.gltf")).unwrap();
    let before = project.output();

    let room = 4080 - project.path("project").as_os_str().len();
    let deep = "folder-name/".repeat(room / 12);
    std::fs::create_dir_all(project.path(&format!("project/{deep}"))).unwrap();
    for file in ["b.gltf", "b.bin"] {
        std::fs::copy(
            project.path(&format!("project/assets/{file}")),
            project.path(&format!("project/{deep}{file}")),
        )
        .unwrap();
    }
    let error = project.export("Game", &showing(&format!("{deep}b.gltf"))).unwrap_err();
    assert!(matches!(error, ExportError::File(_)), "{error}");
    assert_eq!(project.output(), before);
}
