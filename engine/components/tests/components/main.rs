//! What every line of the component table must satisfy.
#![recursion_limit = "512"]

use diorama_components::registry;
use diorama_scene::{Field, FieldKind};
use serde_json::{Value, json};

/// Calls `check` with the path, description and default of every field, those of nested structs too.
fn for_each_field(mut check: impl FnMut(&str, &Field, &Value)) {
    let registry = registry();
    let mut pending: Vec<_> =
        registry.types().iter().map(|it| (it.info.name.to_owned(), &it.shape, &it.defaults)).collect();
    while let Some((path, field, default)) = pending.pop() {
        check(&path, field, default);
        pending
            .extend(field.fields().iter().map(|it| (format!("{path}.{}", it.name), it, &default[&it.name])));
    }
}

/// Files leave defaults out, so a change to one changes every saved scene. It needs a migration.
#[test]
fn the_defaults_are_those_of_the_format() {
    let defaults: Value =
        registry().types().iter().map(|kind| (kind.info.name, kind.defaults.clone())).collect();
    let expected = json!({
        "Transform": {"position": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]},
        "Model": {"source": "builtin:cube"},
        "Material": {
            "base_color": null, "metallic": null, "roughness": null, "emissive": null, "source": null, "regions": {},
        },
        "Shadows": {"cast": true, "receive": true},
        "Light": {
            "kind": "point", "color": [1, 1, 1, 1], "intensity": 1, "range": 15, "cone_degrees": 60, "cone_fade": 0.2,
            "shadows": true, "shadow_resolution": 1024, "shadow_bias": 1, "shadow_strength": 1, "shadow_softness": 1,
            "shadow_distance": 100,
        },
        "Environment": {
            "exposure": 0, "tone_mapping": "neutral", "sky": "gradient", "sky_color": [0.36, 0.52, 0.76, 1],
            "horizon_color": [0.74, 0.8, 0.87, 1], "ground_color": [0.39, 0.42, 0.47, 1], "sky_light": 1,
            "fog": false, "fog_color": [0.74, 0.8, 0.87, 1], "fog_distance": 150, "fog_height": 0, "fog_falloff": 10,
        },
        "Interior": {"size": [8, 4, 8], "color": [0.25, 0.25, 0.25, 1], "blend": 0.5},
        "Camera": {"fov_degrees": 60, "near": 0.1, "far": 1000, "priority": 0, "look_at": null},
        "Collider": {
            "shape": "box", "size": null, "offset": [0, 0, 0], "friction": 0.5, "bounce": 0,
            "trigger": false, "one_way": false, "layer": "default", "ignores": [],
        },
        "RigidBody": {
            "kind": "dynamic", "mass": 1, "gravity_scale": 1, "linear_damping": 0, "angular_damping": 0.05,
            "freeze_position": {"x": false, "y": false, "z": false},
            "freeze_rotation": {"x": false, "y": false, "z": false}, "continuous": true,
        },
        "Joint": {
            "kind": "fixed", "other": null, "anchor": [0, 0, 0], "axis": [0, 1, 0], "limits": null, "motor_speed": null,
        },
        "CharacterController": {
            "height": 1.8, "radius": 0.35, "step_height": 0.35, "max_slope_degrees": 46, "mass": 70, "planar": false,
            "layer": "default",
        },
        "PhysicsSettings": {"gravity": [0, -9.81, 0]},
        "Player": {"view": "first_person", "speed": 4, "run_speed": 7, "jump_height": 1.1, "look_sensitivity": 0.12},
        "FollowCamera": {"target": null, "distance": 5, "height": 1.5},
        "Scripts": {"attached": {}},
        "AudioSource": {
            "clip": null, "autoplay": true, "volume": 1, "pitch": 1, "looping": false, "positional": true,
            "range": 30, "bus": "effects",
        },
        "AudioListener": {"volume": 1},
        "Music": {"playlist": [], "volume": 1, "crossfade": 2, "repeats": true, "bus": "music"},
        "Brush": {"role": "solid", "material": null, "texture_lock": false, "can_be_cut": true, "faces": {}},
        "Terrain": {"columns": 128, "rows": 128, "cell_size": 1, "layers": {}},
        "Scatter": {
            "model": null, "collider": "none", "draw_distance": 250, "density": 5, "spacing": 2, "scales": [0.8, 1.25],
            "turn_degrees": 360, "slopes": [0, 40], "alignment": 0,
        },
        "Spline": {"closed": false, "points": {}},
        "SplineSweep": {
            "profile": [[-2.5, -0.4], [-2, 0.1], [2, 0.1], [2.5, -0.4]], "material": null, "tile_size": 1, "solid": true,
        },
        "SplineRepeat": {"model": null, "spacing": null, "turn_degrees": 0, "collider": "box"},
        "SplineFollower": {"spline": null, "speed": 2, "distance": 0, "at_end": "restart", "faces_forward": true},
        "NavMesh": {"agent_radius": 0.35, "agent_height": 1.8, "max_slope_degrees": 45, "step_height": 0.35, "size": null},
        "NavAgent": {"target": null, "destination": null, "speed": 3, "radius": 0.35, "stop_distance": 0.2},
        "Sprite": {
            "source": null, "frame": 0, "region": null, "size": null, "mode": "fitted", "tiles": [], "slices": [4, 4, 4, 4],
            "pivot": [0.5, 0.5], "flip_x": false, "flip_y": false, "tint": [1, 1, 1, 1], "blend": "alpha",
            "background": null, "border": null, "border_width": 1, "facing": "fixed", "angle": 0, "spin": 0, "flash": 0,
            "flash_color": [1, 1, 1, 1], "visible": true, "frozen": false, "outline": false,
        },
        "SpriteAnimation": {"clip": "", "playing": true, "speed": 1, "time": 0, "ended": false},
        "Text": {
            "text": "Text", "font": null, "font_size": 16, "color": [1, 1, 1, 1], "bold": false, "italic": false,
            "underline": false, "pixelated": false, "line_height": 1.2, "size": [0, 0], "margins": [0, 0, 0, 0],
            "wrap": true, "align": "left", "vertical_align": "top", "pivot": [0.5, 0.5], "facing": "fixed", "visible": true,
        },
        "Tilemap": {
            "tilesets": [], "cell_size": [16, 16], "layout": "orthogonal", "stagger": "odd_rows", "hex_side": 8,
            "order": "right_down", "visible": true, "opacity": 1, "tint": [1, 1, 1, 1], "collides": true, "friction": 0.5,
            "depth": 4, "layer": "default", "time": 0,
        },
        "DrawOrder": {"layer": 0, "by_y": false},
        "Parallax": {"factor": [0.5, 0.5], "origin": [0, 0], "period": [0, 0]},
        "Camera2D": {
            "target": null, "offset": [0, 0], "lag": 0.15, "bounds": null, "zoom": 1, "by_hand": false, "pixel_rows": null,
        },
        "Zone": {"shape": "rectangle", "size": [1, 1], "points": []},
        "Tiled": {"source": null, "part": "", "components": [], "properties": {}},
        "Entity": {"class": "", "properties": {}},
    });
    // As text, since files also keep this order.
    assert_eq!(defaults.to_string(), expected.to_string());
}

