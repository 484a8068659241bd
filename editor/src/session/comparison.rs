//! How the scene differs from another version of it, kept up to date as it is edited.

use std::sync::Arc;

use diorama_commands::Result;
use diorama_merge::{Change, Diff};
use diorama_scene::{ChangeCursor, ObjectId, Scene, text::write_whole};
use diorama_workspace::{Workspace, commands::compare::Version};
use rustc_hash::FxHashMap;

use crate::jobs::Pending;

pub struct Comparison {
    pub version: Version,
    pub path: String,
    pub old: Arc<Scene>,
    /// None until the first has been worked out.
    pub diff: Option<Diff>,
    pub changes: FxHashMap<ObjectId, Change>,
    pub removed: Vec<ObjectId>,
    /// The diff as a list: indices of objects, each followed by those of its fields.
    pub rows: Vec<(usize, Option<usize>)>,
    old_text: Arc<str>,
    compared: ChangeCursor,
    pending: Option<Pending<Option<Diff>>>,
}

impl Comparison {
    pub fn start(workspace: &mut Workspace, version: Version) -> Result<Comparison> {
        let old_text = version.text(workspace)?;
        Ok(Comparison {
            old: version.scene(workspace, &old_text)?,
            version,
            path: workspace.current_path().to_owned(),
            diff: None,
            changes: FxHashMap::default(),
            removed: Vec::new(),
            rows: Vec::new(),
            old_text: old_text.into(),
            compared: ChangeCursor::default(),
            pending: None,
        })
    }

    pub(super) fn follow(&mut self, egui: &egui::Context, scene: &Scene) {
        if let Some(diff) = Pending::take(&mut self.pending).flatten() {
            self.changes = diff.objects.iter().map(|object| (object.id, object.change)).collect();
            self.removed =
                diff.objects.iter().filter(|it| it.change == Change::Removed).map(|it| it.id).collect();
            self.rows.clear();
            for (index, object) in diff.objects.iter().enumerate() {
                let fields = if object.change == Change::Changed { object.fields.len() } else { 0 };
                self.rows.extend([None].into_iter().chain((0..fields).map(Some)).map(|field| (index, field)));
            }
            self.diff = Some(diff);
        }
        if self.pending.is_none() && self.compared != scene.cursor() {
            self.compared = scene.cursor();
            let (old, scene) = (self.old_text.clone(), scene.snapshot());
            self.pending = Some(Pending::spawn(egui, move || {
                diorama_merge::diff_with_prefabs(scene.registry(), &old, &write_whole(&scene), |it| {
                    it.share_prefabs_of(&scene)
                })
                .ok()
            }));
        }
    }
}
