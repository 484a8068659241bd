use std::time::Duration;

use diorama_components::{Camera2D, Sprite, SpriteAnimation};
use diorama_scene::Component;
use glam::Vec3;
use serde_json::{Value, json};

use crate::run::{Run, script};

/// `it` runs `source`. The sheet has three frames, of which the last has a property.
fn flat(mut objects: Value, source: &str) -> Run {
    let tiles = json!({"0": {"image": "a.png"}, "1": {"image": "a.png"}, "2": {"image": "a.png", "properties": {"hurts": 3}}});
    let clips = json!({"blink": {"frames": [0, 0, 1, 2, 2], "rate": 10, "loops": 2}});
    let sheet = json!({"format": "diorama-sheet", "version": 1, "tiles": tiles, "clips": clips}).to_string();
    objects["it"]["Scripts"] = script("a", json!({}));
    Run::new(objects, &[("a.sheet.json", &sheet), ("a.luau", source)])
}

fn part<T: Component + Clone>(run: &Run, id: &str) -> T {
    let scene = run.game.scene();
    scene.get::<T>(scene.find(id.parse().unwrap()).unwrap()).unwrap().clone()
}

fn printed(run: &mut Run, steps: u32) -> Vec<String> {
    run.steps(steps).into_iter().filter(|line| !line.contains("a.png")).collect()
}

fn blinking() -> Value {
    json!({"it": {"Sprite": {"source": "a.sheet.json", "spin": 90, "flash": 0.25}, "SpriteAnimation": {"clip": "blink"}}})
}

#[test]
fn a_clip_follows_its_order_ends_on_its_last_frame_and_can_be_paused_and_sought() {
    let mut run = flat(blinking(), "function S:update() print(sprites.frame(self.object)) end");
    let shown: String = printed(&mut run, 78).into_iter().step_by(6).collect();
    assert_eq!(shown, "0012200122222");
    assert!(part::<SpriteAnimation>(&run, "it").ended);
    run.patch("it", json!({"SpriteAnimation": {"time": 0.25, "playing": false}}));
    assert_eq!(printed(&mut run, 20).concat(), "1".repeat(20));
    assert!(!part::<SpriteAnimation>(&run, "it").ended);
}

#[test]
fn clips_spins_and_flashes_go_by_time_at_any_frame_rate_unless_frozen() {
    let after = |frames: u32, objects: Value| {
        let mut run = flat(objects, "");
        (0..frames).for_each(|_| run.game.advance(Duration::from_millis(510) / frames));
        let sprite = part::<Sprite>(&run, "it");
        [part::<SpriteAnimation>(&run, "it").time, sprite.angle, sprite.flash]
            .map(|value| (value * 100.0).round() / 100.0)
    };
    assert_eq!([15, 72].map(|frames| after(frames, blinking())), [[0.5, 45.0, 0.0]; 2]);
    let mut frozen = blinking();
    frozen["it"]["Sprite"]["frozen"] = true.into();
    assert_eq!(after(15, frozen), [0.0, 0.0, 0.25]);
}

fn camera(fields: Value) -> Value {
    json!({"Transform": {"position": [0, 0, 10]}, "Camera": {"projection": "orthographic", "height": 9}, "Camera2D": fields})
}

#[test]
fn a_camera_follows_within_its_bounds_or_moves_and_zooms_by_hand() {
    let following = camera(json!({"target": "it", "lag": 0, "offset": [1, 0], "bounds": [-20, -10, 20, 10]}));
    let mut run = flat(json!({"eye": following, "it": {}}), "");
    for (target, expected) in [([3, 2, 0], [4.0, 2.0, 10.0]), ([99, -99, 0], [12.0, -5.5, 10.0])] {
        run.patch("it", json!({"Transform": {"position": target}}));
        run.steps(1);
        assert!(run.position("eye").abs_diff_eq(expected.into(), 1e-4), "{}", run.position("eye"));
    }
    let mut run = flat(json!({"eye": camera(json!({"by_hand": true})), "it": {}}), "");
    run.game.input_mut().set("d", 1.0);
    run.steps(60);
    assert!(run.position("eye").abs_diff_eq(Vec3::new(9.0, 0.0, 10.0), 1e-3));
    run.game.input_mut().tap("wheel_up");
    run.steps(2);
    assert_eq!(part::<Camera2D>(&run, "eye").zoom, 1.25);
}

#[test]
fn the_mouse_maps_to_the_scene_under_viewports_bars_zoom_whole_scaling_and_parallax() {
    let source = "function S:update()
        local function show(it) return if it then `{math.round(it.x * 100) / 100 + 0},{math.round(it.y * 100) / 100 + 0}` else 'none' end
        local at = screen.mouse()
        print(show(at), show(screen.mouse({ y_down = true })), show(screen.mouse({ layer = self.object })), show(at and screen.from_scene(at)))
    end";
    let cases = [
        (json!({}), [1000.0, 200.0], "6,2.5 6,-2.5 4,2.5 1000,200"),
        (json!({"Camera2D": {"zoom": 2}}), [1000.0, 200.0], "5,1.25 5,-1.25 3,1.25 1000,200"),
        (json!({"Camera": {"viewport": [0.5, 0, 0.5, 1]}}), [1000.0, 200.0], "2,2.5 2,-2.5 0,2.5 1000,200"),
        (json!({"Camera": {"aspect": 1}}), [100.0, 200.0], "none none none none"),
        // 200 rows fit four times, so a metre is 64 pixels.
        (
            json!({"Camera": {"height": 12.5}, "Camera2D": {"pixel_rows": 200}}),
            [864.0, 322.0],
            "5,2 5,-2 3,2 864,322",
        ),
    ];
    for (patch, pointer, expected) in cases {
        let mut run = flat(json!({"eye": camera(json!({})), "it": {"Parallax": {}}}), source);
        run.patch("eye", json!({"Transform": {"position": [4, 0, 10]}}));
        run.patch("eye", patch.clone());
        run.game.input_mut().resize([1600, 900]);
        run.game.input_mut().point_at(pointer);
        assert_eq!(run.steps(1)[0].split_whitespace().collect::<Vec<_>>().join(" "), expected, "{patch}");
    }
}

#[test]
fn scripts_read_and_set_cells_and_are_told_of_a_tile_or_a_clip_that_is_not_there() {
    let map = json!({"it": {"Transform": {"position": [10, 0, 0]}, "Sprite": {"source": "a.sheet.json"}}});
    let source = "function S:start()
        local map = self.object
        local cell = tiles.cell_at(map, vector.create(12.2, 0.7, 0))
        tiles.set(map, cell, 2)
        print(`{cell} {tiles.center(map, cell)} {tiles.get(map, cell)} {tiles.properties(map, cell).hurts} {tiles.get(map, vector.zero)}`)
        print(select(2, pcall(tiles.set, map, cell, 7)))
        sprites.play(map, 'blunk')
    end";
    let mut run = flat(map, source);
    run.patch("it", json!({"Tilemap": {"tilesets": ["a.sheet.json"]}}));
    let lines = printed(&mut run, 1);
    assert_eq!(lines[0], "2, -1, 0 12.5, 0.5, 0 2 3 nil");
    assert!(lines[1].contains("no tile 7") && lines[2].contains("did you mean \"blink\""), "{lines:?}");
}
