use std::fs;

use diorama_project::{Project, SETTINGS_FILE, display_name};

#[test]
fn a_new_project_is_named_after_its_folder_and_is_found_from_inside() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("Új Mappa (6)");
    let project = Project::create(&root, &[("scenes/main.scene.json", "{}".into())]).unwrap();
    let expected = r#"{
  "$schema": ".diorama/project.schema.json",
  "version": 1,
  "name": "Új Mappa (6)",
  "main_scene": "scenes/main.scene.json"
}
"#;
    assert_eq!(fs::read_to_string(root.join(SETTINGS_FILE)).unwrap(), expected);
    assert!(root.join(".diorama/project.schema.json").is_file());
    assert_eq!(project.files(), ["project.json", "scenes/main.scene.json"]);
    assert_eq!(Project::find(&root.join("scenes")), Some(&*root));
    assert_eq!(Project::open(&root.join(SETTINGS_FILE)).unwrap().root(), project.root());
}

#[test]
fn creating_a_project_overwrites_nothing() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    let error = Project::create(folder.path(), &[("notes.txt", "new".into())]).unwrap_err();
    assert!(error.cause.contains("already holds a notes.txt"), "{error}");
    assert_eq!(fs::read_to_string(folder.path().join("notes.txt")).unwrap(), "mine");
    assert!(Project::open(folder.path()).unwrap_err().cause.contains("not a Diorama project"));
}

#[test]
fn typed_paths_become_relative_and_cannot_leave_the_project() {
    let folder = tempfile::tempdir().unwrap();
    let project = Project::create(folder.path(), &[]).unwrap();
    let absolute = project.root().join("assets/a.glb").display().to_string();
    for typed in ["assets/a.glb", "./assets//a.glb", "assets\\a.glb", "scenes/../assets/a.glb", &absolute] {
        assert_eq!(project.relative(typed).unwrap(), "assets/a.glb", "{typed}");
    }
    for typed in ["", ".", "../a.glb", "assets/../../a.glb", "/elsewhere/a.glb"] {
        assert!(project.relative(typed).unwrap_err().cause.contains("not inside the project"), "{typed}");
    }
}

#[test]
fn display_names_lose_folders_and_extensions() {
    let names = ["assets/wall.gltf.glb", "builtin:cube", "a/door.001.glb", ".hidden"].map(display_name);
    assert_eq!(names, ["wall", "cube", "door.001", ".hidden"]);
}
