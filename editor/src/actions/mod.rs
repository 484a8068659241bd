//! Everything that has a name and can have a key. One table feeds the menus, the toolbars, the shortcuts, the
//! palette and the manual's page of shortcuts.

mod add;
mod arrange;
mod edit;
mod file;
mod flat;
mod help;
mod level;
mod mods;
mod play;
mod select;
mod tools;
mod view;
mod widgets;
mod windows;

use std::sync::LazyLock;

pub use edit::{COMPONENT_CLIP, paste};
use egui::Ui;
pub use mods::ModItem;
pub use tools::GRID_STEPS;
pub use widgets::WIDGET_ACTIONS;

use crate::{
    design::{MenuItem, icon_button, menu_separator, submenu},
    keymap::{self, Keymap},
    language::translate,
    session::Context,
};

type Test = Box<dyn Fn(&Context<'_>) -> bool + Send + Sync>;

pub struct Action {
    /// What the user's settings call it, so it never changes.
    pub id: String,
    pub title: &'static str,
    pub icon: &'static str,
    /// Its usual shortcuts, separated by commas.
    pub keys: &'static str,
    run: Box<dyn Fn(&mut Context<'_>) + Send + Sync>,
    when: Test,
    checked: Test,
    repeats: bool,
}

pub enum Entry {
    Action(Action),
    Separator,
    Menu(Menu),
    /// Items that come and go, which have no keys.
    Changing(fn(&mut Ui, &mut Context<'_>)),
}

pub struct Menu {
    pub title: &'static str,
    icon: &'static str,
    entries: Vec<Entry>,
}

pub static MENUS: LazyLock<Vec<Menu>> = LazyLock::new(|| {
    let menus = [
        file::menu,
        edit::menu,
        select::menu,
        add::menu,
        arrange::menu,
        level::menu,
        tools::menu,
        view::menu,
        play::menu,
        mods::menu,
        windows::menu,
        help::menu,
    ];
    menus.map(|menu| menu()).into()
});

static ALL: LazyLock<Vec<&Action>> = LazyLock::new(|| MENUS.iter().flat_map(Menu::actions).collect());

fn action(
    id: impl Into<String>,
    title: &'static str,
    icon: &'static str,
    run: impl Fn(&mut Context<'_>) + Send + Sync + 'static,
) -> Action {
    let (when, checked) = (Box::new(|_: &Context<'_>| true), Box::new(|_: &Context<'_>| false));
    Action { id: id.into(), title, icon, keys: "", run: Box::new(run), when, checked, repeats: false }
}

/// A list of entries, of actions, menus and `Separator`.
macro_rules! entries {
    ($($entry:expr),* $(,)?) => { vec![$($crate::actions::Entry::from($entry)),*] };
}
use entries;

impl From<Action> for Entry {
    fn from(action: Action) -> Entry {
        Entry::Action(action)
    }
}

impl From<Menu> for Entry {
    fn from(menu: Menu) -> Entry {
        Entry::Menu(menu)
    }
}

impl Action {
    fn keys(self, keys: &'static str) -> Action {
        Action { keys, ..self }
    }

    fn when(self, test: impl Fn(&Context<'_>) -> bool + Send + Sync + 'static) -> Action {
        Action { when: Box::new(test), ..self }
    }

    fn checked(self, test: impl Fn(&Context<'_>) -> bool + Send + Sync + 'static) -> Action {
        Action { checked: Box::new(test), ..self }
    }

    /// Holding its key runs it again and again.
    fn repeating(self) -> Action {
        Action { repeats: true, ..self }
    }

    pub fn is_enabled(&self, cx: &Context<'_>) -> bool {
        (self.when)(cx)
    }

    pub fn run(&self, cx: &mut Context<'_>) {
        if self.is_enabled(cx) {
            (self.run)(cx);
            cx.egui.request_repaint();
        }
    }

    pub fn menu_item(&self, ui: &mut Ui, cx: &mut Context<'_>) {
        let (title, shortcut) = (translate(self.title), cx.preferences.keymap.label(&self.id));
        let item =
            MenuItem { icon: self.icon, title: &title, shortcut: &shortcut, is_checked: (self.checked)(cx) };
        ui.spacing_mut().item_spacing.y = 0.0;
        if ui.add_enabled_ui(self.is_enabled(cx), |ui| item.show(ui)).inner {
            self.run(cx);
        }
    }

    pub fn button(&self, ui: &mut Ui, cx: &mut Context<'_>) {
        let name = match cx.preferences.keymap.label(&self.id) {
            keys if keys.is_empty() => translate(self.title),
            keys => format!("{} ({keys})", translate(self.title)),
        };
        let is_on = (self.checked)(cx);
        if ui
            .add_enabled_ui(self.is_enabled(cx), |ui| icon_button(ui, self.icon, &name, is_on))
            .inner
            .clicked()
        {
            self.run(cx);
        }
    }
}

impl Menu {
    fn new(
        title: &'static str,
        icon: &'static str,
        entries: impl IntoIterator<Item = impl Into<Entry>>,
    ) -> Menu {
        Menu { title, icon, entries: entries.into_iter().map(Into::into).collect() }
    }

    pub fn actions(&self) -> Vec<&Action> {
        let within = self.entries.iter().flat_map(|entry| match entry {
            Entry::Action(action) => vec![action],
            Entry::Menu(menu) => menu.actions(),
            Entry::Separator | Entry::Changing(_) => Vec::new(),
        });
        within.collect()
    }

    /// Itself and the menus in it.
    pub fn menus(&self) -> Vec<&Menu> {
        let within = self.entries.iter().flat_map(|entry| match entry {
            Entry::Menu(menu) => menu.menus(),
            _ => Vec::new(),
        });
        [self].into_iter().chain(within).collect()
    }

    pub fn show(&self, ui: &mut Ui, cx: &mut Context<'_>) {
        for entry in &self.entries {
            match entry {
                Entry::Action(action) => action.menu_item(ui, cx),
                Entry::Separator => menu_separator(ui),
                Entry::Menu(menu) => menu.show_inside(ui, cx),
                Entry::Changing(show) => show(ui, cx),
            }
        }
    }

    pub fn show_inside(&self, ui: &mut Ui, cx: &mut Context<'_>) {
        submenu(ui, self.icon, &translate(self.title), |ui| self.show(ui, cx));
    }
}

pub fn all() -> impl Iterator<Item = &'static Action> {
    ALL.iter().copied()
}

/// For ids that are written in the source.
pub fn named(id: &str) -> &'static Action {
    all().find(|action| action.id == id).unwrap_or_else(|| panic!("no action is called {id}"))
}

/// For titles that are written in the source.
pub fn menu(title: &str) -> &'static Menu {
    let mut menus = MENUS.iter().flat_map(Menu::menus);
    menus.find(|menu| menu.title == title).unwrap_or_else(|| panic!("no menu is called {title}"))
}

/// The context menu of selected objects.
pub fn object_menu(ui: &mut Ui, cx: &mut Context<'_>) {
    let groups: [&[&str]; 4] = [
        &["copy", "paste", "duplicate", "rename", "delete"],
        &["frame", "hide", "isolate", "lock", "toggle_overlays"],
        &["group", "ungroup", "drop"],
        &["create_prefab", "open_prefab", "unpack_prefab", "unpack_model"],
    ];
    menu("Add").show_inside(ui, cx);
    for group in groups {
        let enabled: Vec<_> =
            group.iter().map(|id| named(id)).filter(|action| action.is_enabled(cx)).collect();
        if !enabled.is_empty() {
            menu_separator(ui);
        }
        enabled.into_iter().for_each(|action| action.menu_item(ui, cx));
    }
}

/// Runs what this frame's keys ask for. A tool that reads keys itself leaves only undo, which cancels it.
pub fn run_shortcuts(cx: &mut Context<'_>) {
    for event in cx.egui.input(|input| input.events.clone()) {
        if let (egui::Event::Paste(text), false) = (&event, cx.view.holds_keyboard) {
            paste(cx, text);
        }
        let Some((keys, is_repeat)) = keymap::pressed(&event) else { continue };
        let Some(action) = cx.preferences.keymap.actions(keys).next() else { continue };
        if (action.repeats || !is_repeat) && (!cx.view.holds_keyboard || action.id == "undo") {
            action.run(cx);
        }
    }
}

/// The manual's page of shortcuts.
pub fn shortcuts_page() -> String {
    let keymap = Keymap::new(&Default::default());
    let mut page = "# Shortcuts\n\nChange a key in \
        **Settings ▸ Keys**, or by its id under `keys` in the [user settings](settings.md). On a Mac, Ctrl is Cmd. \
        [The editor](editor.md) has the mouse.\n"
        .to_owned();
    for menu in MENUS.iter() {
        page += &format!("\n## {}\n\n| Action | Keys | Id |\n| --- | --- | --- |\n", menu.title);
        for Action { title, id, .. } in menu.actions() {
            page += &format!("| {title} | {} | `{id}` |\n", keymap.labels(id).join(", "));
        }
    }
    page
}

fn has_scene(cx: &Context<'_>) -> bool {
    cx.workspace.shown_scene().is_some()
}

fn has_selection(cx: &Context<'_>) -> bool {
    cx.view.selection.active().is_some()
}

fn is_editing(cx: &Context<'_>) -> bool {
    has_scene(cx) && !cx.state.is_running_game()
}
