use egui::{Color32, Pos2, Rect, Shape as Paint, Stroke, Vec2};

use super::Pane;
use crate::{
    design::tokens,
    tools::{
        Constraint, Mode,
        gizmo::{Grip, Shape},
    },
};

const WIDTH: f32 = 2.5;
const SHADOW: Color32 = Color32::from_black_alpha(70);

/// `lit` is under the pointer or held. While one is held, the others fade.
pub fn paint(pane: &Pane, mode: Mode, grips: &[Grip], lit: Option<Constraint>, is_held: bool) {
    let (painter, axes) = (&pane.painter, tokens(pane.painter.ctx()).axes);
    for Grip { constraint, shape } in grips {
        let color = match *constraint {
            Constraint::Axis(axis) | Constraint::Plane(axis) => axes[axis],
            Constraint::Free => Color32::from_gray(225),
        };
        let is_lit = lit == Some(*constraint);
        let opacity = if is_held && !is_lit { 0.3 } else { 1.0 };
        let color =
            color.lerp_to_gamma(Color32::WHITE, if is_lit { 0.45 } else { 0.0 }).gamma_multiply(opacity);
        let (width, shadow) = (WIDTH + f32::from(is_lit), SHADOW.gamma_multiply(opacity));
        let on_screen =
            |points: &[glam::Vec2]| points.iter().map(|&point| pane.on_screen(point)).collect::<Vec<Pos2>>();
        let stroke = |points: Vec<Pos2>, width: f32| {
            painter.line(points.clone(), Stroke::new(width + 2.0, shadow));
            painter.line(points, Stroke::new(width, color));
        };
        match shape {
            Shape::Dot(centre) => {
                painter.circle(pane.on_screen(*centre), 3.5 + width / 2.0, color, (1.0, shadow));
            }
            Shape::Square(corners) => {
                painter.add(Paint::convex_polygon(
                    on_screen(corners),
                    color.gamma_multiply(0.45),
                    (1.0, color),
                ));
            }
            Shape::Arc(points) => {
                stroke(on_screen(points), if *constraint == Constraint::Free { width - 1.0 } else { width })
            }
            Shape::Arm(ends) => {
                let ends = on_screen(ends);
                let (tip, along) = (ends[1], (ends[1] - ends[0]).normalized());
                stroke(ends, width);
                painter.add(match mode {
                    Mode::Scale => {
                        Paint::rect_filled(Rect::from_center_size(tip, Vec2::splat(10.0)), 2.0, color)
                    }
                    _ => {
                        let (base, across) = (tip - along * 5.0, along.rot90() * 5.5);
                        Paint::convex_polygon(
                            vec![tip + along * 10.0, base - across, base + across],
                            color,
                            (1.0, shadow),
                        )
                    }
                });
            }
        }
    }
}
