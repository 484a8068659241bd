//! Fonts, and the pages that their letters are drawn on as they are needed.

use std::sync::Arc;

use cosmic_text::{CacheKey, FontSystem, SwashCache, SwashContent, fontdb};
use diorama_assets::{Asset, Assets, Reader};
use diorama_draw::Image;
use diorama_scene::AssetRef;
use diorama_tiles::Rect;
use etagere::{AtlasAllocator, size2};
use glam::{IVec2, Vec2};
use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;

const PAGE_SIDE: u32 = 512;
/// The empty pixels around each letter, into which its edge fades.
const PADDING: i32 = 2;

/// A TTF or OTF file that has been found to hold a font.
pub struct FontFile(Arc<Vec<u8>>);

impl Asset for FontFile {
    fn load(path: &str, reader: &mut Reader) -> Result<FontFile, String> {
        let failed = |cause: String, advice: &str| format!("Cannot load the font {path}: {cause}. {advice}");
        let bytes = Arc::new(reader.read(path).map_err(|cause| failed(cause.to_string(), cause.advice()))?);
        let mut faces = fontdb::Database::new();
        let first = faces.load_font_source(fontdb::Source::Binary(bytes.clone())).first().copied();
        let mut system = FontSystem::new_with_locale_and_db("en-US".into(), faces);
        match first.and_then(|face| system.get_font(face, fontdb::Weight::NORMAL)) {
            Some(_) => Ok(FontFile(bytes)),
            None => Err(failed("it is not a TTF or OTF font".into(), "Download it again.")),
        }
    }
}

/// One font, with the built-in one behind it for the letters that it lacks.
pub(crate) struct Font {
    pub system: FontSystem,
    pub face: fontdb::FaceInfo,
    pub is_built_in: bool,
    glyphs: FxHashMap<(CacheKey, bool), Option<Glyph>>,
}

#[derive(Clone, Copy)]
pub(crate) struct Glyph {
    pub page: usize,
    pub source: Rect,
    /// From its origin to its top left, with Y down.
    pub offset: Vec2,
    pub has_colors: bool,
}

#[derive(Default)]
pub(crate) struct Pages {
    pages: Vec<(Image, AtlasAllocator)>,
    rasterizer: Option<SwashCache>,
}

#[derive(Default)]
pub(crate) struct Fonts {
    by_path: FxHashMap<Option<AssetRef>, Font>,
    pages: Pages,
}

impl Fonts {
    pub fn page(&self, index: usize) -> &Image {
        &self.pages.pages[index].0
    }

    pub fn page_count(&self) -> usize {
        self.pages.pages.len()
    }

    /// One that cannot be loaded gives the built-in font, and a notice.
    pub fn get(&mut self, path: &Option<AssetRef>, assets: &Assets) -> (&mut Font, &mut Pages) {
        let load = || {
            let mut faces = fontdb::Database::new();
            let file = path.as_ref().map(|path| assets.get::<FontFile>(path.as_str()));
            let own = file
                .iter()
                .flat_map(|file| &file.value)
                .map(|file| fontdb::Source::Binary(file.0.clone()))
                .next();
            let is_built_in = own.is_none();
            let built_in = fontdb::Source::Binary(Arc::new(damascene_fonts_inter::INTER_VARIABLE));
            own.into_iter().chain([built_in]).for_each(|source| drop(faces.load_font_source(source)));
            let face = faces.faces().next().expect("the built-in font has a face").clone();
            let system = FontSystem::new_with_locale_and_db("en-US".into(), faces);
            Font { system, face, is_built_in, glyphs: FxHashMap::default() }
        };
        (self.by_path.entry(path.clone()).or_insert_with(load), &mut self.pages)
    }
}

impl Pages {
    /// `None` for a letter that shows nothing, such as a space.
    pub fn glyph(&mut self, font: &mut Font, key: CacheKey, is_pixelated: bool) -> Option<Glyph> {
        *font
            .glyphs
            .entry((key, is_pixelated))
            .or_insert_with(|| self.draw(&mut font.system, key, is_pixelated))
    }

    fn draw(&mut self, system: &mut FontSystem, key: CacheKey, is_pixelated: bool) -> Option<Glyph> {
        let drawn = self.rasterizer.get_or_insert_with(SwashCache::new).get_image_uncached(system, key)?;
        let size = IVec2::new(drawn.placement.width as i32, drawn.placement.height as i32);
        let padded = Some(size + 2 * PADDING)
            .filter(|it| size.min_element() > 0 && it.max_element() <= PAGE_SIDE as i32)?;
        let (page, corner) = self.allocate(padded, !is_pixelated)?;
        let (pixels, has_colors) =
            (Arc::make_mut(&mut self.pages[page].0.pixels), drawn.content != SwashContent::Mask);
        let values =
            drawn.data.chunks_exact(if has_colors { 4 } else { 1 }).take(size.element_product() as usize);
        for (value, index) in values.zip(0..) {
            let at = (corner + PADDING + IVec2::new(index % size.x, index / size.x)).as_uvec2();
            pixels[(at.x, at.y)] = Rgba(match *value {
                [red, green, blue, alpha] => [red, green, blue, alpha],
                _ if is_pixelated => [255, 255, 255, if value[0] >= 112 { 255 } else { 0 }],
                _ => [255, 255, 255, value[0]],
            });
        }
        let offset = (IVec2::new(drawn.placement.left, -drawn.placement.top) - PADDING).as_vec2();
        Some(Glyph { page, source: Rect::at(corner.as_vec2(), padded.as_vec2()), offset, has_colors })
    }

    fn allocate(&mut self, size: IVec2, is_smooth: bool) -> Option<(usize, IVec2)> {
        let find = |pages: &mut [(Image, AtlasAllocator)]| {
            let mut fitting =
                pages.iter_mut().enumerate().rev().filter(|(_, page)| page.0.is_smooth == is_smooth);
            let (index, room) =
                fitting.find_map(|(index, page)| Some((index, page.1.allocate(size2(size.x, size.y))?)))?;
            Some((index, IVec2::new(room.rectangle.min.x, room.rectangle.min.y)))
        };
        find(&mut self.pages).or_else(|| {
            let image = Image { pixels: RgbaImage::new(PAGE_SIDE, PAGE_SIDE).into(), is_smooth };
            self.pages.push((image, AtlasAllocator::new(size2(PAGE_SIDE as i32, PAGE_SIDE as i32))));
            find(&mut self.pages)
        })
    }
}
