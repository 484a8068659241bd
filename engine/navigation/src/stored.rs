//! A baked mesh as bulk data: an item for each corner of each triangle, in the world.

use diorama_scene::bulk::{Bulk, Item, Layer, Patch};
use glam::{IVec2, Vec3, Vec3Swizzles};

const CORNERS: &str = "walkable";
/// Its one item's id is the fingerprint of what the mesh was baked from. A merge of two bakes leaves two.
const SOURCE: &str = "baked-from";

/// An id is a hash of the triangle and then two bits for the corner, so a second bake rewrites only what differs.
pub fn write(triangles: &[[Vec3; 3]], fingerprint: u64) -> Bulk {
    let mut corners = Patch::default();
    for triangle in triangles.iter().map(|it| it.map(|corner| (corner * 1000.0).round() / 1000.0 + 0.0)) {
        let bytes = triangle.map(|corner| corner.to_array().map(f32::to_le_bytes));
        let hash = xxhash_rust::xxh3::xxh3_64(bytes.as_flattened().as_flattened());
        for (index, Vec3 { x, y, z }) in (0..).zip(triangle) {
            let item = Item { id: hash >> 26 << 2 | index, values: [x, y, z, 0.0, 0.0, 0.0, 0.0, 0.0] };
            corners.put_item(Layer::chunk_of(triangle[0].xz().floor().as_ivec2()), item);
        }
    }
    let (mut source, mut bulk) = (Patch::default(), Bulk::default());
    source.put_item(IVec2::ZERO, Item { id: fingerprint, values: [0.0; 8] });
    bulk.change(CORNERS, |layer| corners.apply_to(layer));
    bulk.change(SOURCE, |layer| source.apply_to(layer));
    bulk
}

/// The names of the layers that a bake writes.
pub const LAYERS: [&str; 2] = [CORNERS, SOURCE];

pub fn fingerprint(bulk: &Bulk) -> Option<u64> {
    if let [only] = bulk.layer(SOURCE).chunk(IVec2::ZERO)?.items() { Some(only.id) } else { None }
}

pub fn is_baked(bulk: &Bulk) -> bool {
    !bulk.layer(SOURCE).is_empty()
}

pub(crate) fn corners(bulk: &Bulk) -> &Layer {
    bulk.layer(CORNERS)
}

pub fn triangles(bulk: &Bulk) -> impl Iterator<Item = [Vec3; 3]> + '_ {
    let groups =
        corners(bulk).chunks().flat_map(|(_, chunk)| chunk.items().chunk_by(|a, b| a.id >> 2 == b.id >> 2));
    groups.filter_map(|group| {
        Some(<&[Item; 3]>::try_from(group).ok()?.map(|item| Vec3::from_slice(&item.values)))
    })
}
