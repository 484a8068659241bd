use diorama_components::{CheckBox, Slider, TextField};
use diorama_game::Recording;
use serde_json::{Value, json};

use crate::{replay::reopened, run::*};

const LISTEN: &str = "function S:clicked(it) print('clicked', it.name) end
    function S:changed(it) print('changed', it.name) end
    function S:submitted(it) print('submitted', it.name) end
    function S:update() if input.pressed('jump') then print('jump') end end";

/// At the reference size, a column of controls 200 by 40 from the top left, under a script that hears them.
fn menu(takes_focus: bool) -> Run {
    let control = |order: &str, kind: &str, fields: Value| json!({ "parent": "menu", "order": order, "Widget": { "size": [200, 40] }, kind: fields });
    let mut objects = json!({
        "menu": { "Widget": { "anchor": "top_left" }, "Layout": { "gap": 0 }, "Scripts": script("a", json!({})) },
        "go": control("a0", "Button", json!({})),
        "volume": control("a1", "Slider", json!({ "value": 0, "step": 0.1 })),
        "music": control("a2", "CheckBox", json!({})),
        "name": control("a3", "TextField", json!({ "max_length": 6 })),
    });
    objects["go"]["Widget"]["takes_focus"] = takes_focus.into();
    let mut run = Run::new(objects, &[("a.luau", LISTEN)]);
    run.game.input_mut().resize([1280, 720]);
    run.steps(2);
    run
}

impl Run {
    fn click(&mut self, place: [f32; 2]) -> Vec<String> {
        self.game.input_mut().point_at(place);
        self.tap("mouse_left")
    }

    fn tap(&mut self, controls: &str) -> Vec<String> {
        controls.split(' ').for_each(|control| self.game.input_mut().tap(control));
        self.steps(3)
    }

    fn component<T: diorama_scene::Component>(&self, id: &str) -> T {
        let scene = self.game.scene();
        scene.get::<T>(scene.find(id.parse().unwrap()).unwrap()).unwrap().clone()
    }
}

#[test]
fn the_mouse_works_each_control_and_the_game_hears_only_what_misses_them() {
    let mut run = menu(false);
    assert_eq!(run.click([100.0, 20.0]), ["clicked go"]);
    assert_eq!(run.click([140.0, 60.0]), ["changed volume"]);
    assert_eq!(run.click([10.0, 100.0]), ["changed music"]);
    assert_eq!(
        (run.component::<Slider>("volume").value, run.component::<CheckBox>("music").checked),
        (0.7, true)
    );
    assert_eq!(run.tap("space"), ["jump"]);

    run.game.input_mut().point_at([100.0, 20.0]);
    run.game.input_mut().set("mouse_left", 1.0);
    run.game.input_mut().point_at([600.0, 20.0]);
    run.game.input_mut().set("mouse_left", 0.0);
    assert_eq!(run.steps(2), [""; 0], "a release elsewhere is no click");
}

#[test]
fn a_click_goes_to_the_top_widget_that_takes_it_and_then_no_further() {
    let cover = json!({ "order": "a1", "Widget": { "stretch": "both" }, "Panel": {} });
    let button = json!({ "Widget": {}, "Button": {}, "Scripts": script("a", json!({})) });
    let authored = scene_text(json!({ "go": button, "cover": cover }));
    let mut run = Run::bound(&authored, &[("a.luau", LISTEN)], json!({ "jump": ["mouse_left"] }));
    run.game.input_mut().resize([1280, 720]);
    assert_eq!(run.click([640.0, 360.0]), [""; 0]);
    for widget in [json!({ "click_through": true }), json!({ "click_through": false, "visible": false })] {
        run.patch("cover", json!({ "Widget": widget }));
        assert_eq!(run.click([640.0, 360.0]), ["clicked go"]);
        assert_eq!(run.click([10.0, 10.0]), ["jump"]);
    }
    run.patch("go", json!({ "Widget": { "enabled": false } }));
    assert_eq!(run.click([640.0, 360.0]), [""; 0]);
}

#[test]
fn keyboard_and_gamepad_move_the_focus_and_keep_their_keys_from_the_game() {
    let mut run = menu(true);
    assert_eq!(run.tap("space"), ["clicked go"]);
    assert_eq!(run.tap("pad_down right right"), ["changed volume"]);
    assert_eq!(run.component::<Slider>("volume").value, 0.2);
    assert_eq!(run.tap("tab pad_south"), ["changed music"]);
    assert_eq!(run.tap("down down enter"), ["clicked go"]);
}

#[test]
fn typing_edits_whole_letters_up_to_the_limit() {
    let mut run = menu(false);
    run.click([100.0, 140.0]);
    run.game.input_mut().type_text("Zoe\u{301}");
    run.tap("backspace home");
    run.game.input_mut().type_text("<b>\nlong");
    assert_eq!(run.tap("space enter"), ["changed name", "submitted name"]);
    assert_eq!(run.component::<TextField>("name").text, "<b>lZo");
    assert_eq!(run.tap("escape space"), ["jump"]);
}

#[test]
fn a_recording_holds_what_was_done_to_widgets() {
    let mut run = menu(false);
    run.click([140.0, 60.0]);
    let (recording, mut game) = reopened(&run, run.authored.snapshot());
    assert!(recording.check(&mut game).is_none());
    let changed = Recording::parse(&recording.to_text().replacen("0.7", "0.8", 1)).unwrap();
    let mut game = changed.open(run.authored.snapshot(), game.assets().clone(), Default::default()).unwrap();
    assert!(changed.check(&mut game).unwrap().to_string().contains("Slider"));
}

#[test]
fn scripts_poll_widgets_and_move_the_focus() {
    let mut run = menu(false);
    run.write(
        "b.luau",
        "function S:start() hud.focus(game.find('go')) print(hud.rect(self.object).position.y) end
        function S:update() if hud.clicked(game.find('go')) then print('polled', hud.focused().name) end end",
    );
    run.patch("music", json!({ "Scripts": script("b", json!({})) }));
    assert_eq!(run.steps(2), ["80"]);
    assert_eq!(run.tap("enter"), ["clicked go", "polled go"]);
}
