//! Turns placed widgets into patches.

use std::f32::consts::FRAC_PI_4;

use diorama_assets::Assets;
use diorama_canvas::{Lines, Rect, Stamp};
use diorama_components::{
    Anchor, Bar, BarEdge, Button, CheckBox, Image, ImageFit, Label, Panel, Slider, Sprite, SpriteMode,
    TextField,
};
use diorama_draw::Patch;
use diorama_scene::{Color, Scene};
use glam::{Vec2, Vec4};

use crate::{
    Placed, Widgets,
    content::{BOX_ROOM, BUTTON_PADDING, Words, sprite_of},
};

const TRACK: Color = Color([0.5, 0.52, 0.58, 0.5]);
const SELECTION: Color = Color([0.25, 0.5, 0.95, 0.6]);
/// The width of the frame around the focused control, and of the gap inside it.
const FOCUS_RING: f32 = 2.5;

fn faded(Color([red, green, blue, alpha]): Color, share: f32) -> Color {
    Color([red, green, blue, alpha * share])
}

/// Paints one widget.
struct Painter<'a> {
    widgets: &'a mut Widgets,
    assets: &'a Assets,
    it: &'a Placed,
    clip: Rect,
    marks: &'a mut Vec<(Option<Stamp>, Patch)>,
}

impl Widgets {
    pub(crate) fn paint(&mut self, scene: &Scene, assets: &Assets) {
        let (placed, mut marks) = (std::mem::take(&mut self.placed), Vec::new());
        self.patches.clear();
        let mut spans = Vec::new();
        for it in placed.iter().filter(|it| it.opacity > 0.0) {
            let start = marks.len();
            Painter { widgets: self, assets, it, clip: it.clip, marks: &mut marks }.paint(scene);
            spans.push((it, start..marks.len()));
        }
        for (it, span) in spans {
            for (stamp, patch) in &marks[span] {
                self.patches.add(stamp.as_ref().and_then(|it| self.typesetter.stamps.image(it)), *patch);
            }
            self.paint_inset(it);
        }
        self.placed = placed;
    }
}

