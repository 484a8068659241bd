use diorama_components::{Brush, BrushRole, Entity};
use diorama_import::quake;

use super::*;
use crate::support::{Run, Sandbox, assert_mentions, assert_near, corpus, files_under};

/// A cube of 64 units whose west face is at `x`, on eight lines. `axes` makes it Valve 220.
fn cube(x: i32, texture: &str, axes: bool) -> String {
    let (east, mut text) = (x + 64, "{\n".to_owned());
    for (points, u, v) in [
        (format!("( {x} 0 0 ) ( {x} 1 0 ) ( {x} 0 1 )"), "0 1 0", "0 0 -1"),
        (format!("( {east} 0 0 ) ( {east} 0 1 ) ( {east} 1 0 )"), "0 1 0", "0 0 -1"),
        ("( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 )".into(), "1 0 0", "0 0 -1"),
        ("( 0 64 0 ) ( 1 64 0 ) ( 0 64 1 )".into(), "1 0 0", "0 0 -1"),
        ("( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 )".into(), "1 0 0", "0 -1 0"),
        ("( 0 0 64 ) ( 0 1 64 ) ( 1 0 64 )".into(), "1 0 0", "0 -1 0"),
    ] {
        let alignment = if axes { format!("[ {u} 0 ] [ {v} 0 ]") } else { "0 0".into() };
        text += &format!("{points} {texture} {alignment} 0 1 1\n");
    }
    text + "}\n"
}

fn entity(properties: &[(&str, &str)], brushes: &str) -> String {
    let lines: String = properties.iter().map(|(key, value)| format!("\"{key}\" \"{value}\"\n")).collect();
    format!("{{\n{lines}{brushes}}}\n")
}

/// Textures of 16 × 16 in colour 1, which is red.
fn wad(version: u8, names: &[&str]) -> Vec<u8> {
    let mut palette = vec![0; 768];
    palette[3] = 255;
    let header = [16, 16, 40, 296, 360, 376].map(u32::to_le_bytes).concat();
    let texture = [&[0; 16][..], &header, &[1; 340], &[0, 1], &palette].concat();
    let lumps =
        names.iter().map(|name| (*name, &texture)).chain((version == 2).then_some(("PALETTE", &palette)));
    let (mut data, mut directory) = (Vec::new(), Vec::new());
    for (name, lump) in lumps {
        directory.extend(
            [12 + data.len(), lump.len(), lump.len(), 0x44].map(|it| (it as u32).to_le_bytes()).concat(),
        );
        directory.extend(name.bytes().chain([0; 16]).take(16));
        data.extend(lump);
    }
    let counts = [directory.len() / 32, 12 + data.len()].map(|it| (it as u32).to_le_bytes()).concat();
    [&[b'W', b'A', b'D', b'0' + version][..], &counts, &data, &directory].concat()
}

/// Imports a map from outside the project, and places it.
fn place(project: &Sandbox, editor: &mut Workspace, text: impl AsRef<[u8]>) -> Value {
    std::fs::write(project.outside("m.map"), text).unwrap();
    editor.call("asset.import", json!({"source": project.outside("m.map")}));
    let path = files_under(&project.root).into_iter().find(|it| it.ends_with("m.map"));
    editor.call("map.place", json!({ "path": path }))
}

#[test]
fn odd_texture_names_load_from_wads_and_folders_in_both_formats_as_windows_saves_them() {
    for is_valve in [false, true] {
        let project = Sandbox::empty();
        std::fs::write(project.outside("old.wad"), wad(2, &["{fence"])).unwrap();
        std::fs::write(project.outside("new.wad"), wad(3, &["666"])).unwrap();
        std::fs::create_dir(project.outside("textures")).unwrap();
        let red = image::RgbaImage::from_pixel(16, 16, image::Rgba([255, 0, 0, 255]));
        red.save(project.outside("textures/old brick.png")).unwrap();
        let brushes =
            [(0, "{fence"), (64, "666"), (128, "\"old brick\"")].map(|(x, name)| cube(x, name, is_valve));
        let text =
            entity(&[("classname", "worldspawn"), ("wad", r"C:\quake\old.wad;new.wad")], &brushes.concat());

        let mut editor = project.editor();
        let placed =
            place(&project, &mut editor, format!("\u{feff}// Game: Quake\n{text}").replace('\n', "\r\n"));
        assert_eq!((&placed["brushes"], &placed["warnings"]), (&json!(3), &json!([])));
        assert_about(volume(&mut editor, "/m"), 24.0, 1e-4);
        for (_, brush) in scene(&mut editor).iter::<Brush>() {
            let file = project.root.join(brush.material.as_ref().unwrap().as_str());
            assert!(image::open(file).unwrap().to_rgba8() == red);
            assert!(brush.faces.values().all(|face| face.scale.abs().abs_diff_eq([0.5; 2].into(), 1e-9)));
        }
    }
}

