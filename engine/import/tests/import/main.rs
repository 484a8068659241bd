mod draco;
mod folders;
mod formats;

use std::fs;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use diorama_assets::{Assets, decode_image};
use diorama_import::{ImportError, Imported, import_model};
use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::json;
use tempfile::TempDir;

/// A folder that holds `project/` and whatever is to be imported.
struct Disk(TempDir);

impl Disk {
    fn new() -> Self {
        let disk = Self(TempDir::new().unwrap());
        fs::create_dir(disk.path("project")).unwrap();
        disk
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }

    fn write_image(&self, path: &str, red: u8) {
        let mut bytes = Cursor::new(Vec::new());
        RgbaImage::from_pixel(1, 1, Rgba([red, 0, 0, 255])).write_to(&mut bytes, ImageFormat::Png).unwrap();
        self.write(path, bytes.into_inner());
    }

    /// `folder/grass.gltf`, a triangle whose buffer is `ten 10%.bin`.
    fn write_model(&self, folder: &str, image_uri: &str) {
        let model = json!({
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0}],
            "images": [{"uri": image_uri}],
            "accessors": [{"bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5121}],
            "bufferViews": [{"buffer": 0, "byteLength": 9}],
            "buffers": [{"uri": "ten 10%.bin", "byteLength": 9}],
        });
        self.write(&format!("{folder}/grass.gltf"), model.to_string());
        self.write(&format!("{folder}/ten 10%.bin"), [0, 0, 0, 1, 0, 0, 0, 1, 0]);
    }

    fn import(&self, source: &str) -> Result<Imported, ImportError> {
        import_model(&self.path(source), &self.path("project"), "assets")
    }

    fn texture_of(&self, path: &str) -> RgbaImage {
        let model = Assets::new(self.path("project")).model(path);
        assert_eq!((&model.problem, &model.warnings), (&None, &vec![]));
        RgbaImage::clone(&model.regions[0].material.base_color_map.as_ref().unwrap().image)
    }

    fn project_is_empty(&self) -> bool {
        fs::read_dir(self.path("project")).unwrap().next().is_none()
    }
}

#[test]
fn a_model_brings_its_files_unchanged_and_a_second_import_copies_nothing() {
    let disk = Disk::new();
    disk.write_model("kit", "maps/a%20b.png");
    disk.write_image("kit/maps/a b.png", 9);
    let first = disk.import("kit/grass.gltf").unwrap();
    assert_eq!(first.copied, ["assets/ten 10%.bin", "assets/maps/a b.png", "assets/grass.gltf"]);
    assert_eq!(
        fs::read(disk.path("project/assets/grass.gltf")).unwrap(),
        fs::read(disk.path("kit/grass.gltf")).unwrap()
    );
    assert_eq!(disk.import("kit/grass.gltf").unwrap(), Imported { copied: vec![], ..first });
}

#[test]
fn models_with_the_same_names_keep_their_own_textures() {
    let disk = Disk::new();
    let kits = [("city", 1, "assets/grass.gltf"), ("fps", 2, "assets/grass-2.gltf")];
    for (kit, red, path) in kits.repeat(2) {
        disk.write_model(kit, "Textures/colormap.png");
        disk.write_image(&format!("{kit}/Textures/colormap.png"), red);
        assert_eq!(disk.import(&format!("{kit}/grass.gltf")).unwrap().path, path);
    }
    for (_, red, path) in kits {
        assert_eq!(disk.texture_of(path)[(0, 0)][0], red);
    }
}

#[test]
fn a_texture_above_the_model_or_named_by_a_windows_path_comes_along() {
    for (uri, file) in [("../../shared/a.png", "shared/a.png"), ("C:\\Art\\a.png", "kit/models/a.png")] {
        let disk = Disk::new();
        disk.write_model("kit/models", uri);
        disk.write_image(file, 7);
        let imported = disk.import("kit/models/grass.gltf").unwrap();
        assert!(imported.copied.iter().all(|path| path.starts_with("assets/")));
        assert_eq!(disk.texture_of(&imported.path)[(0, 0)][0], 7);
    }
}

#[test]
fn a_missing_texture_warns_and_does_not_borrow_another_of_that_name() {
    let disk = Disk::new();
    disk.write_image("project/assets/a.png", 1);
    disk.write_model("kit", "a.png");
    let imported = disk.import("kit/grass.gltf").unwrap();
    assert!(matches!(&imported.warnings[..], [warning] if warning.contains("missing")));
    assert_eq!(Assets::new(disk.path("project")).model(&imported.path).warnings, imported.warnings);
}

#[test]
fn a_file_that_is_not_an_image_is_not_copied_as_one() {
    let disk = Disk::new();
    disk.write("notes.txt", "private");
    disk.write_model("kit", "../notes.txt");
    let imported = disk.import("kit/grass.gltf").unwrap();
    assert_eq!((imported.copied.len(), imported.warnings.len()), (2, 1));
}

#[test]
fn bad_input_is_refused_before_anything_is_copied() {
    let disk = Disk::new();
    disk.write_model("cut", "a.png");
    disk.write_image("cut/a.png", 1);
    disk.write("cut/ten 10%.bin", [0; 4]);
    disk.write_model("lost", "a.png");
    fs::remove_file(disk.path("lost/ten 10%.bin")).unwrap();
    disk.write("text.png", "text");
    disk.write("model.blend", "BLENDER");
    let cases = [
        ("cut/grass.gltf", "damaged"),
        ("lost/grass.gltf", "ten 10%.bin"),
        ("text.png", "not a PNG"),
        ("model.blend", "only glTF"),
        ("absent.glb", "missing"),
    ];
    for (source, cause) in cases {
        let message = disk.import(source).unwrap_err().to_string();
        assert!(message.contains(source) && message.contains(cause), "{message}");
    }
    let outside = import_model(&disk.path("cut/a.png"), &disk.path("project"), "../elsewhere");
    assert!(matches!(outside, Err(ImportError::BadDestination(_))));
    assert!(disk.project_is_empty());
}

#[test]
fn a_model_in_the_project_stays_put_unless_it_reaches_outside() {
    let disk = Disk::new();
    disk.write_model("project/art", "a.png");
    disk.write_image("project/art/a.png", 1);
    let in_place = Imported { path: "art/grass.gltf".into(), copied: vec![], warnings: vec![] };
    assert_eq!(disk.import("project/art/grass.gltf").unwrap(), in_place);

    disk.write_model("project/art", "../../b.png");
    disk.write_image("b.png", 2);
    assert_eq!(disk.texture_of(&disk.import("project/art/grass.gltf").unwrap().path)[(0, 0)][0], 2);
}

#[test]
fn images_import_without_overwriting() {
    let disk = Disk::new();
    disk.write_image("project/assets/sign.PNG", 1);
    disk.write_image("sign.PNG", 2);
    assert_eq!(disk.import("sign.PNG").unwrap().copied, ["assets/sign-2.PNG"]);
}

#[test]
fn corpus_kits_imported_into_one_folder_keep_their_colormaps() {
    let corpus = std::env::var_os("DIORAMA_CORPUS").unwrap_or("../shared/corpus".into());
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(corpus);
    let disk = Disk::new();
    let imported = ["city", "fps", "platformer"].map(|kit| {
        let models = corpus.join("kit").join(kit).join("models");
        (import_model(&models.join("grass.glb"), &disk.path("project"), "assets").unwrap().path, models)
    });
    for (path, models) in imported {
        let colormap = decode_image(&fs::read(models.join("Textures/colormap.png")).unwrap()).unwrap();
        assert!(disk.texture_of(&path) == colormap, "{path}");
    }
}
