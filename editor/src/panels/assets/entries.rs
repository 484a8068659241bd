//! A folder's contents, or what a search found. Only those in view are built.

use diorama_assets::paths::{folder_of, join};
use diorama_files::{Entry, Kind};
use diorama_workspace::commands::files;
use egui::{DragAndDrop, Rect, Response, ScrollArea, Ui, UiBuilder, vec2};

use super::{
    Explorer, operations,
    tile::{self, TILE},
};
use crate::{
    design::*,
    kinds::{DraggedFiles, can_be_placed, entry_icon},
    language::tr,
    panels::use_file,
    session::{Context, Then, Tool},
};

impl Explorer {
    pub(super) fn show_entries(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let (entries, whole) = (self.entries.clone(), ui.available_rect_before_wrap());
        let columns = if self.is_list { 1 } else { (((whole.width() - PAD) / TILE.x) as usize).max(1) };
        let name = tr!("Files");
        list_keys(ui, &name).into_iter().for_each(|key| self.press(cx, key, columns));
        if list_has_keyboard(ui, &name) {
            self.take_shortcuts(cx);
        }
        let background = backdrop(ui, &tr!("Deselect files"));
        background.context_menu(|ui| operations::new_items(ui, cx));
        if background.clicked() {
            self.selected.clear();
        }
        if entries.is_empty() {
            let is_searching = !self.search.trim().is_empty() || self.filter.is_some();
            let advice = if is_searching {
                tr!("No file here matches.")
            } else {
                tr!("Drop models, images, sounds or folders here, or press Import.")
            };
            return empty_state(ui, icons::TRAY_ARROW_DOWN, &advice);
        }

        let reveal =
            self.reveal.as_ref().and_then(|path| entries.iter().position(|entry| entry.path == *path));
        self.reveal.take_if(|path| reveal.is_some() || cx.listing.is_file(path));
        let size = if self.is_list {
            vec2(whole.width(), ROW)
        } else {
            vec2((whole.width() - PAD) / columns as f32, TILE.y)
        };
        ui.spacing_mut().item_spacing.y = 0.0;
        let area = ScrollArea::vertical().id_salt(&cx.view.asset_folder).auto_shrink(false);
        area.show_rows(ui, size.y, entries.len().div_ceil(columns), |ui, rows| {
            let corner =
                ui.cursor().min + vec2(if self.is_list { 0.0 } else { GAP }, -(rows.start as f32) * size.y);
            let place = |index: usize| {
                Rect::from_min_size(
                    corner + vec2((index % columns) as f32, (index / columns) as f32) * size,
                    size,
                )
            };
            reveal.into_iter().for_each(|index| {
                ui.scroll_to_rect_animation(place(index), None, egui::style::ScrollAnimation::none())
            });
            for index in rows.start * columns..(rows.end * columns).min(entries.len()) {
                self.entry(ui, cx, &entries[index], place(index));
            }
        });
    }

    fn entry(&mut self, ui: &mut Ui, cx: &mut Context<'_>, entry: &Entry, rect: Rect) {
        let is_selected = self.selected.contains(&entry.path);
        let (response, name_rect) = if self.is_list {
            let detail = Some(folder_of(&entry.path))
                .filter(|folder| *folder != cx.view.asset_folder)
                .unwrap_or_default();
            let row = ListRow {
                text: entry.name(),
                icon: entry_icon(entry.kind, &entry.path),
                detail,
                is_selected,
                is_draggable: true,
                ..Default::default()
            };
            let row = row.show(ui, &entry.path);
            (row.response, row.text_rect)
        } else {
            tile::show(ui, cx, rect, entry, is_selected)
        };
        self.respond(ui, cx, entry, &response);

        let Some((from, has_begun)) = self.renaming.clone().filter(|(path, _)| *path == entry.path) else {
            return;
        };
        let mut ui = ui.new_child(UiBuilder::new().id(egui::Id::new("renaming file")).max_rect(name_rect));
        let stem =
            if entry.kind == Kind::Folder { entry.name() } else { diorama_project::display_name(&from) };
        let suffix = entry.name().strip_prefix(stem).unwrap_or_default();
        let (is_open, name) = rename_field(&mut ui, &tr!("New name"), stem, has_begun);
        self.renaming = is_open.then(|| (from.clone(), true));
        if let Some(name) = name {
            let to =
                join(folder_of(&from), &format!("{}{suffix}", name.strip_suffix(suffix).unwrap_or(&name)));
            cx.run_then(files::Move { from, to }, Then::ShowAsset);
        }
    }

    fn respond(&mut self, ui: &Ui, cx: &mut Context<'_>, entry: &Entry, response: &Response) {
        let is_selected = self.selected.contains(&entry.path);
        if response.double_clicked() {
            self.selected = vec![entry.path.clone()];
            self.open(cx, entry);
        } else if response.clicked() {
            self.click(cx, &entry.path);
        } else if (response.secondary_clicked() || response.drag_started()) && !is_selected {
            self.selected = vec![entry.path.clone()];
        }
        if response.drag_started_by(egui::PointerButton::Primary) {
            DragAndDrop::set_payload(ui, DraggedFiles(self.selected.clone()));
        }
        if entry.kind == Kind::Folder {
            operations::take_drop(ui, cx, response, &entry.path);
        }
        response.context_menu(|ui| self.menu(ui, cx, entry));
    }

    fn open(&mut self, cx: &mut Context<'_>, entry: &Entry) {
        if entry.kind == Kind::Folder { self.enter(cx, &entry.path) } else { use_file(cx, &entry.path) }
    }

    fn latest(&self) -> Option<usize> {
        self.selected.last().and_then(|path| self.entries.iter().position(|entry| entry.path == *path))
    }

    fn click(&mut self, cx: &mut Context<'_>, path: &str) {
        let modifiers = cx.egui.input(|input| input.modifiers);
        let ends = self.latest().zip(self.entries.iter().position(|entry| entry.path == path));
        match ends {
            Some((from, to)) if modifiers.shift => {
                let range = self.entries[from.min(to)..=from.max(to)].iter().map(|entry| entry.path.clone());
                let added: Vec<String> = range.filter(|path| !self.selected.contains(path)).collect();
                self.selected.extend(added);
            }
            _ if modifiers.command && self.selected.iter().any(|it| it == path) => {
                self.selected.retain(|it| it != path)
            }
            _ if modifiers.command => self.selected.push(path.to_owned()),
            _ => self.selected = vec![path.to_owned()],
        }
        // While stamping, one click takes up the next piece.
        if let (Tool::Stamp(stamp), true) = (&mut cx.view.tool, can_be_placed(path)) {
            *stamp = path.to_owned();
        }
    }

    fn press(&mut self, cx: &mut Context<'_>, key: ListKey, columns: usize) {
        let (entries, latest) = (self.entries.clone(), self.latest());
        let step = match (key, latest) {
            (ListKey::Enter, Some(index)) => return self.open(cx, &entries[index]),
            (ListKey::Up, _) => -(columns as isize),
            (ListKey::Down, _) => columns as isize,
            (ListKey::Left, _) => -1,
            _ => 1,
        };
        if let Some(entry) = latest
            .map_or(Some(0), |index| index.checked_add_signed(step))
            .and_then(|index| entries.get(index))
        {
            self.click(cx, &entry.path);
            self.reveal = Some(entry.path.clone());
        }
    }
}
