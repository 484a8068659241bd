//! Terrain heights as 16-bit PNG and RAW files. Rows run along X, and the first is at Z = 0.

use std::io::Cursor;

use diorama_scene::bulk::{Layer, Patch};
use diorama_shapes::terrain::{Ground, HEIGHTS, MAX_CELLS, UNITS_PER_METRE};
use glam::IVec2;
use image::{ImageBuffer, ImageFormat, ImageReader, Luma};

use crate::Result;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Png,
    /// Little-endian, with no header.
    Raw,
}

impl Format {
    pub fn of(name: &str) -> Result<Format> {
        match name.rsplit('.').next().unwrap_or_default().to_ascii_lowercase().as_str() {
            "png" => Ok(Format::Png),
            "raw" | "r16" => Ok(Format::Raw),
            _ => Err("a heightmap's name ends in .png, .raw or .r16".into()),
        }
    }
}

pub struct Heightmap {
    /// In samples, which is one more than the terrain's cells.
    pub size: IVec2,
    samples: Vec<u16>,
}

fn checked_size(width: u64, height: u64) -> Result<IVec2> {
    let most = u64::from(MAX_CELLS) + 1;
    if [width, height].iter().all(|side| (2..=most).contains(side)) {
        return Ok(IVec2::new(width as i32, height as i32));
    }
    Err(format!("it is {width} × {height} samples, and a heightmap must be from 2 to {most} a side"))
}

impl Heightmap {
    /// A RAW file is taken to be square unless `width` is given.
    pub fn read(bytes: &[u8], format: Format, width: Option<u32>) -> Result<Heightmap> {
        if format == Format::Png {
            let reader = || ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
            let unreadable = |error| format!("it is not a readable PNG: {error}");
            let (width, height) = reader().into_dimensions().map_err(unreadable)?;
            let size = checked_size(width.into(), height.into())?;
            return Ok(Heightmap {
                size,
                samples: reader().decode().map_err(unreadable)?.into_luma16().into_raw(),
            });
        }
        let count = bytes.len() as u64 / 2;
        let side = width.map_or(count.isqrt(), u64::from).max(1);
        if !bytes.len().is_multiple_of(2)
            || !count.is_multiple_of(side)
            || width.is_none() && side * side != count
        {
            return Err(format!(
                "its {} bytes are not whole rows of 16-bit samples: give its width",
                bytes.len()
            ));
        }
        let size = checked_size(side, count / side)?;
        Ok(Heightmap { size, samples: bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect() })
    }

    /// With black at `low` and white at `high`, in metres.
    pub fn of(ground: &Ground, [low, high]: [f32; 2]) -> Heightmap {
        let (size, [low, high]) = (ground.cells() + 1, [low, high].map(|it| f64::from(it * UNITS_PER_METRE)));
        let sample =
            |height: i32| ((f64::from(height) - low) / (high - low) * f64::from(u16::MAX)).round() as u16;
        Heightmap {
            size,
            samples: ground.data.layer(HEIGHTS).read(IVec2::ZERO, size).into_iter().map(sample).collect(),
        }
    }

    pub fn heights(&self, range: [f32; 2]) -> Layer {
        let [low, high] = range.map(|it| f64::from(it) * f64::from(UNITS_PER_METRE));
        let (mut patch, mut layer) = (Patch::default(), Layer::default());
        for (index, &sample) in (0..).zip(&self.samples) {
            let height = low + (high - low) * f64::from(sample) / f64::from(u16::MAX);
            patch.set_cell(IVec2::new(index % self.size.x, index / self.size.x), height.round() as i32);
        }
        patch.apply_to(&mut layer);
        layer
    }

    pub fn into_bytes(self, format: Format) -> Result<Vec<u8>> {
        if format == Format::Raw {
            return Ok(self.samples.into_iter().flat_map(u16::to_le_bytes).collect());
        }
        let image =
            ImageBuffer::<Luma<u16>, _>::from_raw(self.size.x as u32, self.size.y as u32, self.samples);
        let mut bytes = Cursor::new(Vec::new());
        image
            .expect("it has a sample for each place")
            .write_to(&mut bytes, ImageFormat::Png)
            .map_err(|it| it.to_string())?;
        Ok(bytes.into_inner())
    }
}
