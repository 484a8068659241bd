//! Saving a scene again: the runs of objects that have not changed are copied from the last file.

use std::{
    io::{self, Read, Write},
    ops::Range,
};

use super::write::{RUN, body_text, own_objects, write_entry, write_header, write_runs};
use crate::{Handle, ObjectId, Scene};

type Objects = [(ObjectId, Handle)];

/// A scene as it was saved, and where its objects are in that file.
pub struct SavedText {
    scene: Scene,
    /// Each run by its first id. It holds every object before the next run's.
    runs: Vec<(ObjectId, Range<u64>)>,
    /// How many objects were turned into text rather than copied.
    pub rewritten: usize,
}

/// Writes what [`write_scene`](super::write_scene) gives, in pieces, so that the text is never all in memory.
/// The caller vouches that the reader in `earlier` gives the very file that it describes.
pub fn write_scene_to(
    scene: &Scene,
    earlier: Option<(&SavedText, &mut dyn Read)>,
    out: &mut dyn Write,
) -> io::Result<SavedText> {
    let objects = own_objects(scene);
    let (earlier, mut old_file) = earlier.unzip();
    let plan = earlier.and_then(|it| it.plan(scene, &objects)).unwrap_or_else(|| anew(&objects).collect());
    let runs: Vec<&Objects> = plan.iter().map(|(run, _)| *run).collect();

    let mut position = 0;
    let copy = |index: usize| {
        let Some((range, file)) = plan[index].1.as_ref().zip(old_file.as_mut()) else { return Ok(None) };
        io::copy(&mut file.take(range.start - position), &mut io::sink())?;
        let mut text = vec![0; (range.end - range.start) as usize];
        position = range.end;
        file.read_exact(&mut text).map(|()| Some(text))
    };
    let mut end = write_header(out, scene.settings())? as u64;
    let lengths = write_runs(out, &runs, copy, |run, &(_, handle)| {
        write_entry(run, scene.registry(), &scene.record(handle), false)
    })?;
    out.write_all(b"\n}\n")?;

    let place = |(run, length): (&&Objects, usize)| {
        end += length as u64;
        (run[0].0, end - length as u64..end)
    };
    Ok(SavedText {
        scene: scene.snapshot(),
        runs: runs.iter().zip(lengths).map(place).collect(),
        rewritten: plan.iter().filter(|(_, copied)| copied.is_none()).map(|(run, _)| run.len()).sum(),
    })
}

/// A run of objects, and where the last file has it, if it is the same there.
type Planned<'a> = (&'a Objects, Option<Range<u64>>);

/// In runs of even length, so that saving after each new object does not leave many short ones.
fn anew(objects: &Objects) -> impl Iterator<Item = Planned<'_>> {
    let count = objects.len().div_ceil(RUN).max(1);
    objects.chunks(objects.len().div_ceil(count).max(1)).map(|run| (run, None))
}

impl SavedText {
    /// `None` if finding what has changed would cost more than it saves.
    fn plan<'a>(&self, scene: &Scene, mut objects: &'a Objects) -> Option<Vec<Planned<'a>>> {
        let suspects = scene.unshared_slots(&self.scene);
        if self.runs.is_empty() || suspects.len() > (scene.len() / 4).max(4 * RUN) {
            return None;
        }
        let mut is_changed = vec![false; self.runs.len()];
        for slot in suspects {
            let [old, new] = [&self.scene, scene].map(|scene| written_at(scene, slot));
            if old != new {
                for (id, ..) in old.iter().chain(&new) {
                    is_changed[self.runs[1..].partition_point(|(first, _)| first <= id)] = true;
                }
            }
        }

        let mut plan = Vec::new();
        for (index, (_, range)) in self.runs.iter().enumerate() {
            let next = self.runs.get(index + 1).map(|(first, _)| first);
            let run;
            (run, objects) =
                objects.split_at(objects.partition_point(|(id, _)| next.is_none_or(|it| id < it)));
            if is_changed[index] {
                plan.extend(anew(run));
            } else {
                plan.push((run, Some(range.clone())));
            }
        }
        Some(plan)
    }
}

/// All that the file says of a slot's object. Texts are compared, since values that are equal can be written differently.
fn written_at(scene: &Scene, slot: usize) -> Option<(ObjectId, impl PartialEq + use<>)> {
    let record = scene.record(scene.handle_at(slot).filter(|&handle| scene.origin(handle).is_none())?);
    let body = body_text(scene.registry(), &record.body, false);
    Some((record.id, (record.parent, record.order, body)))
}
