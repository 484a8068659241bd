//! The panels, and their table. A panel reads the project through its context and asks for every change.

mod assets;
mod changes;
mod conflicts;
mod diagnostics;
mod dock;
mod history;
mod inspector;
mod mods;
mod navigation;
mod outliner;
mod page;
mod particles;
mod profiler;
mod settings;
mod sheets;
mod states;
mod terminal;
mod timeline;
mod toolchains;
mod turns;

pub use dock::{Dock, LayoutChange};
pub use inspector::scripts::attach as attach_script;
pub use mods::ModTab;
pub use navigation::{go_to, use_file};
pub use terminal::PROJECT_VARIABLE;

use crate::{design::icons, session::Context, viewport::Viewport};

pub trait Panel {
    fn show(&mut self, ui: &mut egui::Ui, cx: &mut Context<'_>);
}

pub struct PanelKind {
    /// What saved layouts call it.
    pub id: &'static str,
    pub title: &'static str,
    pub icon: &'static str,
    /// The panel whose place it shares when it is opened.
    beside: &'static str,
    new: fn() -> Box<dyn Panel>,
}

const fn panel<P: Panel + Default + 'static>(
    id: &'static str,
    title: &'static str,
    icon: &'static str,
    beside: &'static str,
) -> PanelKind {
    PanelKind { id, title, icon, beside, new: || Box::new(P::default()) }
}

pub const PANELS: &[PanelKind] = &[
    panel::<Viewport>("viewport", "Viewport", icons::PERSPECTIVE, "settings"),
    panel::<outliner::Outliner>("outliner", "Outliner", icons::TREE_VIEW, "history"),
    panel::<inspector::Inspector>("inspector", "Inspector", icons::SLIDERS_HORIZONTAL, "history"),
    panel::<assets::Explorer>("assets", "Assets", icons::FOLDER_OPEN, "diagnostics"),
    panel::<history::History>("history", "History", icons::CLOCK_COUNTER_CLOCKWISE, "inspector"),
    panel::<diagnostics::Diagnostics>("diagnostics", "Diagnostics", icons::PULSE, "assets"),
    panel::<profiler::Profiler>("profiler", "Profiler", icons::GAUGE, "assets"),
    panel::<terminal::Terminals>("terminal", "Terminal", icons::TERMINAL_WINDOW, "assets"),
    panel::<conflicts::Conflicts>("conflicts", "Conflicts", icons::GIT_MERGE, "assets"),
    panel::<changes::Changes>("changes", "Changes", icons::GIT_DIFF, "assets"),
    panel::<sheets::Palette>("tiles", "Tiles", icons::SQUARES_FOUR, "assets"),
    panel::<sheets::SheetEditor>("sheet", "Sheet", icons::GRID_NINE, "viewport"),
    panel::<timeline::TimelinePanel>("timeline", "Timeline", icons::FILM_SLATE, "assets"),
    panel::<states::States>("states", "States", icons::FLOW_ARROW, "assets"),
    panel::<particles::Workshop>("particles", "Particles", icons::FIRE, "viewport"),
    panel::<page::PagePanel>("page", "Page", icons::FILE_HTML, "viewport"),
    panel::<turns::TurnsPanel>("turns", "Turns", icons::CARDS, "assets"),
    panel::<toolchains::Toolchains>("toolchains", "Toolchains", icons::WRENCH, "assets"),
    panel::<mods::ModList>("mods", "Mods", icons::PUZZLE_PIECE, "assets"),
    panel::<settings::Settings>("settings", "Settings", icons::GEAR, "viewport"),
];
