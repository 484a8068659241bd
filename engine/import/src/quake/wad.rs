//! Textures in WAD files: Quake's, which need the game's palette, and Half-Life's, which bring their own.

use std::{
    fs::File,
    io::{Read, Seek, SeekFrom},
    path::Path,
};

use diorama_assets::{decode_name, read_file};
use image::{Rgba, RgbaImage};

const PALETTE_BYTES: usize = 768;
const MAX_SIDE: usize = 4096;

pub(super) struct Wad {
    bytes: Vec<u8>,
    /// Each name in lower case, and where its data starts.
    lumps: Vec<(String, usize)>,
    has_own_palettes: bool,
    pub palette: Option<Vec<u8>>,
}

fn number(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize)
}

fn name(bytes: &[u8]) -> String {
    decode_name(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).to_lowercase()
}

impl Wad {
    pub fn read(bytes: Vec<u8>) -> Option<Wad> {
        let has_own_palettes = bytes.starts_with(b"WAD3");
        let (count, start) = (number(&bytes, 4)?, number(&bytes, 8)?);
        let entries = bytes.get(start..)?.as_chunks::<32>().0.get(..count)?;
        let lump = |entry: &[u8; 32]| Some((name(&entry[16..]), number(entry, 0)?));
        let lumps: Vec<_> = entries.iter().filter_map(lump).collect();
        let palette = lumps.iter().find(|(name, _)| name == "palette");
        let palette = palette.and_then(|&(_, at)| Some(bytes.get(at..)?.get(..PALETTE_BYTES)?.to_vec()));
        (has_own_palettes || bytes.starts_with(b"WAD2")).then_some(Wad {
            bytes,
            lumps,
            has_own_palettes,
            palette,
        })
    }

    pub fn needs_palette(&self) -> bool {
        !self.has_own_palettes && self.palette.is_none()
    }

    pub fn image(&self, wanted: &str) -> Option<RgbaImage> {
        let wanted = wanted.to_lowercase();
        let lump = self.bytes.get(self.lumps.iter().find(|(name, _)| *name == wanted)?.1..)?;
        let [width, height] =
            [16, 20].map(|at| number(lump, at).filter(|side| (1..=MAX_SIDE).contains(side)));
        let (width, height) = (width?, height?);
        let pixels = lump.get(number(lump, 24)?..)?.get(..width * height)?;
        let palette = match self.has_own_palettes {
            // After the smallest of the four sizes, and a count.
            true => lump.get(number(lump, 36)? + width * height / 64 + 2..)?.get(..PALETTE_BYTES)?,
            false => self.palette.as_deref()?,
        };
        Some(RgbaImage::from_fn(width as u32, height as u32, |x, y| {
            match usize::from(pixels[y as usize * width + x as usize]) {
                255 if wanted.starts_with('{') => Rgba([0; 4]),
                index => Rgba([palette[3 * index], palette[3 * index + 1], palette[3 * index + 2], 255]),
            }
        }))
    }
}

/// The palette of a game whose folder this may be: loose, or in its first archive.
pub(super) fn palette_in(folder: &Path) -> Option<Vec<u8>> {
    let loose =
        ["palette.lmp", "gfx/palette.lmp"].into_iter().filter_map(|name| read_file(&folder.join(name)).ok());
    let archives = ["pak0.pak", "PAK0.PAK", "id1/pak0.pak", "id1/PAK0.PAK"].map(|name| folder.join(name));
    let packed =
        archives.into_iter().filter(|file| file.is_file()).filter_map(|file| palette_in_archive(&file));
    loose.chain(packed).find(|palette| palette.len() >= PALETTE_BYTES)
}

fn palette_in_archive(path: &Path) -> Option<Vec<u8>> {
    let mut file = File::open(path).ok()?;
    let mut read = |at: usize, length: usize| {
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(at as u64)).ok()?;
        file.by_ref().take(length.min(1 << 24) as u64).read_to_end(&mut bytes).ok().map(|_| bytes)
    };
    let header = read(0, 12).filter(|header| header.starts_with(b"PACK"))?;
    let directory = read(number(&header, 4)?, number(&header, 8)?)?;
    let entry = directory.as_chunks::<64>().0.iter().find(|entry| name(&entry[..56]) == "gfx/palette.lmp")?;
    read(number(entry, 56)?, PALETTE_BYTES)
}
