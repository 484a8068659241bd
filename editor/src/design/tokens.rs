//! Every colour and distance of the interface.

use diorama_scene::Color;
use diorama_workspace::{Theme, UserSettings};
use egui::{Color32, Id};

/// The height of every row and control.
pub const ROW: f32 = 24.0;
pub const GAP: f32 = 4.0;
pub const PAD: f32 = 8.0;
pub const WIDE: f32 = 16.0;
pub const RADIUS: f32 = 4.0;

#[derive(Clone, Copy, PartialEq)]
pub struct Tokens {
    pub is_dark: bool,
    /// Behind the panels, and the bars above and below them.
    pub window: Color32,
    pub panel: Color32,
    /// Menus, dialogs and headers.
    pub raised: Color32,
    pub field: Color32,
    pub hover: Color32,
    pub border: Color32,
    pub text: Color32,
    pub text_soft: Color32,
    pub text_faint: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    /// Behind what is selected or switched on.
    pub selected: Color32,
    pub axes: [Color32; 3],
    pub error: Color32,
    pub warning: Color32,
    pub success: Color32,
}

impl Tokens {
    pub fn of(settings: &UserSettings) -> Tokens {
        let is_dark = settings.interface.theme == Theme::Dark;
        let pick = |dark: u32, light: u32| {
            let [_, red, green, blue] = if is_dark { dark } else { light }.to_be_bytes();
            Color32::from_rgb(red, green, blue)
        };
        let tone = |color| if settings.interface.monochrome { pick(0xc4c7ce, 0x4a4e57) } else { color };
        let (panel, accent) =
            (pick(0x1b1d21, 0xf8f9fa), tone(color32(settings.interface.accent).to_opaque()));
        Tokens {
            is_dark,
            window: pick(0x111215, 0xdee1e6),
            panel,
            raised: pick(0x24272c, 0xffffff),
            field: pick(0x2d3037, 0xe9ebef),
            hover: pick(0x393d46, 0xd2d6dd),
            border: pick(0x30333a, 0xd3d6dd),
            text: pick(0xe8eaee, 0x1b1d22),
            text_soft: pick(0xaab0bb, 0x4d535e),
            text_faint: pick(0x7d8390, 0x757b87),
            accent,
            on_accent: if accent.intensity() > 0.62 { Color32::from_gray(16) } else { Color32::WHITE },
            selected: panel.lerp_to_gamma(accent, 0.3),
            // They keep their colours in monochrome, where the gizmo could not be read without them.
            axes: [pick(0xf0596a, 0xdd3b4e), pick(0x86cf4a, 0x4f9f1c), pick(0x4d9bff, 0x2578e8)],
            error: tone(pick(0xff7078, 0xc8242f)),
            warning: tone(pick(0xf2b84b, 0x9a6400)),
            success: tone(pick(0x62cf8b, 0x1c8345)),
        }
    }

    pub(super) fn install(self, context: &egui::Context) {
        context.data_mut(|data| data.insert_temp(Id::NULL, self));
    }

    pub fn of_level(&self, level: diorama_diagnostics::Level) -> (&'static str, Color32) {
        match level {
            diorama_diagnostics::Level::Error => (super::icons::WARNING_OCTAGON, self.error),
            diorama_diagnostics::Level::Warning => (super::icons::WARNING, self.warning),
            diorama_diagnostics::Level::Info => (super::icons::INFO, self.accent),
        }
    }

    pub fn of_change(&self, change: diorama_merge::Change) -> (&'static str, Color32) {
        match change {
            diorama_merge::Change::Added => (super::icons::PLUS_CIRCLE, self.success),
            diorama_merge::Change::Changed => (super::icons::PENCIL_CIRCLE, self.warning),
            diorama_merge::Change::Removed => (super::icons::MINUS_CIRCLE, self.error),
        }
    }
}

pub fn tokens(context: &egui::Context) -> Tokens {
    context.data(|data| data.get_temp(Id::NULL)).unwrap_or_else(|| Tokens::of(&UserSettings::default()))
}

fn color32(Color(channels): Color) -> Color32 {
    let [red, green, blue, alpha] = channels.map(|channel| (channel * 255.0).round() as u8);
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

/// As the renderer takes colours.
pub fn srgba(color: Color32, alpha: f32) -> [f32; 4] {
    let [red, green, blue, _] = color.to_array().map(|channel| f32::from(channel) / 255.0);
    [red, green, blue, alpha]
}
