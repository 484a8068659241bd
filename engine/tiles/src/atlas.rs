//! A sheet or a lone image, loaded.

use std::sync::Arc;

use diorama_assets::{
    Asset, AssetError, Assets, Cached, Notice, Reader, decode_image,
    settings::{self, Filtering, ImportSettings},
};
use diorama_components::{Sprite, SpriteAnimation};
use diorama_scene::{AssetRef, Color};
use glam::{UVec2, Vec2};
use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;

use crate::{MAX_TILE_ID, Rect, SHEET_SUFFIX, Sheet, TileInfo};

#[derive(Clone, Debug)]
pub struct Picture {
    pub pixels: Arc<RgbaImage>,
    /// Whether its import settings ask for pixels to blend.
    pub is_smooth: bool,
}

#[derive(Debug)]
pub struct Atlas {
    pub sheet: Sheet,
    /// The columns and rows of its grid.
    pub grid: UVec2,
    /// The images that a placeholder stands in for, each as a sentence.
    pub warnings: Vec<String>,
    main: Option<Picture>,
    own: FxHashMap<u32, Picture>,
}

#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub picture: &'a Picture,
    /// Its part of the picture.
    pub source: Rect,
    /// With what was trimmed away.
    pub size: Vec2,
    /// Where `source` starts within that size.
    pub inset: Vec2,
}

impl Asset for Atlas {
    fn load(path: &str, reader: &mut Reader) -> Result<Atlas, String> {
        let sheet = match path.ends_with(SHEET_SUFFIX) {
            true => reader.read(path).and_then(|bytes| Sheet::parse(&bytes)),
            false => Ok(Sheet::of_image(path)),
        };
        let sheet =
            sheet.map_err(|cause| format!("Cannot load the sheet {path}: {cause}. {}", cause.advice()))?;
        let (mut warnings, mut loaded) = (Vec::new(), FxHashMap::<&AssetRef, Picture>::default());
        let mut load = |path| {
            let load = || {
                Picture::read(AssetRef::as_str(path), sheet.transparent, reader).unwrap_or_else(|cause| {
                    warnings.push(format!(
                        "Cannot load the image {}: {cause}. {}",
                        path.as_str(),
                        cause.advice()
                    ));
                    Picture::chequer(sheet.tile_size.as_uvec2())
                })
            };
            loaded.entry(path).or_insert_with(load).clone()
        };
        let main = sheet.image.as_ref().map(&mut load);
        let own =
            sheet.tiles.iter().filter_map(|(&id, tile)| Some((id, load(tile.image.as_ref()?)))).collect();
        let grid = main.as_ref().map_or(UVec2::ZERO, |main| sheet.grid_size(main.size()));
        Ok(Atlas { sheet, grid, warnings, main, own })
    }
}

impl Sheet {
    fn of_image(path: &str) -> Sheet {
        let whole = TileInfo { image: Some(path.into()), ..TileInfo::default() };
        Sheet { tiles: [(0, whole)].into(), ..Sheet::default() }
    }
}

impl Picture {
    fn read(path: &str, transparent: Option<Color>, reader: &mut Reader) -> Result<Picture, AssetError> {
        let mut pixels = decode_image(&reader.read(path)?)?;
        if let Some(key) = transparent.map(|color| color.0.map(|channel| (channel * 255.0).round() as u8)) {
            pixels.pixels_mut().filter(|pixel| pixel.0[..3] == key[..3]).for_each(|pixel| pixel[3] = 0);
        }
        let settings = reader.read(&settings::path_for(path)).and_then(|bytes| ImportSettings::parse(&bytes));
        Ok(Picture {
            pixels: pixels.into(),
            is_smooth: settings.is_ok_and(|it| it.filtering == Filtering::Smooth),
        })
    }

    fn chequer(size: UVec2) -> Picture {
        let [width, height] = size.to_array().map(|side| if side == 0 { 16 } else { side.min(1024) });
        let color = |x, y| {
            Rgba(if (x * 2 < width) == (y * 2 < height) { [230, 60, 200, 255] } else { [40, 40, 40, 255] })
        };
        Picture { pixels: RgbaImage::from_fn(width, height, color).into(), is_smooth: false }
    }

    pub fn size(&self) -> UVec2 {
        self.pixels.dimensions().into()
    }
}

