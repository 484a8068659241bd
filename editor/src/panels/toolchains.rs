//! The compilers that were found, and the state of each script that needs one.

use diorama_diagnostics::Level;
use diorama_native::Language;
use diorama_workspace::{
    ScriptState,
    commands::toolchain::{Find, Retry, Trust},
};
use egui::{ScrollArea, Ui};

use super::{Panel, go_to};
use crate::{design::*, language::tr, session::Context};

#[derive(Default)]
pub struct Toolchains {
    /// The choice of compilers that it last had looked for.
    asked: Option<diorama_workspace::Toolchains>,
}

impl Panel for Toolchains {
    fn show(&mut self, ui: &mut Ui, cx: &mut Context<'_>) {
        let is_trusted = cx.workspace.native().is_trusted();
        toolbar(ui, |ui| {
            if let Some(is_trusted) = checkbox(ui, &tr!("Trust this project"), Some(is_trusted)) {
                cx.run(Trust { revoke: !is_trusted, once: false });
            }
            ui.label(tr!("Trust this project to compile and run native code"));
            let name = tr!("Look for compilers again");
            let is_asked =
                from_right(ui, |ui| icon_button(ui, icons::ARROWS_CLOCKWISE, &name, false).clicked());
            let choices = &cx.preferences.settings.toolchains;
            if is_asked || self.asked.as_ref() != Some(choices) {
                self.asked = Some(choices.clone());
                cx.run(Find {});
            }
        });
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if section(ui, icons::WRENCH, &tr!("Compilers"), "", |_| {}) {
                compilers(ui, cx);
            }
            if section(ui, icons::CODE, &tr!("Native scripts"), "", |_| {}) {
                scripts(ui, cx);
            }
        });
    }
}

fn compilers(ui: &mut Ui, cx: &Context<'_>) {
    let compilers = cx.workspace.native().compilers();
    for language in Language::ALL {
        let (name, tokens) = (language.name(), tokens(ui));
        let (icon, color, text, detail) = match compilers.known_toolchain(language) {
            None => (icons::HOURGLASS, tokens.text_faint, name.to_owned(), tr!("Looking")),
            Some(Ok(found)) => {
                let detail = format!("{}   {}", found.program.display(), found.origin);
                (icons::CHECK_CIRCLE, tokens.success, format!("{name}: {}", found.version), detail)
            }
            Some(Err(problem)) => {
                padded(ui, |ui| message(ui, Level::Warning, &format!("{name}: {problem}")));
                continue;
            }
        };
        ListRow { text: &text, icon, icon_color: Some(color), detail: &detail, ..Default::default() }
            .show(ui, name);
    }
}

fn scripts(ui: &mut Ui, cx: &mut Context<'_>) {
    let (native, tokens) = (cx.workspace.native(), tokens(ui));
    let all = native.scripts();
    if all.is_empty() {
        padded(ui, |ui| caption(ui, &tr!("None yet. Make one with New script in the assets panel.")));
    }
    for (path, state) in all {
        let (icon, color, detail) = match state {
            ScriptState::Ready => (icons::CHECK_CIRCLE, tokens.success, tr!("Ready")),
            ScriptState::Building => (icons::HOURGLASS, tokens.text_soft, tr!("Compiling")),
            ScriptState::Untrusted => (icons::SHIELD_WARNING, tokens.warning, tr!("Not trusted")),
            ScriptState::Failed => (icons::X_CIRCLE, tokens.error, tr!("Failed")),
            ScriptState::Crashed => (icons::HAND_PALM, tokens.error, tr!("Held back")),
        };
        let retry =
            [RowButton { icon: icons::PLAY, name: &tr!("Run it anyway"), lit: Some(tokens.text_soft) }];
        let buttons = if state == ScriptState::Crashed { &retry[..] } else { &[] };
        let row = ListRow {
            text: path,
            icon,
            icon_color: Some(color),
            detail: &detail,
            buttons,
            ..Default::default()
        };
        let row = row.show(ui, path);
        if row.pressed.is_some() {
            cx.run(Retry { path: Some(path.to_owned()) });
        } else if row.response.clicked() {
            go_to(cx, Some(path), None);
        }
        if let Some(problem) = native.problem(path, state).filter(|_| state == ScriptState::Failed) {
            let margin =
                egui::Margin { left: (ROW + GAP) as i8, right: PAD as i8, top: 0, bottom: GAP as i8 };
            egui::Frame::new().inner_margin(margin).show(ui, |ui| ui.add(egui::Label::new(problem).wrap()));
        }
    }
}
