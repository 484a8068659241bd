//! The project's files: a tree of folders, their contents as tiles or rows, and the details of one.

mod details;
mod entries;
mod folders;
mod operations;
mod tile;

use std::sync::Arc;

use diorama_assets::paths::{folder_of, name_of};
use diorama_files::{Entry, Kind, Listing};
use egui::{Button, Frame, Ui};

use super::Panel;
use crate::{
    actions,
    design::*,
    kinds::kind_icon,
    language::{tr, translate},
    session::{Context, Errand, Request},
};

const FILTERS: [(Option<Kind>, &str); 8] = [
    (None, "All kinds"),
    (Some(Kind::Model), "Models"),
    (Some(Kind::Prefab), "Prefabs"),
    (Some(Kind::Scene), "Scenes"),
    (Some(Kind::Image), "Images"),
    (Some(Kind::Material), "Materials"),
    (Some(Kind::Script), "Scripts"),
    (Some(Kind::Sound), "Sounds"),
];
/// The panel's widths from which the tree and the details have room.
const WIDE_ENOUGH: (f32, f32) = (420.0, 680.0);

#[derive(Default)]
pub struct Explorer {
    search: String,
    filter: Option<Kind>,
    is_list: bool,
    /// What is listed, and the listing, folder, search and filter that it is right for.
    entries: Arc<[Entry]>,
    listed_for: Option<(Arc<Listing>, String, String, Option<Kind>)>,
    /// The latest last.
    selected: Vec<String>,
    /// What the view was last told to inspect. The view follows that file when it moves.
    inspected: Option<String>,
    /// A file to scroll to once it is listed.
    reveal: Option<String>,
    /// With whether its field has been given the keyboard.
    renaming: Option<(String, bool)>,
    tree: folders::Tree,
    details: details::Details,
}

impl Panel for Explorer {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        if let Some(Errand::ShowAsset(path)) = cx.view.errand.take_if(|it| matches!(it, Errand::ShowAsset(_)))
        {
            self.enter(cx, folder_of(&path));
            (self.filter, self.selected, self.reveal) = (None, vec![path.clone()], Some(path));
        }
        if let (Some(last), Some(moved)) = (self.selected.last_mut(), &cx.view.inspected_asset)
            && self.inspected.as_ref() == Some(last)
        {
            last.clone_from(moved);
        }
        self.toolbar(ui, cx);
        self.catch_up(cx);
        let width = ui.available_width();
        if width > WIDE_ENOUGH.0 {
            let side = egui::Panel::left("folders")
                .frame(Frame::new())
                .default_size(160.0)
                .size_range(90.0..=width * 0.4);
            if let Some(folder) = side.show_inside(ui, |ui| self.tree.show(ui, cx)).inner {
                self.enter(cx, &folder);
            }
        }
        if width > WIDE_ENOUGH.1 {
            let side = egui::Panel::right("details")
                .frame(Frame::new())
                .default_size(240.0)
                .size_range(180.0..=width * 0.4);
            side.show_inside(ui, |ui| self.details.show(ui, cx));
        }
        self.show_entries(ui, cx);

        let inspected = self.selected.last().filter(|path| cx.listing.is_file(path)).cloned();
        self.inspected.clone_from(&inspected);
        if std::mem::replace(&mut cx.view.inspected_asset, inspected.clone()) != inspected {
            ui.request_repaint();
        }
    }
}

impl Explorer {
    fn enter(&mut self, cx: &mut Context<'_>, folder: &str) {
        cx.view.asset_folder = folder.to_owned();
        self.search.clear();
        self.selected.clear();
        self.tree.open_to(folder);
        cx.egui.request_repaint();
    }

