//! Size and colour over a particle's life. Stops may be in any order.

use diorama_assets::data::{ColorStop, SizeStop};
use diorama_scene::Color;
use glam::Vec4;

pub fn scale_at(stops: &[SizeStop], age: f32) -> f32 {
    between(stops.iter().map(|stop| (stop.at, Vec4::splat(stop.scale))), age).x
}

pub fn color_at(stops: &[ColorStop], age: f32) -> Color {
    Color(between(stops.iter().map(|stop| (stop.at, stop.color.0.into())), age).into())
}

fn between(stops: impl Iterator<Item = (f32, Vec4)> + Clone, age: f32) -> Vec4 {
    let before = stops.clone().filter(|stop| stop.0 <= age).max_by(|a, b| a.0.total_cmp(&b.0));
    let after = stops.filter(|stop| stop.0 > age).min_by(|a, b| a.0.total_cmp(&b.0));
    match (before, after) {
        (Some(before), Some(after)) => before.1.lerp(after.1, (age - before.0) / (after.0 - before.0)),
        _ => before.or(after).map_or(Vec4::ONE, |stop| stop.1),
    }
}
