use diorama_assets::gltf::Writer;
use diorama_geometry::Mesh;
use diorama_render::View;
use diorama_scene::Transform;
use glam::Vec3;
use serde_json::json;

use crate::level::Level;

#[test]
fn a_bone_carries_its_mesh_out_of_the_rest_bounds_and_only_what_is_seen_is_skinned() {
    let positions = vec![Vec3::new(-1.0, -1.0, 0.0), Vec3::new(1.0, -1.0, 0.0), Vec3::Y];
    let mut writer = Writer::default();
    let mut primitive = writer.primitive(&Mesh {
        positions,
        normals: vec![Vec3::Z; 3],
        indices: vec![0, 1, 2],
        ..Default::default()
    });
    writer.skin(&mut primitive, &[[(0, 1.0), (0, 0.0), (0, 0.0), (0, 0.0)]; 3]);
    let bone = writer.push_node(None, json!({"name": "Bone"}));
    let (mesh, skin) = (
        writer.push("meshes", json!({"primitives": [primitive]})),
        writer.push("skins", json!({"joints": [bone]})),
    );
    writer.push_node(None, json!({"mesh": mesh, "skin": skin}));
    let mut level = Level::new();
    level.write_bytes("flag.glb", &writer.finish().unwrap());
    let flag = level.add(json!({"Model": {"source": "flag.glb"}}));
    let (far, model) = (Vec3::X * 50.0, level.assets.model("flag.glb"));
    level.view = View::look_at(far + Vec3::Z * 3.0, far);
    let empty = level.picture();

    let rig = model.rig.as_ref().unwrap();
    let mut with_bone_at = |place: Vec3| {
        let locals: Vec<_> = rig
            .bones
            .iter()
            .map(|it| if it.name == "Bone" { Transform::at(place) } else { it.rest })
            .collect();
        level.renderer.set_poses(vec![(flag, rig.pose(&locals, Vec::new()))]);
        (
            level.frame().poses_uploaded,
            level.picture() != empty,
            level.renderer.pick(&level.view.ray(glam::Vec2::ZERO, 1.0)).len(),
        )
    };
    assert_eq!([with_bone_at(far), with_bone_at(far * -100.0)], [(1, true, 1), (0, false, 0)]);
}
