//! Strips above the panels, for states that last until the user acts.

use diorama_diagnostics::Level;
use diorama_merge::CONFLICTS_SETTING;
use diorama_workspace::{
    ModState, ScriptState,
    commands::{scene, toolchain},
};
use egui::{Frame, Panel, Ui, vec2};

use crate::{
    design::*,
    language::tr,
    panels::LayoutChange,
    session::{Context, ModRequest, Request},
};

/// Gives the index of the button that was clicked.
fn banner(ui: &mut Ui, id: &'static str, level: Level, text: &str, buttons: &[String]) -> Option<usize> {
    let tokens = tokens(ui);
    let fill = tokens.panel.lerp_to_gamma(tokens.of_level(level).1, 0.16);
    let panel =
        Panel::top(id).frame(Frame::new().fill(fill).inner_margin(vec2(PAD, GAP))).show_separator_line(false);
    let mut clicked = None;
    panel.show_inside(ui, |ui| {
        ui.horizontal(|ui| {
            from_right(ui, |ui| {
                for (index, title) in buttons.iter().enumerate().rev() {
                    clicked = clicked.or(button(ui, title).clicked().then_some(index));
                }
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    let (icon, color) = tokens.of_level(level);
                    ui.label(egui::RichText::new(icon).font(icon_font(15.0)).color(color));
                    ui.add(egui::Label::new(text).truncate());
                });
            });
        });
    });
    clicked
}

pub fn banners(ui: &mut Ui, cx: &mut Context<'_>) {
    let document = cx.workspace.document();
    if let Some(problem) = document.and_then(|open| open.disk_problem())
        && banner(ui, "disk", Level::Error, problem, &[tr!("Save mine over it")]).is_some()
    {
        cx.run(scene::Save { overwrite: true, ..Default::default() });
    }
    if let Some(problem) = document.and_then(|open| open.journal_problem()) {
        banner(ui, "journal", Level::Warning, problem, &[]);
    }
    if let Some(conflicts) = cx.scene.settings().get(CONFLICTS_SETTING) {
        let count = conflicts.as_object().map_or(1, |records| records.len());
        let text = tr!("A merge left {count} conflicts in this scene.", count = count);
        if banner(ui, "conflicts", Level::Warning, &text, &[tr!("Resolve")]).is_some() {
            cx.request(Request::Layout(LayoutChange::Show("conflicts")));
        }
    }
    if let Some(comparison) = cx.comparison {
        let text = tr!("Comparing with {version}", version = comparison.version.name());
        if banner(ui, "comparison", Level::Info, &text, &[tr!("Stop comparing")]).is_some() {
            cx.request(Request::Compare(None));
        }
    }
    if let Some(run) =
        cx.workspace.last_run().filter(|run| !run.edits.is_empty() && !cx.view.game.is_offer_declined)
    {
        let text = tr!("Edits made during play: {count}. Keep them in the scene?", count = run.edits.len());
        match banner(ui, "play", Level::Info, &text, &[tr!("Keep"), tr!("No thanks")]) {
            Some(0) => crate::actions::named("keep_edits").run(cx),
            Some(_) => cx.view.game.is_offer_declined = true,
            None => {}
        }
    }
    native_code(ui, cx);
    if cx.status.offers_git {
        let text = tr!("This project is in git. Let git merge and compare its scenes by object?");
        if let Some(answer) = banner(ui, "git", Level::Info, &text, &[tr!("Set up"), tr!("No thanks")]) {
            cx.request(Request::AnswerGitOffer(answer == 0));
        }
    }
}

fn native_code(ui: &mut Ui, cx: &mut Context<'_>) {
    let (scripts, mods) = (cx.workspace.native().scripts(), cx.workspace.mods().entries());
    let root = cx.workspace.project().root();
    let is_asking = scripts.iter().any(|(_, state)| *state == ScriptState::Untrusted)
        || mods.iter().any(|it| it.state == ModState::Untrusted && it.found.place.starts_with(root));
    if is_asking && !cx.status.is_trust_declined {
        let text = tr!("This project has native code, which can do all that you can. Compile and run it?");
        match banner(
            ui,
            "trust",
            Level::Warning,
            &text,
            &[tr!("Trust"), tr!("Only this time"), tr!("Not now")],
        ) {
            Some(2) => cx.request(Request::Mod(ModRequest::DeclineTrust)),
            Some(answer) => cx.run(toolchain::Trust { revoke: false, once: answer == 1 }),
            None => {}
        }
    }
    let scripts =
        scripts.into_iter().filter(|(_, state)| *state == ScriptState::Crashed).map(|(path, _)| path);
    let mods = mods.iter().filter(|it| it.state == ModState::Crashed).map(|it| it.found.id.as_str());
    if let Some(name) = scripts.chain(mods).next() {
        let text = tr!(
            "{name} was running when Diorama last ended abruptly. It is held back until it changes.",
            name = name
        );
        if banner(ui, "crash", Level::Error, &text, &[tr!("Run it anyway")]).is_some() {
            cx.run(toolchain::Retry { path: Some(name.to_owned()) });
        }
    }
}
