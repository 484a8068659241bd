//! What the latest picture cost, in a corner of the viewport.

use egui::{Align, Painter, Rect, WidgetInfo, WidgetType, vec2};

use crate::{
    design::*,
    language::{tr, translate},
    session::Context,
};

const WIDTH: f32 = 210.0;
const LINE: f32 = 16.0;

pub fn show(ui: &egui::Ui, cx: &Context<'_>, painter: &Painter, pane: Rect) {
    let Some((stats, times)) = &cx.pictures.costs else { return };
    let uploaded = stats.instance_bytes_uploaded + stats.asset_bytes_uploaded + stats.frame_bytes_uploaded;
    let counts = [
        (tr!("Objects in view"), stats.instances_drawn),
        (tr!("Triangles"), stats.triangles_drawn),
        (tr!("Draw calls"), stats.draw_calls),
        (tr!("Lights"), stats.lights_drawn),
        (tr!("Shadow maps redrawn"), stats.shadow_maps_drawn),
        (tr!("Shadow draw calls"), stats.shadow_draw_calls),
        (tr!("Poses uploaded"), stats.poses_uploaded),
        (tr!("Pipelines"), cx.pictures.renderer.pipelines_built()),
    ];
    let mut rows = Vec::from(counts.map(|(name, count)| (name, count.to_string())));
    rows.push((tr!("Uploaded"), show_bytes(uploaded as u64)));
    rows.extend(times.iter().map(|(pass, time)| {
        (tr!("GPU: {pass}", pass = translate(pass)), format!("{:.2} ms", time.as_secs_f64() * 1e3))
    }));

    let (tokens, corner) = (tokens(ui), pane.left_top() + vec2(PAD, 2.0 * PAD + ROW));
    let card = Rect::from_min_size(corner, vec2(WIDTH, rows.len() as f32 * LINE + 2.0 * GAP));
    painter.rect_filled(card, RADIUS, tokens.panel.gamma_multiply(0.9));
    for (index, (name, value)) in rows.iter().enumerate() {
        let row =
            Rect::from_min_size(corner + vec2(PAD, GAP + index as f32 * LINE), vec2(WIDTH - 2.0 * PAD, LINE));
        let (taken, _) = paint_truncated(painter, row, Align::Max, value, small_font(), tokens.text);
        paint_truncated(
            painter,
            row.with_max_x(taken.left() - GAP),
            Align::Min,
            name,
            small_font(),
            tokens.text_soft,
        );
        let label = ui.interact(row, ui.id().with(("statistics", index)), egui::Sense::hover());
        label.widget_info(|| WidgetInfo::labeled(WidgetType::Label, true, format!("{name} {value}")));
    }
}
