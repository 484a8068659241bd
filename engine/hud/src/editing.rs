//! Typing in a text field.

use std::{ops::Range, rc::Rc};

use diorama_assets::Assets;
use diorama_canvas::{Lines, Rect};
use diorama_components::TextField;
use diorama_scene::{ObjectId, Scene};
use glam::Vec2;
use unicode_segmentation::UnicodeSegmentation;

use crate::{
    Happening, Key, Placed, Widgets,
    content::{FIELD_PADDING, Words},
};

/// Bytes of the focused field's text. A script may change that text, so they are fitted to it on each use.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Caret {
    at: usize,
    /// The other end of the selection.
    from: usize,
}

impl Caret {
    pub const AT_END: Caret = Caret { at: usize::MAX, from: usize::MAX };

    fn within(self, text: &str) -> Caret {
        Caret { at: text.floor_char_boundary(self.at), from: text.floor_char_boundary(self.from) }
    }

    fn selection(self) -> Range<usize> {
        self.at.min(self.from)..self.at.max(self.from)
    }
}

fn boundaries(text: &str) -> impl DoubleEndedIterator<Item = usize> {
    text.grapheme_indices(true).map(|(index, _)| index).chain([text.len()])
}

/// A field's text as it shows.
pub(crate) struct FieldView {
    pub lines: Rc<Lines>,
    /// Inside the padding.
    pub room: Rect,
    /// The top left of the text, which slides left to keep the caret in view.
    pub origin: Vec2,
    /// From the text's left to the caret, and to the other end of the selection.
    pub caret: Option<[f32; 2]>,
}

/// Within a ligature, it is a share of the glyph's width.
fn left_of(lines: &Lines, byte: usize) -> f32 {
    let after = lines.stops.iter().position(|stop| stop.0 >= byte).unwrap_or(lines.stops.len() - 1);
    let (before, after) = (lines.stops[after.saturating_sub(1)], lines.stops[after]);
    let share = byte.saturating_sub(before.0) as f32 / after.0.saturating_sub(before.0).max(1) as f32;
    (before.1 + (after.1 - before.1) * share.min(1.0)).round()
}

impl Widgets {
    pub(crate) fn focused_field<'a>(&self, scene: &'a Scene) -> Option<(ObjectId, &'a TextField)> {
        let id = self.attention.focused?;
        Some((id, scene.get(scene.find(id)?)?))
    }

    /// With what the player has typed that the scene does not show yet.
    fn text_of(&self, id: ObjectId, field: &TextField) -> String {
        let waiting = self.happenings.iter().rev().find_map(|it| match it {
            Happening::Type(field, text) if *field == id => Some(text),
            _ => None,
        });
        waiting.unwrap_or(&field.text).clone()
    }

    pub(crate) fn view_of(&mut self, placed: &Placed, field: &TextField, assets: &Assets) -> FieldView {
        let words = Words::in_field(field, &self.text_of(placed.id, field), placed.scale);
        let (lines, inset) =
            (self.typesetter.lines(&words, None, assets), Vec2::X * FIELD_PADDING.x * words.em());
        let room = Rect { min: placed.rect.min + inset.round(), max: placed.rect.max - inset.round() };
        let Caret { at, from } = self.caret.within(&words.text);
        let caret =
            (self.attention.focused == Some(placed.id)).then(|| [at, from].map(|it| left_of(&lines, it)));
        let slide = caret.map_or(0.0, |[at, _]| (at - room.size().x).max(0.0));
        let origin = Vec2::new(room.min.x - slide, room.center().y - lines.size.y / 2.0).round();
        FieldView { lines, room, origin, caret }
    }

    pub(crate) fn put_caret_at(
        &mut self,
        placed: &Placed,
        field: &TextField,
        x: f32,
        extends: bool,
        assets: &Assets,
    ) {
        let (view, text) = (self.view_of(placed, field, assets), self.text_of(placed.id, field));
        let distance = |byte: &usize| (view.origin.x + left_of(&view.lines, *byte) - x).abs();
        let at = boundaries(&text).min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or_default();
        self.caret = Caret { at, from: if extends { self.caret.from } else { at } };
    }

    pub(crate) fn type_text(&mut self, scene: &Scene, typed: &str) -> bool {
        let Some((id, field)) = self.focused_field(scene) else { return false };
        let typed: String = typed.chars().filter(|it| !it.is_control()).collect();
        if !typed.is_empty() {
            self.replace(id, field, self.caret.within(&self.text_of(id, field)).selection(), &typed);
        }
        true
    }

    fn replace(&mut self, id: ObjectId, field: &TextField, range: Range<usize>, typed: &str) {
        let old = self.text_of(id, field);
        let (before, after) = (&old[..range.start], &old[range.end..]);
        let room = (field.max_length as usize).saturating_sub(before.chars().count() + after.chars().count());
        let typed: String = typed.chars().take(room).collect();
        let (at, text) = (before.len() + typed.len(), [before, &typed, after].concat());
        self.caret = Caret { at, from: at };
        self.happenings.extend((text != old).then_some(Happening::Type(id, text)));
    }

    /// A focused field takes every key that could type something.
    pub(crate) fn edit_by_key(&mut self, scene: &Scene, key: &Key) -> bool {
        let Some((id, field)) = self.focused_field(scene) else { return false };
        let text = self.text_of(id, field);
        let caret = self.caret.within(&text);
        let (selection, at) = (caret.selection(), caret.at);
        let before = boundaries(&text).rfind(|&it| it < at).unwrap_or(0);
        let after = boundaries(&text).find(|&it| it > at).unwrap_or(at);
        let moved = |at| Caret { at, from: if key.shift { caret.from } else { at } };
        let collapses = !selection.is_empty() && !key.shift;
        match key.name {
            "left" => self.caret = moved(if collapses { selection.start } else { before }),
            "right" => self.caret = moved(if collapses { selection.end } else { after }),
            "home" => self.caret = moved(0),
            "end" => self.caret = moved(text.len()),
            "a" if key.control => self.caret = Caret { at: text.len(), from: 0 },
            "backspace" | "delete" if !selection.is_empty() => self.replace(id, field, selection, ""),
            "backspace" => self.replace(id, field, before..at, ""),
            "delete" => self.replace(id, field, at..after, ""),
            "enter" | "pad_south" => {
                self.happenings.extend((!key.is_repeat).then_some(Happening::Submit(id)))
            }
            "escape" => self.focus(None),
            name => return !(name.starts_with("pad_") || name == "up" || name == "down"),
        }
        true
    }
}
