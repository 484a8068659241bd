//! Brushes, terrain and scattered copies.

use diorama_geometry::Ray;
use diorama_render::View;
use diorama_scene::{Edit, Handle, bulk::Patch};
use diorama_shapes::scatter::{COPIES, Placed};
use glam::{IVec2, Vec2, Vec3};
use serde_json::json;

use crate::level::{Level, MIDDLE};

fn patch(level: &mut Level, object: Handle, layer: &str, patch: Patch) {
    let edit = Edit::Bulk { object: level.scene.id(object), layer: layer.into(), patch };
    level.scene.apply(&edit).unwrap();
}

#[test]
fn a_hole_shows_what_is_behind_and_is_picked_through_until_its_cutter_goes() {
    let mut level = Level::new();
    let empty = level.picture()[MIDDLE];
    let wall = level.add(json!({"Brush": {}}));
    let whole = level.picture();
    let cutter = level.add(json!({"Brush": {"role": "cutter"}, "Transform": {"scale": [0.4, 0.4, 3]}}));
    let picked = |level: &Level| level.renderer.pick_nearest(&Ray::new(Vec3::Z * 5.0, Vec3::NEG_Z), |_| true);
    assert!(level.picture()[MIDDLE] == empty && whole[MIDDLE] != empty && picked(&level).is_none());
    level.set_active(cutter, false);
    assert!(level.picture() == whole);
    assert_eq!(picked(&level).map(|hit| hit.handle), Some(wall));
}

#[test]
fn a_change_of_height_uploads_as_much_on_a_large_terrain_as_on_a_small_one() {
    let [small, large] = [256, 4096].map(|cells| {
        let mut level = Level::new();
        level.view = View::look_at(Vec3::new(40.0, 20.0, 40.0), Vec3::new(50.0, 0.0, 50.0));
        let terrain = level.add(json!({"Terrain": {"columns": cells, "rows": cells}}));
        level.frame();
        let mut bump = Patch::default();
        bump.set_cell(IVec2::splat(48), 2000);
        patch(&mut level, terrain, "heights", bump);
        level.frame()
    });
    assert!(small.asset_bytes_uploaded > 0 && small.asset_bytes_uploaded == large.asset_bytes_uploaded);
    assert!(large.triangles_drawn < 4096 * 4096 / 50, "{large:?}");
}

#[test]
fn scattered_copies_are_drawn_together_and_only_within_their_distance() {
    let mut level = Level::new();
    level.view = View::look_at(Vec3::new(16.0, 60.0, 17.0), Vec3::new(16.0, 0.0, 16.0));
    let rocks = level.add(json!({"Scatter": {"model": "builtin:cube", "draw_distance": 100}}));
    let mut copies = Patch::default();
    for (id, x) in (0..1000).map(|id| (id, if id < 900 { id % 30 } else { 5000 })) {
        let position = Vec3::new(x as f32, 0.0, (id / 30) as f32);
        let copy = Placed { position, scale: 0.5, turn_degrees: 0.0, lean: Vec2::ZERO };
        copies.put_item(Placed::chunk_of(position), copy.item(id));
    }
    patch(&mut level, rocks, COPIES, copies);
    let stats = level.frame();
    assert!(stats.instances_drawn == 900 && stats.draw_calls <= 2, "{stats:?}");
}
