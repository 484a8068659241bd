use serde_json::json;

use crate::run::*;

/// What a script's `start` prints.
fn started(body: &str) -> Vec<String> {
    Run::of(&format!("function S:start() local it = self.object {body} end")).steps(2)
}

#[test]
fn callbacks_come_in_order_and_an_inactive_object_waits() {
    let mut run = Run::of(
        "function S:start() print('start') end function S:stop() print('stop') end
         function S:update(seconds) print(math.round(1 / seconds)) end",
    );
    run.patch("it", json!({ "active": false }));
    assert!(run.steps(2).is_empty());
    run.patch("it", json!({ "active": true }));
    assert_eq!(run.steps(2), ["start", "60", "60"]);
    run.game.stop();
    assert_eq!(run.steps(2), ["stop"]);
}

#[test]
fn every_component_field_is_read_and_written_by_its_name() {
    let printed = started(
        "local light = it:add('Light', { kind = 'spot' }) light.color = { 1, 0, 0 } light.range += 1
         it:add('RigidBody').freeze_position = { y = true }
         it:add('Camera').look_at = it
         it.Transform.rotation = vector.create(0, 90, 0)
         print(light.kind, it.Light.color[4], light.range, it.RigidBody.freeze_position.y, it.Model)
         print(it.Camera.look_at == it, it.rotation.y, math.round(it.forward.x), light == it.Light)
         it:look_at(vector.create(0, 0, 5)) print(math.round(it.forward.z))",
    );
    assert_eq!(printed, ["spot 1 16 true nil", "true 90 -1 true", "1"]);

    let registry = diorama_components::registry();
    let round_trips = registry.types().iter().flat_map(|kind| {
        let name = kind.info.name;
        kind.shape.fields().iter().map(move |it| format!("it:add('{name}').{0} = it.{name}.{0}\n", it.name))
    });
    let mut printed = started(&(round_trips.collect::<String>() + "print('done')"));
    // A cube has no bones for these two.
    printed.retain(|line| !line.contains("Animator") && !line.contains("BoneAttachment"));
    assert_eq!(printed, ["done"]);
}

#[test]
fn a_mistake_is_logged_once_with_its_line_and_a_way_out() {
    for (mistake, expected) in [
        ("it.positon = 1", "an object's \"positon\" cannot be set"),
        ("print(it.positon)", "an object has no \"positon\"; did you mean \"position\"?"),
        ("it.position = 1", "position must be a vector, not a number"),
        ("it.position = vector.create(0/0, 0, 0)", "the position or scale of object it is out of range"),
        ("it:add('Light').range = -1", "Light.range must be a finite number of at least 0, not -1"),
        ("it:add('Light').color[1] = 0", "attempt to modify a readonly table"),
        ("physics.push(it, vector.one)", "physics.push: /it needs an active dynamic RigidBody"),
        (
            "input.held('jumb')",
            "input.held: project.json has no input action \"jumb\"; did you mean \"jump\"?",
        ),
        ("local t = {} t.t = t saved.set('t', t)", "the table is nested too deeply, or holds itself"),
        ("assets.text('../secret')", "../secret: it is not one of the project's files"),
        ("require('../../up')", "../../up is not inside the project"),
        ("scenes.push('no.scene.json')", "scenes.push: no.scene.json: "),
        ("while true do game.time() end", "it ran for too long"),
        (
            "local big = string.rep('a', 2^23) for i = 1, 99 do saved.set(`{i}`, big) end",
            "it ran for too long",
        ),
        ("local function f() return 1 + f() end f()", "stack overflow"),
    ] {
        let printed = Run::of(&format!("function S:update() local it = self.object\n{mistake} end")).steps(3);
        assert!(
            printed.len() == 1 && printed[0].starts_with("a.luau:2: ") && printed[0].contains(expected),
            "{printed:?}"
        );
    }
    assert_eq!(
        Run::of("game.quit()").steps(2),
        ["a.luau:1: the game cannot be used at the top level of a file: move this into start"]
    );
    assert_eq!(
        Run::of("S.fields = { a = field.number('x') }").steps(2),
        ["a.luau: the default of a must be a finite number, not \"x\""]
    );
}

#[test]
fn a_script_that_hoards_memory_is_stopped_and_the_others_run_on() {
    let objects = json!({ "a": { "Scripts": script("hog", json!({})) }, "b": { "Scripts": script("calm", json!({})) } });
    let hog = "function S:update() while true do table.insert(self, buffer.create(2^22)) end end";
    let mut run = Run::new(
        objects,
        &[("hog.luau", hog), ("calm.luau", "function S:update() print(#string.rep('a', 2^20)) end")],
    );
    assert_eq!(run.steps(2), ["hog.luau:1: scripts used more than 256 MiB of memory", "1048576", "1048576"]);
}

