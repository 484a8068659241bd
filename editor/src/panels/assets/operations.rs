//! What can be done to files: by menu, by key, and by dropping them on a folder.

use std::path::PathBuf;

use diorama_assets::{
    MATERIAL_SUFFIX,
    data::{DataFile, ParticleProfile},
    paths::{folder_of, is_within, join},
    shader::SHADER_SUFFIX,
};
use diorama_files::{Entry, Kind};
use diorama_project::SCENE_SUFFIX;
use diorama_workspace::commands::{files, looks, motion, placing, script};
use egui::{Event, Response, StrokeKind, Ui};

use super::Explorer;
use crate::{
    design::*,
    dialogs::NameFile,
    keymap,
    kinds::{self, DraggedFiles, can_be_placed, is_a_look, is_a_script},
    language::tr,
    panels::use_file,
    session::{Context, FileQuestion, Request, Then, Tool},
};

/// The actions on objects whose keys act on files while the list of files has the keyboard.
const BORROWED: [&str; 6] = ["rename", "duplicate", "delete", "copy", "cut", "select_all"];

pub fn new_items(ui: &mut Ui, cx: &mut Context<'_>) {
    type Make = fn(&mut Context<'_>, String);
    let items: &[(&str, String, &str, &str, Make)] = &[
        (icons::FOLDER_PLUS, tr!("New folder…"), "folder", "", |cx, path| {
            cx.run_then(files::NewFolder { path }, Then::ShowAsset)
        }),
        (icons::MAP_TRIFOLD, tr!("New scene…"), "level", SCENE_SUFFIX, |cx, path| {
            cx.run_then(files::NewScene { path }, Then::ShowAsset)
        }),
        (icons::PALETTE, tr!("New material…"), "material", MATERIAL_SUFFIX, |cx, path| {
            cx.run_then(files::NewMaterial { path, preset: None }, Then::ShowAsset);
        }),
        (icons::DROP_HALF, tr!("New surface shader…"), "surface", SHADER_SUFFIX, |cx, path| {
            cx.run_then(looks::NewShader { path, kind: None }, Then::ShowAsset);
        }),
        (icons::FIRE, tr!("New particle profile…"), "effect", ParticleProfile::SUFFIX, |cx, path| {
            cx.run_then(motion::NewParticles { path: path.clone(), like: None }, Then::ShowAsset);
            use_file(cx, &path);
        }),
        (icons::FILE_HTML, tr!("New page…"), "hud", ".html", |cx, path| {
            cx.run_then(diorama_workspace::commands::page::New { path: path.clone() }, Then::ShowAsset);
            use_file(cx, &path);
        }),
    ];
    for &(icon, ref title, name, suffix, make) in items {
        if MenuItem::new(icon, title).show(ui) {
            let dialog =
                NameFile::new(cx, title.replace('…', ""), &join(&cx.view.asset_folder, name), suffix, make);
            cx.open(dialog);
        }
    }
    if MenuItem::new(icons::CODE, &tr!("New script…")).show(ui) {
        let make = |cx: &mut Context<'_>, path| cx.run_then(script::New { path }, Then::ShowAsset);
        let dialog = NameFile::of_script(cx, &join(&cx.view.asset_folder, "script"), make);
        cx.open(dialog);
    }
}

/// Files that are let go over `target` move into `folder`, or with Ctrl are copied there.
pub fn take_drop(ui: &Ui, cx: &mut Context<'_>, target: &Response, folder: &str) {
    let Some(dragged) = target.dnd_hover_payload::<DraggedFiles>() else { return };
    let copies = ui.input(|input| input.modifiers.command);
    if dragged
        .0
        .iter()
        .any(|path| is_within(folder, path) || folder == path || !copies && folder_of(path) == folder)
    {
        return;
    }
    ui.painter().rect_stroke(target.rect, RADIUS, (1.5, tokens(ui).accent), StrokeKind::Inside);
    if target.dnd_release_payload::<DraggedFiles>().is_some() {
        let (paths, folder) = (dragged.0.clone(), folder.to_owned());
        if copies {
            cx.run(files::Copy { paths, into: Some(folder) })
        } else {
            cx.run(files::MoveInto { paths, folder })
        }
    }
}

/// File managers put paths or `file:` addresses on the clipboard, one a line.
fn pasted_paths(text: &str) -> Vec<PathBuf> {
    let path = |line: &str| match line.trim().strip_prefix("file://") {
        Some(address) => {
            PathBuf::from(percent_encoding::percent_decode_str(address).decode_utf8_lossy().as_ref())
        }
        None => PathBuf::from(line.trim()),
    };
    text.lines().map(path).filter(|path| path.is_absolute()).collect()
}

impl Explorer {
    pub(super) fn take_shortcuts(&mut self, cx: &mut Context<'_>) {
        let (keymap, mut wanted, mut pasted) = (&cx.preferences.keymap, Vec::new(), Vec::new());
        cx.egui.input_mut(|input| {
            input.events.retain(|event| {
                let action = keymap::pressed(event).and_then(|(keys, _)| keymap.actions(keys).next());
                let id = action.map(|action| action.id.as_str()).filter(|id| BORROWED.contains(id));
                let paths = if let Event::Paste(text) = event { pasted_paths(text) } else { Vec::new() };
                let is_ours = id.is_some() || !paths.is_empty();
                wanted.extend(id);
                pasted.extend(paths);
                !is_ours
            });
        });
        wanted.into_iter().for_each(|id| self.act(cx, id));
        let root = cx.workspace.project().root();
        let own: Option<Vec<String>> = pasted
            .iter()
            .map(|path| Some(path.strip_prefix(root).ok()?.to_str()?.replace('\\', "/")))
            .collect();
        match own {
            _ if pasted.is_empty() => {}
            Some(paths) => {
                cx.run_then(files::Copy { paths, into: Some(cx.view.asset_folder.clone()) }, Then::ShowAsset)
            }
            None => cx.request(Request::Import(pasted)),
        }
    }

    fn act(&mut self, cx: &mut Context<'_>, id: &str) {
        let paths = self.selected.clone();
        match (id, paths.last()) {
            ("select_all", _) => {
                self.selected = self.entries.iter().map(|entry| entry.path.clone()).collect()
            }
            (_, None) => {}
            ("rename", Some(path)) => {
                (self.renaming, self.reveal) = (Some((path.clone(), false)), Some(path.clone()))
            }
            ("duplicate", _) => cx.run_then(files::Copy { paths, into: None }, Then::ShowAsset),
            ("delete", _) => cx.request(Request::Ask(FileQuestion::Trash(paths))),
            _ => {
                let whole =
                    paths.iter().map(|path| cx.workspace.project().root().join(path).display().to_string());
                cx.egui.copy_text(whole.collect::<Vec<_>>().join("\n"));
            }
        }
    }

    pub(super) fn menu(&mut self, ui: &mut Ui, cx: &mut Context<'_>, entry: &Entry) {
        let (path, has_selection) = (entry.path.clone(), cx.view.selection.active().is_some());
        let mut offer =
            |is_offered: bool, icon: &str, title: String| is_offered && MenuItem::new(icon, &title).show(ui);
        if offer(matches!(entry.kind, Kind::Scene | Kind::Prefab), icons::ARROW_SQUARE_IN, tr!("Open")) {
            use_file(cx, &path);
        }
        if offer(kinds::can_become_a_sheet(&path), icons::GRID_NINE, tr!("Make a sheet")) {
            cx.run_then(
                diorama_workspace::commands::sheet::New { source: path.clone(), ..Default::default() },
                Then::ShowAsset,
            );
            cx.request(Request::Layout(crate::panels::LayoutChange::Show("sheet")));
        }
        if offer(
            kinds::becomes_an_object(&path) || kinds::can_be_a_sprite(&path),
            icons::STAMP,
            tr!("Place by clicking"),
        ) {
            cx.view.tool = Tool::Stamp(path.clone());
        }
        if offer(can_be_placed(&path) && has_selection, icons::SWAP, tr!("Replace the selection with this")) {
            cx.run_then(placing::Replace { objects: cx.selected(), path: path.clone() }, Then::Select);
        }
        if offer(is_a_look(&path) && has_selection, icons::PAINT_BUCKET, tr!("Cover the selection with this"))
        {
            cx.run(placing::Apply { objects: cx.selected(), path: path.clone(), region: None });
        }
        if offer(entry.kind == Kind::Image, icons::CLOUD_SUN, tr!("Use as the sky")) {
            cx.run_then(looks::SetSky { path: path.clone(), object: None }, Then::Select);
        }
        if offer(is_a_script(&path) && has_selection, icons::CODE, tr!("Attach to the selection")) {
            crate::panels::attach_script(cx, &path);
        }
        if offer(true, icons::LINK, tr!("Used by…")) {
            cx.request(Request::Ask(FileQuestion::UsedBy(path.clone())));
        }
        let file = cx.workspace.project().root().join(&path);
        if offer(entry.kind != Kind::Folder, icons::ARROW_SQUARE_OUT, tr!("Open with the system's program")) {
            cx.request(Request::OpenOutside(file.clone()));
        }
        if offer(true, icons::FOLDER_OPEN, tr!("Show in the file manager")) {
            cx.request(Request::OpenOutside(cx.workspace.project().root().join(folder_of(&path))));
        }
        menu_separator(ui);
        for (id, title) in [
            ("rename", tr!("Rename")),
            ("duplicate", tr!("Duplicate")),
            ("copy", tr!("Copy")),
            ("delete", tr!("Move to the trash…")),
        ] {
            let (icon, shortcut) = (crate::actions::named(id).icon, cx.preferences.keymap.label(id));
            if (MenuItem { icon, title: &title, shortcut: &shortcut, is_checked: false }).show(ui) {
                self.act(cx, id);
            }
        }
    }
}
