use serde_json::json;

use super::after;
use crate::support::{Client, assert_near};

#[test]
fn a_keyed_door_opens_where_each_of_its_instances_stands() {
    let project = after(
        "object create Door Transform.position=2,0,0
        timeline new /Door assets/open.clip.json
        timeline key /Door --time 0 --field Transform.position
        timeline key /Door --time 1 --field Transform.position --value [3,3,0]
        component set /Door Timeline clip=open
        prefab create /Door prefabs/door.prefab.json
        asset place prefabs/door.prefab.json --position 20,0,0",
    );
    let mut batch = project.batch();
    let second = batch.listed("id", json!({})).pop().unwrap();
    batch.set(&second, "Transform.rotation", json!([0, 90, 0]));
    let play = |batch: &mut crate::support::Batch, [first, other]: [[f32; 3]; 2]| {
        batch.ask("play.start");
        batch.call("play.step", json!({"steps": 70}));
        assert_near(batch.world_position("/Door"), first);
        assert_near(batch.world_position(&second), other);
        batch.ask("play.stop");
    };
    play(&mut batch, [[3.0, 3.0, 0.0], [20.0, 3.0, -1.0]]);

    // As the record mode gives it.
    let moved = json!([{"field": "Transform.position", "value": [20, 1, -4]}]);
    batch.call("timeline.key", json!({"object": second, "time": 1, "fields": moved}));
    play(&mut batch, [[6.0, 1.0, 0.0], [20.0, 1.0, -4.0]]);
}

#[test]
fn a_tilemap_with_keys_and_a_follower_of_a_spline_carry_what_lies_on_them() {
    let project = after(
        "spline create --points 0,0,20 --points 9,0,20
        object create Raft --parent /Spline Collider.size=4,1,4 SplineFollower.speed=1
        object create Cargo Transform.position=0,1,20 Collider.size=1,1,1 RigidBody.mass=1
        object create Box Transform.position=2,0.5,0 Collider.size=1,1,1 RigidBody.mass=1",
    );
    project.write_tiles("assets/a.png", [32, 16], 0);
    project.run_lines(
        r#"sheet new assets/a.png --tile-size 16,16
        asset set assets/a.sheet.json {"tiles":{"0":{"collision":"solid"}}}
        tile new-map --tileset assets/a.sheet.json
        tile paint /Tiles 0,0 --to 40,0 --tiles 0
        timeline new /Tiles assets/slide.clip.json
        timeline key /Tiles --time 0 --field Transform.position
        timeline key /Tiles --time 3 --field Transform.position --value [3,0,0]
        component set /Tiles Timeline clip=slide"#,
    );
    let mut batch = project.batch();
    batch.ask("play.start");
    batch.call("play.step", json!({"steps": 180}));
    let [cargo, on_tiles] = ["/Cargo", "/Box"].map(|it| batch.world_position(it));
    assert!(cargo.x > 2.5 && cargo.y > 0.5 && on_tiles.x > 4.5 && on_tiles.y > 0.0, "{cargo} {on_tiles}");
}

#[test]
fn a_character_stands_still_once_a_script_takes_its_agent_away() {
    let project = after(
        "brush create --from=-20,-1,-5 --to 20,0,5
        navigation bake
        object create Guard CharacterController.height=1.8 NavAgent.destination=15,0,0",
    );
    let script = "local S = {} function S:start() timer.after(self, 0.5, 'halt') end
        function S:halt() self.object:remove('NavAgent') end return S";
    project.write("scripts/halt.luau", script);
    project.json("script attach /Guard scripts/halt.luau");
    let mut batch = project.batch();
    batch.ask("play.start");
    let [early, late] = [40, 120].map(|steps| {
        batch.call("play.step", json!({"steps": steps}));
        batch.world_position("/Guard").x
    });
    assert!(early > 0.5 && (late - early).abs() < 1e-3, "{early} {late}");
}