#[test]
fn fields_take_stored_values_and_live_edits_and_each_object_has_its_own_list() {
    let source = "S.fields = { speed = 1, names = field.list(''), lamp = field.component('Light'), tint = field.color({ 1, 0, 0 }),
            aim = { at = field.object(), by = vector.one }, mode = field.choice({ 'slow', 'fast' }), file = field.asset() }
        function S:update() table.insert(self.names, 'x')
            print(self.speed, #self.names, self.lamp and self.lamp.range, self.aim.at, self.aim.by.x, self.tint[4], self.mode, self.file) end";
    let stored = json!({
        "speed": 2, "names": ["a"], "lamp": { "$object": "b" }, "aim": { "at": { "$object": "b" } }, "mode": "gone", "file": { "$asset": "x.png" },
    });
    let objects = json!({ "a": { "Scripts": script("s", stored) }, "b": { "Light": {}, "Scripts": script("s", json!({})) } });
    let mut run = Run::new(objects, &[("s.luau", source)]);
    assert_eq!(run.steps(1), ["2 2 15 /b 1 1 slow x.png", "1 1 nil nil 1 1 slow nil"]);
    run.patch("a", json!({ "Scripts": { "attached": { "s": { "fields": { "speed": 5 } } } } }));
    assert_eq!(run.steps(1)[0], "5 3 15 /b 1 1 slow x.png");
}

