//! Many edits as one undo step, from a script or a transaction; and what the command line says of itself.

use serde_json::json;

use crate::support::{Client, MAIN, Sandbox, assert_mentions};

const FENCE: &str = r#"
local fence = diorama.object.create { name = "Fence" }.id
for post = 1, arguments.posts or 2 do
    diorama.object.create {
        name = `Post {post}`, parent = fence,
        components = { Model = {}, Transform = { position = { post * 2, math.random(), 0 } } },
    }
end
for _, id in selection do diorama.object.set { object = id, tag = "fenced" } end
print("posts:", diorama.object.list { parent = fence }.total)
"#;

#[test]
fn a_script_is_one_undo_step_and_gives_the_same_layout_each_time() {
    let project = Sandbox::empty();
    let before = project.read(MAIN);
    project.write("fence.luau", format!("\u{feff}{}", FENCE.replace('\n', "\r\n")));
    let last_post = || {
        assert_eq!(project.diorama("run fence.luau posts=3").succeeds().stdout, "posts:\t3\n");
        let position = project.batch().world_position("/Fence/Post 3");
        assert_eq!(project.json("history undo")["label"], "Run fence.luau");
        position
    };
    let first = last_post();
    assert!(first.x == 6.0 && first.y > 0.0 && first == last_post());
    assert_eq!(project.read(MAIN), before);
}

#[test]
fn a_script_that_fails_names_its_line_and_changes_nothing() {
    let project = Sandbox::empty();
    let before = project.read(MAIN);
    let faults = [
        (
            "diorama.object.delete { objects = { '/Nothing' } }",
            "bad.luau:2: object.delete: there is no object",
        ),
        ("local = 1", "bad.luau:2"),
        ("diorama.view.render { out = 'x.png' }", "cannot be part of one step"),
        ("diorama.scene.save()", "cannot be part of one step"),
        ("require('./other')", "bad.luau:2"),
        ("local t = {} while true do table.insert(t, buffer.create(1e8)) end", "256 MiB"),
    ];
    for (line, message) in faults {
        project.write("bad.luau", format!("diorama.object.create {{}}\n{line}"));
        project.diorama("run bad.luau").exits(1, &[message]);
        assert_eq!(project.read(MAIN), before);
    }
}

#[test]
fn a_script_can_use_every_level_tool() {
    let project = Sandbox::empty();
    let before = project.read(MAIN);
    project.write(
        "hill.luau",
        r#"
local hill = diorama.terrain.create { cells = 32 }.id
diorama.terrain.sculpt { object = hill, points = { { 0, 0, 0 } }, mode = "flatten", height = 3, strength = 1 }
diorama.brush.create { from = { 0, 3, 0 }, to = { 2, 5, 2 }, name = "Hut" }
diorama.spline.create { points = { { 0, 0, 0 }, { 8, 0, 8 } }, kind = "road" }
print(diorama.navigation.bake().triangles > 0, diorama.brush.info { object = "/Hut" } ~= nil)
"#,
    );
    assert_eq!(project.diorama("run hill.luau").succeeds().stdout, "true\ttrue\n");
    assert_mentions(&project.read(MAIN), &["\"Terrain\"", "\"Brush\"", "\"SplineSweep\""]);
    assert_eq!(project.json("history undo")["label"], "Run hill.luau");
    assert_eq!(project.read(MAIN), before);
}

#[test]
fn changes_to_one_file_in_one_step_add_up() {
    const STONE: &str = "assets/stone.material.json";
    const CLIP: &str = "assets/open.clip.json";
    let project = Sandbox::starter();
    let mut batch = project.batch();
    batch.call("asset.new_material", json!({"path": STONE}));
    let plain = project.read(STONE);
    let request = |method: &str, parameters| json!({"method": method, "params": parameters});
    let set = |values| request("asset.set", json!({"path": STONE, "values": values}));
    let new_clip = |object: &str| request("timeline.new", json!({"object": object, "path": CLIP}));
    let key =
        |time: f32| request("timeline.key", json!({"object": "/Crate", "time": time, "field": "active"}));

    let twice = json!({"requests": [new_clip("/Crate"), key(0.5), new_clip("/Floor")]});
    batch.refuses("history.transaction", twice, &["request 3", CLIP, "written already"]);
    let requests = [
        set(json!({"roughness": 0.125})),
        new_clip("/Crate"),
        key(0.5),
        set(json!({"metallic": 0.75})),
        key(1.25),
    ];
    batch.call("history.transaction", json!({"requests": requests}));
    assert_mentions(&project.read(STONE), &["0.125", "0.75"]);
    assert_mentions(&project.read(CLIP), &["0.5", "1.25"]);

    batch.ask("history.undo");
    assert!(project.read(STONE) == plain && !project.root.join(CLIP).exists());
}

#[test]
fn the_paths_that_follow_the_working_directory_are_those_whose_help_says_so() {
    let (mut marked, mut unmarked) = (0, 0);
    for command in diorama_editor::cli::commands() {
        for field in command.parameters.fields() {
            let is_said = field.doc.contains("the working directory");
            assert_eq!(field.outside, is_said, "{} of {}", field.name, command.name);
            marked += usize::from(field.outside);
            unmarked += usize::from(!field.outside && field.name == "source");
        }
    }
    assert!(marked > 0 && unmarked > 0);
}

#[test]
fn the_palette_runs_a_projects_script_on_the_selection() {
    let project = Sandbox::starter();
    project.write("tools/fence.edit.luau", FENCE);
    let mut gui = diorama_tests::Gui::open(&project.root, &project.outside("user"));
    gui.click("Crate");
    gui.run("Run fence");
    assert!(
        gui.names().contains(&"Post 2")
            && gui.scene().tag(gui.object("Crate")) == "fenced"
            && gui.shows("posts:")
    );
    gui.press("Ctrl+Z");
    assert_eq!(gui.scene().len(), 4);
}

#[test]
fn a_transaction_happens_whole_or_not_at_all() {
    let project = Sandbox::empty();
    let mut batch = project.batch();
    let create = |name: &str, parent: Option<&str>| json!({"method": "object.create", "params": {"name": name, "parent": parent}});
    let broken = json!({"requests": [create("A", None), create("B", Some("/Nothing"))]});
    batch.refuses("history.transaction", broken, &["request 2 (object.create)"]);
    assert!(batch.names().is_empty());

    let made = batch.call(
        "history.transaction",
        json!({"requests": [create("A", None), create("B", Some("/A"))], "label": "Two"}),
    );
    assert_eq!(made["results"][1]["id"], batch.get("/A/B")["id"]);
    assert!(batch.ask("history.undo")["label"] == "Two" && batch.names().is_empty());
}

#[test]
fn the_schema_completions_and_help_come_from_the_table() {
    let project = Sandbox::empty();
    let schema = project.diorama("schema").succeeds().json();
    assert_eq!(schema["protocol_version"], 1);
    assert_eq!(schema["commands"].as_object().unwrap().len(), diorama_editor::cli::commands().len());
    assert_eq!(schema["commands"]["object.delete"]["required"], json!(["objects"]));
    assert_eq!(schema["components"]["Light"]["properties"]["range"]["unit"], "m");
    assert_mentions(&project.diorama("completions bash").succeeds().stdout, &["reparent", "--name-contains"]);
    for level in ["", "object", "object array", "run", "merge"] {
        assert_mentions(&project.diorama(&format!("{level} --help")).succeeds().stdout, &["Example"]);
    }
}
