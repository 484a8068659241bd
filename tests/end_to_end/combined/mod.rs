//! Features that are tested alone elsewhere, used together.

mod authoring;
mod exporting;
mod playing;

use crate::support::Sandbox;

/// An empty project after these lines of commands.
fn after(lines: &str) -> Sandbox {
    let project = Sandbox::empty();
    project.run_lines(lines);
    project
}

impl Sandbox {
    #[track_caller]
    pub fn run_lines(&self, lines: &str) {
        for line in lines.lines() {
            self.json(line.trim());
        }
    }
}
