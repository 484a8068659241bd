//! Shows on tiles where they are solid and which terrain they hold, and edits the shapes of one.

use diorama_tiles::{Atlas, Frame, Solidity};
use egui::{Color32, Painter, Pos2, Rect, Sense, Shape, StrokeKind, Ui, vec2};
use glam::Vec2;

use super::board::Board;
use crate::{design::*, language::tr, pictures::frames::paint_fitted};

const ENLARGED: f32 = 160.0;
/// How near the pointer must be to a corner, in points.
const REACH: f32 = 8.0;

fn on_screen(rect: Rect, size: Vec2, pixel: Vec2) -> Pos2 {
    rect.lerp_inside(egui::Vec2::from((pixel / size).to_array()))
}

fn paint_shapes(painter: &Painter, rect: Rect, size: Vec2, shapes: &[Vec<Vec2>], color: Color32) {
    for shape in shapes {
        painter.add(Shape::closed_line(
            shape.iter().map(|&pixel| on_screen(rect, size, pixel)).collect(),
            (1.5, color),
        ));
    }
}

/// The terrains, with the named one standing out, or with no name what is solid.
pub fn paint(board: &Board<'_>, atlas: &Atlas, terrain: Option<&str>) {
    let (painter, tokens) = (&board.painter, tokens(board.painter.ctx()));
    for (tile, frame, rect) in
        board.visible().filter_map(|(id, rect)| Some((atlas.sheet.tiles.get(&id)?, atlas.frame(id)?, rect)))
    {
        let Some(terrain) = terrain else {
            let rect = rect.shrink(1.0);
            match tile.collision {
                Solidity::None => {}
                _ if !tile.shapes.is_empty() => {
                    paint_shapes(painter, rect, frame.size, &tile.shapes, tokens.success)
                }
                Solidity::OneWay => {
                    _ = painter.hline(rect.x_range(), rect.top() + 1.5, (3.0, tokens.success))
                }
                Solidity::Solid => {
                    _ = painter.rect(
                        rect,
                        0.0,
                        tokens.success.gamma_multiply(0.2),
                        (1.0, tokens.success),
                        StrokeKind::Inside,
                    )
                }
            }
            continue;
        };
        for (place, name) in tile.terrain.iter().enumerate().take(9).filter(|(_, name)| !name.is_empty()) {
            let third = rect.size() / 3.0;
            let part =
                Rect::from_min_size(rect.min + third * vec2((place % 3) as f32, (place / 3) as f32), third);
            let color = if name == terrain || terrain.is_empty() { tokens.accent } else { tokens.warning };
            painter.rect_filled(part.shrink(1.0), 2.0, color.gamma_multiply(0.55));
        }
    }
}

/// Gives the shapes once the user has changed them. Corners lie on whole pixels.
pub fn edit_shapes(ui: &mut Ui, frame: &Frame<'_>, mut shapes: Vec<Vec<Vec2>>) -> Option<Vec<Vec<Vec2>>> {
    let before = shapes.clone();
    padded(ui, |ui| {
        ui.spacing_mut().item_spacing.y = GAP;
        let (room, response) =
            ui.allocate_exact_size(egui::Vec2::splat(ENLARGED + 2.0 * REACH), Sense::CLICK | Sense::DRAG);
        name_control(&response, &tr!("Collision shapes"));
        ui.painter().rect_filled(room, RADIUS, tokens(ui).field);
        let rect = paint_fitted(ui.painter(), frame, room.shrink(REACH));
        let corner_near = |point: Pos2| {
            let is_near = |&pixel: &Vec2| on_screen(rect, frame.size, pixel).distance(point) < REACH;
            before
                .iter()
                .enumerate()
                .find_map(|(shape, corners)| Some((shape, corners.iter().position(is_near)?)))
        };
        if let Some(pointer) = response.interact_pointer_pos() {
            let share = (pointer - rect.min) / rect.size();
            let pixel = (Vec2::new(share.x, share.y) * frame.size).round().clamp(Vec2::ZERO, frame.size);
            if response.drag_started() {
                let held = ui.input(|input| input.pointer.press_origin()).and_then(corner_near);
                ui.data_mut(|data| data.insert_temp(response.id, held));
            }
            let held = ui
                .data(|data| data.get_temp::<Option<(usize, usize)>>(response.id))
                .flatten()
                .filter(|_| response.dragged());
            if let Some(corner) = held.and_then(|(shape, corner)| shapes.get_mut(shape)?.get_mut(corner)) {
                *corner = pixel;
            } else if let Some((shape, corner)) =
                corner_near(pointer).filter(|_| response.secondary_clicked())
            {
                shapes[shape].remove(corner);
                shapes.retain(|shape| !shape.is_empty());
            } else if response.clicked() && corner_near(pointer).is_none() {
                match shapes.last_mut().filter(|_| !ui.input(|input| input.modifiers.shift)) {
                    Some(last) => last.push(pixel),
                    None => shapes.push(vec![pixel]),
                }
            }
        }
        paint_shapes(ui.painter(), rect, frame.size, &shapes, tokens(ui).success);
        for &pixel in shapes.iter().flatten() {
            ui.painter().circle(
                on_screen(rect, frame.size, pixel),
                3.5,
                tokens(ui).success,
                (1.0, Color32::WHITE),
            );
        }
        caption(
            ui,
            &tr!(
                "Click to add a corner, with Shift to start a shape. Right-click removes one. With no shape, the whole cell is solid."
            ),
        );
    });
    (shapes != before).then_some(shapes)
}
