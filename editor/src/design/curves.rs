//! Small graphs over a share from 0 to 1, whose stops are dragged, added by a double click and removed by a right click.

use egui::{
    Color32, Mesh, Pos2, Rect, Response, Sense, Shape, StrokeKind, Ui, Vec2, WidgetInfo, WidgetType, pos2,
    vec2,
};

use super::*;

const STOP: f32 = 4.5;
const SAMPLES: u16 = 48;

/// Places run from 0 to 1, rightwards and upwards.
pub enum StopChange {
    Moved(usize, Vec2),
    Added(Vec2),
    Removed(usize),
}

/// `height_at` gives the curve, on the same scale as `stops`.
pub fn curve(ui: &mut Ui, name: &str, stops: &[Vec2], height_at: impl Fn(f32) -> f32) -> Option<StopChange> {
    let (area, response) = field(ui, name, 3.0 * ROW);
    let line = shares().map(|share| on_screen(area, vec2(share, height_at(share)))).collect();
    ui.painter().add(Shape::line(line, (1.5, tokens(ui).accent)));
    handles(ui, name, area, &response, stops.iter().map(|&stop| (stop, tokens(ui).text)))
}

pub fn gradient(
    ui: &mut Ui,
    name: &str,
    stops: &[f32],
    color_at: impl Fn(f32) -> Color32,
) -> Option<StopChange> {
    let ((area, response), mut strip) = (field(ui, name, 1.5 * ROW), Mesh::default());
    for (index, share) in (0..).step_by(2).zip(shares()) {
        [0.0, 1.0]
            .into_iter()
            .for_each(|y| strip.colored_vertex(on_screen(area, vec2(share, y)), color_at(share)));
        if index > 0 {
            strip.indices.extend([index - 2, index - 1, index, index - 1, index, index + 1]);
        }
    }
    ui.painter().add(strip);
    handles(ui, name, area, &response, stops.iter().map(|&at| (vec2(at, 0.5), color_at(at).to_opaque())))
}

fn shares() -> impl Iterator<Item = f32> {
    (0..=SAMPLES).map(|sample| f32::from(sample) / f32::from(SAMPLES))
}

fn field(ui: &mut Ui, name: &str, height: f32) -> (Rect, Response) {
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::CLICK);
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, name));
    ui.painter().rect(rect, RADIUS, tokens(ui).field, (1.0, tokens(ui).border), StrokeKind::Inside);
    (rect.shrink(STOP + 2.0), response)
}

fn on_screen(area: Rect, place: Vec2) -> Pos2 {
    pos2(area.left() + place.x * area.width(), area.bottom() - place.y.min(1.0) * area.height())
}

fn handles(
    ui: &Ui,
    name: &str,
    area: Rect,
    whole: &Response,
    stops: impl Iterator<Item = (Vec2, Color32)>,
) -> Option<StopChange> {
    let pointer = |response: &Response| {
        let point = area.clamp(response.interact_pointer_pos()?);
        let place = vec2(point.x - area.left(), area.bottom() - point.y) / area.size();
        Some((place * 100.0).round() / 100.0)
    };
    let mut change = pointer(whole).filter(|_| whole.double_clicked()).map(StopChange::Added);
    for (index, (stop, fill)) in stops.enumerate() {
        let centre = on_screen(area, stop);
        let handle = ui.interact(
            Rect::from_center_size(centre, Vec2::splat(4.0 * STOP)),
            whole.id.with(index),
            Sense::CLICK | Sense::DRAG,
        );
        handle.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, format!("{name} {}", index + 1)));
        let edge = if handle.hovered() || handle.dragged() { tokens(ui).accent } else { tokens(ui).window };
        ui.painter().circle(centre, STOP, fill, (2.0, edge));
        if handle.secondary_clicked() {
            change = Some(StopChange::Removed(index));
        } else if handle.dragged_by(egui::PointerButton::Primary) {
            change = pointer(&handle).map(|place| StopChange::Moved(index, place));
        }
    }
    change
}