#[test]
fn every_field_has_a_doc_a_known_kind_and_a_valid_default() {
    for_each_field(|path, field, default| {
        assert!(field.doc.ends_with('.'), "{path} needs a doc comment");
        assert!(!matches!(field.kind, FieldKind::Any), "no editor can show {path}");
        assert!(!field.required, "{path} cannot be left out of a file");
        assert_eq!(field.check(path, default), Ok(()));
        if let FieldKind::Choice(choices) = &field.kind {
            assert!(choices.iter().all(|choice| !choice.doc.is_empty()), "each choice of {path} needs a doc");
        }
    });
}

/// In a patch, null means the default, so it can only also mean "not set" if the two are the same.
#[test]
fn a_nullable_field_defaults_to_null_and_has_a_value_to_start_from() {
    for_each_field(|path, field, default| {
        assert_eq!(field.nullable, default.is_null(), "{path}");
        if field.nullable && !matches!(field.kind, FieldKind::Reference(_)) {
            let example = field.example.as_ref().unwrap_or_else(|| panic!("{path} needs an example"));
            assert_eq!(field.check(path, example), Ok(()));
        }
    });
}

#[test]
fn every_component_keeps_unknown_fields_and_requires_only_what_exists() {
    let registry = registry();
    for kind in registry.types() {
        let name = kind.info.name;
        assert!(name.starts_with(char::is_uppercase), "{name}");
        assert_eq!(kind.parse("{}").unwrap().to_json(), kind.defaults, "{name}");
        assert!(kind.parse(r#"{"later": 1}"#).is_err(), "{name} would drop the fields of a later version");
        assert!(kind.info.requires.iter().all(|required| registry.named(required).is_some()), "{name}");
    }
}
