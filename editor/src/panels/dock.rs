//! Where the panels are.

use std::collections::BTreeSet;

use diorama_workspace::Mods;
use egui::{Id, Ui, WidgetText};
use egui_dock::{DockArea, DockState, NodeIndex, TabViewer};
use serde_json::Value;

use super::{ModTab, PANELS, Panel, PanelKind};
use crate::{design::*, language::translate, session::Context};

/// Where a saved layout has the panels that were open when their mods were unloaded.
const ABSENT: &str = "absent";

pub enum LayoutChange {
    Show(&'static str),
    Toggle(&'static str),
    ShowAdded(ModTab),
    /// Between the viewport alone and everything.
    ToggleAll,
    Reset,
}

pub struct Dock {
    state: DockState<String>,
    /// In the order of the table.
    panels: Vec<Box<dyn Panel>>,
    is_viewport_alone: bool,
    /// They open again when their mods are loaded.
    absent: BTreeSet<String>,
}

fn usual_layout() -> DockState<String> {
    let tabs = |ids: &[&str]| ids.iter().map(|&id| id.to_owned()).collect();
    let mut state = DockState::new(tabs(&["viewport"]));
    let tree = state.main_surface_mut();
    let [rest, _] = tree.split_right(NodeIndex::root(), 0.77, tabs(&["inspector", "history"]));
    let [top, _] = tree.split_below(rest, 0.66, tabs(&["assets", "terminal", "diagnostics"]));
    tree.split_left(top, 0.22, tabs(&["outliner"]));
    state
}

fn kind(id: &str) -> Option<(usize, &'static PanelKind)> {
    PANELS.iter().enumerate().find(|(_, kind)| kind.id == id)
}

/// A panel that has not been drawn has an infinite rectangle, which JSON cannot hold.
fn zero_infinite_coordinates(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(zero_infinite_coordinates),
        Value::Object(members) => {
            for (key, member) in members {
                if member.is_null() && (key == "x" || key == "y") {
                    *member = 0.into();
                }
                zero_infinite_coordinates(member);
            }
        }
        _ => {}
    }
}

impl Dock {
    pub fn new(saved: Option<Value>) -> Dock {
        let absent =
            saved.as_ref().and_then(|it| serde_json::from_value(it[ABSENT].clone()).ok()).unwrap_or_default();
        let saved = saved.and_then(|layout| serde_json::from_value::<DockState<String>>(layout).ok());
        let is_usable = |state: &DockState<String>| {
            state.iter_all_tabs().all(|(_, id)| kind(id).is_some() || ModTab::named(id).is_some())
        };
        let state = saved.filter(is_usable).unwrap_or_else(usual_layout);
        Dock {
            state,
            panels: PANELS.iter().map(|kind| (kind.new)()).collect(),
            is_viewport_alone: false,
            absent,
        }
    }

    pub fn to_json(&self) -> Value {
        let mut layout = serde_json::to_value(&self.state).unwrap_or_default();
        zero_infinite_coordinates(&mut layout);
        layout[ABSENT] = self.absent.iter().cloned().collect();
        layout
    }

    /// Takes away the panels of mods that are gone, and brings back those of mods that have returned.
    pub fn follow_mods(&mut self, mods: &Mods) {
        let is_gone = |name: &String| {
            ModTab::named(name).is_some_and(|tab| !tab.is_loaded(mods) && !tab.is_coming(mods))
        };
        while let Some(name) = self.state.find_tab_from(is_gone).and_then(|path| self.state.remove_tab(path))
        {
            self.absent.insert(name);
        }
        let is_back = |name: &String| ModTab::named(name).is_some_and(|tab| tab.is_loaded(mods));
        for name in self.absent.extract_if(.., is_back).collect::<Vec<_>>() {
            self.reveal(&name);
        }
    }

