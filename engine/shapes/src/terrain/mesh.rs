//! The meshes of one piece of terrain: the ground in its lowest layer, and a coat for each layer that shows on it.

use diorama_assets::{AlphaMode, Assets, ModelAsset, Region};
use diorama_components::TerrainLayer;
use diorama_geometry::Mesh;
use diorama_scene::bulk::CHUNK;
use glam::{IVec2, Vec3, Vec3Swizzles, Vec4};

use super::{FULL_PAINT, Ground, HEIGHTS, HOLES, UNITS_PER_METRE, levels, paint_layer};
use crate::{PieceKey, materials};

/// How wide the fade is at the limits of a rule, in degrees and in metres.
const SLOPE_FADE: f32 = 8.0;
const HEIGHT_FADE: f32 = 2.0;

pub(super) fn model(ground: &Ground, piece: PieceKey, assets: &Assets) -> Option<ModelAsset> {
    let (corners, mesh) = surface(ground, piece);
    let layers = ground.layers();
    let Some((lowest, coats)) = layers.split_first() else {
        return materials::model_of([(tiled(mesh, 1.0), materials::surface(None, assets))]);
    };
    let coat = |&(name, layer): &(&str, &TerrainLayer)| {
        let paint = ground.data.layer(&paint_layer(name));
        if paint.is_empty() && layer.slopes.is_none() && layer.heights.is_none() {
            return None;
        }
        let color = |index: usize| {
            let painted = paint.cell(corners[index]) as f32 / FULL_PAINT as f32;
            Vec3::ONE.extend(
                (by_rules(layer, mesh.positions[index].y, mesh.normals[index]) + painted).clamp(0.0, 1.0),
            )
        };
        let colors: Vec<Vec4> = (0..corners.len()).map(color).collect();
        let shown =
            mesh.indices.chunks(3).filter(|corners| corners.iter().any(|&it| colors[it as usize].w > 0.0));
        let indices: Vec<u32> = shown.flatten().copied().collect();
        indices.first()?;
        let mut coat = Mesh { indices, colors, ..mesh.clone() };
        coat.drop_unused_vertices();
        Some((tiled(coat, layer.tile_size), region(name, layer, AlphaMode::Blend, assets)))
    };
    let coats: Vec<_> = coats.iter().filter_map(coat).collect();
    let base = (tiled(mesh, lowest.1.tile_size), region(lowest.0, lowest.1, AlphaMode::Opaque, assets));
    materials::model_of([base].into_iter().chain(coats))
}

/// How much of a layer shows, from 0 to 1, where nothing is painted.
fn by_rules(layer: &TerrainLayer, height: f32, normal: Vec3) -> f32 {
    let within = |[low, high]: [f32; 2], value: f32, fade: f32| {
        ((value - low).min(high - value) / fade + 0.5).clamp(0.0, 1.0)
    };
    // No ground is flatter than flat or steeper than a wall, so those limits do not fade.
    let slopes = layer
        .slopes
        .map(|[low, high]| [if low > 0.0 { low } else { -90.0 }, if high < 90.0 { high } else { 180.0 }]);
    let by_slope = slopes.map(|range| within(range, normal.y.acos().to_degrees(), SLOPE_FADE));
    let by_height = layer.heights.map(|range| within(range, height, HEIGHT_FADE));
    by_slope.into_iter().chain(by_height).reduce(f32::min).unwrap_or(0.0)
}

fn region(name: &str, layer: &TerrainLayer, alpha_mode: AlphaMode, assets: &Assets) -> Region {
    let chosen = layer.material.as_ref().map(|path| materials::surface(Some(path), assets).material);
    let mut material = chosen.unwrap_or_else(materials::grain);
    material.base_color *= Vec4::from(layer.color.to_linear());
    material.alpha_mode = alpha_mode;
    Region { name: name.into(), material }
}

fn tiled(mesh: Mesh, tile_size: f32) -> Mesh {
    Mesh { uvs: mesh.positions.iter().map(|position| position.xz() / tile_size.max(0.01)).collect(), ..mesh }
}

/// The corner of the terrain that each vertex is, and the mesh.
fn surface(ground: &Ground, piece: PieceKey) -> (Vec<IVec2>, Mesh) {
    let (cells, step) = (ground.cells(), 1 << piece.level);
    let (first, size) = levels::area(piece, cells);
    let quads = (size + step - 1) / step;
    let corner = |at: IVec2| (first + at * step).min(cells);
    let corners: Vec<IVec2> =
        (0..=quads.y).flat_map(|y| (0..=quads.x).map(move |x| corner(IVec2::new(x, y)))).collect();

    // Normals come from the nearest corners at every level, so that light and rules do not change with distance.
    let (heights, holes) = (ground.data.layer(HEIGHTS), ground.data.layer(HOLES));
    let block = (step == 1).then(|| heights.read(first - 1, size + 3));
    let height = |at: IVec2| match &block {
        Some(block) => block[((at.y - first.y + 1) * (size.x + 3) + at.x - first.x + 1) as usize],
        None => heights.cell(at),
    };
    let mut mesh = Mesh::default();
    for &at in &corners {
        let slope = |along: IVec2| {
            let (before, after) = ((at - along).max(IVec2::ZERO), (at + along).min(cells));
            let rise = (height(after) as f32 - height(before) as f32) / UNITS_PER_METRE;
            rise / ((after - before).element_sum() as f32 * ground.cell_size())
        };
        mesh.positions.push(ground.placed(at, height(at)));
        mesh.normals.push(Vec3::new(-slope(IVec2::X), 1.0, -slope(IVec2::Y)).normalize());
    }

    // Along a coarser neighbour every other vertex gives way to the one before it, so both have the same edge.
    let vertex = |mut at: IVec2| {
        for (bit, side) in (0..).zip(levels::SIDES) {
            let (across, along) = if side.x != 0 { (0, 1) } else { (1, 0) };
            let edge = if side[across] < 0 { 0 } else { CHUNK };
            if piece.variant >> bit & 1 == 1 && at[across] == edge && at[along] < quads[along] {
                at[along] &= !1;
            }
        }
        (at.y * (quads.x + 1) + at.x) as u32
    };
    for quad in (0..quads.y).flat_map(|y| (0..quads.x).map(move |x| IVec2::new(x, y))) {
        if !holes.is_empty() && holes.cell((corner(quad) + corner(quad + 1)) / 2) != 0 {
            continue;
        }
        let [near, right, far, across] =
            [IVec2::ZERO, IVec2::X, IVec2::Y, IVec2::ONE].map(|it| vertex(quad + it));
        for [a, b, c] in [[near, far, right], [right, far, across]] {
            if a != b && b != c && c != a {
                mesh.indices.extend([a, b, c]);
            }
        }
    }
    (corners, mesh)
}
