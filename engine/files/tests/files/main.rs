use std::fs;

use diorama_files::{Batch, Kind, Listing};
use diorama_project::Project;
use tempfile::TempDir;

fn project_with(files: &[&str]) -> (TempDir, Project) {
    let folder = TempDir::new().unwrap();
    let files: Vec<_> = files.iter().map(|&file| (file, file.to_owned())).collect();
    let project = Project::create(&folder.path().join("game"), &files).unwrap();
    (folder, project)
}

#[test]
fn a_folder_lists_its_folders_first_and_numbers_in_order() {
    let (_folder, project) = project_with(&[
        "a/Wall10.glb",
        "a/wall2.glb",
        "a/wall2.glb.import.json",
        "a/wall2-2.glb",
        "a/z/wall.png",
    ]);
    let listing = Listing::of(&project);
    let names: Vec<_> = listing.folder("a").iter().map(|entry| entry.name()).collect();
    assert_eq!(names, ["z", "wall2.glb", "wall2-2.glb", "Wall10.glb"]);
    assert_eq!(listing.subfolders("").iter().map(|entry| entry.name()).collect::<Vec<_>>(), ["a", "assets"]);
    assert_eq!(listing.search("", "WALL", Some(Kind::Image))[0].path, "a/z/wall.png");
    assert_eq!(listing.search("a", "glb 2", None).len(), 2);
    assert_eq!(listing.free_path("a/WALL2.glb"), "a/WALL2-3.glb");
}

#[test]
fn a_batch_that_fails_at_its_last_step_leaves_everything_as_it_was() {
    let (_folder, project) = project_with(&["changed", "deleted", "moved", "stuck", "taken"]);
    let before = project.files();
    let mut batch = Batch::new(project.root());
    batch.write("changed", Some(b"new".into()));
    batch.write("deleted", None);
    batch.write("new/made", Some(b"new".into()));
    batch.rename("moved", "deep/down/moved");
    batch.rename("stuck", "taken");
    assert!(batch.commit().unwrap_err().to_string().contains("exists already"));

    assert_eq!(project.files(), before);
    for file in ["changed", "deleted", "moved", "stuck", "taken"] {
        assert_eq!(fs::read_to_string(project.root().join(file)).unwrap(), file);
    }
    assert!(!project.root().join("deep").exists() && !Batch::was_interrupted(project.root()));
}

#[test]
fn a_plan_that_came_with_a_project_cannot_reach_outside_it() {
    let (folder, project) = project_with(&[]);
    fs::write(folder.path().join("private"), "").unwrap();
    let plan = r#"{"writes": [], "renames": [["assets/taken", "../private"]], "folders": []}"#;
    diorama_project::write_atomically(&project.root().join(".diorama/moving/plan.json"), plan.as_bytes())
        .unwrap();
    assert!(Batch::take_back(project.root()).unwrap_err().to_string().contains("outside the project"));
    assert!(folder.path().join("private").exists());
}
