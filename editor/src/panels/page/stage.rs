//! The running page of the preview, in the shape of the game's window: its picture, its mouse and its keys.

use std::time::Duration;

use diorama_components::Hud;
use diorama_pages::{Input, Tile, View};
use diorama_workspace::PagePreview;
use egui::{
    Color32, ColorImage, Event, EventFilter, PointerButton, Rect, Response, Sense, StrokeKind, TextureHandle,
    TextureOptions, Ui, WidgetInfo, WidgetType, emath::GuiRounding, pos2, vec2,
};
use glam::Vec2;
use serde_json::Value;

use crate::{design::*, language::tr, session::Context};

/// The side of the squares that show where the page is clear.
const SQUARE: f32 = 24.0;

pub(super) struct Stage {
    pub preview: PagePreview,
    textures: Vec<(Tile, TextureHandle)>,
    pointer: Option<Vec2>,
    time: f64,
}

/// Where the page goes, on whole pixels, and what it is told of that.
fn fit(ui: &Ui, cx: &Context<'_>, room: Rect) -> (Rect, View) {
    let (aspect, density) = (cx.game_aspect(), ui.pixels_per_point());
    let height = (room.height() - 2.0 * WIDE).min((room.width() - 2.0 * WIDE) / aspect).max(ROW);
    let rect = Rect::from_center_size(room.center(), vec2(height * aspect, height)).round_to_pixels(density);
    let size = (Vec2::new(rect.width(), rect.height()) * density).round();
    (rect, View { size: size.as_uvec2(), scale: Hud::default().scale(size) })
}

impl Stage {
    pub fn new(ui: &Ui, cx: &Context<'_>, room: Rect, path: &str, state: Value) -> Stage {
        let preview = PagePreview::open(cx.workspace.assets(), path, fit(ui, cx, room).1, state);
        Stage { preview, textures: Vec::new(), pointer: None, time: ui.input(|input| input.time) }
    }

    pub fn set_state(&self, state: &Value) -> Result<(), String> {
        self.preview.trees.borrow_mut().set_state("", state.clone())
    }

    pub fn show(&mut self, ui: &Ui, cx: &Context<'_>, room: Rect) {
        let (rect, view) = fit(ui, cx, room);
        let response = ui.interact(rect, ui.id().with("page"), Sense::click_and_drag());
        response.widget_info(|| WidgetInfo::labeled(WidgetType::Other, true, tr!("Page preview")));
        self.preview.page.set_view(view);
        self.pass_mouse(ui, &response);
        if response.has_focus() {
            self.pass_keys(ui, &response);
        }
        let now = ui.input(|input| input.time);
        self.preview.page.step(now - std::mem::replace(&mut self.time, now));
        if let Some(wait) =
            self.preview.page.idle_seconds().and_then(|it| Duration::try_from_secs_f64(it).ok())
        {
            ui.request_repaint_after(wait);
        }
        self.paint(ui, room, &response);
    }

    fn pass_mouse(&mut self, ui: &Ui, response: &Response) {
        let is_ours = response.hovered() || response.is_pointer_button_down_on() || response.drag_stopped();
        let pixel = ui
            .pointer_latest_pos()
            .filter(|_| is_ours)
            .map(|it| (it - response.rect.min) * ui.pixels_per_point());
        let (page, pixel) = (&mut self.preview.page, pixel.map(|it| Vec2::new(it.x, it.y)));
        if std::mem::replace(&mut self.pointer, pixel) != pixel {
            page.handle(&Input::Point(pixel));
        }
        for event in ui.input(|input| input.events.clone()).into_iter().filter(|_| is_ours) {
            match event {
                Event::PointerButton { button, pressed, .. } => {
                    let known = [PointerButton::Primary, PointerButton::Middle, PointerButton::Secondary];
                    let button = known.iter().position(|it| *it == button).unwrap_or(known.len()) as u8;
                    page.handle(&Input::Button { button, is_down: pressed });
                    response.request_focus();
                }
                Event::MouseWheel { delta, .. } if delta.y != 0.0 => {
                    page.handle(&Input::Wheel(Vec2::NEG_Y * delta.y.signum()));
                }
                _ => {}
            }
        }
        if response.lost_focus() {
            page.handle(&Input::Blur);
        }
    }

    /// The editor keeps its function keys, and its shortcuts with Ctrl unless a field is being typed in.
    fn pass_keys(&mut self, ui: &Ui, response: &Response) {
        let filter = EventFilter { tab: true, horizontal_arrows: true, vertical_arrows: true, escape: true };
        ui.memory_mut(|memory| memory.set_focus_lock_filter(response.id, filter));
        let page = &mut self.preview.page;
        let mut pass_on = |event: &Event| {
            let input = match event {
                Event::Key { modifiers, key, .. }
                    if modifiers.command && !(page.is_typing() && *key != egui::Key::S) =>
                {
                    None
                }
                Event::Key { key, pressed, modifiers, .. } => {
                    let name = crate::session::key_name(*key);
                    Input::of_control(&name, *pressed, modifiers.shift, modifiers.command)
                        .filter(|it| it.works_focus(true))
                }
                Event::Text(text) | Event::Paste(text) => Some(Input::Text(text.clone())),
                _ => None,
            };
            input.map(|input| page.handle(&input)).is_some()
        };
        let mut events = ui.input_mut(|input| std::mem::take(&mut input.events));
        events.retain(|event| !pass_on(event));
        ui.input_mut(|input| input.events = events);
    }

    fn paint(&mut self, ui: &Ui, room: Rect, response: &Response) {
        let (rect, tokens) = (response.rect, tokens(ui));
        ui.painter().rect_filled(room, 0.0, tokens.window);
        let painter = ui.painter_at(rect);
        painter.rect_filled(rect, 0.0, tokens.field);
        let [columns, rows] = [rect.width(), rect.height()].map(|side| (side / SQUARE).ceil() as u32);
        for (row, column) in
            (0..rows).flat_map(|row| (row % 2..columns).step_by(2).map(move |column| (row, column)))
        {
            let corner = rect.min + vec2(column as f32, row as f32) * SQUARE;
            painter.rect_filled(Rect::from_min_size(corner, vec2(SQUARE, SQUARE)), 0.0, tokens.hover);
        }
        let old = std::mem::take(&mut self.textures);
        for tile in self.preview.page.paint() {
            let known = old.iter().find(|(known, _)| known == tile).map(|(_, texture)| texture.clone());
            let texture = known.unwrap_or_else(|| {
                let pixels = &tile.image.pixels;
                let image = ColorImage::from_rgba_unmultiplied(
                    [pixels.width(), pixels.height()].map(|it| it as usize),
                    pixels,
                );
                ui.load_texture("page", image, TextureOptions::NEAREST)
            });
            let [corner, size] =
                [tile.origin.as_vec2(), tile.image.size()].map(|it| vec2(it.x, it.y) / ui.pixels_per_point());
            let whole = Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0));
            painter.image(texture.id(), Rect::from_min_size(rect.min + corner, size), whole, Color32::WHITE);
            self.textures.push((tile.clone(), texture));
        }
        let border = if response.has_focus() { tokens.accent } else { tokens.text_faint };
        ui.painter().rect_stroke(rect, 0.0, (1.0, border), StrokeKind::Outside);
    }
}
