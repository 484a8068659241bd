use diorama_shapes::scatter::{COPIES, Placed};

use super::*;
use crate::support::Sandbox;

fn copies(editor: &mut Workspace) -> Vec<Placed> {
    let object = find(editor, "/Trees");
    let chunks = scene(editor).bulk(object).layer(COPIES).chunks();
    chunks.flat_map(|(_, chunk)| chunk.items().iter().map(Placed::of)).collect()
}

fn dab(point: [f32; 3], radius: f32) -> Value {
    json!({"object": "/Trees", "points": [point], "radius": radius})
}

#[test]
fn copies_keep_to_their_settings_follow_the_ground_and_can_be_erased() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.ask("terrain.create");
    editor.create("/Trees", json!({"Scatter": {"density": 10, "spacing": 1.5, "scales": [0.5, 2]}}));
    editor.call("scatter.paint", dab([0.0; 3], 20.0));
    let painted = copies(&mut editor);
    assert!((80..160).contains(&painted.len()), "{}", painted.len());
    for (index, copy) in painted.iter().enumerate() {
        assert!(copy.position.length() <= 20.01 && (0.5..=2.0).contains(&copy.scale));
        assert!(painted[..index].iter().all(|other| other.position.distance(copy.position) >= 1.49));
    }
    assert!(
        painted.iter().any(|it| it.scale != painted[0].scale && it.turn_degrees != painted[0].turn_degrees)
    );

    editor.sculpt("raise", [0.0; 2], 15.0);
    let lifted = copies(&mut editor);
    assert!(lifted.iter().any(|copy| copy.position.y > 1.0));
    lifted
        .iter()
        .for_each(|it| assert_about(it.position.y, editor.height(it.position.x, it.position.z), 3e-3));
    editor.ask("history.undo");
    assert!(copies(&mut editor).iter().all(|copy| copy.position.y == 0.0));

    editor.call("scatter.erase", dab([0.0; 3], 10.0));
    let outer = painted.iter().filter(|copy| copy.position.length() > 10.0);
    assert_eq!(copies(&mut editor).len(), outer.count());
}

#[test]
fn copies_land_on_brushes_and_models_within_their_slopes_and_collide_when_asked() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.block("Slab", [0.0; 3], [6.0, 1.0, 6.0]);
    editor.create("/Cube", json!({"Model": {}, "Transform": {"position": [-4, 1, 3], "scale": [6, 2, 6]}}));
    editor.call("brush.create", json!({"form": "wedge", "from": [0, 0, -7], "to": [6, 6, -1]}));
    editor.create("/Trees", json!({"Scatter": {"density": 30, "spacing": 1, "slopes": [0, 20], "alignment": 1, "collider": "none"}}));
    editor.call("scatter.paint", dab([1.0, 1.0, 1.0], 14.0));
    let on_level = copies(&mut editor);
    let heights: std::collections::BTreeSet<_> =
        on_level.iter().map(|it| (it.position.y * 100.0).round() as i32).collect();
    assert_eq!(Vec::from_iter(heights), [100, 200]);

    let place = on_level[0].position;
    assert_about(solid_height(&physics(&mut editor), place.x, place.z).unwrap_or(place.y), place.y, 1e-3);
    editor.set("/Trees", "Scatter.collider", json!("trunk"));
    assert!(solid_height(&physics(&mut editor), place.x, place.z).unwrap() > place.y + 1.0);

    editor.set("/Trees", "Scatter.slopes", json!([40, 50]));
    editor.call("scatter.paint", dab([1.0, 1.0, 1.0], 14.0));
    let leaning: Vec<_> = copies(&mut editor).into_iter().filter(|it| it.position.z < 0.0).collect();
    assert!(!leaning.is_empty());
    for copy in leaning {
        assert!(copy.pose().transform_vector3(Vec3::Y).angle_between(Vec3::new(0.0, 1.0, 1.0)) < 0.01);
    }
}
