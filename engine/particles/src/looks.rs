//! The pictures of particles that have no texture.

use std::sync::{Arc, LazyLock};

use diorama_assets::data::ParticleLook;
use diorama_draw::Image;
use glam::Vec2;
use image::{Rgba, RgbaImage};

const SIDE: u32 = 64;

pub(crate) fn image_of(look: ParticleLook) -> Option<Image> {
    static GLOW: LazyLock<Image> =
        LazyLock::new(|| drawn(|point| (1.0 - point.length_squared()).max(0.0).powi(3)));
    static DISC: LazyLock<Image> =
        LazyLock::new(|| drawn(|point| (0.97 - point.length()) * SIDE as f32 / 2.0));
    static PUFF: LazyLock<Image> = LazyLock::new(|| drawn(puff));
    match look {
        ParticleLook::Glow => Some(GLOW.clone()),
        ParticleLook::Disc => Some(DISC.clone()),
        ParticleLook::Puff => Some(PUFF.clone()),
        ParticleLook::Square => None,
    }
}

/// A few soft blobs around the middle.
fn puff(point: Vec2) -> f32 {
    let blob = |index: u8| {
        let radius = 0.5 + 0.06 * f32::from(index % 3);
        let center =
            Vec2::from_angle(f32::from(index) * 2.4) * (0.98 - radius) * (f32::from(index) / 6.0).sqrt();
        (1.0 - point.distance_squared(center) / (radius * radius)).max(0.0).powi(2)
    };
    1.0 - (0..7).map(|index| 1.0 - 0.6 * blob(index)).product::<f32>()
}

/// White, with the opacity that `cover` gives each point from −1 to 1.
fn drawn(cover: fn(Vec2) -> f32) -> Image {
    let alpha = |x, y| (cover((Vec2::new(x as f32, y as f32) + 0.5) * 2.0 / SIDE as f32 - 1.0) * 255.0) as u8;
    Image {
        pixels: Arc::new(RgbaImage::from_fn(SIDE, SIDE, |x, y| Rgba([255, 255, 255, alpha(x, y)]))),
        is_smooth: true,
    }
}
