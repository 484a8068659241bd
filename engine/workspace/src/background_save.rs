//! Saving a large scene on another thread, while the user goes on editing it.

use std::{
    fs::File,
    sync::mpsc::{Receiver, TryRecvError, channel},
    thread,
};

use diorama_commands::Result;

use crate::{Workspace, document::Draft};

type Written = Option<(Draft, [Option<File>; 2])>;

pub(crate) struct BackgroundSave {
    path: String,
    written: Receiver<Written>,
}

impl Workspace {
    /// Saves the current scene as it now is. `wake` is called from another thread when [`Workspace::poll_save`] has work.
    pub fn start_save(&mut self, wake: impl FnOnce() + Send + 'static) -> Result<()> {
        self.commit_step()?;
        self.wait_for_save()?;
        let path = self.current.clone();
        let Some(plan) = self.load(&path)?.begin_saving()? else { return self.save_document(&path, false) };
        let (sender, written) = channel();
        thread::spawn(move || {
            sender.send(plan.write_if_unchanged()).ok();
            wake();
        });
        self.background_save = Some(BackgroundSave { path, written });
        Ok(())
    }

    pub fn is_saving(&self) -> bool {
        self.background_save.is_some()
    }

    /// Ends the save if its file is written, and says whether it did.
    pub fn poll_save(&mut self) -> Result<bool> {
        match self
            .background_save
            .as_ref()
            .filter(|_| self.open_step.is_none())
            .map(|it| it.written.try_recv())
        {
            None | Some(Err(TryRecvError::Empty)) => Ok(false),
            Some(written) => self.end_save(written.ok().flatten()).map(|()| true),
        }
    }

    /// Comes before anything else that writes the project's files.
    pub fn wait_for_save(&mut self) -> Result<()> {
        let written = self.background_save.as_ref().and_then(|it| it.written.recv().ok());
        self.end_save(written.flatten())
    }

    fn end_save(&mut self, written: Written) -> Result<()> {
        let Some(BackgroundSave { path, .. }) = self.background_save.take() else { return Ok(()) };
        let Some(document) = self.documents.get_mut(&path) else { return Ok(()) };
        let (draft, obsolete) = written.unzip();
        let saved = document.finish_saving(draft, &mut self.log);
        thread::spawn(move || drop(obsolete));
        self.templates.clear();
        saved
    }
}
