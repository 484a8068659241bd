//! A cube that turns with the view. A click on a face looks from that side.

use egui::{Align2, Rect, Sense, Shape, Ui, WidgetInfo, WidgetType, vec2};
use glam::Vec3;

use super::Pane;
use crate::{design::*, language::translate, session::Context, tools::Side};

const HALF: f32 = 21.0;

pub fn show(ui: &Ui, cx: &mut Context<'_>, pane: &Pane) {
    let (tokens, centre) = (tokens(ui), pane.rect.right_top() + vec2(-2.3 * HALF, 2.3 * HALF));
    let view_from_world = pane.lens.view.world_from_view.inverse();
    let place = |point: Vec3| {
        let turned = view_from_world.transform_vector3(point);
        (centre + vec2(turned.x, -turned.y) * HALF, turned.z)
    };
    for side in Side::ALL {
        let (middle, facing) = place(side.normal());
        if facing < 0.02 {
            continue;
        }
        let (first, second) = (Vec3::AXES[(side.axis() + 1) % 3], Vec3::AXES[(side.axis() + 2) % 3]);
        let corners = [first + second, first - second, -first - second, second - first];
        let corners = corners.map(|corner| place(side.normal() + corner * 0.94).0);
        let name = translate(side.title());
        let rect = Rect::from_center_size(middle, Rect::from_points(&corners).size() * 0.66);
        let face = ui.interact(rect, ui.id().with(side.title()), Sense::CLICK);
        face.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &name));
        let fill =
            tokens.raised.lerp_to_gamma(tokens.axes[side.axis()], if face.hovered() { 0.7 } else { 0.3 });
        pane.painter.add(Shape::convex_polygon(
            corners.into(),
            fill.gamma_multiply(0.92),
            egui::Stroke::NONE,
        ));
        if facing > 0.4 {
            let font = egui::FontId { size: 6.5 + 4.0 * facing, ..small_font() };
            pane.painter.text(middle, Align2::CENTER_CENTER, &name, font, tokens.text);
        }
        if face.clicked() {
            cx.view.active_pane = pane.index;
            let camera = cx.view.camera();
            // From that side already, it goes back into perspective.
            *camera = if camera.side() == Some(side) { camera.turned_home() } else { camera.facing(side) };
            ui.request_repaint();
        }
    }
}
