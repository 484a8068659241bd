//! The one depth texture that holds every shadow map, and how it is shared out.

use glam::UVec2;
use wgpu::{Device, TextureUsages, TextureView};

use crate::target::DEPTH_FORMAT;

/// The atlas is at most this wide and half as high, which is 128 MiB.
const MAX_WIDTH: u32 = 8192;

/// A square of the atlas, in texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Tile {
    pub corner: UVec2,
    pub side: u32,
}

/// A light's wish for `count` tiles, whose side is a power of two.
pub(super) struct Request {
    pub side: u32,
    pub count: usize,
}

pub(super) struct Atlas {
    pub view: TextureView,
    texels: u32,
}

impl Atlas {
    /// With room for tiles of this many texels in all.
    pub fn new(device: &Device, texels: u32) -> Self {
        let texels = texels.next_power_of_two();
        let height = 1 << (texels.ilog2() / 2);
        let texture = device.create_texture(&wgpu::TextureDescriptor {
            label: Some("shadow atlas"),
            size: wgpu::Extent3d { width: texels / height, height, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: DEPTH_FORMAT,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        Self { view: texture.create_view(&Default::default()), texels }
    }

    pub fn holds(&self, texels: u32) -> bool {
        texels <= self.texels
    }
}

/// The most texels that an atlas may have.
pub(super) fn budget(device: &Device) -> u32 {
    (1_u32 << device.limits().max_texture_dimension_2d.min(MAX_WIDTH).ilog2()).pow(2) / 2
}

/// The tiles of each request, and the texels that they take. The largest are halved until all fit.
pub(super) fn pack(requests: &[Request], budget: u32) -> (Vec<Vec<Tile>>, u32) {
    let mut cap = requests.iter().map(|request| request.side).max().unwrap_or(1);
    while requests.iter().map(|it| it.side.min(cap).pow(2) * it.count as u32).sum::<u32>() > budget {
        cap /= 2;
    }
    // Along a Z-order curve, squares that come largest first leave no gaps.
    let mut order: Vec<_> = (0..requests.len()).collect();
    order.sort_by_key(|&index| std::cmp::Reverse(requests[index].side));
    let (mut tiles, mut used) = (vec![Vec::new(); requests.len()], 0);
    for index in order {
        let side = requests[index].side.min(cap);
        for _ in 0..requests[index].count {
            tiles[index].push(Tile { corner: UVec2::new(even_bits(used), even_bits(used >> 1)), side });
            used += side * side;
        }
    }
    (tiles, used)
}

fn even_bits(value: u32) -> u32 {
    (0..16).map(|bit| (value >> (2 * bit) & 1) << bit).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiles_over_the_budget_shrink_until_they_fit_without_overlapping() {
        let requests = [(128, 6), (2048, 4), (512, 1), (256, 6)].map(|(side, count)| Request { side, count });
        let (tiles, _) = pack(&requests, 2048 * 1024);
        assert_eq!(tiles.iter().map(|tiles| tiles[0].side).collect::<Vec<_>>(), [128, 512, 512, 256]);
        let tiles = tiles.concat();
        for (index, a) in tiles.iter().enumerate() {
            assert!((a.corner + a.side).cmple(UVec2::new(2048, 1024)).all(), "{a:?}");
            for b in &tiles[..index] {
                assert!(a.corner.max(b.corner).cmpge((a.corner + a.side).min(b.corner + b.side)).any());
            }
        }
    }
}