#[test]
fn a_keyed_object_moves_and_spins_as_before_under_another_parent() {
    let project = after(
        "object create Coin Transform.position=10,0,0 Transform.rotation=90,0,0
        object create Mark --parent /Coin Transform.position=1,2,3
        object create Plate Transform.position=10,0,4 Transform.rotation=0,45,0
        timeline new /Coin assets/spin.clip.json
        timeline key /Coin --time 0 --field Transform.position
        timeline key /Coin --time 2 --field Transform.position --value [10,3,0]
        timeline key /Coin --time 0 --field Transform.rotation --value [90,0,0] --easing linear
        timeline key /Coin --time 2 --field Transform.rotation --value [90,360,0]
        component set /Coin Timeline clip=spin",
    );
    let mut batch = project.batch();
    let mut mark_after = |method: &str, parameters| {
        batch.call(method, parameters);
        let mark = batch.listed("id", json!({"name": "Mark"})).remove(0);
        batch.ask("play.start");
        batch.call("play.step", json!({"steps": 37}));
        let place = batch.world_position(&mark);
        batch.ask("play.stop");
        batch.ask("history.undo");
        place
    };
    let before = mark_after("object.create", json!({}));
    for (method, parameters) in [
        ("object.reparent", json!({"objects": ["/Coin"], "parent": "/Plate"})),
        ("object.group", json!({"objects": ["/Coin", "/Plate"]})),
        ("prefab.create", json!({"object": "/Coin", "path": "a.prefab.json", "with": ["/Plate"]})),
    ] {
        assert!(mark_after(method, parameters).distance(before) < 0.01, "{method}");
    }
}

#[test]
fn a_relative_clip_plays_again_from_where_a_script_has_put_its_object() {
    let project = after(
        "object create Door Transform.position=5,0,0
        timeline new /Door assets/open.clip.json
        timeline key /Door --time 0 --field Transform.position
        timeline key /Door --time 0.5 --field Transform.position --value [5,3,0]
        component set /Door Timeline clip=open
        prefab create /Door prefabs/door.prefab.json",
    );
    let script = "local S = {} function S:clip_ended() if not self.moved then self.moved = true
        self.object.position = vector.create(50, 0, 0) self.object:play('open') end end return S";
    project.write("scripts/again.luau", script);
    project.json("script attach /Door scripts/again.luau");
    let mut batch = project.batch();
    batch.ask("play.start");
    batch.call("play.step", json!({"steps": 180}));
    assert_near(batch.world_position("/Door"), [50.0, 3.0, 0.0]);
}

#[test]
fn objects_are_kept_from_play_with_their_ground_and_with_references_to_what_is_new() {
    let project = after("terrain create --cells 32\nobject create Eye Camera.near=1");
    let mut batch = project.batch();
    batch.ask("play.start");
    batch.call("terrain.sculpt", json!({"object": "/Terrain", "points": [[0, 0, 0]], "strength": 1}));
    let new = batch.create("/New", json!({}));
    batch.set("/Eye", "Camera.look_at", json!(new));
    batch.ask("play.stop");
    batch.call("play.keep", json!({"objects": ["/Terrain", "/Eye", "/New"]}));
    assert!(
        batch.call("terrain.sample", json!({"object": "/Terrain", "point": [0, 0, 0]}))["point"][1].as_f64()
            > Some(0.5)
    );
    assert_eq!(batch.field("/Eye", "Camera.look_at"), batch.get("/New")["id"]);
}

#[test]
fn an_instance_that_is_duplicated_in_play_is_kept_as_an_instance() {
    let project = after(
        "object create Lamp
        object create Bulb --parent /Lamp Light.range=1
        link create /Lamp /Lamp/Bulb
        prefab create /Lamp prefabs/lamp.prefab.json",
    );
    let mut batch = project.batch();
    batch.ask("play.start");
    for (original, copy) in [("/Lamp", "/Lamp 2"), ("/Lamp 2", "/Lamp 3"), ("/Lamp", "/Lamp 4")] {
        batch.call("object.duplicate", json!({"objects": [original], "offset": [2, 0, 0]}));
        batch.set(&format!("{copy}/Bulb"), "Light.intensity", json!(7));
    }
    batch.create("/Lamp 4/Moth", json!({}));
    batch.ask("play.stop");
    batch.ask("play.keep");
    assert_eq!(batch.event_codes().pop().unwrap(), "play.not_kept");
    batch.open_scene("prefabs/lamp.prefab.json");
    batch.set("/Lamp/Bulb", "Light.range", json!(5));
    batch.open_scene(crate::support::MAIN);

    let light = |copy| {
        ["range", "intensity"].map(|it| batch.field(&format!("/Lamp {copy}/Bulb"), &format!("Light.{it}")))
    };
    assert_eq!(json!([2, 3, 4].map(light)), json!([[5, 7], [5, 7], [1, 7]]));
    assert_near(batch.world_position("/Lamp 3"), [4.0, 0.0, 0.0]);
    assert_eq!(batch.field("/Lamp 3", "Links.list")["bulb"]["target"], batch.get("/Lamp 3/Bulb")["id"]);
}

