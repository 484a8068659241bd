//! The editor's window, driven by pointer and keys.

mod explorer;
mod extending;
mod flat;
mod inspector;
mod level;
mod live;
mod looks;
mod motion;
mod outliner;
mod pages;
mod playing;
mod projects;
mod settings;
mod terminal;
mod versions;
mod viewport;
mod wandering;
mod whole_path;
mod widgets;

use diorama_tests::Gui;
use serde_json::json;

use crate::support::{Client, Sandbox};

impl Sandbox {
    pub fn gui(&self) -> Gui {
        Gui::open(&self.root, &self.outside("config/diorama"))
    }

    /// A saved scene of cubes, each by its path and position.
    fn of_cubes(cubes: &[(&str, [f32; 3])]) -> Sandbox {
        let project = Sandbox::empty();
        let mut batch = project.batch();
        cubes.iter().for_each(|(path, position)| drop(batch.cube(path, *position)));
        batch.call("scene.save", json!({}));
        batch.finish().succeeds();
        project
    }
}

/// The steps that were made since `before` was taken.
fn new_steps(gui: &Gui, before: &[String]) -> Vec<String> {
    gui.steps()[before.len()..].to_vec()
}