    pub fn open_panels(&self) -> Vec<&'static str> {
        self.state.iter_all_tabs().filter_map(|(_, id)| Some(kind(id)?.1.id)).collect()
    }

    pub fn change(&mut self, change: LayoutChange) {
        let was_alone = std::mem::take(&mut self.is_viewport_alone);
        match change {
            LayoutChange::Show("viewport") if was_alone => self.is_viewport_alone = true,
            LayoutChange::Show(id) => self.reveal(id),
            LayoutChange::ShowAdded(tab) => self.reveal(&tab.name()),
            LayoutChange::Toggle(id) => match self.state.find_tab_from(|tab| tab == id) {
                Some(path)
                    if !was_alone
                        && self.state.leaf(path.node_path()).is_ok_and(|leaf| leaf.active == path.tab) =>
                {
                    self.state.remove_tab(path);
                }
                _ => self.reveal(id),
            },
            LayoutChange::ToggleAll => self.is_viewport_alone = !was_alone,
            LayoutChange::Reset => (self.state, self.absent) = (usual_layout(), BTreeSet::new()),
        }
    }

    fn reveal(&mut self, id: &str) {
        if let Some(path) = self.state.find_tab_from(|tab| tab == id) {
            self.state.set_active_tab(path).ok();
            return;
        }
        let beside = kind(id).map_or("inspector", |(_, kind)| kind.beside);
        let beside = self.state.find_tab_from(|tab| tab == beside);
        match beside.and_then(|path| self.state.leaf_mut(path.node_path()).ok()) {
            Some(leaf) => leaf.append_tab(id.to_owned()),
            None => self.state.push_to_first_leaf(id.to_owned()),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let mut viewer = Viewer { panels: &mut self.panels, cx };
        ui.painter().rect_filled(ui.available_rect_before_wrap(), 0.0, tokens(ui).panel);
        if self.is_viewport_alone || viewer.cx.state == crate::state_machine::ApplicationStateMachine::Playing
        {
            return viewer.ui(ui, &mut "viewport".to_owned());
        }
        DockArea::new(&mut self.state)
            .style(theme::dock_style(ui))
            .show_leaf_close_all_buttons(false)
            .show_leaf_collapse_buttons(false)
            .tab_context_menus(true)
            .show_inside(ui, &mut viewer);
    }
}

struct Viewer<'a, 'b> {
    panels: &'a mut [Box<dyn Panel>],
    cx: &'a mut Context<'b>,
}

impl Viewer<'_, '_> {
    fn icon_and_title(&self, id: &str) -> (&'static str, String) {
        let added = || Some((icons::PUZZLE_PIECE, ModTab::named(id)?.title(self.cx.workspace.mods())));
        kind(id).map(|(_, kind)| (kind.icon, translate(kind.title))).or_else(added).unwrap_or_default()
    }
}

impl TabViewer for Viewer<'_, '_> {
    type Tab = String;

    fn title(&mut self, id: &mut String) -> WidgetText {
        let (icon, title) = self.icon_and_title(id);
        with_icon(icon, &title).into()
    }

    fn id(&mut self, id: &mut String) -> Id {
        Id::new(("panel", id))
    }

    fn on_tab_button(&mut self, id: &mut String, response: &egui::Response) {
        let (_, name) = self.icon_and_title(id);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &name));
    }

    fn ui(&mut self, ui: &mut Ui, id: &mut String) {
        if let Some((index, kind)) = kind(id) {
            diorama_diagnostics::profile::scope(kind.title, || self.panels[index].show(ui, self.cx));
        } else if let Some(tab) = ModTab::named(id) {
            tab.show(ui, self.cx);
        }
    }

    /// The usual panels close from the Windows menu only, where a stray click cannot lose them.
    fn is_closeable(&self, id: &String) -> bool {
        usual_layout().find_tab(id).is_none()
    }

    fn scroll_bars(&self, _: &String) -> [bool; 2] {
        [false; 2]
    }
}
