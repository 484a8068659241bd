//! Turns the JSON that Aseprite exports beside a sprite sheet into a sheet, with a clip for each tag.

use diorama_assets::{AssetError, tiled::text_of};
use diorama_tiles::{Clip, Sheet, TileInfo};
use glam::Vec2;
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
pub(crate) struct Export {
    /// A list, or a map by file name.
    frames: Value,
    pub meta: Meta,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Meta {
    pub image: String,
    #[serde(default)]
    frame_tags: Vec<Tag>,
}

#[derive(Deserialize)]
struct Tag {
    name: String,
    from: u32,
    to: u32,
    #[serde(default)]
    direction: String,
    /// A number, as text.
    #[serde(default)]
    repeat: Value,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Frame {
    frame: Area,
    #[serde(default)]
    rotated: bool,
    sprite_source_size: Option<Area>,
    source_size: Option<Area>,
    duration: Option<f32>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
struct Area {
    x: f32,
    y: f32,
    w: f32,
    h: f32,
}

impl Export {
    /// `None` for any other file.
    pub fn parse(bytes: &[u8]) -> Option<Export> {
        serde_json::from_str(text_of(bytes).ok()?).ok()
    }

    /// `image` is the path that its image has in the project.
    pub fn sheet(&self, image: &str) -> Result<Sheet, AssetError> {
        let written = self
            .frames
            .as_array()
            .into_iter()
            .flatten()
            .chain(self.frames.as_object().into_iter().flat_map(|it| it.values()));
        let frames: Vec<Frame> = written
            .map(Frame::deserialize)
            .collect::<Result<_, _>>()
            .map_err(|cause| AssetError::Damaged(format!("a frame is wrong: {cause}")))?;
        if frames.is_empty() || frames.iter().any(|frame| frame.rotated) {
            return Err(AssetError::Damaged("it needs frames, and none of them rotated".into()));
        }
        let mut sheet = Sheet { image: Some(image.into()), tile_size: Vec2::ZERO, ..Sheet::default() };
        for (id, Frame { frame: Area { x, y, w, h }, sprite_source_size, source_size, .. }) in
            (0..).zip(&frames)
        {
            let trim = sprite_source_size
                .zip(*source_size)
                .map(|(kept, whole)| [kept.x, kept.y, whole.w - kept.x - w, whole.h - kept.y - h]);
            sheet.tiles.insert(
                id,
                TileInfo {
                    region: Some([*x, *y, *w, *h]),
                    trim: trim.unwrap_or_default(),
                    ..TileInfo::default()
                },
            );
        }
        let whole = Tag {
            name: "all".into(),
            from: 0,
            to: frames.len() as u32 - 1,
            direction: String::new(),
            repeat: Value::Null,
        };
        for tag in self.meta.frame_tags.iter().chain(self.meta.frame_tags.is_empty().then_some(&whole)) {
            if tag.from > tag.to || tag.to as usize >= frames.len() {
                return Err(AssetError::Damaged(format!(
                    "the tag \"{}\" names frames that it lacks",
                    tag.name
                )));
            }
            sheet.clips.insert(tag.name.clone(), tag.clip(&frames));
        }
        Ok(sheet)
    }
}

impl Tag {
    fn clip(&self, all: &[Frame]) -> Clip {
        let mut frames: Vec<u32> = (self.from..=self.to).collect();
        if self.direction.ends_with("reverse") {
            frames.reverse();
        }
        let mut loops = self
            .repeat
            .as_str()
            .and_then(|text| text.parse().ok())
            .or(self.repeat.as_u64())
            .unwrap_or(0)
            .min(1000) as usize;
        if self.direction.starts_with("pingpong") && frames.len() > 1 {
            // Aseprite counts each way as one repeat.
            let (there_and_back, steps) =
                (frames.iter().chain(frames[1..frames.len() - 1].iter().rev()), frames.len() - 1);
            frames = there_and_back
                .cycle()
                .take(if loops == 0 { 2 * steps } else { loops * steps + 1 })
                .copied()
                .collect();
            loops = loops.min(1);
        }
        let millis = |&frame: &u32| all[frame as usize].duration.unwrap_or(100.0).max(1.0);
        let is_even = frames.iter().all(|frame| millis(frame) == millis(&frames[0]));
        let durations = frames.iter().filter(|_| !is_even).map(|frame| millis(frame) / 1000.0).collect();
        Clip { rate: 1000.0 / millis(&frames[0]), frames, durations, loops: loops as u32, ..Clip::default() }
    }
}
