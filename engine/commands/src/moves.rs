//! Steps that move files, and following a move through the steps of another history.

use diorama_scene::Edit;
use serde_json::json;

use crate::{Direction, FileChange, History, Result, Step};

/// What a step holds of the project's paths.
pub enum StepPart<'a> {
    Edit(&'a mut Edit),
    File(&'a mut FileChange),
    Path(&'a mut String),
}

impl Step {
    /// A step that only moves files and folders, each from a path to a path. They are its fifth value.
    pub fn of_moves(label: &str, moves: &[(&str, &str)]) -> Step {
        Step(format!("{}\t[]\t[]\t[]\t{}", json!(label), json!(moves)).into())
    }

    /// What moves across this step in that direction.
    pub fn moves(&self, direction: Direction) -> Result<Vec<(String, String)>> {
        let moves: Vec<(String, String)> = if self.has_moves() { self.part(4)? } else { Vec::new() };
        Ok(moves
            .into_iter()
            .map(|(from, to)| if direction == Direction::Redo { (from, to) } else { (to, from) })
            .collect())
    }

    fn has_moves(&self) -> bool {
        self.0.split('\t').nth(4).is_some()
    }

    fn rewritten(&self, visit: &mut impl FnMut(StepPart<'_>)) -> Result<Step> {
        let (mut edits, mut inverses) = (self.edits(Direction::Redo)?, self.edits(Direction::Undo)?);
        let (mut files, mut moves) = (self.files(Direction::Redo)?, self.moves(Direction::Redo)?);
        edits.iter_mut().chain(&mut inverses).for_each(|edit| visit(StepPart::Edit(edit)));
        files.iter_mut().for_each(|file| visit(StepPart::File(file)));
        moves.iter_mut().flat_map(|(from, to)| [from, to]).for_each(|path| visit(StepPart::Path(path)));
        let parts = [
            serde_json::to_string(&self.label()),
            serde_json::to_string(&edits),
            serde_json::to_string(&inverses),
            serde_json::to_string(&files),
        ];
        let parts = parts.into_iter().chain(self.has_moves().then(|| serde_json::to_string(&moves)));
        Ok(Step(parts.collect::<serde_json::Result<Vec<_>>>().map_err(crate::refuse)?.join("\t").into()))
    }
}

impl History {
    /// The same steps and position, after `visit` has seen the parts of each step whose index and text
    /// `is_wanted` accepts.
    /// `None` if that changed nothing.
    pub fn rewritten(
        &self,
        is_wanted: impl Fn(usize, &str) -> bool,
        mut visit: impl FnMut(StepPart<'_>),
    ) -> Result<Option<History>> {
        let (mut history, mut is_changed) = (History::default(), false);
        for (index, old) in self.steps().iter().enumerate() {
            let new = if is_wanted(index, &old.0) { old.rewritten(&mut visit)? } else { old.clone() };
            is_changed |= new.0 != old.0;
            history.push(new);
        }
        (self.position()..self.steps().len()).for_each(|_| history.cross(Direction::Undo));
        Ok(is_changed.then_some(history))
    }
}
