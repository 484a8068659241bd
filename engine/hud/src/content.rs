//! The words and pictures in widgets, and the room that they need.

use std::rc::Rc;

use diorama_assets::Assets;
use diorama_canvas::{Lines, Stamps};
use diorama_components::{
    Anchor, Bar, Button, CheckBox, Image, Label, Panel, Slider, Sprite, Text, TextAlign, TextField,
};
use diorama_scene::{AssetRef, Handle, Scene};
use glam::Vec2;
use rustc_hash::FxHashMap;

/// The room around a button's and a text field's words, in font sizes.
pub(crate) const BUTTON_PADDING: Vec2 = Vec2::new(1.0, 0.45);
pub(crate) const FIELD_PADDING: Vec2 = Vec2::new(0.5, 0.35);
/// From the left of a check box to its words, in font sizes.
pub(crate) const BOX_ROOM: f32 = 1.5;
const LINE_HEIGHT: f32 = 1.25;

/// All that shaping depends on.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Words {
    pub text: String,
    font: Option<AssetRef>,
    /// In whole pixels of the window, which keeps the number of sizes small.
    pub size: u32,
    bold: bool,
    italic: bool,
    /// 0 for the left, 1 for the middle and 2 for the right.
    column: u8,
}

impl Words {
    fn plain(text: &str, font: &Option<AssetRef>, size: f32, align: Anchor) -> Words {
        let (size, column) = (size.round().clamp(1.0, 4096.0) as u32, align as u8 % 3);
        Words { text: text.into(), font: font.clone(), size, bold: false, italic: false, column }
    }

    pub fn of_label(it: &Label, scale: f32) -> Words {
        Words {
            bold: it.bold,
            italic: it.italic,
            ..Words::plain(&it.text, &it.font, it.font_size * scale, it.align)
        }
    }

    pub fn of_button(it: &Button, scale: f32) -> Words {
        Words {
            bold: it.font.is_none(),
            ..Words::plain(&it.text, &it.font, it.font_size * scale, Anchor::Center)
        }
    }

    pub fn of_check_box(it: &CheckBox, scale: f32) -> Words {
        Words::plain(&it.text, &it.font, it.font_size * scale, Anchor::Left)
    }

    pub fn in_field(it: &TextField, text: &str, scale: f32) -> Words {
        Words::plain(text, &it.font, it.font_size * scale, Anchor::Left)
    }

    pub fn em(&self) -> f32 {
        self.size as f32
    }
}

pub(crate) fn sprite_of(image: &Image) -> Sprite {
    Sprite { source: image.source.clone(), frame: image.frame, slices: image.slices, ..Sprite::default() }
}

type Shaped = FxHashMap<(Words, Option<u32>), Rc<Lines>>;

/// Keeps what the last two layouts have shaped.
#[derive(Default)]
pub(crate) struct Typesetter {
    pub stamps: Stamps,
    recent: Shaped,
    older: Shaped,
    pub shaped: u64,
}

impl Typesetter {
    pub fn drop_if_stale(&mut self, assets: &Assets) -> bool {
        let is_stale = self.stamps.drop_if_stale(assets);
        if is_stale {
            (self.recent, self.older) = Default::default();
        }
        is_stale
    }

    pub fn begin_layout(&mut self) {
        self.older = std::mem::take(&mut self.recent);
    }

    /// As wide as its longest line, unless that has to be broken to fit `room`.
    pub fn lines(&mut self, words: &Words, room: Option<f32>, assets: &Assets) -> Rc<Lines> {
        let whole = self.shape(words, None, assets);
        match room.filter(|&room| room + 1.0 < whole.size.x) {
            Some(room) => self.shape(words, Some(room.max(words.em()) as u32), assets),
            None => whole,
        }
    }

    fn shape(&mut self, words: &Words, width: Option<u32>, assets: &Assets) -> Rc<Lines> {
        let entry = self.recent.entry((words.clone(), width)).or_insert_with_key(|key| {
            self.older.remove(key).unwrap_or_else(|| {
                let Words { text, font, size, bold, italic, column } = words.clone();
                let align = [TextAlign::Left, TextAlign::Center, TextAlign::Right][usize::from(column)];
                let (font_size, line_height) = (size as f32, LINE_HEIGHT);
                let text =
                    Text { text, font, font_size, bold, italic, align, line_height, ..Text::default() };
                self.shaped += 1;
                let lines = self.stamps.lines(&text, width.map(|it| it as f32), assets);
                let size = Vec2::new(width.map_or(lines.size.x, |it| it as f32), lines.size.y);
                Rc::new(Lines { size: size.max(Vec2::Y * (font_size * LINE_HEIGHT).ceil()), ..lines })
            })
        });
        entry.clone()
    }

    /// The room that an object's own content needs, within `width` if that is known.
    pub fn measure(
        &mut self,
        scene: &Scene,
        object: Handle,
        scale: f32,
        width: Option<f32>,
        assets: &Assets,
    ) -> Vec2 {
        let mut size = Vec2::ZERO;
        let mut fit = |words: Words, around: Vec2| {
            let around = (around * words.em()).round();
            size = size.max(self.lines(&words, width.map(|it| it - around.x), assets).size + around);
        };
        if let Some(label) = scene.get::<Label>(object) {
            fit(Words::of_label(label, scale), Vec2::ZERO);
        }
        if let Some(button) = scene.get::<Button>(object) {
            fit(Words::of_button(button, scale), 2.0 * BUTTON_PADDING);
        }
        if let Some(check_box) = scene.get::<CheckBox>(object) {
            fit(Words::of_check_box(check_box, scale), Vec2::X * BOX_ROOM);
        }
        if let Some(field) = scene.get::<TextField>(object) {
            fit(Words::in_field(field, "", scale), Vec2::new(12.0, 2.0 * FIELD_PADDING.y));
        }
        let picture =
            |image| self.stamps.natural_size(&sprite_of(image), assets).unwrap_or(Vec2::splat(64.0));
        let usual = [
            scene.get::<Image>(object).map(picture),
            scene.get::<Bar>(object).map(|_| Vec2::new(240.0, 20.0)),
            scene.get::<Slider>(object).map(|_| Vec2::new(240.0, 28.0)),
        ];
        usual.into_iter().flatten().fold(size, |size, usual| size.max(usual * scale))
    }
}

pub(crate) fn is_control(scene: &Scene, object: Handle) -> bool {
    scene.get::<Button>(object).is_some()
        || scene.get::<Slider>(object).is_some()
        || scene.get::<CheckBox>(object).is_some()
        || scene.get::<TextField>(object).is_some()
}

/// Whether it has content that takes room.
pub(crate) fn has_content(scene: &Scene, object: Handle) -> bool {
    is_control(scene, object)
        || scene.get::<Label>(object).is_some()
        || scene.get::<Image>(object).is_some()
        || scene.get::<Bar>(object).is_some()
}

pub(crate) fn shows_something(scene: &Scene, object: Handle) -> bool {
    has_content(scene, object) || scene.get::<Panel>(object).is_some()
}
