//! A sheet's tiles laid out to be chosen from: as its image if it has a grid, and otherwise side by side.

use diorama_tiles::{Atlas, Frame};
use egui::{Painter, Pos2, Rect, Response, ScrollArea, Sense, StrokeKind, Ui, Vec2, vec2};
use glam::IVec2;

use crate::{design::*, pictures::frames::paint_fitted};

/// How large a tile shows before the user zooms, in points: at least, and at most.
const TILE_POINTS: (f32, f32) = (28.0, 96.0);
const LOOSE_TILE: f32 = 56.0;

pub struct Board<'a> {
    atlas: &'a Atlas,
    /// The tiles of a sheet with no grid.
    loose: Vec<u32>,
    size: IVec2,
    first: Rect,
    pitch: Vec2,
    pub response: Response,
    pub painter: Painter,
}

impl<'a> Board<'a> {
    /// Ctrl and the wheel zoom it.
    pub fn show(ui: &mut Ui, name: &str, atlas: &'a Atlas) -> Board<'a> {
        let (id, room) = (ui.id().with("zoom"), ui.available_size() - Vec2::splat(2.0 * WIDE));
        let factor = if ui.ui_contains_pointer() { ui.input(|input| input.zoom_delta()) } else { 1.0 };
        let zoom = (ui.data(|data| data.get_temp(id)).unwrap_or(1.0) * factor).clamp(0.25, 8.0);
        ui.data_mut(|data| data.insert_temp(id, zoom));
        let area = ScrollArea::both().auto_shrink(false).id_salt(name);
        area.show(ui, |ui| {
            egui::Frame::new()
                .inner_margin(PAD)
                .show(ui, |ui| Board::lay_out(ui, name, atlas, room, zoom))
                .inner
        })
        .inner
    }

    fn lay_out(ui: &mut Ui, name: &str, atlas: &'a Atlas, room: Vec2, zoom: f32) -> Board<'a> {
        let (sheet, picture) = (&atlas.sheet, atlas.picture().filter(|_| atlas.grid.min_element() > 0));
        let loose: Vec<u32> = atlas.ids().take_while(|_| picture.is_none()).collect();
        let (size, whole, tile, margin, spacing) = match picture {
            Some(picture) => {
                let [image, tile] =
                    [picture.size().as_vec2(), sheet.tile_size.floor()].map(|it| vec2(it.x, it.y));
                let fitting = (room / image)
                    .min_elem()
                    .clamp(TILE_POINTS.0 / tile.max_elem(), TILE_POINTS.1 / tile.max_elem());
                let scale = zoom
                    * if fitting > 1.0 {
                        fitting.floor().max((TILE_POINTS.0 / tile.max_elem()).ceil())
                    } else {
                        fitting
                    };
                (
                    atlas.grid.as_ivec2(),
                    image * scale,
                    tile * scale,
                    sheet.margin as f32 * scale,
                    sheet.spacing as f32 * scale,
                )
            }
            None => {
                let side = LOOSE_TILE * zoom;
                let columns = ((room.x / (side + GAP)) as usize).clamp(1, loose.len().max(1));
                let size = IVec2::new(columns as i32, loose.len().div_ceil(columns).max(1) as i32);
                (
                    size,
                    vec2(size.x as f32, size.y as f32) * (side + GAP) - Vec2::splat(GAP),
                    Vec2::splat(side),
                    0.0,
                    GAP,
                )
            }
        };
        let (rect, response) = ui.allocate_exact_size(whole, Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Other, true, name));
        let (first, pitch) =
            (Rect::from_min_size(rect.min + Vec2::splat(margin), tile), tile + Vec2::splat(spacing));
        let board = Board { atlas, loose, size, first, pitch, response, painter: ui.painter().clone() };

        board.painter.rect_filled(rect, 0.0, tokens(ui).field);
        if let Some(picture) = picture {
            let size = picture.size().as_vec2();
            let source = diorama_tiles::Rect::at(glam::Vec2::ZERO, size);
            paint_fitted(&board.painter, &Frame { picture, source, size, inset: glam::Vec2::ZERO }, rect);
        }
        for (id, rect) in board.visible() {
            atlas
                .frame(id)
                .filter(|_| picture.is_none())
                .iter()
                .for_each(|frame| _ = paint_fitted(&board.painter, frame, rect));
            board.painter.rect_stroke(rect, 0.0, (0.5, tokens(ui).text_faint), StrokeKind::Inside);
        }
        board
    }

    fn id_of(&self, cell: IVec2) -> Option<u32> {
        let index = cell.y as u32 * self.size.x as u32 + cell.x as u32;
        let id = if self.loose.is_empty() { Some(index) } else { self.loose.get(index as usize).copied() };
        id.filter(|&id| self.atlas.frame(id).is_some())
    }

    fn cell_at(&self, point: Pos2) -> IVec2 {
        let place = (point - self.first.min) / self.pitch;
        IVec2::new(place.x as i32, place.y as i32).clamp(IVec2::ZERO, self.size - 1)
    }

    fn tile(&self, cell: IVec2) -> Option<(u32, Rect)> {
        Some((self.id_of(cell)?, self.first.translate(vec2(cell.x as f32, cell.y as f32) * self.pitch)))
    }

    fn between(&self, from: Pos2, to: Pos2) -> (usize, impl Iterator<Item = IVec2>) {
        let [first, last] = [from.min(to), from.max(to)].map(|point| self.cell_at(point));
        let cells = (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| IVec2::new(x, y)));
        ((last.x - first.x + 1) as usize, cells)
    }

    pub fn visible(&self) -> impl Iterator<Item = (u32, Rect)> {
        let clip = self.painter.clip_rect();
        self.between(clip.min, clip.max).1.filter_map(|cell| self.tile(cell))
    }

    /// The tile that the button is down on or has just clicked, and where in it, from 0 to 1.
    pub fn pressed(&self) -> Option<(u32, Vec2)> {
        let pointer = self.response.interact_pointer_pos()?;
        let (id, rect) = self.tile(self.cell_at(pointer)).filter(|(_, rect)| rect.contains(pointer))?;
        Some((id, (pointer - rect.min) / rect.size()))
    }

    /// The width and the tiles of the rectangle that is being dragged out.
    pub fn dragged_out(&self) -> Option<(usize, Vec<Option<u32>>)> {
        let to = self.response.interact_pointer_pos()?;
        let from = self.painter.ctx().input(|input| input.pointer.press_origin());
        let (width, cells) = self.between(from.or(self.response.clicked().then_some(to))?, to);
        Some((width, cells.map(|cell| self.id_of(cell)).collect()))
    }

    pub fn highlight(&self, is_chosen: impl Fn(u32) -> bool) {
        let accent = tokens(self.painter.ctx()).accent;
        for (_, rect) in self.visible().filter(|(id, _)| is_chosen(*id)) {
            self.painter.rect(rect, 0.0, accent.gamma_multiply(0.2), (2.0, accent), StrokeKind::Inside);
        }
    }
}
