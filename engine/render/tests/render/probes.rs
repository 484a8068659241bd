use diorama_render::View;
use diorama_scene::Handle;
use glam::Vec3;
use serde_json::json;

use crate::level::{Level, MIDDLE, assert_near};

const RED: [u8; 3] = [200, 0, 0];
const GREEN: [u8; 3] = [0, 200, 0];

/// A red room 8 m across under a white sky, with a green panel on the right of its back wall, which is at +Z.
fn room(probe: bool) -> (Level, Handle) {
    let mut level = Level::new();
    let environment = json!({"sky": "plain", "sky_color": [1, 1, 1], "tone_mapping": "off"});
    level.add(json!({"Environment": environment, "Light": {"intensity": 0}}));
    level.add(json!({"Interior": {"size": [8, 8, 8], "color": [0, 0, 1], "probe": probe, "blend": 0.1}}));
    for outward in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        level.add_block(RED, (outward * 4.5).into(), (10.0 - outward.abs() * 9.0).into());
    }
    let panel = level.add_block(GREEN, [2.0, 0.0, 4.0], [2.0, 2.0, 0.01]);
    (level, panel)
}

/// A flat mirror that faces +Z, seen head on.
fn add_mirror(level: &mut Level, x: f32) {
    let material = json!({"base_color": [1, 1, 1], "metallic": 1, "roughness": 0});
    level.add(json!({"Model": {}, "Material": material, "Transform": {"position": [x, 0, -2]}}));
    level.view.world_from_view = View::look_at(Vec3::X * x, Vec3::new(x, 0.0, -1.0)).world_from_view;
}

#[test]
fn a_mirror_shows_the_part_of_the_wall_that_is_opposite_it_rather_than_the_sky_or_the_colour() {
    for (probe, x, shown) in [(true, 2.0, GREEN), (true, -2.0, RED), (false, 2.0, [0, 0, 255])] {
        let (mut level, _) = room(probe);
        add_mirror(&mut level, x);
        assert_near(level.picture()[MIDDLE], shown, 8);
    }
}

#[test]
fn a_probe_is_taken_again_only_after_a_change_in_its_room_and_never_while_held() {
    let (mut level, panel) = room(true);
    add_mirror(&mut level, 2.0);
    let outside = level.add_block(RED, [30.0, 0.0, 0.0], [1.0; 3]);
    assert_eq!([level.frame().probes_taken, level.frame().probes_taken], [1, 0]);
    level.move_to(outside, Vec3::X * 40.0);
    assert_eq!(level.frame().probes_taken, 0);

    level.renderer.hold_probes(true);
    level.move_to(panel, Vec3::new(-2.0, 0.0, 4.4));
    assert_near(level.picture()[MIDDLE], GREEN, 8);
    level.renderer.hold_probes(false);
    assert_near(level.picture()[MIDDLE], RED, 8);
    level.add(json!({"Light": {"range": 3}}));
    assert_eq!([level.frame().probes_taken, level.frame().probes_taken], [1, 0]);
}
