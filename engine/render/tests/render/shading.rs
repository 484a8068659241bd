use diorama_render::{Overlays, Shading};
use serde_json::json;

use crate::level::{Level, MIDDLE, SIDE, difference};

#[test]
fn a_background_replaces_the_sky_but_not_its_light() {
    let mut level = Level::new();
    level.add(json!({"Model": {}}));
    let background = Some([[1.0, 0.0, 0.5, 1.0], [0.0, 1.0, 0.5, 1.0]]);
    let picture = level.picture_with(&Overlays { background, ..Overlays::default() });
    assert!(difference(&picture[(4, 0)].0, &[253, 2, 128, 255]) <= 2);
    assert!(difference(&picture[(4, SIDE - 1)].0, &[2, 253, 128, 255]) <= 2);
    assert_eq!(picture[MIDDLE], level.picture()[MIDDLE]);
}

#[test]
fn unlit_shows_the_base_colour() {
    let mut level = Level::new();
    level.add(json!({"Model": {}, "Material": {"base_color": [0.2, 0.4, 0.8]}}));
    level.add(json!({"Light": {"intensity": 0}}));
    let unlit = level.picture_with(&Overlays { shading: Shading::Unlit, ..Overlays::default() });
    assert!(difference(&unlit[MIDDLE].0, &[51, 102, 204, 255]) <= 1);
    assert!(difference(&unlit[MIDDLE].0, &level.picture()[MIDDLE].0) > 3);
}

#[test]
fn a_wireframe_shows_edges_alone_on_any_background_and_colours_the_selection() {
    let mut level = Level::new();
    let selection = [level.add(json!({"Model": {}, "Transform": {"scale": [1.03, 1.03, 1.03]}}))];
    for grey in [0_u8, 255] {
        let background = Some([[f32::from(grey / 255); 4]; 2]);
        let wires = Overlays { shading: Shading::Wireframe, background, ..Overlays::default() };
        let picture = level.picture_with(&wires);
        let edges: Vec<_> = (0..SIDE).filter(|&x| picture[(x, 28)][0].abs_diff(grey) > 60).collect();
        assert_eq!(edges, [15, 48]);

        let selection_color = [0.0, 1.0, 0.0, 1.0];
        let selected = Overlays { selection: &selection, selection_color, outline_width_px: 0.0, ..wires };
        let edge = level.picture_with(&selected)[(15, 28)];
        assert!(edge[1] > 200 && edge[0] < 150, "{edge:?}");
    }
}
