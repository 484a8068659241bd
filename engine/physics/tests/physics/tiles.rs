use std::sync::Arc;

use diorama_assets::Assets;
use diorama_scene::{Edit, bulk::Patch};
use glam::{IVec2, Vec3};
use serde_json::{Value, json};

use crate::run::*;

const SOLID: i32 = 1;
const ONE_WAY: i32 = 2;
const RAMP: i32 = 3;

/// A floor of 200 by 3 solid tiles of a metre, whose top is at height 0, and `me`.
fn on_tiles(me: Value) -> (Run, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    // The image is missing, and a placeholder stands in for it.
    let tile = |collision: &str, shapes: Value| json!({"image": "none.png", "collision": collision, "shapes": shapes});
    let tiles = json!({"0": tile("solid", json!([])), "1": tile("one_way", json!([])), "2": tile("solid", json!([[[0, 16], [16, 0], [16, 16]]]))});
    let sheet = json!({"format": "diorama-sheet", "version": 1, "tiles": tiles});
    std::fs::write(folder.path().join("a.sheet.json"), sheet.to_string()).unwrap();
    let objects = json!({"map": {"Tilemap": {"tilesets": ["a.sheet.json"], "friction": 0}}, "me": me});
    let mut run = Run::with_assets(objects, Arc::new(Assets::new(folder.path())));
    paint(&mut run, (0..600).map(|index| [index % 200 - 100, index / 200]), SOLID);
    (run, folder)
}

fn paint(run: &mut Run, cells: impl IntoIterator<Item = [i32; 2]>, tile: i32) {
    let mut patch = Patch::default();
    cells.into_iter().for_each(|cell| patch.set_cell(IVec2::from(cell), tile));
    run.apply(Edit::Bulk { object: "map".parse().unwrap(), layer: "tiles".into(), patch });
}

fn walker() -> Value {
    json!({"Transform": {"position": [0.5, 0, 0]}, "CharacterController": {"height": 0.9, "radius": 0.3, "step_height": 0.1, "planar": true}})
}

#[test]
fn a_box_slides_over_hundreds_of_tiles_as_over_one_and_falls_where_they_are_erased() {
    let body = json!({"freeze_position": {"z": true}, "freeze_rotation": {"x": true, "y": true}});
    let (mut run, _folder) =
        on_tiles(with(cube([-50.0, 0.5, 0.0]), json!({"Collider": {"friction": 0}, "RigidBody": body})));
    let map = run.seconds(0.2).object("map");
    assert_eq!(run.physics.tile_collider_count(map), 1);
    run.physics.set_velocity(run.object("me"), Vec3::X * 20.0);
    for _ in 0..300 {
        let velocity = run.seconds(1.0 / 60.0).velocity("me");
        assert!(velocity.x > 19.0 && velocity.y.abs() < 0.05, "{velocity} at {}", run.position("me"));
    }
    paint(&mut run, (0..600).map(|index| [index % 200 - 100, index / 200]), 0);
    assert!(run.seconds(1.0).position("me").y < -3.0);
}

#[test]
fn a_planar_character_walks_at_full_speed_climbs_a_shaped_tile_and_stops_at_a_wall() {
    let (mut run, _folder) = on_tiles(walker());
    paint(&mut run, [[40, -1]], RAMP);
    paint(&mut run, [[41, -1], [42, -1], [43, -1], [43, -2]], SOLID);
    let me = run.seconds(0.1).object("me");
    run.physics.walk(me, Vec3::new(6.0, 0.0, 3.0));
    assert_near(run.seconds(6.0).position("me").x, 36.5, 0.1);
    assert!(
        run.seconds(3.0).position("me").abs_diff_eq(Vec3::new(42.7, 1.0, 0.0), 0.05),
        "{}",
        run.position("me")
    );
}

#[test]
fn characters_and_bodies_pass_up_through_one_way_platforms_and_land_on_them() {
    let platform = json!({"Transform": {"position": [0.5, 1.9, 0], "scale": [3, 0.2, 3]}, "Collider": {"one_way": true}});
    for (me, rest) in [(walker(), 2.0), (cube([0.5, 0.5, 0.0]), 2.5)] {
        let (mut tiles, _folder) = on_tiles(me.clone());
        paint(&mut tiles, [[-1, -2], [0, -2], [1, -2]], ONE_WAY);
        for mut run in [tiles, Run::new(json!({"floor": floor(), "me": me, "it": platform}))] {
            let me = run.seconds(0.2).object("me");
            run.physics.jump(me, 8.0);
            if rest > 2.0 {
                run.physics.set_velocity(me, Vec3::Y * 8.0);
            }
            assert_near(run.seconds(2.5).position("me").y, rest, 0.03);
        }
    }
}
