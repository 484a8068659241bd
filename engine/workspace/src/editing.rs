//! How edits become undo steps: one command at a time, several together, or a drag that is redone each frame.

use diorama_commands::{Changes, Direction, Entry, FileChange, Result, Step, Transaction, refuse};
use diorama_diagnostics::Log;
use diorama_project::{PREFAB_SUFFIX, read_text_if_present};
use diorama_scene::Scene;
use serde_json::Value;

use crate::{Call, Workspace, document::Occasion};

impl Workspace {
    /// Runs the calls as one undo step; if one is refused, none happens. Gives the last one's result.
    pub fn run_together(&mut self, calls: Vec<Call>) -> Result<Value> {
        self.commit_step()?;
        let result = self.preview(calls)?;
        self.commit_step().map(|()| result)
    }

    /// Shows the result of the calls in place of the previous preview. Nothing is recorded until
    /// [`Workspace::commit_step`]; [`Workspace::cancel_step`], a refusal and undo all take it back exactly.
    pub fn preview(&mut self, calls: Vec<Call>) -> Result<Value> {
        self.cancel_step();
        self.preview_more(calls)
    }

    /// Adds to the preview rather than replacing it, so that a long stroke does not cost more with each dab.
    pub fn preview_more(&mut self, calls: Vec<Call>) -> Result<Value> {
        self.open_step.get_or_insert_default();
        let result = calls.into_iter().try_fold(Value::Null, |_, call| self.run(call));
        result.inspect_err(|_| self.cancel_step())
    }

    pub fn has_open_step(&self) -> bool {
        self.open_step.is_some()
    }

    pub fn commit_step(&mut self) -> Result<()> {
        self.open_step.take().map_or(Ok(()), |changes| self.commit(changes))
    }

    pub fn cancel_step(&mut self) {
        if let Some(changes) = self.open_step.take() {
            self.roll_back(changes);
        }
    }

    /// A file of the project as the open step would leave it, since its files are written only when it ends.
    pub(crate) fn pending_text(&self, path: &str) -> Result<Option<String>> {
        match self.pending_change(path) {
            Some(change) => Ok(change.after.clone()),
            None => Ok(read_text_if_present(&self.project.absolute(path)?)?),
        }
    }

    fn pending_change(&self, path: &str) -> Option<&FileChange> {
        self.open_step.as_ref()?.files.iter().find(|change| change.path == path)
    }

    /// Changes the shown scene in a transaction. The only way that a command changes one.
    pub(crate) fn edit<T>(&mut self, change: impl FnOnce(&mut Transaction<'_>) -> Result<T>) -> Result<T> {
        let mut transaction = Transaction::new(self.scene_to_edit()?);
        let result = change(&mut transaction)?;
        let changes = transaction.finish();
        self.note_edit();
        let overwrites =
            |file: &&FileChange| self.pending_change(&file.path).is_some_and(|it| it.after != file.before);
        if let Some(path) = changes.files.iter().find(overwrites).map(|file| file.path.clone()) {
            self.roll_back(changes);
            return Err(refuse(format!("{path} has been written already in this step")));
        }
        match &mut self.open_step {
            Some(open) => open.append(changes),
            None => self.commit(changes)?,
        }
        Ok(result)
    }

    /// Undoes or redoes one step, and gives its label.
    pub(crate) fn cross(&mut self, direction: Direction) -> Result<String> {
        if let Some(held) = &self.open_step {
            let label = held.label.clone();
            self.cancel_step();
            return Ok(label);
        }
        self.scene_to_edit()?;
        let verb = if direction == Direction::Undo { "undo" } else { "redo" };
        let step = self.shown_history().and_then(|history| history.next(direction));
        let step = step.ok_or_else(|| refuse(format!("there is nothing to {verb}")))?;
        let (label, edits, files) = (step.label(), step.edits(direction)?, step.files(direction)?);
        let cannot = |error| refuse(format!("cannot {verb} \"{label}\": {error}"));

        let moves = step.moves(direction)?;
        if crate::document::shelving::is_shelving(&moves) {
            return self.cross_file_step(&moves, direction).map_err(cannot).map(|()| label);
        }
        if !moves.is_empty() {
            self.move_files(&moves.into_iter().collect(), Occasion::Cross(direction)).map_err(cannot)?;
            return Ok(label);
        }

        let mut transaction = Transaction::new(self.scene_to_edit()?);
        transaction.apply_all(edits).map_err(cannot)?;
        let changes = transaction.finish();
        self.note_edit();
        if let Err(error) = self.record(&Entry::Cross(direction), &files) {
            self.roll_back(changes);
            return Err(cannot(error));
        }
        self.history_mut()?.cross(direction);
        self.note_files_changed(&files);
        Ok(label)
    }

    fn commit(&mut self, changes: Changes) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let step = Step::new(&changes);
        if let Err(error) = self.record(&Entry::Step(&step), &changes.files) {
            self.roll_back(changes);
            return Err(error);
        }
        self.history_mut()?.push(step);
        self.note_files_changed(&changes.files);
        Ok(())
    }

    fn record(&mut self, entry: &Entry<'_>, files: &[FileChange]) -> Result<()> {
        let is_unsaved =
            |file: &&FileChange| self.documents.get(&file.path).is_some_and(|open| !open.is_saved());
        if let Some(file) = files.iter().find(is_unsaved) {
            return Err(refuse(format!("{} has unsaved edits: save or revert it first", file.path)));
        }
        match self.documents.get_mut(&self.current).filter(|_| self.play.is_none()) {
            Some(document) => document.record(entry, files, &self.project, &mut self.log),
            None => Ok(()),
        }
    }

    fn roll_back(&mut self, changes: Changes) {
        if let Ok(scene) = self.scene_to_edit() {
            changes.roll_back(scene);
        }
        self.note_edit();
    }

    fn history_mut(&mut self) -> Result<&mut diorama_commands::History> {
        match (&mut self.play, self.documents.get_mut(&self.current)) {
            (Some(play), _) => Ok(&mut play.history),
            (None, Some(document)) => Ok(&mut document.history),
            (None, None) => Err(refuse("no scene is open")),
        }
    }

    fn scene_to_edit(&mut self) -> Result<&mut Scene> {
        self.scene()?;
        if self.play.is_none() {
            self.refuse_over_dead_editor(&self.current)?;
        }
        match (&mut self.play, self.documents.get_mut(&self.current)) {
            (Some(play), _) => Ok(play.game.scene_mut()),
            (None, Some(document)) => Ok(&mut document.scene),
            (None, None) => Err(refuse("no scene is open")),
        }
    }

    fn note_edit(&mut self) {
        match &mut self.play {
            // An instance would snap back to its overrides at its next edit, wherever physics had taken it.
            Some(play) => play.game.scene_mut().dissolve_instances(),
            None if self.current.ends_with(PREFAB_SUFFIX) => self.templates.clear(),
            None => {}
        }
    }

    fn note_files_changed(&mut self, files: &[FileChange]) {
        for file in files {
            // The step itself changed the file, which is no news to log.
            if let Some(document) = self.documents.get_mut(&file.path) {
                document.sync(&mut Log::default()).ok();
            }
            if file.path == diorama_project::SETTINGS_FILE {
                self.reload_settings();
            }
            self.assets.forget(&file.path);
            self.templates.clear();
            self.files = None;
        }
    }
}
