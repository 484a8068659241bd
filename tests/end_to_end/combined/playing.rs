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