impl Painter<'_> {
    fn paint(&mut self, scene: &Scene) {
        let (Placed { object, rect, scale, .. }, mut radius) = (self.it.clone(), 6.0);
        if let Some(panel) = scene.get::<Panel>(object) {
            self.fill(rect, panel.color, panel.radius * scale);
            if let Some(color) = panel.border.filter(|_| panel.border_width > 0.0) {
                self.stroke(rect, color, panel.radius * scale, (panel.border_width * scale).round().max(1.0));
            }
        }
        let button = scene.get::<Button>(object);
        if let Some(button) = button {
            radius = button.radius;
            self.fill(rect, self.lit(button.color), radius * scale);
        }
        scene.get(object).into_iter().for_each(|image| self.image(image));
        scene.get(object).into_iter().for_each(|bar| self.bar(bar));
        scene.get(object).into_iter().for_each(|slider| self.slider(slider));
        scene.get(object).into_iter().for_each(|check_box| self.check_box(check_box));
        if let Some(field) = scene.get::<TextField>(object) {
            radius = field.radius;
            self.field(field);
        }
        if let Some(button) = button {
            let words = Words::of_button(button, scale);
            let inset = Vec2::X * (BUTTON_PADDING.x * words.em()).min(rect.size().x / 16.0);
            self.words(
                &words,
                Rect { min: rect.min + inset, max: rect.max - inset },
                Anchor::Center,
                button.text_color,
            );
        }
        if let Some(label) = scene.get::<Label>(object) {
            let words = Words::of_label(label, scale);
            if let Some(color) = label.shadow {
                self.words(&words, rect.moved(Vec2::Y * (words.em() / 16.0).ceil()), label.align, color);
            }
            self.words(&words, rect, label.align, label.color);
        }
        if self.widgets.attention.focused == Some(self.it.id) {
            let width = (FOCUS_RING * scale).round().max(1.0);
            let around = Rect { min: rect.min - 2.0 * width, max: rect.max + 2.0 * width };
            self.stroke(around, Color::WHITE, radius * scale + 2.0 * width, width);
        }
    }

    /// A control's colour under the mouse and while it is pressed.
    fn lit(&self, Color(color): Color) -> Color {
        let (attention, own) = (self.widgets.attention, Some(self.it.id).filter(|_| self.it.is_control));
        let (toward, share) = match own {
            Some(_) if attention.pressed == own => (0.0, 0.2),
            Some(_) if attention.hovered == own => (1.0, 0.15),
            _ => return Color(color),
        };
        Color(Vec4::from(color).lerp(Vec4::splat(toward), share).with_w(color[3]).into())
    }

    fn patch(&self, rect: Rect, color: Color) -> Patch {
        Patch { clip: self.clip.to_array(), ..Patch::new(rect.to_array(), faded(color, self.it.opacity).0) }
    }

    fn add(&mut self, stamp: Option<Stamp>, patch: Patch) {
        let [left, top, right, bottom] = patch.rect;
        let shown = Rect { min: Vec2::new(left, top), max: Vec2::new(right, bottom) }.intersection(self.clip);
        self.marks.extend((patch.color[3] > 0.0 && shown.has_area()).then_some((stamp, patch)));
    }

    fn fill(&mut self, rect: Rect, color: Color, radius: f32) {
        self.stroke(rect, color, radius, 0.0);
    }

    fn stroke(&mut self, rect: Rect, color: Color, radius: f32, stroke: f32) {
        self.add(None, Patch { radius, stroke, ..self.patch(rect, color) });
    }

    fn stamp(&mut self, stamp: Stamp, by: Vec2, color: Color) {
        let patch = Patch { source: stamp.source.to_array(), ..self.patch(stamp.rect.moved(by), color) };
        self.add(Some(stamp), patch);
    }

    fn within(&mut self, clip: Rect, paint: impl FnOnce(&mut Self)) {
        self.clip = self.it.clip.intersection(clip);
        paint(self);
        self.clip = self.it.clip;
    }

    fn words(&mut self, words: &Words, room: Rect, align: Anchor, color: Color) {
        let lines = self.widgets.typesetter.lines(words, Some(room.size().x), self.assets);
        self.letters(&lines, (room.min + align.place(Vec2::ZERO, lines.size, room.size())).round(), color);
    }

    fn letters(&mut self, lines: &Lines, origin: Vec2, color: Color) {
        for letter in &lines.letters {
            self.stamp(
                letter.clone(),
                origin,
                if letter.has_colors { faded(Color::WHITE, color.0[3]) } else { color },
            );
        }
    }

    fn image(&mut self, image: &Image) {
        let (sprite, whole, stamps) = (sprite_of(image), self.it.rect, &mut self.widgets.typesetter.stamps);
        let natural = stamps.natural_size(&sprite, self.assets).unwrap_or(whole.size());
        let in_proportion = |factor: f32| Rect::at(whole.center() - natural * factor / 2.0, natural * factor);
        let (mode, rect) = match image.fit {
            ImageFit::Contain => (SpriteMode::Fitted, in_proportion((whole.size() / natural).min_element())),
            ImageFit::Cover => (SpriteMode::Fitted, in_proportion((whole.size() / natural).max_element())),
            ImageFit::Stretch => (SpriteMode::Fitted, whole),
            ImageFit::Repeat => (SpriteMode::Filled, whole),
            ImageFit::NineSlice => (SpriteMode::NineSlice, whole),
        };
        let (pieces, tint) = (
            stamps.sprite(Sprite { mode, ..sprite }, rect, self.it.scale, self.assets),
            self.lit(image.tint),
        );
        self.within(whole, |painter| {
            pieces.into_iter().for_each(|piece| painter.stamp(piece, Vec2::ZERO, tint))
        });
    }

    fn bar(&mut self, bar: &Bar) {
        let (rect, radius) = (self.it.rect, bar.radius * self.it.scale);
        let share = if bar.max > 0.0 { (bar.value / bar.max).clamp(0.0, 1.0) } else { 0.0 };
        let (mut filled, empty) = (rect, (rect.size() * (1.0 - share)).round());
        match bar.from {
            BarEdge::Left => filled.max.x -= empty.x,
            BarEdge::Right => filled.min.x += empty.x,
            BarEdge::Bottom => filled.min.y += empty.y,
            BarEdge::Top => filled.max.y -= empty.y,
        }
        self.fill(rect, bar.background, radius);
        self.within(filled, |painter| painter.fill(rect, bar.color, radius));
    }

    fn slider(&mut self, slider: &Slider) {
        let (rect, (left, right, radius)) = (self.it.rect, self.it.track());
        let share = (self.widgets.value_of(self.it, slider) - slider.min) / (slider.max - slider.min);
        let knob = Vec2::new(
            left + (right - left) * if share > 0.0 { share.min(1.0) } else { 0.0 },
            rect.center().y,
        );
        let (half, radius) = ((radius / 3.0).round().max(1.0), radius.round());
        let track =
            Rect { min: rect.min.with_y(knob.y.round() - half), max: rect.max.with_y(knob.y.round() + half) };
        self.fill(track, TRACK, half);
        self.fill(Rect { max: track.max.with_x(knob.x), ..track }, self.lit(slider.color), half);
        self.fill(
            Rect { min: knob.round() - radius, max: knob.round() + radius },
            self.lit(Color::WHITE),
            radius,
        );
    }

    fn check_box(&mut self, check_box: &CheckBox) {
        let (rect, words) = (self.it.rect, Words::of_check_box(check_box, self.it.scale));
        let side = words.em();
        let square = Rect::at(rect.min.with_y((rect.center().y - side / 2.0).round()), Vec2::splat(side));
        self.fill(square, self.lit(if check_box.checked { check_box.color } else { TRACK }), side / 4.0);
        if check_box.checked {
            for (x, y, length, angle) in [(0.335, 0.61, 0.36, FRAC_PI_4), (0.585, 0.51, 0.64, -FRAC_PI_4)] {
                let size = Vec2::new(length, 0.13) * side;
                let line = Rect::at(square.min + Vec2::new(x, y) * side - size / 2.0, size);
                self.add(None, Patch { radius: side, angle, ..self.patch(line, Color::WHITE) });
            }
        }
        let beside = Rect { min: rect.min + Vec2::X * (BOX_ROOM * side).round(), ..rect };
        self.words(&words, beside, Anchor::Left, check_box.text_color);
    }

    fn field(&mut self, field: &TextField) {
        let (rect, scale, view) =
            (self.it.rect, self.it.scale, self.widgets.view_of(self.it, field, self.assets));
        let thin = (1.5 * scale).round().max(1.0);
        self.fill(rect, field.color, field.radius * scale);
        self.stroke(rect, self.lit(TRACK), field.radius * scale, thin);
        let span = |left: f32, right: f32| {
            Rect::at(view.origin + Vec2::X * left, view.lines.size.with_x(right - left))
        };
        self.within(Rect { min: view.room.min - thin, max: view.room.max + thin }, |painter| {
            if view.lines.stops.len() == 1 {
                let words = Words::in_field(field, &field.placeholder, scale);
                let lines = painter.widgets.typesetter.lines(&words, None, painter.assets);
                painter.letters(&lines, view.origin, faded(field.text_color, 0.45));
            }
            if let Some([at, from]) = view.caret {
                painter.fill(span(at.min(from), at.max(from)), SELECTION, 0.0);
                painter.fill(span(at, at + thin), field.text_color, 0.0);
            }
            painter.letters(&view.lines, view.origin, field.text_color);
        });
    }
}