#[test]
fn a_degenerate_brush_and_a_missing_texture_are_reported_and_the_rest_loads() {
    let project = Sandbox::empty();
    let flat =
        cube(0, "wall", false).replace("( 64 0 0 ) ( 64 0 1 ) ( 64 1 0 )", "( 0 0 0 ) ( 0 0 1 ) ( 0 1 0 )");
    let brushes = [cube(0, "wall", false), flat, cube(128, "wall", false)].concat();
    let mut editor = project.editor();
    let placed =
        place(&project, &mut editor, entity(&[("classname", "worldspawn"), ("wad", "gone.wad")], &brushes));
    assert_eq!(placed["brushes"], 2);
    assert_mentions(&placed["warnings"].to_string(), &["line 12", "wall"]);
    assert_mentions(&editor.ask("diagnostics.list").to_string(), &["gone.wad"]);
    assert!(scene(&mut editor).iter::<Brush>().all(|(_, brush)| brush.material.is_none()));

    project.write("prose.map", "Dear diary");
    let error = editor.request("map.place", json!({"path": "prose.map"})).unwrap_err();
    assert_mentions(&error.message, &["prose.map", "line 1"]);
}

fn furnished() -> String {
    let tools =
        [(0, "wall"), (64, "clip"), (128, "sky1"), (192, "skip")].map(|(x, name)| cube(x, name, true));
    let group = [
        ("classname", "func_group"),
        ("_tb_type", "_tb_group"),
        ("_tb_name", "Tower"),
        ("_tb_id", "2"),
        ("_tb_layer", "1"),
    ];
    [
        entity(&[("classname", "worldspawn")], &tools.concat()),
        entity(
            &[
                ("classname", "func_group"),
                ("_tb_type", "_tb_layer"),
                ("_tb_name", "Upstairs"),
                ("_tb_id", "1"),
            ],
            "",
        ),
        entity(&group, &cube(256, "wall", false)),
        entity(&[("classname", "trigger_once"), ("target", "door")], &cube(320, "trigger", true)),
        entity(&[("classname", "light"), ("origin", "32 64 96"), ("_tb_group", "2")], ""),
        entity(&[("classname", "info_player_start"), ("origin", "32 32 88")], ""),
        entity(&[("classname", "monster_dog"), ("origin", "64 0 0"), ("health", "7")], ""),
    ]
    .concat()
}

#[test]
fn layers_groups_tool_textures_lights_the_player_and_prefabs_by_class_come_across() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    editor.cube("/Dog", [0.0; 3]);
    editor.call("prefab.create", json!({"object": "/Dog", "path": "dog.prefab.json"}));
    project.write("m.map", furnished());
    editor.call("map.place", json!({"path": "m.map", "classes": {"monster_dog": "dog.prefab.json"}}));

    assert_near(editor.world_position("/m/Upstairs/Tower/light"), [1.0, 3.0, -2.0]);
    assert!(editor.field("/m/Upstairs/Tower/light", "Light.range").is_number());
    assert_eq!(editor.field("/m/monster_dog", "Entity.properties")["health"], "7");
    assert!(editor.field("/m/monster_dog", "Model.source").is_string());
    let roles: Vec<_> = scene(&mut editor).iter::<Brush>().map(|(_, brush)| brush.role).collect();
    assert!(roles.contains(&BrushRole::Trigger) && roles.contains(&BrushRole::Barrier));
    assert_eq!(drawn(&mut editor, "/m", Detail::Full).len(), 24);
    let physics = physics(&mut editor);
    assert_eq!([3.0, 5.0, 11.0].map(|x| solid_height(&physics, x, -1.0).is_some()), [true, true, false]);

    editor.ask("play.start");
    editor.step(30);
    let player = editor.listed("id", json!({"component": "Player"})).remove(0);
    assert_about(editor.world_position(&player).distance(Vec3::new(1.0, 2.0, -1.0)), 0.0, 0.05);
}

