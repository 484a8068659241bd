use diorama_diagnostics::Level;
use egui::{Button, Frame, Label, Panel, ProgressBar, RichText, Ui, vec2};

use crate::{
    design::*,
    language::tr,
    panels::LayoutChange,
    session::{Context, Request},
};

const BAR_SIZE: [f32; 2] = [90.0, 6.0];

pub fn status_bar(ui: &mut Ui, cx: &mut Context<'_>) {
    let frame = Frame::new().fill(tokens(ui).window).inner_margin(vec2(PAD, 0.0));
    Panel::bottom("status bar").frame(frame).exact_size(ROW + 2.0).show_separator_line(false).show_inside(
        ui,
        |ui| {
            from_right(ui, |ui| {
                ui.spacing_mut().item_spacing.x = PAD;
                problem_counts(ui, cx);
                let count = cx.scene.len();
                match cx.view.selection.handles().len() {
                    0 => caption(ui, &tr!("{count} objects", count = count)),
                    selected => caption(
                        ui,
                        &tr!("{selected} of {count} selected", selected = selected, count = count),
                    ),
                };
                for job in &cx.status.jobs {
                    let counts = job.progress.as_ref().map_or((0, 0), |progress| progress.counts());
                    if progress(ui, &job.title, counts) {
                        job.progress.iter().for_each(|progress| progress.cancel());
                    }
                    ui.request_repaint_after_secs(0.2);
                }
                if cx.workspace.is_saving() {
                    progress(ui, &tr!("Saving"), (0, 0));
                }
                if cx.workspace.native().pending() > 0 {
                    progress(ui, &tr!("Compiling"), (0, 0));
                }
                let assets = cx.workspace.assets();
                if assets.loading().is_some_and(|counts| progress(ui, &tr!("Loading models"), counts)) {
                    assets.cancel_loading();
                }
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    let text =
                        RichText::new(&cx.status.last_action).font(small_font()).color(tokens(ui).text_soft);
                    ui.add(Label::new(text).truncate());
                });
            });
        },
    );
}

fn problem_counts(ui: &mut Ui, cx: &mut Context<'_>) {
    for (level, name) in [(Level::Warning, tr!("Warnings")), (Level::Error, tr!("Errors"))] {
        let count = cx.workspace.log().events().filter(|event| event.level == level).count();
        let (icon, color) = tokens(ui).of_level(level);
        if count > 0 {
            let mut text = with_icon(icon, &count.to_string());
            text.sections[0].format.color = color;
            let response = ui.add(Button::new(text).frame(false));
            name_control(&response, &name);
            if response.on_hover_text(name).clicked() {
                cx.request(Request::Layout(LayoutChange::Show("diagnostics")));
            }
        }
    }
}

/// Whether the user cancelled it. Only work that counts its parts can be.
fn progress(ui: &mut Ui, title: &str, (done, parts): (usize, usize)) -> bool {
    let is_cancelled = parts > 0 && icon_button(ui, icons::X, &tr!("Cancel"), false).clicked();
    let bar = ProgressBar::new((done as f32 + 0.5) / parts.max(1) as f32).fill(tokens(ui).accent);
    name_control(&ui.add(bar.desired_width(BAR_SIZE[0]).desired_height(BAR_SIZE[1])), title);
    caption(ui, &if parts > 1 { format!("{title} {done}/{parts}") } else { title.to_owned() });
    is_cancelled
}