impl Atlas {
    /// What stands in for a sheet or a frame that is missing.
    pub fn placeholder() -> Frame<'static> {
        static CHEQUER: std::sync::LazyLock<Picture> =
            std::sync::LazyLock::new(|| Picture::chequer(UVec2::ZERO));
        let size = CHEQUER.size().as_vec2();
        Frame { picture: &CHEQUER, source: Rect::at(Vec2::ZERO, size), size, inset: Vec2::ZERO }
    }

    /// The same images under another sheet.
    pub fn recut(&self, sheet: Sheet) -> Atlas {
        let grid = self.main.as_ref().map_or(UVec2::ZERO, |main| sheet.grid_size(main.size()));
        Atlas { sheet, grid, warnings: Vec::new(), main: self.main.clone(), own: self.own.clone() }
    }

    /// The image that the grid cuts up.
    pub fn picture(&self) -> Option<&Picture> {
        self.main.as_ref()
    }

    /// The numbers of all its frames, in order.
    pub fn ids(&self) -> impl Iterator<Item = u32> + '_ {
        let count = self.grid.element_product().min(MAX_TILE_ID + 1);
        (0..count)
            .chain(self.sheet.tiles.range(count..).map(|(&id, _)| id).filter(|&id| self.frame(id).is_some()))
    }

    pub fn frame(&self, id: u32) -> Option<Frame<'_>> {
        let (info, own) = (self.sheet.tiles.get(&id), self.own.get(&id));
        let picture = own.or(self.main.as_ref())?;
        let whole = Rect::at(Vec2::ZERO, picture.size().as_vec2());
        let source = match info.and_then(|info| info.region) {
            Some(region) => Rect::of_region(region).intersection(whole),
            None if own.is_some() => whole,
            None if id < self.grid.element_product() => {
                let (size, place) =
                    (self.sheet.tile_size.floor(), UVec2::new(id % self.grid.x, id / self.grid.x));
                Rect::at(
                    place.as_vec2() * (size + self.sheet.spacing as f32) + self.sheet.margin as f32,
                    size,
                )
            }
            None => return None,
        };
        let [left, top, right, bottom] =
            info.map_or([0.0; 4], |info| info.trim.map(|side| side.clamp(0.0, 16_384.0)));
        let (inset, size) = (Vec2::new(left, top), source.size() + Vec2::new(left + right, top + bottom));
        source.has_area().then_some(Frame { picture, source, size, inset })
    }

    /// The frame that a tilemap shows for a tile at that time.
    pub fn animated(&self, id: u32, time: f32) -> u32 {
        let clip = self.sheet.tiles.get(&id).and_then(|tile| self.sheet.clips.get(&tile.clip));
        clip.and_then(|clip| clip.frame_at(time)).unwrap_or(id)
    }

    /// The size of the largest frame.
    pub fn largest_frame(&self) -> Vec2 {
        let listed = self.sheet.tiles.keys().chain(&[0]).filter_map(|&id| self.frame(id));
        listed.map(|frame| frame.size).fold(self.sheet.tile_size, Vec2::max)
    }
}

impl Frame<'_> {
    /// Only a part of it: left, top, width and height.
    pub fn cut(self, region: [f32; 4]) -> Self {
        let (wanted, shown) = (Rect::of_region(region), Rect::at(self.inset, self.source.size()));
        let kept = shown.intersection(wanted);
        let source = kept.moved(self.source.min - self.inset);
        Frame { source, size: wanted.size().max(Vec2::ZERO), inset: kept.min - wanted.min, ..self }
    }
}

/// The atlases that one user holds, which spares it a look into the shared cache for each object.
#[derive(Default)]
pub struct Atlases {
    generation: u64,
    held: FxHashMap<AssetRef, Arc<Cached<Atlas>>>,
}

impl Atlases {
    /// Says whether any that was handed out may be stale.
    pub fn drop_if_stale(&mut self, assets: &Assets) -> bool {
        let is_stale = std::mem::replace(&mut self.generation, assets.generation()) != assets.generation();
        if is_stale {
            self.held.clear();
        }
        is_stale
    }

    /// Loads it if need be. `None`, with a notice, for one that cannot be.
    pub fn load(&mut self, path: &AssetRef, assets: &Assets) -> Option<&Atlas> {
        if !self.held.contains_key(path) && !path.as_str().is_empty() {
            let cached = assets.get::<Atlas>(path.as_str());
            for message in cached.value.iter().flat_map(|atlas| &atlas.warnings) {
                assets.notify(Notice {
                    is_error: false,
                    path: path.as_str().into(),
                    message: message.clone(),
                });
            }
            self.held.insert(path.clone(), cached);
        }
        self.get(path)
    }

    /// One that has been loaded.
    pub fn get(&self, path: &AssetRef) -> Option<&Atlas> {
        self.held.get(path)?.value.as_ref().ok()
    }

    /// Each of a tilemap's, in its order.
    pub fn load_all(&mut self, paths: &[AssetRef], assets: &Assets) -> Vec<Option<&Atlas>> {
        paths.iter().for_each(|path| _ = self.load(path, assets));
        paths.iter().map(|path| self.get(path)).collect()
    }

    /// The frame that a sprite's animation has reached, or else its own.
    pub fn shown_frame(
        &mut self,
        sprite: &Sprite,
        animation: Option<&SpriteAnimation>,
        assets: &Assets,
    ) -> u32 {
        let reached = |animation: &SpriteAnimation| {
            self.load(sprite.source.as_ref()?, assets)?
                .sheet
                .clips
                .get(&animation.clip)?
                .frame_at(animation.time)
        };
        animation.and_then(reached).unwrap_or(sprite.frame)
    }

    /// A sprite's frame `id`, or the part of it that the sprite shows. `None` for a plain rectangle.
    pub fn sprite_frame(&mut self, sprite: &Sprite, id: u32, assets: &Assets) -> Option<Frame<'_>> {
        let frame = self.load(sprite.source.as_ref()?, assets).and_then(|atlas| atlas.frame(id));
        Some(
            frame.map_or(Atlas::placeholder(), |frame| {
                sprite.region.map_or(frame, |region| frame.cut(region))
            }),
        )
    }

    /// A sprite's rectangle while it shows frame `id`, in its object's space.
    pub fn sprite_rect(&mut self, sprite: &Sprite, id: u32, assets: &Assets) -> Rect {
        let natural =
            self.sprite_frame(sprite, id, assets).map(|frame| frame.size / assets.pixels_per_unit());
        Rect::about(sprite.pivot, sprite.size.or(natural).unwrap_or(Vec2::ONE).max(Vec2::ZERO))
    }
}
