//! Commands from outside, to an editor that has the project open.
#![cfg(unix)]

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    os::unix::{fs::PermissionsExt, net::UnixStream},
    path::Path,
};

use diorama_editor::ApplicationStateMachine::{Debugging, Editing};
use serde_json::{Value, json};

use super::new_steps;
use crate::support::{Client, MAIN, Run, Sandbox, assert_mentions, program, repository};

fn connect(project: &Sandbox) -> UnixStream {
    UnixStream::connect(project.read(".diorama/socket")).unwrap()
}

#[test]
fn a_command_shows_in_the_editor_and_joins_its_history_under_a_long_and_odd_path() {
    let project = Sandbox::new(&format!("Új Mappa (6) {}", "long ".repeat(30).trim()), "empty");
    let (saved, mut gui) = (project.read(MAIN), project.gui());
    gui.meanwhile(|| project.json("object create Crate"));
    assert!(gui.names() == ["Crate"] && gui.shows("Create Crate") && project.read(MAIN) == saved);
    gui.meanwhile(|| project.diorama("object delete /Nothing").exits(1, &["no object"]));
    gui.press("Ctrl+Z");
    assert!(gui.names().is_empty());

    let folder = Path::new(&project.read(".diorama/socket")).parent().unwrap().to_owned();
    assert_eq!(folder.metadata().unwrap().permissions().mode() & 0o777, 0o700);
    drop(gui);
    assert!(!folder.exists());
}

