//! Opening a document: its file, then whatever its journal says happened after that file was saved.

use diorama_commands::{Direction, Entry, History, Replay, Result, refuse};
use diorama_diagnostics::{Event, Level, Log};
use diorama_project::{FileError, Project, read_text_if_present, remove_abandoned_writes};
use diorama_scene::{Scene, json::TextError, text::read_scene};

use super::{Document, JournalState, LocalFiles, Regions, disk::Stamp, hash, write_change};
use crate::Role;

const READ_ATTEMPTS: usize = 8;

impl Document {
    pub(crate) fn open(
        project: &Project,
        path: &str,
        writer: Option<Role>,
        log: &mut Log,
    ) -> Result<Document> {
        let file = project.absolute(path)?;
        let local = LocalFiles::new(project, path);
        let mut attempts = 0..READ_ATTEMPTS;
        let (stamp, journal_stamp, text, disk_hash, replay) = loop {
            let (stamp, journal_stamp) = (Stamp::of(&file), Stamp::of(local.journal()));
            let text = read_text_if_present(&file)?;
            let disk_hash = text.as_deref().map(hash);
            let replay = Replay::read(local.journal(), disk_hash);
            // A writer that saves between the two reads leaves a text and a journal that do not belong together.
            if Stamp::of(&file) == stamp || attempts.next().is_none() {
                break (stamp, journal_stamp, text, disk_hash, replay);
            }
        };
        let regions = Regions::read(&file)?;
        let on_disk = text.as_deref().map(|text| parse(path, text, &regions)).transpose()?;

        let replay = replay.unwrap_or_else(|error| {
            set_aside(&local, path, writer, &error.message, log);
            None
        });
        // A history with nothing unsaved is worth nothing once the file has been changed by other means.
        let replay = replay.filter(|replay| Some(replay.base) == disk_hash || !replay.history.is_saved());
        let recovered = replay.and_then(|replay| {
            let base = on_disk.as_ref().filter(|_| Some(replay.base) == disk_hash);
            let rebuilt = rebuild(&local, path, &replay, base, &regions);
            rebuilt
                .inspect_err(|error| set_aside(&local, path, writer, &error.message, log))
                .ok()
                .zip(Some(replay))
        });

        let (saved, scene, saved_hash, history, journal) = match (recovered, on_disk) {
            (Some(((saved, scene), mut replay)), _) => {
                let mut history = std::mem::take(&mut replay.history);
                if local.is_torn() && !replay.unsaved.is_empty() {
                    history.set_saved(false);
                }
                (saved, scene, replay.base, history, JournalState::Resumable(replay))
            }
            (None, Some(scene)) => (
                scene.snapshot(),
                scene,
                disk_hash.unwrap_or_default(),
                History::default(),
                JournalState::Unstarted,
            ),
            (None, None) => return Err(FileError::new(path, "there is no such file").into()),
        };
        let mut document = Document {
            path: path.to_owned(),
            file,
            scene,
            history,
            saved,
            saved_hash,
            saved_text: None,
            regions,
            stamp,
            journal_stamp,
            disk_problem: None,
            marked_by: local.marked_by(),
            local,
            journal,
            writer,
            template: None,
            edits_since_plan: None,
        };
        document.finish_recovery(project, log);
        match text {
            Some(text) if disk_hash != Some(saved_hash) => {
                document.take_in(&text, document.regions.clone(), log)?
            }
            Some(text) if writer.is_some() => {
                if !document.local.has_base(saved_hash) {
                    document.local.drop_bases_but(saved_hash);
                }
                document.local.keep_base(&text, saved_hash);
            }
            _ => {}
        }
        document.unmark_if_saved();
        Ok(document)
    }

    fn finish_recovery(&mut self, project: &Project, log: &mut Log) {
        let JournalState::Resumable(replay) = &mut self.journal else { return };
        let (count, unwritten) =
            (std::mem::take(&mut replay.unsaved).len(), std::mem::take(&mut replay.unwritten));
        if self.writer.is_none() {
            return;
        }
        if replay.is_damaged {
            let kept = self.local.set_aside().map(|copy| format!(" A copy is kept as {}.", copy.display()));
            let message = format!(
                "The journal of {} is damaged; the edits before the damage are back.{}",
                self.path,
                kept.unwrap_or_default()
            );
            log.push(Event::new(Level::Warning, "journal.damaged", message).in_file(&self.path));
        }
        if !self.is_saved() {
            let edits =
                if count == 1 { "1 unsaved edit".to_owned() } else { format!("{count} unsaved edits") };
            let message = format!("Recovered {edits} to {} from its journal.", self.path);
            log.push(Event::new(Level::Warning, "journal.recovered", message).in_file(&self.path));
        }
        for change in &unwritten {
            let Ok(file) = project.absolute(&change.path) else { continue };
            file.parent().into_iter().for_each(remove_abandoned_writes);
            if read_text_if_present(&file).is_ok_and(|text| text == change.before)
                && let Err(error) = write_change(project, change, Direction::Redo)
            {
                return log.push(Event::new(Level::Error, "journal.unfinished", error).in_file(&change.path));
            }
        }
        if !unwritten.is_empty() {
            self.append(&Entry::FilesWritten).ok();
        }
    }
}

pub(super) fn parse(path: &str, text: &str, regions: &Regions) -> Result<Scene> {
    let mut scene = read_scene(&diorama_components::registry(), text).map_err(|error| {
        let advice = TextError::merge_conflict(text).map(|_| {
            format!(
                ", or merge again by object and field: run `diorama git setup`, then `git checkout -m {path}`"
            )
        });
        FileError::new(path, format!("{error}{}", advice.unwrap_or_default()))
    })?;
    regions.supply(&mut scene);
    Ok(scene)
}

/// The scene that the journal starts from, and the one that it ends at.
fn rebuild(
    local: &LocalFiles,
    path: &str,
    replay: &Replay,
    base: Option<&Scene>,
    regions: &Regions,
) -> Result<(Scene, Scene)> {
    let base = match base {
        Some(base) => base.snapshot(),
        None => {
            let text = local.read_base(replay.base);
            parse(
                path,
                &text.ok_or_else(|| {
                    refuse("the file has changed, and the version that it started from is gone")
                })?,
                regions,
            )?
        }
    };
    let mut scene = base.snapshot();
    for edit in replay.unsaved.iter().flatten() {
        scene.apply(edit)?;
    }
    Ok((base, scene))
}

fn set_aside(local: &LocalFiles, path: &str, writer: Option<Role>, cause: &str, log: &mut Log) {
    let mut message = format!("The journal of {path} cannot be used: {cause}.");
    if let Some(Ok(copy)) = writer.map(|_| local.set_aside()) {
        local.discard();
        message += &format!(" It is set aside as {}.", copy.display());
    }
    log.push(Event::new(Level::Warning, "journal.set_aside", message).in_file(path));
}