    fn catch_up(&mut self, cx: &mut Context<'_>) {
        let folder = &mut cx.view.asset_folder;
        // Imports make the assets folder, so it counts as there.
        while !folder.is_empty()
            && folder != "assets"
            && !cx.listing.is_folder(folder)
            && self.reveal.is_none()
        {
            *folder = folder_of(folder).to_owned();
        }
        let (words, filter) = (self.search.trim(), self.filter);
        let is_current = |(listing, at, typed, kind): &(Arc<Listing>, String, String, _)| {
            Arc::ptr_eq(listing, cx.listing) && at == folder && typed == words && *kind == filter
        };
        if !self.listed_for.as_ref().is_some_and(is_current) {
            self.entries = match (words, filter) {
                ("", None) => cx.listing.folder(folder).into(),
                _ => {
                    let (mut found, start) = (cx.listing.search(folder, words, filter), words.to_lowercase());
                    found.sort_by_cached_key(|entry| !entry.name().to_lowercase().starts_with(&start));
                    found.into_iter().cloned().collect()
                }
            };
            self.listed_for = Some((cx.listing.clone(), folder.clone(), words.to_owned(), filter));
            let coming = self.reveal.as_ref();
            self.selected.retain(|path| {
                cx.listing.is_file(path) || cx.listing.is_folder(path) || Some(path) == coming
            });
        }
    }

    fn toolbar(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        toolbar(ui, |ui| {
            from_right(ui, |ui| {
                if button(ui, &tr!("Import…"))
                    .on_hover_text(tr!("Or drop files and folders on the window."))
                    .clicked()
                {
                    cx.request(Request::ChooseImports);
                }
                icon_menu(ui, icons::PLUS, &tr!("New file or folder"), |ui| {
                    operations::new_items(ui, cx);
                    menu_separator(ui);
                    ["unused_assets", "repair"]
                        .into_iter()
                        .for_each(|id| actions::named(id).menu_item(ui, cx));
                });
                self.is_list ^= icon_button(ui, icons::LIST, &tr!("Show as a list"), self.is_list).clicked();
                let icon = self.filter.map_or(icons::FUNNEL_SIMPLE, kind_icon);
                let filter = icon_button(ui, icon, &tr!("Filter by kind"), self.filter.is_some());
                egui::Popup::menu(&filter).show(|ui| {
                    for (kind, title) in FILTERS {
                        let (icon, title) = (kind.map_or("", kind_icon), translate(title));
                        if (MenuItem {
                            icon,
                            title: &title,
                            is_checked: kind == self.filter,
                            ..Default::default()
                        })
                        .show(ui)
                        {
                            self.filter = kind;
                        }
                    }
                });
                let size = egui::vec2((ui.available_width() * 0.5).min(220.0), ROW);
                ui.allocate_ui(size, |ui| search_field(ui, &tr!("Search files"), &mut self.search));
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    self.breadcrumbs(ui, cx)
                });
            });
        });
    }

    fn breadcrumbs(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        ui.set_clip_rect(ui.max_rect().intersect(ui.clip_rect()));
        (ui.spacing_mut().item_spacing.x, ui.spacing_mut().button_padding.x) = (0.0, GAP + 2.0);
        let folder = cx.view.asset_folder.clone();
        let ends =
            folder.match_indices('/').map(|(at, _)| at).chain((!folder.is_empty()).then_some(folder.len()));
        for path in [0].into_iter().chain(ends).map(|end| &folder[..end]) {
            if !path.is_empty() {
                ui.label(
                    egui::RichText::new(icons::CARET_RIGHT)
                        .font(icon_font(10.0))
                        .color(tokens(ui).text_faint),
                );
            }
            let name = if path.is_empty() { &cx.workspace.project().settings.name } else { name_of(path) };
            let color = if path == folder { tokens(ui).text } else { tokens(ui).text_soft };
            let crumb =
                ui.add(Button::new(egui::RichText::new(name).color(color)).frame_when_inactive(false));
            operations::take_drop(ui, cx, &crumb, path);
            if crumb.clicked() {
                self.enter(cx, path);
            }
        }
    }
}
