use serde_json::json;

use super::after;
use crate::support::{Client, assert_mentions, files_under};

#[test]
fn a_scene_goes_to_the_trash_and_comes_back_with_its_terrain() {
    let project = after(
        "terrain create --cells 32
        terrain sculpt /Terrain --points 0,0,0
        scene save-as scenes/z.scene.json",
    );
    let files = || files_under(&project.root.join("scenes"));
    let before = files();
    assert!(before.iter().any(|it| it.starts_with("z.scene.bulk/")));
    for step in ["asset trash scenes/z.scene.json", "asset copy scenes/z.scene.json"] {
        project.json(step);
        assert_ne!(files(), before);
        project.json("history undo");
        assert_eq!(files(), before, "{step}");
    }
}

#[test]
fn only_what_leads_out_of_a_new_prefab_stays_out_of_it() {
    let project = after(
        "object create Room
        object create Plate --parent /Room Collider.trigger=true
        object create Door --parent /Room
        object create Alarm
        link create /Room/Plate /Room/Door
        link create /Room/Plate /Alarm",
    );
    let mut batch = project.batch();
    let alarm = batch.get("/Alarm")["id"].take();
    let fields = json!({"speed": 3, "alarm": {"$object": alarm}});
    let scripts = json!({"attached": {"a": {"source": "a.luau", "fields": fields}}});
    batch.call("component.add", json!({"object": "/Room/Plate", "component": "Scripts", "values": scripts}));
    batch.call("prefab.create", json!({"object": "/Room", "path": "prefabs/room.prefab.json"}));
    batch.place("prefabs/room.prefab.json", "Second");

    assert_eq!(batch.field("/Room/Plate", "Scripts.attached")["a"]["fields"], fields);
    assert_eq!(batch.field("/Room/Plate", "Links.list")["alarm"]["target"], alarm);
    assert_eq!(batch.field("/Second/Plate", "Scripts.attached")["a"]["fields"], json!({"speed": 3}));
    let links = batch.field("/Second/Plate", "Links.list");
    assert_eq!(Vec::from_iter(links.as_object().unwrap().keys()), ["door"]);
    assert_eq!(links["door"]["target"], batch.get("/Second/Door")["id"]);
}

#[test]
fn a_converted_brush_keeps_its_links_its_motion_its_role_and_other_walls_holes() {
    let project = after(
        "brush create --from 0,0,0 --to 2,2,1 --name Door --role decoration
        object create Plate Collider.trigger=true
        link create /Plate /Door
        brush convert /Door --path assets/door.glb
        brush create --from 10,0,0 --to 12,1,2 --name Lift
        timeline new /Lift assets/rise.clip.json
        component add /Lift Collider friction=0
        brush convert /Lift --path assets/lift.glb
        brush create --from 0,0,20 --to 2,2,21 --name Gate
        brush create --from 2,0,20 --to 4,2,21 --name Wall
        object group /Gate /Wall --name Room
        link create /Plate /Room/Gate
        brush convert /Room --path assets/room.glb
        brush create --from 20,0,0 --to 24,3,1 --name Front
        brush create --from 20,0,2 --to 24,3,3 --name Back
        brush create --from 21,0,-1 --to 22,2,4 --name Both --role cutter
        brush create --from 23,1,-1 --to 23.5,2,2 --name Own --role cutter
        brush convert /Front /Both /Own --path assets/front.glb",
    );
    let mut batch = project.batch();
    assert_eq!(batch.names(), ["Door", "Plate", "Lift", "Room", "Gate", "Back", "Both", "front"]);
    let door = batch.get("/Door");
    assert_eq!(batch.field("/Plate", "Links.list")["door"]["target"], door["id"]);
    assert_eq!(Vec::from_iter(door["components"].as_object().unwrap().keys()), ["Transform", "Model"]);
    assert_eq!(
        ["shape", "friction"].map(|it| batch.field("/Lift", &format!("Collider.{it}"))),
        [json!("mesh"), json!(0)]
    );
    assert_eq!(batch.field("/Room/Gate", "Brush.role"), "solid");

    batch.call("asset.replace", json!({"objects": ["/Back"], "path": "assets/door.glb"}));
    assert_eq!(batch.get("/Back")["components"]["Brush"], json!(null));
}

#[test]
fn a_level_whose_navigation_is_in_a_prefab_can_be_baked_again() {
    let project = after(
        "brush create --from=-10,-1,-10 --to 10,0,10 --name Floor
        navigation bake
        prefab create /Floor prefabs/level.prefab.json --with /Navigation
        brush create --from=-1,0,-5 --to 1,3,5
        navigation bake",
    );
    let length = project.json("navigation path --from=-5,0,0 --to 5,0,0")["length"].as_f64().unwrap();
    assert!(length > 13.0, "it goes round the wall: {length}");
    assert!(!project.diorama("check").succeeds().stdout.contains(crate::support::MAIN));
}

