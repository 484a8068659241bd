//! Runs what the manual shows, and follows its links.

use std::{fs, path::Path};

use serde_json::json;

use crate::support::{Client, Run, Sandbox, assert_mentions, files_under, program, repository};

/// What a page's commands take for granted, beyond [`furnish`].
const BEFORE: &[(&str, &str)] = &[
    (
        "files.md",
        "mkdir assets/city; cp assets/brick.png assets/city; diorama asset export assets/new.glb; diorama object create Old Model.source=assets/old.glb",
    ),
    ("mods.md", "diorama new ../other"),
    ("saving-and-git.md", "git init -q; git add .; git commit -qm start"),
];
/// Their exit code tells what they found, or they need a real merge.
const MAY_FAIL: [&str; 3] = ["diorama asset broken", "diorama conflict resolve", "git commit"];

fn pages() -> impl Iterator<Item = (String, String)> {
    let names = files_under(&repository().join("docs")).into_iter().filter(|name| name.ends_with(".md"));
    names
        .map(|name| (fs::read_to_string(repository().join("docs").join(&name)).unwrap(), name))
        .map(|(a, b)| (b, a))
}

/// Each with its language.
fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
}

fn shell(project: &Sandbox, script: &str) -> Run {
    let path =
        format!("{}:{}", program("diorama").parent().unwrap().display(), std::env::var("PATH").unwrap());
    let mut shell = project.command("bash");
    Run::of(shell.args(["-ec", script]).env("PATH", path).env("HOME", project.outside("")))
}

/// The starter template, with the objects and files that examples name.
fn furnish() -> Sandbox {
    let (project, triangle) = (
        Sandbox::starter(),
        "facet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 1 0\nendloop\nendfacet",
    );
    project.write("../gitconfig", "[user]\nname = Tester\nemail = tester@example.invalid");
    project.write("assets/tower.stl", format!("solid t\n{triangle}\nendsolid t\n"));
    project.write("../Downloads/crate.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    project.write(
        "../maps/castle.map",
        fs::read(repository().join("tests/fixtures/first/assets/room.map")).unwrap(),
    );
    project.write_triangle("../kit/wall.gltf", [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    for name in ["assets/tiles.png", "assets/brick.png", "assets/logo.png", "../sky.png"] {
        image::RgbImage::new(64, 64).save(project.root.join(name)).unwrap();
    }
    let mut batch = project.batch();
    ["/Wall", "/Truck", "/Door", "/Plate", "/Lamp"]
        .into_iter()
        .for_each(|path| drop(batch.cube(path, [9.0, 0.0, 9.0])));
    batch.create("/Lamp/Bulb", json!({ "Light": {} }));
    batch.finish().succeeds();
    project
}

/// A fragment gets the table that its first function is in.
fn play_script(project: &Sandbox, page: &str, script: &str) {
    let table = script.split("function ").nth(1).and_then(|rest| rest.split(':').next()).unwrap_or("Script");
    let is_whole = script.lines().any(|line| line.starts_with("return "));
    project.write(
        "example.luau",
        if is_whole { script.into() } else { format!("local {table} = {{}}\n{script}\nreturn {table}") },
    );
    let mut batch = project.batch();
    let components = match page {
        "html-interfaces.md" => json!({ "Widget": {}, "WebPage": { "source": "ui/hud.html" } }),
        "turns.md" => json!({ "Turns": {} }),
        _ => json!({ "NavAgent": {}, "Widget": {} }),
    };
    let object = batch.create("/Example", components);
    batch.call("script.attach", json!({ "object": object, "path": "example.luau" }));
    batch.ask("play.start");
    batch.call("play.step", json!({ "steps": 5 }));
    assert_eq!(batch.call("diagnostics.list", json!({ "level": "error" }))["events"], json!([]), "{script}");
}

#[test]
fn every_command_and_script_in_the_manual_runs() {
    let (mut commands, mut scripts, mut failures) = (0, 0, Vec::new());
    for (name, page) in pages().filter(|(_, page)| page.contains("\n```")) {
        let project = furnish();
        BEFORE.iter().filter(|it| it.0 == name).for_each(|it| drop(shell(&project, it.1).succeeds()));
        let mut editor = (name == "automation.md").then(|| project.gui());
        let mut run = |script: &str| {
            let run = match &mut editor {
                Some(gui) => gui.meanwhile(|| shell(&project, script)),
                None => shell(&project, script),
            };
            failures.extend((run.code != Some(0)).then(|| format!("{name}:\n{script}\n{}", run.stderr)));
        };
        for (language, text) in blocks(&page) {
            match language {
                "" | "sh" if text.starts_with("diorama ") => {
                    commands += text.lines().count();
                    let tolerate = |line: &str| {
                        MAY_FAIL
                            .iter()
                            .any(|it| line.starts_with(it))
                            .then(|| format!("({line}\n) || [ $? = 1 ]"))
                    };
                    run(&text
                        .lines()
                        .map(|line| tolerate(line).unwrap_or(line.into()) + "\n")
                        .collect::<String>());
                }
                "" if text.starts_with("{\"id\"") => run(&format!("diorama batch <<'END'\n{text}\nEND")),
                "wgsl" => {
                    project.write("assets/rim.wgsl", text);
                    run("diorama check");
                }
                "lua" | "luau" if name == "automation.md" => {
                    project.write("example.edit.luau", text);
                    run("diorama run example.edit.luau");
                }
                "lua" if name == "mods.md" => {
                    project.write("mods/Ada.Fences/main.luau", text);
                    run(
                        "diorama mod enable Ada.Fences; diorama mod run Ada.Fences add; diorama object get /Post",
                    );
                }
                "rust" if name == "native-scripts.md" => {
                    project.write("scripts/spin.rs", text);
                    run("diorama script build");
                }
                "lua" | "luau" => {
                    play_script(&project, &name, text);
                    scripts += 1;
                }
                _ => {}
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
    assert!(commands > 50 && scripts > 2, "{commands} and {scripts}");
}

#[test]
fn the_manual_inside_the_editor_has_every_page_picture_and_heading_that_it_links_to() {
    let project = Sandbox::empty();
    project.diorama("manual ../manual").succeeds();
    let (folder, mut broken) = (project.outside("manual"), Vec::new());
    let read = |name: &str| {
        fs::read(folder.join(name)).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    };
    for (name, _) in pages() {
        let name = Path::new(&name).with_extension("html").to_string_lossy().into_owned();
        let html = read(&name).unwrap();
        let targets = [" href=\"", " src=\""].into_iter().flat_map(|key| html.split(key).skip(1));
        for target in targets.filter_map(|rest| rest.split('"').next()).filter(|it| !it.contains("://")) {
            let (file, heading) = target.split_once('#').unwrap_or((target, ""));
            let found = read(if file.is_empty() { &name } else { file });
            if !found.is_some_and(|page| heading.is_empty() || page.contains(&format!("id=\"{heading}\""))) {
                broken.push(format!("{name}: {target}"));
            }
        }
    }
    assert_eq!(broken, [""; 0]);
    assert_mentions(&read("licences.txt").unwrap(), &["egui", "Permission is hereby granted"]);
    assert_mentions(&project.diorama("manual --man").succeeds().stdout, &[".TH diorama 1", "object"]);
}
