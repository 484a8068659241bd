use diorama_components::{Tiled, Tilemap};
use serde_json::{Value, json};

use crate::support::{Client, Sandbox, assert_near, corpus};

#[test]
fn every_tiled_map_of_the_corpus_gives_its_counts_of_cells_and_objects() {
    let expected: Value =
        serde_json::from_slice(&std::fs::read(corpus().join("expected.json")).unwrap()).unwrap();
    let maps = expected["tiled"].as_object().unwrap();
    assert!(maps.len() > 20);
    for (file, counts) in maps {
        let project = Sandbox::empty();
        let mut batch = project.batch();
        let path = batch.call("asset.import", json!({"source": corpus().join(file)}))["path"].take();
        batch.call("asset.place", json!({"path": path}));
        batch.ask("scene.save");
        batch.finish().succeeds();

        let mut editor = project.editor();
        editor.open_scene(crate::support::MAIN);
        let scene = editor.shown_scene().unwrap();
        let layers = scene.iter::<Tilemap>().map(|(object, _)| scene.bulk(object).layer("tiles"));
        let cells = layers
            .flat_map(|layer| layer.chunks())
            .flat_map(|(_, chunk)| chunk.cells())
            .filter(|(_, cell)| *cell != 0)
            .count();
        let objects = scene.iter::<Tiled>().filter(|(_, tie)| tie.part.starts_with("object ")).count();
        assert_eq!(json!([cells, objects]), json!([counts["non_empty_cells"], counts["objects"]]), "{file}");
    }
}

/// As Tiled saves it on Windows.
fn write_map(project: &Sandbox, cells: &str, objects: &str) {
    let map = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<map orientation="orthogonal" width="3" height="1" tilewidth="16" tileheight="16">
 <tileset firstgid="1" name="a" tilewidth="16" tileheight="16"><image source="a.png" width="32" height="16"/></tileset>
 <layer id="1" name="Floor" width="3" height="1" mode="multiply"><data encoding="csv">{cells}</data></layer>
 <objectgroup id="2" name="Things">{objects}</objectgroup>
</map>"#
    );
    project.write("../maps/cave.tmx", format!("\u{feff}{map}").replace('\n', "\r\n"));
    project.write_tiles("../maps/a.png", [32, 16], 0);
}

#[test]
fn importing_again_updates_the_map_in_one_step_and_keeps_what_was_added() {
    let project = Sandbox::empty();
    let door = r#"<object id="1" name="Door" x="16" y="0"><properties><property name="key" type="int" value="7"/></properties></object>"#;
    write_map(
        &project,
        "1,2,0",
        &format!(r#"{door}<object id="2" name="Pit" x="32" y="16" width="8" height="8"/>"#),
    );
    let (mut batch, import) = (project.batch(), json!({"source": project.outside("maps/cave.tmx")}));
    let path = batch.call("asset.import", import.clone())["path"].take();
    batch.call("asset.place", json!({"path": path}));
    assert!(batch.event_codes().contains(&"assets.incomplete".into()));
    assert_eq!(batch.field("/cave/Things/Door", "Tiled.properties"), json!({"key": 7}));
    batch.call("component.add", json!({"object": "/cave/Things/Door", "component": "Light"}));
    batch.create("/cave/Things/Pit/Torch", json!({}));
    let (door_id, before) = (batch.get("/cave/Things/Door")["id"].take(), batch.everything());

    write_map(
        &project,
        "2,0,1",
        &format!(
            r#"{}<object id="3" name="Chest" gid="2" x="0" y="16" width="16" height="16"/>"#,
            door.replace("16", "48")
        ),
    );
    assert_eq!(batch.call("asset.import", import)["path"], path);
    assert_eq!(
        batch.call("tile.get", json!({"object": "/cave/Floor", "from": [0, 0], "to": [2, 0]}))["tiles"],
        json!([1, -1, 0])
    );
    assert_eq!(batch.get("/cave/Things/Door")["id"], door_id);
    assert_near(batch.world_position("/cave/Things/Door"), [3.0, 0.0, 0.0]);
    assert_eq!(batch.field("/cave/Things/Door", "Light.kind"), "point");
    assert_near(batch.world_position("/cave/Things/Torch"), [2.0, -1.0, 0.0]);
    assert!(batch.names().contains(&"Chest".into()) && !batch.names().contains(&"Pit".into()));
    batch.ask("history.undo");
    assert!(batch.everything() == before);
    batch.ask("scene.save");
    batch.finish().succeeds();
    assert_eq!(project.json("game export ../out")["warnings"], json!([]));
}

#[test]
fn a_map_that_cannot_be_read_is_refused_by_name_and_no_damage_crashes() {
    let project = Sandbox::empty();
    write_map(&project, "1,2,0", r#"<object id="1" gid="2" x="0" y="16" width="16" height="16"/>"#);
    let (whole, mut batch) = (project.read("../maps/cave.tmx"), project.batch());
    let import = json!({"source": project.outside("maps/cave.tmx")});
    let faults = [
        ("1,2,0", "1,2", "Floor"),
        ("csv", "morse", "morse"),
        ("</map>", "", "cave.tmx"),
        ("\"3\" height=\"1\" mode", "\"99999\" height=\"99999\" mode", "cave.tmx"),
    ];
    for (old, new, cause) in faults {
        project.write("../maps/cave.tmx", whole.replace(old, new));
        batch.refuses("asset.import", import.clone(), &["cave.tmx", cause]);
    }

    // Each attribute in turn gets each of these values.
    let (pieces, mut outcomes) = (Vec::from_iter(whole.split('"')), [0; 2]);
    project.write_tiles("assets/a.png", [32, 16], 0);
    for (index, value) in (5..pieces.len())
        .step_by(2)
        .flat_map(|index| ["0", "-1", "4294967295", "1e39"].map(|value| (index, value)))
    {
        let mut damaged = pieces.clone();
        damaged[index] = value;
        project.write("assets/damaged.tmx", damaged.join("\""));
        outcomes[usize::from(batch.request("asset.place", json!({"path": "assets/damaged.tmx"})).is_ok())] +=
            1;
    }
    assert!(outcomes[0] > 0 && outcomes[1] > 0, "{outcomes:?}");
    batch.call("view.render", json!({"out": project.outside("all.png"), "width": 64, "height": 64}));
}

#[test]
fn a_sheet_keeps_what_was_added_to_it_when_it_or_its_map_is_renamed() {
    let own = "assets/cave.tmx.a.sheet.json";
    for (from, to, sheet) in [
        (own, "assets/ground.sheet.json", "assets/ground.sheet.json"),
        ("assets/cave.tmx", "assets/pit.tmx", own),
    ] {
        let project = Sandbox::empty();
        write_map(&project, "1,2,0", "");
        project.json("asset import ../maps/cave.tmx");
        project.json("asset place assets/cave.tmx");
        project.json(&format!(r#"asset set {own} {{"tiles":{{"1":{{"collision":"solid"}}}}}}"#));
        project.json(&format!("asset move {from} {to}"));
        assert_eq!(project.json("tiled update")["maps"], 1);
        assert_eq!(project.batch().field("/cave/Floor", "Tilemap.tilesets"), json!([sheet]));
        assert!(project.read(sheet).contains("solid"));
    }
}