#[test]
fn instances_that_are_placed_or_pasted_in_play_are_kept_and_a_later_object_is_not_taken_for_one() {
    let project = after("object create Orb Light.range=3\nprefab create /Orb prefabs/orb.prefab.json");
    let mut batch = project.batch();
    let mut instances_after = |keep: Option<serde_json::Value>, act: &dyn Fn(&mut crate::support::Batch)| {
        batch.ask("play.start");
        act(&mut batch);
        batch.ask("play.stop");
        keep.into_iter().for_each(|keep| _ = batch.call("play.keep", keep));
        batch.ask("scene.save");
        project.read(crate::support::MAIN).matches("orb.prefab.json").count()
    };
    let duplicate =
        |batch: &mut crate::support::Batch| _ = batch.call("object.duplicate", json!({"objects": ["/Orb"]}));
    assert_eq!(instances_after(None, &duplicate), 1);
    assert_eq!(instances_after(Some(json!({})), &|batch| _ = batch.create("/Other", json!({}))), 1);
    assert_eq!(instances_after(Some(json!({"objects": ["/Orb 2"]})), &duplicate), 2);
    let paste = |batch: &mut crate::support::Batch| {
        let copied = batch.call("object.copy", json!({"objects": ["/Orb"]}));
        batch.call("object.paste", copied);
        batch.call("asset.place", json!({"path": "prefabs/orb.prefab.json", "position": [5, 1, 2]}));
    };
    assert_eq!(instances_after(Some(json!({})), &paste), 4);
    let placed = batch.listed("id", json!({})).pop().unwrap();
    assert_near(batch.world_position(&placed), [5.0, 1.0, 2.0]);
}

const KEYED_DOOR: &str = "object create Door Transform.position=5,0,0
    timeline new /Door assets/open.clip.json
    timeline key /Door --time 0 --field Transform.position
    timeline key /Door --time 1 --field Transform.position --value [5,3,0]
    component set /Door Timeline clip=open";

#[test]
fn each_door_of_an_array_opens_where_it_stands() {
    let project = after(KEYED_DOOR);
    project.json("object array /Door --count 3 --offset 0,0,4");
    let mut batch = project.batch();
    batch.ask("play.start");
    batch.call("play.step", json!({"steps": 70}));
    assert_near(batch.world_position("/Door"), [5.0, 3.0, 0.0]);
    assert_near(batch.world_position("/Door 3"), [5.0, 3.0, 8.0]);
}

#[test]
fn keys_that_cannot_follow_their_object_are_warned_of() {
    let cases = [
        (
            "scene save-as scenes/two.scene.json\ncomponent set /Door Transform position=5,0,7",
            "object group /Door",
            "is shared",
        ),
        ("object create Big Transform.scale=4,4,4", "object reparent /Door --parent /Big", "has changed"),
        (
            "object create Gate Transform.position=9,0,0\ntimeline key /Door --target /Gate --time 0 --field Transform.position",
            "object group /Gate",
            "has changed",
        ),
    ];
    for (before, command, warning) in cases {
        let project = after(KEYED_DOOR);
        project.run_lines(before);
        project.diorama(command).exits(0, &["assets/open.clip.json", warning]);
        assert_eq!(
            project.read("assets/open.clip.json").contains(r#""relative": true"#),
            command.contains("Big")
        );
    }
    assert_eq!(after(KEYED_DOOR).diorama("object group /Door").succeeds().stderr, "");
}

#[test]
fn objects_from_two_runs_and_from_after_them_are_never_taken_for_each_other() {
    let project = after("object create Orb\nprefab create /Orb prefabs/orb.prefab.json");
    let mut batch = project.batch();
    batch.ask("play.start");
    batch.create("/Gone", json!({}));
    batch.call("object.delete", json!({"objects": ["/Gone"]}));
    batch.create("/First", json!({}));
    batch.ask("play.reset");
    batch.create("/Second", json!({}));
    batch.place("prefabs/orb.prefab.json", "Row");
    batch.call("object.array", json!({"objects": ["/Row"], "count": 3, "offset": [1, 0, 0]}));
    batch.ask("play.stop");
    batch.create("/Authored", json!({}));
    assert_eq!(batch.ask("play.keep")["skipped"], 0);
    let mut names = batch.names();
    names.sort();
    assert_eq!(names, ["Authored", "First", "Orb", "Row", "Row 2", "Row 3", "Second"]);
    batch.ask("scene.save");
    assert_eq!(project.read(crate::support::MAIN).matches("orb.prefab.json").count(), 4);
}
