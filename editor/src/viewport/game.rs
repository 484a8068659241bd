//! The running game: its picture, and the bar with its timeline.

use diorama_project::REPLAY_SUFFIX;
use diorama_workspace::commands::{play, recording};
use egui::{Align2, Area, Order, Rect, Sense, Ui, vec2};

use super::paint_scene;
use crate::{actions, design::*, dialogs::NameFile, language::tr, session::Context};

const SPEED_WIDTH: f32 = 64.0;
/// Fixed, so that the timeline does not jitter as the figures change.
const FIGURES_WIDTH: f32 = 150.0;

pub fn bar(ui: &mut Ui, cx: &mut Context<'_>) {
    let Some(game) = cx.workspace.game() else { return };
    toolbar(ui, |ui| {
        actions::named("reset").button(ui, cx);
        let speed = Number {
            name: &tr!("Time scale"),
            unit: "×",
            min: Some(0.01),
            max: Some(8.0),
            ..Default::default()
        };
        if let Some(edit) = speed.show(ui, SPEED_WIDTH, cx.view.game.time_scale.into(), false) {
            cx.view.game.time_scale = edit.value as f32;
        }
        let width = (ui.available_width() - FIGURES_WIDTH - ROW - 2.0 * PAD).max(ROW);
        if let Some(step) = scrubber(ui, &tr!("Timeline"), width, game.timeline(), game.steps()) {
            cx.view.is_paused = true;
            if step != game.steps() {
                cx.run(play::Seek { step });
            }
        }
        from_right(ui, |ui| {
            ui.spacing_mut().item_spacing.x = PAD;
            actions::named("save_recording").button(ui, cx);
            if let Some(rate) = cx.view.game.frames_per_second.filter(|_| !cx.view.is_paused) {
                caption(ui, &tr!("{rate} fps", rate = rate));
            }
            caption(ui, &tr!("Step {step}", step = game.steps()));
        });
    });
}

pub fn ask_to_save_recording(cx: &mut Context<'_>) {
    cx.view.is_paused = true;
    let save = |cx: &mut Context<'_>, path| cx.run(recording::Save { path });
    let dialog = NameFile::new(cx, tr!("Save the run as a test"), "tests/run", REPLAY_SUFFIX, save);
    cx.open(dialog);
}

/// As the exported game shows it.
pub fn show(ui: &mut Ui, cx: &mut Context<'_>, rect: Rect) {
    let painter = ui.painter_at(rect);
    if std::mem::replace(&mut cx.view.pane_rect, rect) != rect {
        ui.request_repaint();
    }
    let texture = cx.pictures.draw_game(ui.id());
    paint_scene(&painter, painter.add(egui::Shape::Noop), rect, texture);
    painter.rect_stroke(rect, 0.0, (2.0, tokens(ui).accent), egui::StrokeKind::Inside);
    super::statistics::show(ui, cx, &painter, rect);
    let hint = match cx.view.game.has_mouse {
        true => tr!(
            "Shift+Escape stops. {keys} pauses and frees the mouse.",
            keys = cx.preferences.keymap.label("pause")
        ),
        false => tr!("Playing on a copy. {keys} stops.", keys = cx.preferences.keymap.label("play")),
    };
    paint_chip(&painter, rect.left_bottom() + vec2(PAD, -PAD), Align2::LEFT_BOTTOM, &hint);
    if cx.view.game.has_mouse {
        // The hidden pointer still roams the window, and must click nothing of the editor's.
        let window = ui.content_rect();
        let shield = Area::new(ui.id().with("shield")).order(Order::Foreground).fixed_pos(window.min);
        shield.show(ui, |ui| ui.allocate_exact_size(window.size(), Sense::CLICK | Sense::DRAG));
    }
}
