//! The tree of folders.

use std::collections::BTreeSet;

use diorama_assets::paths::{folder_of, name_of};
use egui::Ui;

use super::operations;
use crate::{design::*, session::Context};

#[derive(Default)]
pub struct Tree {
    open: BTreeSet<String>,
}

impl Tree {
    pub fn open_to(&mut self, mut folder: &str) {
        while !folder.is_empty() {
            self.open.insert(folder.to_owned());
            folder = folder_of(folder);
        }
    }

    /// Gives the folder that was clicked.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) -> Option<String> {
        let (listing, mut rows, mut clicked) = (cx.listing, Vec::new(), None);
        let below = |path: &str, depth: usize| {
            listing.subfolders(path).iter().rev().map(move |it| (it.path.as_str(), depth))
        };
        let mut pending: Vec<(&str, usize)> = below("", 0).collect();
        while let Some((path, depth)) = pending.pop() {
            rows.push((path, depth));
            pending.extend(self.open.contains(path).then(|| below(path, depth + 1)).into_iter().flatten());
        }
        virtual_rows(ui, rows.len(), None, |ui, range| {
            for &(path, depth) in &rows[range] {
                let is_open = (!listing.subfolders(path).is_empty()).then(|| self.open.contains(path));
                let is_selected = path == cx.view.asset_folder;
                let icon = if is_selected { icons::FOLDER_OPEN } else { icons::FOLDER };
                let row = ListRow {
                    text: name_of(path),
                    icon,
                    branch: Some((depth, is_open)),
                    is_selected,
                    ..Default::default()
                };
                let row = row.show(ui, path);
                if row.is_toggled && !self.open.remove(path) {
                    self.open.insert(path.to_owned());
                }
                operations::take_drop(ui, cx, &row.response, path);
                clicked = row.response.clicked().then(|| path.to_owned()).or(clicked.take());
            }
        });
        clicked
    }
}
