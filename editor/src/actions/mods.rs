//! The Mods menu: a few actions of the editor's, and all that the loaded mods have added.

use diorama_workspace::{Addition, commands::mods};

use super::*;
use crate::{
    design::icons,
    panels::{LayoutChange, ModTab},
    session::{ModRequest, Request, Then},
};

pub fn menu() -> Menu {
    let entries = entries![
        action("manage_mods", "Manage mods", icons::PUZZLE_PIECE, |cx| cx
            .request(Request::Layout(LayoutChange::Show("mods")))),
        action("install_mod", "Install a mod…", icons::DOWNLOAD_SIMPLE, |cx| cx
            .request(Request::Mod(ModRequest::Install))),
        action("reload_mods", "Reload mods", icons::ARROWS_CLOCKWISE, |cx| cx.run(mods::Reload {})),
        Entry::Changing(added_items),
    ];
    Menu::new("Mods", "", entries)
}

/// A mod's menu item, or one that opens its panel.
#[derive(Clone)]
pub struct ModItem {
    pub id: String,
    pub addition: Addition,
    is_panel: bool,
}

impl ModItem {
    /// A mod's come together.
    pub fn all(cx: &Context<'_>) -> Vec<ModItem> {
        let mut all = Vec::new();
        for entry in cx.workspace.mods().entries() {
            for (list, is_panel) in [(&entry.additions.menu_items, false), (&entry.additions.panels, true)] {
                all.extend(list.iter().map(|it| ModItem {
                    id: entry.found.id.clone(),
                    addition: it.clone(),
                    is_panel,
                }));
            }
        }
        all
    }

    pub fn icon(&self) -> &'static str {
        if self.is_panel { icons::SIDEBAR_SIMPLE } else { icons::MAGIC_WAND }
    }

    pub fn run(&self, cx: &mut Context<'_>) {
        let (id, Addition { name, arguments, .. }) = (self.id.clone(), self.addition.clone());
        match self.is_panel {
            true => cx.request(Request::Layout(LayoutChange::ShowAdded(ModTab { id, panel: name }))),
            false => cx
                .run_then(mods::Run { id, command: name, arguments, selection: cx.selected() }, Then::Notify),
        }
    }
}

fn added_items(ui: &mut Ui, cx: &mut Context<'_>) {
    for items in ModItem::all(cx).chunk_by(|a, b| a.id == b.id) {
        menu_separator(ui);
        for item in items {
            if MenuItem::new(item.icon(), &item.addition.title).show_with_tip(ui, &item.id) {
                item.run(cx);
            }
        }
    }
}