#[test]
fn a_hidden_editor_answers_and_a_command_waits_for_the_end_of_a_drag() {
    let project = Sandbox::of_cubes(&[("/Near", [0.0; 3])]);
    let mut gui = project.gui();
    std::thread::scope(|scope| {
        let command = scope.spawn(|| project.json("selection set /Near"));
        while !command.is_finished() {
            gui.harness.state_mut().serve();
        }
    });
    assert_eq!(gui.selected(), ["Near"]);

    let before = gui.steps();
    gui.start_drag(gui.on_screen([2.0, 0.0, 0.0]), gui.on_screen([4.0, 0.0, 0.0]));
    writeln!(connect(&project), r#"{{"method":"object.create","params":{{"name":"Late"}}}}"#).unwrap();
    (0..20).for_each(|_| gui.settle());
    assert_eq!(gui.names(), ["Near"]);
    gui.let_go();
    gui.wait_for("Late");
    assert_eq!(new_steps(&gui, &before), ["Move Near", "Create Late"]);
}

#[test]
fn each_connection_has_its_own_scene_and_its_own_working_directory() {
    let project = Sandbox::starter();
    let mut gui = project.gui();
    gui.meanwhile(|| {
        let mut batch = project.batch();
        batch.call("scene.new", json!({"path": "scenes/cellar.scene.json"}));
        batch.create("/Barrel", json!({}));
        assert_eq!(project.json("scene stats")["objects"], 4);
        assert_eq!(batch.names(), ["Barrel"]);
        batch.refuses("object.get", json!({"object": "/Crate"}), &["no object"]);
        batch.finish().exits(1, &[]);
    });
    assert!(gui.names().contains(&"Crate") && gui.shows("scenes/cellar.scene.json"));

    let picture = |name: &str| {
        let mut command = project.command(program("diorama"));
        Run::of(command.current_dir(project.root.join("scenes")).args(["editor", "screenshot", name]))
            .succeeds();
        image::open(project.root.join("scenes").join(name)).unwrap()
    };
    gui.meanwhile(|| {
        let first = picture("first.png");
        assert_eq!(picture("again.png"), first);
        project.json("editor camera --eye 0,9,1 --target 0,0,0");
        assert_ne!(picture("moved.png"), first);
        project.json("editor show scenes/cellar.scene.json");
    });
    assert!(gui.on_screen([0.0; 3]).distance(gui.rect("Pane 1").center()) > 1.0 && gui.names() == ["Barrel"]);
}

#[test]
fn slow_requests_are_answered_once_and_in_order_alone_or_in_an_array() {
    let project = Sandbox::starter();
    project.write_triangle("../sail.gltf", [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    let mut gui = project.gui();
    let request =
        |id: u32, method: &str, params: Value| json!({"id": id, "method": method, "params": params});
    let import = |id, name: &str| request(id, "asset.import", json!({"source": project.outside(name)}));
    let lines = [
        request(1, "scene.stats", json!({})),
        import(2, "sail.gltf"),
        request(3, "asset.place", json!({"path": "assets/sail.gltf"})),
        import(4, "gone.gltf"),
        json!([request(5, "navigation.bake", json!({})), import(6, "sail.gltf")]),
        json!({"method": "asset.export", "params": {"out": project.outside("all.glb")}}),
        request(7, "connection.status", json!({})),
    ];
    let replies: Vec<Value> = gui.meanwhile(|| {
        let mut stream = connect(&project);
        stream.write_all(lines.map(|line| format!("{line}\n")).concat().as_bytes()).unwrap();
        BufReader::new(stream)
            .lines()
            .take(6)
            .map(|line| serde_json::from_str(&line.unwrap()).unwrap())
            .collect()
    });
    assert_eq!(json!(replies.iter().map(|it| &it["id"]).collect::<Vec<_>>()), json!([1, 2, 3, 4, null, 7]));
    assert_eq!([&replies[1]["result"]["path"], &replies[4][1]["result"]["path"]], ["assets/sail.gltf"; 2]);
    assert_mentions(replies[3]["error"]["message"].as_str().unwrap(), &["gone.gltf"]);
    assert_eq!(replies[5]["result"]["failures"], 1);
    assert!(project.outside("all.glb").is_file() && gui.names().contains(&"sail") && !gui.shows("Exporting"));
}

#[test]
fn a_source_in_the_project_is_not_taken_for_one_in_the_working_directory() {
    let project = Sandbox::starter();
    let mut gui = project.gui();
    gui.meanwhile(|| assert_eq!(project.json("effect add builtin:vignette")["name"], "vignette"));
}

#[test]
fn a_game_that_a_client_starts_goes_by_its_steps_as_it_would_with_no_editor() {
    let project = Sandbox::starter();
    let play = || {
        let mut batch = project.batch();
        batch.ask("play.start");
        batch.call("play.step", json!({"steps": 40}));
        batch.world_position("/Crate")
    };
    let (headless, mut gui) = (play(), project.gui());
    assert_eq!(gui.meanwhile(play), headless);
    assert_eq!((gui.editor().state(), gui.position("Crate")), (Debugging, headless));
    gui.meanwhile(|| project.json("play stop"));
    assert_eq!(gui.editor().state(), Editing);
}

#[test]
fn a_subscriber_hears_of_edits_and_of_the_selection() {
    let project = Sandbox::of_cubes(&[("/Near", [0.0; 3])]);
    let mut gui = project.gui();
    let (id, mut stream) = (gui.scene().id(gui.object("Near")).to_string(), connect(&project));
    writeln!(stream, r#"{{"id":1,"method":"connection.subscribe"}}"#).unwrap();
    let mut lines =
        BufReader::new(stream).lines().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    assert_eq!(gui.meanwhile(|| lines.next()).unwrap()["result"], json!({}));
    gui.click("Near");
    gui.press("PageUp Delete");
    let heard: Vec<Value> =
        gui.meanwhile(|| lines.take(3).map(|mut message| message["params"].take()).collect());
    let change = |changed: &[&str], deleted: &[&str]| json!({"scene": MAIN, "created": [], "changed": changed, "deleted": deleted});
    assert_eq!(heard, [json!({"ids": [id]}), change(&[&id], &[]), change(&[], &[&id])]);
}

#[test]
fn slow_dead_and_garbled_clients_harm_nobody_else() {
    let project = Sandbox::starter();
    let mut gui = project.gui();
    let (mut deaf, mut halfway, mut garbled) = (connect(&project), connect(&project), connect(&project));
    halfway.write_all(br#"{"id":1,"meth"#).unwrap();
    writeln!(connect(&project), r#"{{"id":1,"method":"object.list"}}"#).unwrap();
    // Far more replies than a socket holds, and it reads none of them.
    deaf.write_all(r#"{"id":1,"method":"object.get","params":{"object":"/Crate"}}"#.lines().flat_map(|it| [it, "\n"]).collect::<String>().repeat(1500).as_bytes()).unwrap();
    gui.meanwhile(|| {
        garbled
            .write_all(
                &[
                    b"\xff\x00\n".as_slice(),
                    &vec![b' '; (64 << 20) + 1],
                    b"\n{\"id\":7,\"method\":\"scene.stats\"}\n",
                ]
                .concat(),
            )
            .unwrap();
        let replies: Vec<String> = BufReader::new(&garbled).lines().take(3).map(Result::unwrap).collect();
        assert_mentions(&replies.join("\n"), &["-32700", "at most 64 MiB", "\"objects\":4"]);
        project.json("object create Fine");
    });
    assert!(gui.names().contains(&"Fine"));
}

#[test]
fn a_stale_address_or_that_of_a_copied_project_is_not_used() {
    let (open, copy) = (Sandbox::starter(), Sandbox::empty());
    let mut gui = open.gui();
    copy.write(".diorama/socket", open.read(".diorama/socket"));
    copy.write(".diorama/lock", "editor");
    gui.meanwhile(|| copy.json("object create Mine"));
    assert!(copy.read(MAIN).contains("Mine") && !gui.names().contains(&"Mine"));
    copy.diorama("selection get").exits(1, &["open in the editor"]);

    drop(copy.gui());
    gui.meanwhile(|| open.json("object create Still"));
    assert!(gui.names().contains(&"Still"));
}

/// Panels, tools and actions are handed the project only to read. This holds that none of them goes round that.
#[test]
fn nothing_in_the_window_but_a_command_can_change_a_document() {
    let source = repository().join("editor/src");
    let parts = ["actions", "chrome", "design", "dialogs", "forms", "panels", "tools", "viewport"];
    let files = parts.iter().flat_map(|part| {
        crate::support::files_under(&source.join(part)).into_iter().map(move |file| format!("{part}/{file}"))
    });
    let mut count = 0;
    for file in files.inspect(|_| count += 1) {
        let text = fs::read_to_string(source.join(&file)).unwrap();
        for way in ["&mut Workspace", "Workspace::open", "&mut Scene", "fs::", "write_atomically", "unsafe"] {
            assert!(!text.contains(way), "{file} has {way}");
        }
    }
    assert!(count > 50);
    let context = fs::read_to_string(source.join("session/context.rs")).unwrap();
    assert_mentions(&context, &["workspace: &'a Workspace", "scene: &'a Scene"]);
}
