use diorama_assets::{AssetError, decode_image};
use serde_json::{Value, json};

use crate::fixture::{Project, png, square, square_buffer, square_glb};

#[test]
fn an_inconsistent_model_names_the_file_and_the_cause() {
    let project = Project::new();
    let cases = [
        ("/accessors/0/count", json!(4_000_000_000_u32), "more elements than"),
        ("/accessors/0/count", json!(3), "uses vertex 3"),
        ("/accessors/0/byteOffset", json!(u64::MAX), "does not fit"),
        ("/accessors/0/type", json!("VEC2"), "number of components"),
        ("/bufferViews/0/byteLength", json!(999), "runs past"),
        ("/nodes/0/mesh", json!(7), "mesh 7 does not exist"),
        ("/nodes", json!([{"children": [1]}, {"children": [0]}]), "its own ancestor"),
        ("/nodes", json!([{"children": [1, 1]}, {}]), "two parents"),
        ("/nodes/0", json!({"mesh": 0, "scale": [1e39, 1, 1]}), "out of range"),
        ("/buffers/0/uri", json!("gone.bin"), "needs art/gone.bin, but the file is missing"),
        ("/asset/version", json!("1.0"), "glTF 1.0"),
    ];
    for (pointer, value, cause) in cases {
        let model = project.load_changed(|model| *model.pointer_mut(pointer).unwrap() = value);
        let problem = model.problem.clone().unwrap_or_default();
        assert!(problem.contains("art/changed.gltf") && problem.contains(cause), "{pointer}: {problem}");
    }
}

#[test]
fn an_unsupported_required_extension_is_refused_by_name() {
    let model =
        Project::new().load_changed(|model| model["extensionsRequired"] = json!(["KHR_texture_basisu"]));
    assert!(model.problem.as_ref().unwrap().contains("KHR_texture_basisu"));
}

#[test]
fn nothing_outside_the_project_is_read() {
    let project = Project::new();
    project.write("../outside.bin", square_buffer());
    project.write("../outside.glb", square_glb());
    let absolute = project.outside.path().join("outside.bin").display().to_string();
    let mut uris =
        ["../../outside.bin", "%2E%2E/..%2Foutside.bin", "..\\..\\outside.bin"].map(String::from).to_vec();
    uris.extend([format!("file://{absolute}"), absolute.clone()]);
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&absolute, project.outside.path().join("project/art/link.bin")).unwrap();
        uris.push("link.bin".into());
    }
    for uri in uris {
        let model = project.load_changed(|model| model["buffers"][0]["uri"] = json!(uri));
        assert!(
            model.problem.as_ref().is_some_and(|problem| problem.contains("outside the project")),
            "{uri}"
        );
    }
    for source in ["../outside.glb".into(), absolute.replace("outside.bin", "outside.glb")] {
        assert_eq!(project.assets.check_model(&source).err(), Some(AssetError::Outside));
    }
}

#[test]
fn an_image_is_not_allocated_on_the_word_of_its_header() {
    let mut jpeg = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(8, 8).write_to(&mut jpeg, image::ImageFormat::Jpeg).unwrap();
    let mut jpeg = jpeg.into_inner();
    assert!(decode_image(&jpeg).is_ok());
    let size_at = jpeg.windows(2).position(|marker| marker == [0xFF, 0xC0]).unwrap() + 5;
    jpeg[size_at..size_at + 4].copy_from_slice(&[0x20, 0, 0x20, 0]);
    assert!(decode_image(&jpeg).unwrap_err().to_string().contains("cannot hold 8192×8192 pixels"));
    assert!(matches!(decode_image(&png(1)[..45]), Err(AssetError::Damaged(_))));
}

#[test]
fn a_glb_cut_short_anywhere_is_refused() {
    let (project, glb) = (Project::new(), square_glb());
    for length in 0..glb.len() {
        project.write("cut.glb", &glb[..length]);
        assert!(project.assets.check_model("cut.glb").is_err(), "{length} bytes");
    }
}

#[test]
fn corrupted_bytes_and_numbers_load_soundly_or_are_refused() {
    let (project, mut random) = (Project::new(), fastrand::Rng::with_seed(7));
    let mut outcomes = [[0; 2]; 2];
    for round in 0..1000 {
        let mut bytes = square_glb();
        if round % 2 == 0 {
            let place = random.usize(..bytes.len());
            bytes[place] = random.u8(..);
        } else {
            let mut model = square();
            corrupt_numbers(&mut model, &mut random);
            bytes = model.to_string().into_bytes();
        }
        project.write("art/corrupt.glb", bytes);
        let result = project.assets.check_model("art/corrupt.glb");
        if let Ok(model) = &result {
            let (vertices, triangles) = model.collision_mesh();
            assert!(triangles.as_flattened().iter().all(|&index| vertices[index as usize].is_finite()));
        }
        outcomes[round % 2][usize::from(result.is_ok())] += 1;
    }
    assert!(outcomes.as_flattened().iter().all(|&count| count > 20), "{outcomes:?}");
}

fn corrupt_numbers(value: &mut Value, random: &mut fastrand::Rng) {
    const NUMBERS: [u64; 10] = [0, 1, 2, 3, 5, 47, 5120, 5125, u32::MAX as u64, u64::MAX];
    match value {
        Value::Number(_) if random.u8(..12) == 0 => *value = json!(random.choice(NUMBERS)),
        Value::Array(values) => values.iter_mut().for_each(|value| corrupt_numbers(value, random)),
        Value::Object(values) => values.values_mut().for_each(|value| corrupt_numbers(value, random)),
        _ => {}
    }
}
