use base64::prelude::{BASE64_STANDARD, Engine};
use diorama_assets::{Filter, Wrap};
use diorama_geometry::{Aabb, Ray};
use glam::{Affine3A, Vec2, Vec3};
use serde_json::json;

use crate::fixture::{Project, base_image, png, square_buffer};

#[test]
fn a_model_lists_its_files_and_gets_flat_normals() {
    let model = Project::new().assets.model("art/square.gltf");
    assert_eq!((&model.problem, &model.warnings), (&None, &vec![]));
    assert_eq!(model.files, ["art/square.gltf", "art/square.bin", "art/skin.png"]);
    assert_eq!((model.triangle_count, model.regions[0].name.as_str()), (2, "skin"));
    assert_eq!(model.parts[0].mesh.normals, [Vec3::Z; 6]);
}

#[test]
fn percent_encoded_and_literal_uris_are_both_found() {
    let project = Project::new();
    project.write("art/a b.png", png(1));
    project.write("art/c%20d.png", png(2));
    project.write("art/ten 10%.bin", square_buffer());
    for (uri, file) in [("a%20b.png", "art/a b.png"), ("c%20d.png", "art/c%20d.png")] {
        let model = project.load_changed(|model| {
            model["images"][0]["uri"] = json!(uri);
            model["buffers"][0]["uri"] = json!("ten 10%.bin");
        });
        assert_eq!(model.files[1..], ["art/ten 10%.bin", file]);
    }
}

#[test]
fn data_uris_need_no_other_file() {
    let uri =
        |bytes| json!(format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes)));
    let model = Project::new().load_changed(|model| {
        model["images"][0]["uri"] = uri(png(77));
        model["buffers"][0]["uri"] = uri(square_buffer());
    });
    assert_eq!((model.files.len(), model.triangle_count, base_image(&model)[(0, 0)][0]), (1, 2, 77));
}

#[test]
fn strips_and_fans_keep_one_facing() {
    let project = Project::new();
    for (mode, order) in [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])] {
        project.write("art/square.bin", [&square_buffer()[..48], &order, &[0; 4]].concat());
        let model = project.load_changed(|model| {
            model["meshes"][0]["primitives"][0]["mode"] = json!(mode);
            model["accessors"][1]["count"] = json!(4);
        });
        assert_eq!(model.parts[0].mesh.normals, [Vec3::Z; 6], "mode {mode}");
    }
}

#[test]
fn a_mirrored_node_collides_facing_outwards_and_is_hit_where_it_is_drawn() {
    let model = Project::new().load_changed(|model| model["nodes"][0]["scale"] = json!([-2, 1, 1]));
    assert_eq!(model.bounds, Aabb { min: Vec3::X * -2.0, max: Vec3::Y });
    let (vertices, triangles) = model.collision_mesh();
    let [a, b, c] = triangles[0].map(|index| vertices[index as usize]);
    assert_eq!((b - a).cross(c - a).normalize(), Vec3::Z);
    let hit = |x| model.raycast(&Ray::new(Vec3::new(x, 0.5, 3.0), Vec3::NEG_Z));
    assert_eq!(hit(-1.5).map(|hit| (hit.distance, hit.normal)), Some((3.0, Vec3::Z)));
    assert_eq!(hit(0.5), None);
}

#[test]
fn each_map_has_its_own_transform_and_sampler() {
    let model = Project::new().load_changed(|model| {
        let transform = json!({"offset": [0.5, 0], "rotation": 90_f32.to_radians(), "texCoord": 1});
        model["materials"][0]["normalTexture"] =
            json!({"index": 1, "extensions": {"KHR_texture_transform": transform}});
        model["textures"] = json!([{"source": 0}, {"source": 0, "sampler": 0}]);
        model["samplers"] = json!([{"magFilter": 9728, "wrapT": 33071}]);
    });
    let material = &model.regions[0].material;
    let (color, normal) = (material.base_color_map.as_ref().unwrap(), material.normal_map.as_ref().unwrap());
    assert_eq!((color.image_from_uv.transform_point2(Vec2::X), color.uses_second_uvs), (Vec2::X, false));
    assert!(normal.image_from_uv.transform_point2(Vec2::X).abs_diff_eq(Vec2::new(0.5, -1.0), 1e-6));
    assert!(normal.uses_second_uvs);
    assert_eq!((normal.sampler.magnify, normal.sampler.wrap), (Filter::Nearest, [Wrap::Repeat, Wrap::Clamp]));
}

#[test]
fn a_turned_sphere_keeps_tight_bounds() {
    let sphere = Project::new().assets.model("builtin:sphere");
    let size = sphere.tight_bounds(&Affine3A::from_rotation_y(45_f32.to_radians())).size();
    assert!(size.abs_diff_eq(Vec3::ONE, 1e-4), "{size}");
    assert_eq!(
        sphere.tight_bounds(&Affine3A::from_scale(Vec3::new(-2.0, 1.0, 0.0))).size(),
        Vec3::new(2.0, 1.0, 0.0)
    );
}

#[test]
fn points_and_lines_show_unlit_and_neither_count_nor_collide() {
    let project = Project::new();
    let along_bottom = Ray::new(Vec3::new(0.5, 0.0, 1.0), Vec3::NEG_Z);
    // The six indices make six specks, or three, six and five rods.
    for (mode, triangles) in [(0, 6 * 4), (1, 3 * 6), (2, 6 * 6), (3, 5 * 6)] {
        let model = project.load_changed(|model| model["meshes"][0]["primitives"][0]["mode"] = json!(mode));
        let shown = model.parts.iter().find(|part| part.is_stand_in).unwrap();
        assert_eq!(shown.mesh.triangle_count(), triangles, "mode {mode}");
        let facings = shown.mesh.triangles().zip(shown.mesh.indices.chunks(3));
        assert!(
            facings
                .into_iter()
                .all(|([a, b, c], it)| (b - a).cross(c - a).dot(shown.mesh.normals[it[0] as usize]) > 0.0)
        );
        assert!(model.regions[shown.region].material.unlit);
        assert_eq!((model.triangle_count, model.collision_mesh().1.len()), (0, 0));
        assert_eq!(model.bounds, Aabb { min: Vec3::ZERO, max: Vec3::new(1.0, 1.0, 0.0) });
        assert_eq!(model.raycast(&along_bottom).is_some(), mode != 0);
    }
    let mixed = project.load_changed(|model| {
        let primitives = model["meshes"][0]["primitives"].as_array_mut().unwrap();
        primitives.push(primitives[0].clone());
        primitives[1]["mode"] = json!(1);
    });
    let regions: Vec<_> = mixed.regions.iter().map(|it| (it.name.as_str(), it.material.unlit)).collect();
    assert_eq!((mixed.triangle_count, regions), (2, vec![("skin", false), ("skin lines", true)]));
}