#[test]
fn widgets_stay_where_they_are_through_grouping_and_an_inactive_group_leaves_them_inactive() {
    let project = after(
        "object create Menu Widget.anchor=left Layout.kind=column
        object create A --parent /Menu Widget.enabled=true Button.text=A
        object create B --parent /Menu Widget.enabled=true Button.text=B
        object create C --parent /Menu Widget.enabled=true Button.text=C",
    );
    let picture = || {
        project.json("view render ../menu.png");
        std::fs::read(project.outside("menu.png")).unwrap()
    };
    let before = picture();
    project.json("object group /Menu/A /Menu/B");
    assert!(picture() == before);
    project.run_lines("object set /Menu/Group --active false\nobject ungroup /Menu/Group");
    assert!(picture() != before);
    let mut batch = project.batch();
    assert_eq!(batch.names(), ["Menu", "A", "B", "C"]);
    assert_eq!(
        ["A", "B", "C"].map(|it| batch.get(&format!("/Menu/{it}"))["active"] == true),
        [false, false, true]
    );
}

#[test]
fn a_glb_says_that_it_has_no_sprites() {
    let run = after("object create Coin Sprite.spin=1").diorama("asset export ../level.glb").succeeds();
    assert_mentions(&(run.stdout + &run.stderr), &["Each Sprite is left out"]);
}

#[test]
fn a_turned_and_stretched_brush_is_as_large_when_it_is_a_model() {
    let project = after(
        "brush create --from 0,0,0 --to 4,1,2 --name Slab\ncomponent set /Slab Transform rotation=0,30,0 scale=2,1,1",
    );
    let bounds = || {
        serde_json::from_value::<[glam::Vec3; 2]>(
            project.json("scene stats")["bounds"].as_object().unwrap().values().cloned().collect(),
        )
        .unwrap()
    };
    let before = bounds();
    project.json("brush convert /Slab --path assets/slab.glb");
    before.into_iter().zip(bounds()).for_each(|(old, new)| crate::support::assert_near(new, old.into()));
}

#[test]
fn sculpting_an_instance_says_what_to_do_instead() {
    let project = after("terrain create --cells 32\nprefab create /Terrain prefabs/hill.prefab.json");
    project
        .diorama("terrain sculpt /Terrain --points 0,0,0")
        .exits(1, &["Terrain belongs to a prefab: open"]);
}

#[test]
fn the_walls_of_a_hollowed_brush_take_over_its_collider() {
    let project = after(
        "brush create --from 0,0,0 --to 4,3,4 --name Hut\ncomponent add /Hut Collider friction=0\nbrush hollow /Hut",
    );
    let mut batch = project.batch();
    assert_eq!(
        ["/Hut", "/Hut/Floor"].map(|it| batch.field(it, "Collider.friction")),
        [json!(null), json!(0)]
    );
}

#[test]
fn art_in_place_of_a_brush_stands_on_its_footprint_is_solid_and_keeps_its_links() {
    let project = after(
        "brush create --from 2,0,2 --to 6,3,3 --name Wall
        object create Lamp
        prefab create /Lamp prefabs/lamp.prefab.json
        link create /Wall /Lamp
        asset replace /Wall --path builtin:cube",
    );
    let mut batch = project.batch();
    crate::support::assert_near(batch.world_position("/Wall"), [4.0, 0.0, 2.5]);
    assert_eq!(batch.field("/Wall", "Collider.shape"), "mesh");
    batch.call("asset.replace", json!({"objects": ["/Wall"], "path": "prefabs/lamp.prefab.json"}));
    assert_eq!(batch.field("/Wall", "Links.list")["lamp"]["target"], batch.get("/Lamp")["id"]);
}

#[test]
fn an_unpacked_model_keeps_its_trigger_and_an_animated_one_stays_whole() {
    let project = after("object create Coin Collider.trigger=true Animator.speed=1");
    project.write_triangle("assets/coin.gltf", [[0.0; 3], [2.0, 0.0, 0.0], [0.0, 4.0, 1.0]]);
    project.json("component add /Coin Model source=assets/coin.gltf");
    project.diorama("asset unpack /Coin").exits(1, &["Animator"]);
    project.run_lines("component remove /Coin Animator\nasset unpack /Coin");
    let collider = project.batch().get("/Coin")["components"]["Collider"].take();
    assert_eq!(
        json!([collider["trigger"], collider["size"], collider["offset"]]),
        json!([true, [2, 4, 1], [1, 2, 0.5]])
    );
}

#[test]
fn widgets_align_and_distribute_on_the_screen_whatever_their_anchors() {
    let project = after(
        "object create A Widget.anchor=top_left Widget.offset=100,10 Widget.size=80,20
        object create B Widget.anchor=center Widget.size=40,40
        object create C Widget.anchor=bottom_right Widget.size=100,60
        object create Crate Transform.position=1,0,0
        object create Row Widget.enabled=true Layout.kind=row
        object create D --parent /Row Widget.size=10,10
        object distribute /A /B /C --axis x
        object align /A /B /C --axis y --to max",
    );
    let mut batch = project.batch();
    let offsets = ["/A", "/B", "/C"].map(|it| batch.field(it, "Widget.offset"));
    assert_eq!(offsets, [json!([100, 10]), json!([40, -330]), json!([0, -650])]);
    for (other, axis, cause) in
        [("/Crate", "x", "not a widget"), ("/Row/D", "x", "Layout"), ("/B", "z", "X and Y")]
    {
        batch.refuses("object.align", json!({"objects": ["/A", other], "axis": axis}), &[cause]);
    }
}
