//! Cuts the view into cells and notes the lights that may reach each, so that a pixel visits only those.

use glam::{UVec3, Vec2, Vec3};

use crate::View;
use crate::mirror::GpuLight;

/// Across, up and in depth.
const CELLS: UVec3 = UVec3::new(24, 14, 12);
/// Up to this many lights, one cell does as well, and need not be uploaded again as the view moves.
const FEW_LIGHTS: usize = 4;

/// The words of `Clusters` in `lighting.wgsl`: a header, and then for each cell a bit for each light.
pub(crate) fn clusters(lights: &[GpuLight], view: &View, aspect: f32) -> Vec<u32> {
    let cells = if lights.len() <= FEW_LIGHTS { UVec3::ONE } else { CELLS };
    let words = lights.len().div_ceil(32);
    let (view_from_world, half, (near, far)) =
        (view.view_from_world(), view.half_size(aspect), view.depth_range());
    // The box around a light's reach, as −1 to 1 across the picture and metres in depth.
    let extent = |light: &GpuLight| {
        let center = view_from_world.transform_point3(light.position) * Vec3::new(1.0, 1.0, -1.0);
        let [(min, front), (max, back)] = [center - light.range, center + light.range]
            .map(|it| (it.truncate() / half, it.z.clamp(near, far)));
        if view.is_orthographic() {
            return (min.extend(front), max.extend(back));
        }
        ((min / front).min(min / back).extend(front), (max / front).max(max / back).extend(back))
    };
    let extents: Vec<_> =
        lights.iter().map(|light| (!light.is_directional()).then(|| extent(light))).collect();

    let sliced = extents.iter().flatten().filter(|_| cells.z > 1);
    let depths = sliced.map(|(min, max)| (min.z, max.z)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    let (first_depth, last_depth) = depths.unwrap_or_default();
    let slices_per_doubling = cells.z as f32 / (2.0 + last_depth - first_depth).log2();
    let cell_of = |point: Vec3| {
        let across: Vec2 = (point.truncate() * 0.5 + 0.5) * cells.truncate().as_vec2();
        let slice = (1.0 + (point.z - first_depth).max(0.0)).log2() * slices_per_doubling;
        across.extend(slice).as_uvec3().min(cells - 1)
    };

    let header =
        [cells.x, cells.y, cells.z, words as u32, first_depth.to_bits(), slices_per_doubling.to_bits()];
    let mut all = header.to_vec();
    all.resize(header.len() + cells.element_product() as usize * words, 0);
    for (index, extent) in extents.into_iter().enumerate() {
        let (min, max) = extent.map_or((UVec3::ZERO, cells - 1), |(min, max)| (cell_of(min), cell_of(max)));
        for row in (min.z..=max.z).flat_map(|z| (min.y..=max.y).map(move |y| (z * cells.y + y) * cells.x)) {
            for cell in row + min.x..=row + max.x {
                all[header.len() + cell as usize * words + index / 32] |= 1 << (index % 32);
            }
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use bytemuck::Zeroable;

    use super::*;

    #[test]
    fn among_hundreds_of_small_lights_no_cell_lists_more_than_its_neighbours() {
        let light = |n: u16| {
            let mut light = GpuLight::zeroed();
            light.position = Vec3::new(f32::from(n % 20) - 10.0, f32::from(n / 20) - 10.0, 0.0) * 3.0;
            light.range = 2.0;
            light
        };
        let lights: Vec<_> = (0..400).map(light).collect();
        let all = clusters(&lights, &View::look_at(Vec3::Z * 60.0, Vec3::ZERO), 1.0);
        let counts = all[6..].chunks(all[3] as usize).map(|cell| cell.iter().map(|it| it.count_ones()).sum());
        assert!((1..=16_u32).contains(&counts.max().unwrap()));
    }
}