#[test]
fn the_reader_survives_corruption() {
    let (whole, mut random, mut outcomes) = (furnished().into_bytes(), fastrand::Rng::with_seed(4), [0; 3]);
    let words =
        ["{", "}", "\"", "(", "]", "\n", " 1e308 ", " nan ", " -inf ", "//", "\0", "é", " 99999999999 ", "2"];
    for _ in 0..600 {
        let mut bytes = whole.clone();
        for _ in 0..random.u8(1..4) {
            let at = random.usize(..bytes.len());
            match random.u8(..8) {
                0 => bytes.truncate(at + 1),
                1 => drop(bytes.drain(at + 1..(at + random.usize(1..80)).min(bytes.len()))),
                2 | 3 => bytes[at] = random.u8(..),
                _ => drop(bytes.splice(at..at, random.choice(words).unwrap().bytes())),
            }
        }
        let options =
            quake::Options { units_per_metre: 32.0, textures: Default::default(), adds_player: true };
        let converted = quake::read(&bytes).map(|map| quake::convert(&map, "m", &options));
        outcomes[converted
            .map_or(0, |it| 1 + usize::from(it.warnings.iter().any(|it| it.starts_with("line"))))] += 1;
    }
    assert!(outcomes.iter().all(|&count| count > 3), "{outcomes:?}");
}

fn place_from_corpus(editor: &mut Workspace, name: &str) -> Value {
    let imported = editor.call("asset.import", json!({"source": corpus().join(name)}));
    editor.call("map.place", json!({"path": imported["path"]}))
}

#[test]
fn every_map_of_the_corpus_has_its_entities_and_brushes_and_can_be_baked() {
    let expected: Value =
        serde_json::from_slice(&std::fs::read(corpus().join("expected.json")).unwrap()).unwrap();
    for (name, expected) in expected["maps"].as_object().unwrap() {
        let project = Sandbox::empty();
        let mut editor = project.editor();
        let warnings = place_from_corpus(&mut editor, name)["warnings"].take();
        let scene = scene(&mut editor);
        let counts = json!([scene.iter::<Entity>().count(), scene.iter::<Brush>().count()]);
        assert_eq!(counts, json!([expected["entities"], expected["brushes"]]), "{name}: {warnings}");
        let has_textures = expected["textures"]
            .as_object()
            .unwrap()
            .iter()
            .all(|(name, file)| file.is_string() || name == "__TB_empty");
        assert_eq!(warnings == json!([]), has_textures, "{name}: {warnings}");
        let triangles = editor.ask("navigation.bake")["triangles"].as_u64().unwrap();
        assert!(triangles > 100 || expected["brushes"] == 1, "{name}: {triangles}");
    }
}

#[test]
fn the_player_walks_through_a_corpus_map_and_the_same_in_the_exported_game() {
    let project = Sandbox::empty();
    let mut editor = project.editor();
    place_from_corpus(&mut editor, "maps/librequake/lq_e1m2.map");
    editor.ask("scene.save");
    let player = editor.listed("id", json!({"component": "Player"})).remove(0);
    let start = editor.world_position(&player);
    editor.ask("play.start");
    editor.call("play.input", json!({"actions": {"move_forward": 1}}));
    editor.step(180);
    let walked = editor.world_position(&player) - start;
    assert!(walked.length() > 4.0 && walked.y.abs() < 5.0, "{walked}");
    editor.call("recording.save", json!({"path": "walk.replay.json"}));
    drop(editor);

    let game = project.json("game export ../out")["executable"].take();
    Run::of(project.command(game.as_str().unwrap()).args(["--headless", "--replay", "walk.replay.json"]))
        .succeeds();
}
