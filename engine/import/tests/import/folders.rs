use diorama_assets::Progress;
use diorama_import::Importer;

use crate::Disk;

fn importer(disk: &Disk) -> Importer {
    Importer { project_root: disk.path("project"), converter: None, progress: Progress::default() }
}

#[test]
fn a_folder_keeps_its_layout_and_one_bad_file_does_not_stop_the_rest() {
    let disk = Disk::new();
    disk.write_model("kit/models", "../maps/a.png");
    disk.write_image("kit/maps/a.png", 3);
    disk.write("kit/broken.glb", "glTF");
    disk.write("kit/licence.txt", "CC0");
    #[cfg(unix)]
    std::os::unix::fs::symlink("..", disk.path("kit/models/loop")).unwrap();

    let importer = importer(&disk);
    let (imported, failures) = importer.all(&[disk.path("gone.png"), disk.path("kit")], "assets").unwrap();
    let copied = ["licence.txt", "maps/a.png", "models/ten 10%.bin", "models/grass.gltf"];
    assert_eq!(imported[0].copied, copied.map(|file| format!("assets/kit/{file}")));
    assert_eq!(disk.texture_of("assets/kit/models/grass.gltf")[(0, 0)][0], 3);
    let failed: Vec<_> = failures.iter().map(|failure| failure.source.file_name().unwrap()).collect();
    assert_eq!(failed, ["gone.png", "broken.glb"]);
    assert_eq!(importer.progress.counts(), (6, 6));
}

#[test]
fn a_cancelled_import_and_a_folder_around_the_project_copy_nothing() {
    let disk = Disk::new();
    disk.write_image("a.png", 1);
    let importer = importer(&disk);
    let (_, failures) = importer.all(&[disk.path("")], "assets").unwrap();
    assert!(failures[0].error.to_string().contains("holds the project"));
    importer.progress.cancel();
    let (imported, failures) = importer.all(&[disk.path("a.png")], "assets").unwrap();
    assert!(imported.is_empty() && failures.is_empty() && disk.project_is_empty());
}
