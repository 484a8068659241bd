//! Scripts on objects that come, go, or are turned on in the middle of a step.

use serde_json::json;

use crate::run::*;

const HEARS: &str = "function S:start() print('start') end function S:message(name) print(name) end
    function S:trigger_enter() print('enter') end function S:trigger_leave() print('leave') end";

#[test]
fn a_trigger_that_is_turned_on_inside_a_body_hears_it_enter_and_leave() {
    let objects = json!({
        "enemy": { "Collider": {}, "RigidBody": { "gravity_scale": 0 } },
        "sword": { "active": false, "Collider": { "trigger": true }, "Scripts": script("b", json!({})) },
        "it": { "Scripts": script("a", json!({})) },
    });
    let swings = "function S:update() self.n = (self.n or 0) + 1
        if self.n % 3 == 0 then local sword = game.find('sword') sword.active = not sword.active sword:send('swing') end end";
    let mut run = Run::new(objects, &[("a.luau", swings), ("b.luau", HEARS)]);
    assert_eq!(run.steps(10), ["start", "enter", "swing", "leave", "swing", "enter", "swing"]);
}

#[test]
fn what_a_script_does_as_it_stops_holds_under_an_overlay() {
    let objects = json!({
        "bar": {},
        "enemy": { "Scripts": script("a", json!({})) },
        "loot": { "parent": "enemy", "Scripts": script("b", json!({})) },
    });
    let dies = "function S:start() scenes.push('hud.scene.json', { blocking = false }) timer.after(self, 0.05, 'die') end
        function S:die() self.object:destroy() end
        function S:stop() game.find('bar'):destroy() self.object:find('loot'):set_parent(nil) end";
    let files = [
        ("a.luau", dies),
        ("b.luau", "function S:update() print('alive') end"),
        ("hud.scene.json", &scene_text(json!({}))),
    ];
    let mut run = Run::new(objects, &files);
    run.steps(10);
    let level = run.game.scenes().next().unwrap();
    assert_eq!(Vec::from_iter(level.walk().map(|it| level.name(it))), ["loot"]);
    assert_eq!(run.steps(1), ["alive"]);
}
