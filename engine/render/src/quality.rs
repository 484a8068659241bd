//! What each quality preset spends.

use crate::Quality;

/// The samples to give a [`Target`](crate::Target).
pub fn samples_for(quality: Quality) -> u32 {
    if quality == Quality::Low { 1 } else { 4 }
}

pub(crate) struct Budget {
    /// Of the lights in view, this many cast shadows: suns first, and then the nearest.
    pub casting_lights: usize,
    /// Divides the side of every shadow map.
    pub shadow_coarseness: u32,
    /// How far a level of detail may be from the true surface.
    pub detail_error_px: f32,
}

impl Budget {
    pub fn of(quality: Quality) -> Self {
        let (casting_lights, shadow_coarseness, detail_error_px) = match quality {
            Quality::Low => (4, 2, 4.0),
            Quality::Medium => (8, 1, 2.0),
            Quality::High => (16, 1, 1.0),
        };
        Self { casting_lights, shadow_coarseness, detail_error_px }
    }
}