#[test]
fn objects_are_made_at_once_and_destroyed_at_the_end_of_the_step() {
    let prefab = scene_text(
        json!({ "gun": { "Camera": { "look_at": "tip" }, "Scripts": script("b", json!({})) }, "tip": { "parent": "gun" } }),
    );
    let main = "function S:start()
        local gun = prefabs.spawn(prefabs.list('kit')[1], vector.create(1, 2, 3))
        local copy = gun:clone() copy.tag = 'copy' copy:set_parent(game.create('box', self.object))
        print(gun.id, copy.Camera.look_at, copy.world_position.y, #game.find_with('Camera'), game.find_tagged('copy')[1] == copy)
        gun:destroy() print(gun.exists) self.gun = gun
        timer.after(self, 0.05, 'later') end
        function S:later() print(self.gun.exists, game.find('tip'), game.find('/it/box')) game.find('box'):destroy() end";
    let other =
        "function S:start() print('hello', self.object) end function S:stop() print('bye', self.object) end";
    let mut run = Run::new(
        json!({ "it": { "Scripts": script("a", json!({})) } }),
        &[("a.luau", main), ("b.luau", other), ("kit/gun.prefab.json", &prefab)],
    );
    let expected = [
        "spawn-1 /it/box/gun/tip 2 2 true",
        "true",
        "hello /gun",
        "hello /it/box/gun",
        "bye /gun",
        "false /it/box/gun/tip /it/box",
        "bye /it/box/gun",
    ];
    assert_eq!(run.steps(5), expected);
    assert_eq!(run.game.scene().len(), 1);
}

#[test]
fn modules_run_once_and_a_cycle_is_named() {
    let objects = json!({ "it": { "Scripts": script("a", json!({})) } });
    let main = "print(require('lib/b') == require('./lib/b.luau'), require('lib/b').c.n, assets.json('lib/d.json').list[2])";
    let files = [
        ("a.luau", main),
        ("lib/b.luau", "S.c = require('./c')"),
        ("lib/c.luau", "S.n = 4"),
        ("lib/d.json", r#"{"list": [1, 7]}"#),
    ];
    assert_eq!(Run::new(objects.clone(), &files).steps(1), ["true 4 7"]);
    let cycle = Run::new(objects, &[("a.luau", "require('b')"), ("b.luau", "require('a')")]).steps(1);
    assert_eq!(cycle, ["b.luau:1: modules require each other: a.luau requires b.luau requires a.luau"]);
}

#[test]
fn contacts_reach_the_body_and_queries_find_what_was_just_made() {
    let source = "function S:start() local wall = game.create('wall') wall.position = vector.create(5, 2, 0) wall:add('Collider')
            local hit = physics.raycast(self.object.position, vector.create(1, 0, 0), 10, { ignore = self.object })
            print(hit.object, hit.distance, #physics.overlap_sphere(1, wall.position)) end
        function S:trigger_enter(other) print('in', other) end function S:trigger_leave(other) print('out', other) end
        function S:contact_enter(other) print('on', other) end";
    let objects = json!({
        "floor": floor(),
        "body": { "Transform": { "position": [0, 2, 0] }, "RigidBody": {}, "Scripts": script("a", json!({})) },
        "part": { "parent": "body", "Collider": { "size": [0.2, 0.2, 0.2] } },
        "zone": { "Transform": { "position": [0, 1, 0] }, "Collider": { "trigger": true, "size": [1, 0.4, 1] } },
    });
    assert_eq!(
        Run::new(objects, &[("a.luau", source)]).steps(90),
        ["/wall 4.5 1", "in /zone", "out /zone", "on /floor"]
    );
}

#[test]
fn timers_and_messages_keep_time() {
    let mut run = Run::of(
        "function S:start() timer.every(self, 0.5, 'tick', 'a') timer.after(self, 1.25, 'quiet') end
         function S:tick(data) self.object:send('rang', { data, game.time() }) end
         function S:quiet() timer.cancel(self, 'tick') messages.broadcast('over', { self.object:script('a') == self }) end
         function S:message(name, data) print(name, data[1], data[2]) end",
    );
    assert_eq!(run.steps(200), ["rang a 0.5", "rang a 1", "over true nil"]);
}

#[test]
fn a_reload_keeps_state_and_timers_even_across_a_syntax_error() {
    let version = |word: &str| {
        format!(
            "S.fields = {{ word = '{word}' }} function S:start() self.count = 0 timer.every(self, 0.1, 'tick') end
             function S:reload() print('reloaded') end function S:tick() self.count += 1 print(self.word, self.count) end"
        )
    };
    let mut run = Run::of(&version("old"));
    assert_eq!(run.steps(6), ["old 1"]);
    assert!(!run.game.reload_scripts());
    run.write("a.luau", "function (");
    assert!(run.game.reload_scripts());
    assert!(matches!(&run.steps(3)[..], [only] if only.starts_with("a.luau:1: ")));
    run.write("a.luau", &version("new"));
    assert!(run.game.reload_scripts());
    assert_eq!(run.steps(3), ["reloaded", "new 2"]);
    assert_eq!(run.game.timeline(), 9..=12);
}

#[test]
fn a_pushed_scene_suspends_the_one_below_and_saved_data_crosses_over() {
    let menu = scene_text(json!({ "menu": { "Scripts": script("menu", json!({})) } }));
    let main = "function S:start() self.n = 0 end function S:stop() print('stop') end function S:update() self.n += 1 print('main', self.n)
        if saved.get('back') == 2 then game.quit() elseif self.n == 1 then scenes.push('menu.scene.json') else scenes.reset() end end";
    let popper = "function S:update() saved.set('back', (saved.get('back') or 0) + 1) print(scenes.current()) scenes.pop() end";
    let files = [("a.luau", main), ("menu.luau", popper), ("menu.scene.json", &menu)];
    let mut run = Run::new(json!({ "it": { "Scripts": script("a", json!({})) } }), &files);
    assert_eq!(
        run.steps(20),
        ["main 1", "menu.scene.json", "main 2", "stop", "main 1", "menu.scene.json", "main 2"]
    );
    assert!(run.game.has_quit() && run.game.steps() == 6);
}

#[test]
fn every_press_and_release_reaches_exactly_one_step() {
    let mut run = Run::of(
        "function S:update() print(input.pressed('jump'), input.held('jump'), input.released('jump')) end",
    );
    let (press, hold, release, idle) =
        ("true true false", "false true false", "false false true", "false false false");
    (0..2).for_each(|_| run.game.input_mut().tap("space"));
    assert_eq!(run.steps(5), [press, release, press, release, idle]);
    ["space", "pad_south"].into_iter().for_each(|control| run.game.input_mut().set(control, 1.0));
    run.game.input_mut().release_keys();
    assert_eq!(run.steps(2), [press, hold]);
}

#[test]
fn the_type_definitions_name_every_library_that_scripts_have() {
    let definitions = diorama_game::type_definitions();
    let libraries =
        "game prefabs physics input sound scenes saved field timer messages assets".replace(' ', ", ");
    for name in
        started(&format!("for _, library in {{ {libraries} }} do for name in library do print(name) end end"))
    {
        assert!(definitions.contains(&format!("\t{name}: ")), "{name}");
    }
    assert!(definitions.contains("\tfunction add(self, component: string, fields: any?): any\n"));
}

#[test]
fn a_scene_that_does_not_block_lets_the_one_below_run_and_replace_it() {
    let top = scene_text(json!({ "top": { "Scripts": script("top", json!({})) } }));
    let main = "function S:start() scenes.push('top.scene.json', { blocking = false }) end
        function S:update() print('main', input.pressed('jump')) if input.pressed('jump') then scenes.reset() end end";
    let above =
        "function S:start() print('start') end function S:update() print('top', input.pressed('jump')) end";
    let files = [("a.luau", main), ("top.luau", above), ("top.scene.json", &top)];
    let mut run = Run::new(json!({ "it": { "Scripts": script("a", json!({})) } }), &files);
    assert_eq!(run.steps(2), ["main false", "start", "top false", "main false"]);
    run.game.input_mut().tap("space");
    assert_eq!(run.steps(1), ["top true", "main true"]);
    assert_eq!(run.steps(1), ["start", "top false", "main false"]);
    assert_eq!(run.game.scene_path(), "top.scene.json");
}
