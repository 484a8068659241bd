use diorama_render::View;
use glam::Vec3;
use serde_json::json;

use crate::level::{Level, MIDDLE, difference};

/// A dark matte wall that fills the picture, at z = 0.
fn wall() -> Level {
    let mut level = Level::new();
    let material = json!({"base_color": [0.5, 0.5, 0.5], "roughness": 1});
    level.add(json!({"Model": {}, "Material": material, "Transform": {"position": [0, 0, -0.5], "scale": [4, 4, 1]}}));
    level
}

#[test]
fn the_default_sun_shines_only_while_no_light_is_enabled() {
    let mut level = wall();
    let sunlit = level.picture();
    let dark = level.add(json!({"Light": {"intensity": -5}}));
    let ambient = level.picture()[MIDDLE][0];
    assert!(ambient > 50 && ambient + 20 < sunlit[MIDDLE][0]);
    level.set_active(dark, false);
    assert!(level.picture() == sunlit);
}

#[test]
fn each_kind_of_light_has_its_stated_strength_and_reach() {
    let mut level = wall();
    let light = level.add(json!({"Transform": {"position": [0, 0, 3]}}));
    let mut lit_by = |values| {
        level.set(light, json!({"Light": values}));
        let picture = level.picture();
        [picture[MIDDLE][0], picture[(2, 2)][0]]
    };
    let [ambient, _] = lit_by(json!({"intensity": 0}));
    let [full, corner] = lit_by(json!({"kind": "directional"}));
    assert!(full > ambient + 50 && corner == full);
    let [middle, corner] = lit_by(json!({"kind": "point"}));
    assert!(middle.abs_diff(full) <= 1 && corner > ambient && corner + 5 < full);
    assert_eq!(lit_by(json!({"kind": "point", "range": 2.9})), [ambient; 2]);
    assert_eq!(lit_by(json!({"kind": "spot", "cone_degrees": 20})), [middle, ambient]);
}

#[test]
fn three_hundred_lights_add_up_and_those_out_of_reach_are_skipped() {
    let light =
        |intensity: f32, x| json!({"Light": {"intensity": intensity}, "Transform": {"position": [x, 0, 3]}});
    let (mut one, mut many) = (wall(), wall());
    one.add(light(1.0, 0));
    many.add_all(None, vec![light(1.0 / 300.0, 0); 150]);
    assert!(difference(&one.picture(), &many.picture()) > 10);
    many.add_all(None, vec![light(1.0 / 300.0, 0); 150]);
    many.add(light(1.0, 100));
    assert!(difference(&one.picture(), &many.picture()) <= 1);
    assert_eq!(many.renderer.stats().lights_drawn, 300);
}

#[test]
fn sorting_many_lights_into_cells_cuts_off_none_of_their_reach() {
    let light = |intensity: f32, position: [f32; 3]| {
        let light = json!({"intensity": intensity, "range": 0.8, "shadows": false});
        json!({"Light": light, "Transform": {"position": position}})
    };
    let (mut few, mut many) = (wall(), wall());
    for position in [[-0.7, 0.5, 0.3], [0.6, -0.2, 0.2], [0.1, -1.3, 0.3]] {
        few.add(light(0.02, position));
        many.add_all(None, vec![light(0.001, position); 20]);
    }
    let inside_a_light = View::look_at(Vec3::new(0.1, -1.5, 0.4), Vec3::ZERO);
    for view in [few.view, View::look_at(Vec3::new(2.0, 1.0, 2.0), Vec3::ZERO), inside_a_light] {
        (few.view, many.view) = (view, view);
        assert!(difference(&few.picture(), &many.picture()) <= 1, "{view:?}");
    }
}
