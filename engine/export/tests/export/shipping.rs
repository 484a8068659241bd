use std::fs;

use diorama_export::{Export, ExportError, export_game, obstacles};
use diorama_game::pack;

use crate::project::{Project, showing};

#[test]
fn an_archive_unpacks_to_the_same_game_as_a_folder_and_replaces_only_an_export() {
    let (project, level) = (Project::new(), showing("assets/a.gltf"));
    let out = project.path("game.zip");
    let to_archive = || project.with("Game", &level, |usual| export_game(&Export { out: &out, ..*usual }));
    to_archive().unwrap();
    let first = fs::read(&out).unwrap();
    assert_eq!(to_archive().unwrap().bytes, first.len() as u64);
    assert_eq!(fs::read(&out).unwrap(), first);

    let mut archive = zip::ZipArchive::new(fs::File::open(&out).unwrap()).unwrap();
    assert_eq!(archive.by_name("Game").unwrap().unix_mode().unwrap() & 0o111, 0o111);
    archive.extract(project.path("out")).unwrap();
    let folder = Project::new();
    folder.export("Game", &level).unwrap();
    assert_eq!(project.output(), folder.output());

    project.write("game.zip", "my holiday");
    assert!(matches!(to_archive(), Err(ExportError::InTheWay(_))));
    assert_eq!(fs::read(&out).unwrap(), b"my holiday");
}

#[test]
fn every_obstacle_is_named_before_anything_is_written() {
    let project = Project::new();
    project.write("out/data/mine.txt", "");
    let found = project.with("Game", &showing("assets/a.gltf"), |usual| {
        obstacles(&Export { icon: Some("gone.png"), ..*usual })
    });
    assert!(matches!(&*found, [ExportError::Icon { .. }, ExportError::InTheWay(_)]), "{found:?}");
    assert_eq!(project.output().len(), 1);
}

#[test]
fn another_system_gets_its_own_runtime_with_the_version_the_icon_and_that_runtimes_notices() {
    let project = Project::new();
    let notices = "Third-party software in diorama-runtime\n\nwindows-sys";
    project.write("runtime", format!("MZ {} {notices}\0code", pack::RUNTIME_STAMP));
    image::RgbImage::new(1024, 1024).save(project.path("project/icon.bmp")).unwrap();
    let exported = project.with("Game", &showing("assets/a.gltf"), |usual| {
        export_game(&Export { icon: Some("icon.bmp"), version: "1.2", ..*usual }).unwrap()
    });
    assert!(exported.system == "windows" && exported.executable.ends_with("Game.exe"));
    assert_eq!(project.output()["data/third-party-notices.txt"], notices.as_bytes());
    assert_eq!(pack::open(&project.path("out")).unwrap().0.game_version, "1.2");
    assert_eq!(image::load_from_memory(&pack::icon(&project.path("out")).unwrap()).unwrap().width(), 256);

    let model = exported.parts.iter().find(|part| part.path == "assets/a.gltf").unwrap();
    assert!(model.packed_bytes < model.bytes);
    assert!(exported.parts.is_sorted_by(|a, b| a.packed_bytes >= b.packed_bytes));
}
