//! What holds after any sequence of commands. `DIORAMA_SEEDS=N` tries more sequences, and `A..B` only those.

mod requests;

use std::{collections::BTreeSet, ops::Range};

use diorama_scene::{
    Scene,
    text::{write_scene, write_whole},
};
use diorama_workspace::{DEFAULT_WAIT, Role, Workspace};
use serde_json::{Value, json};

use crate::support::{Client, MAIN, Sandbox, files_under};
use requests::{Dice, REQUESTS};

const COMMANDS_IN_A_SEQUENCE: usize = 60;

fn seeds() -> Range<u64> {
    let wanted = std::env::var("DIORAMA_SEEDS").unwrap_or("40".into());
    let (start, end) = wanted.split_once("..").unwrap_or(("0", &wanted));
    start.parse().unwrap()..end.parse().unwrap()
}

/// All that a person could tell apart.
#[derive(Clone)]
struct State {
    text: String,
    prefab_files: Vec<(String, String)>,
    objects: Vec<Value>,
}

fn scene(workspace: &Workspace) -> &Scene {
    workspace.shown_scene().unwrap()
}

impl State {
    fn of(workspace: &Workspace, project: &Sandbox) -> State {
        let scene = scene(workspace);
        scene.check_invariants().unwrap();
        let prefabs = files_under(&project.root.join("prefabs")).into_iter();
        State {
            text: write_whole(scene),
            prefab_files: prefabs.map(|name| (project.read(&format!("prefabs/{name}")), name)).collect(),
            objects: scene.walk().map(|object| scene.describe(object)).collect(),
        }
    }

    #[track_caller]
    fn assert_is(&self, expected: &State, when: &str) {
        assert!(self.text == expected.text, "{when}, the scene is\n{}\nnot\n{}", self.text, expected.text);
        assert_eq!(self.prefab_files, expected.prefab_files, "{when}");
        for (object, expected) in self.objects.iter().zip(&expected.objects) {
            assert!(object == expected, "{when}, there is\n{object}\nnot\n{expected}\nin\n{}", self.text);
        }
        assert_eq!(self.objects.len(), expected.objects.len(), "{when}");
    }
}

/// The project as another process reads it: from its files, and its journal if there are unsaved edits.
fn reopened(project: &Sandbox) -> State {
    let mut reader = Workspace::open(&project.root, Role::Headless, DEFAULT_WAIT).unwrap();
    reader.open_scene(MAIN);
    State::of(&reader, project)
}

#[derive(Default)]
struct Seen {
    done: BTreeSet<&'static str>,
    refused: BTreeSet<&'static str>,
}

fn try_sequence(seed: u64, seen: &mut Seen) {
    let (project, mut random) = (Sandbox::starter(), fastrand::Rng::with_seed(seed));
    std::fs::create_dir(project.root.join("prefabs")).unwrap();
    let mut editor = project.editor();
    editor.open_scene(MAIN);
    let (mut prefabs, mut clipboard) = (Vec::new(), String::new());
    // The state at each position of the history.
    let mut states = vec![State::of(&editor, &project)];
    let mut position = 0;

    for turn in 0..COMMANDS_IN_A_SEQUENCE {
        let mut dice =
            Dice { random: &mut random, scene: scene(&editor), prefabs: &prefabs, clipboard: &clipboard };
        let (method, parameters) = dice.request();
        let when = format!("with seed {seed}, after command {turn}, {method} {parameters}");
        println!("{when}");
        let outcome = editor.request(method, parameters.clone());
        let state = State::of(&editor, &project);
        let before = std::mem::replace(&mut position, editor.shown_history().unwrap().position());
        if position > before && method != "history.redo" {
            assert_eq!(position, before + 1, "{when}");
            states.truncate(position);
            states.push(state.clone());
        }
        state.assert_is(&states[position], &when);

        let Ok(result) = outcome else {
            assert_eq!(position, before, "{when}, a refusal changed the history");
            seen.refused.insert(method);
            continue;
        };
        if position != before || matches!(method, "object.copy" | "scene.save") {
            seen.done.insert(method);
        }
        clipboard = result["text"].as_str().map_or(clipboard, str::to_owned);
        prefabs.extend(parameters["path"].as_str().filter(|_| method == "prefab.create").map(str::to_owned));
        if turn % 4 == 0 {
            reopened(&project).assert_is(&state, &format!("{when} and reopening"));
        }
    }

    editor.call("history.goto", json!({"position": states.len() - 1}));
    editor.ask("scene.save");
    drop(editor);
    let mut editor = project.editor();
    editor.open_scene(MAIN);
    let last = states.len() - 1;
    let back = (0..last).rev().map(|position| ("history.undo", position));
    let forth = (1..=last).map(|position| ("history.redo", position));
    assert_eq!(project.read(MAIN), write_scene(scene(&editor)));
    for (method, position) in [("scene.stats", last)].into_iter().chain(back).chain(forth) {
        let when = format!("with seed {seed}, after reopening and {method} to step {position}");
        editor.request(method, json!({})).expect(&when);
        State::of(&editor, &project).assert_is(&states[position], &when);
    }
}

#[test]
fn any_sequence_of_commands_undoes_redoes_and_reopens_exactly() {
    let mut seen = Seen::default();
    seeds().for_each(|seed| try_sequence(seed, &mut seen));
    assert_eq!(seen.done, REQUESTS.iter().map(|(method, ..)| *method).collect());
    for method in ["component.set", "object.reparent", "object.transform", "prefab.apply", "history.redo"] {
        assert!(seen.refused.contains(method), "no {method} was refused");
    }
}
