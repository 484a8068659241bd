//! One glTF primitive as a triangle mesh.

use diorama_geometry::Mesh;
use glam::{Affine3A, Vec2, Vec3, Vec4};
use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};

use super::accessors::Buffers;
use super::{deform, marks};
use crate::rig::Deform;
use crate::{AssetError, limits};

/// The mesh at the given morph weights and joint poses, if the primitive has vertices. For points and lines it has
/// no triangles, and is followed by a mesh that stands in for it. With them comes what it takes to pose it anew.
pub(super) fn meshes(
    primitive: &Primitive,
    buffers: &Buffers,
    morph_weights: &[f32],
    model_from_bind: Option<&[Affine3A]>,
) -> Result<(Vec<Mesh>, Option<Deform>), AssetError> {
    let Some(positions) = attribute(primitive, Semantic::Positions) else { return Ok(Default::default()) };
    AssetError::check_limit(buffers.count(positions)?, limits::VERTICES, "vertices")?;
    let corners = primitive.indices.map_or(Ok(0), |indices| buffers.count(indices))?;
    AssetError::check_limit(corners / 3, limits::TRIANGLES, "triangles")?;
    let positions: Vec<_> = buffers.floats(positions, 3, 0.0)?.into_iter().map(Vec3::from).collect();
    let vertices = Vertices { primitive, buffers, count: positions.len() };
    let mut mesh = Mesh {
        positions,
        normals: vertices.read::<3, Vec3>(Semantic::Normals, 3)?,
        uvs: vertices.read::<2, Vec2>(Semantic::TexCoords(0), 2)?,
        second_uvs: vertices.read::<2, Vec2>(Semantic::TexCoords(1), 2)?,
        colors: vertices.read::<4, Vec4>(Semantic::Colors(0), 3)?,
        indices: match primitive.indices {
            Some(indices) => buffers.integers::<1>(indices)?.into_flattened(),
            None => (0..vertices.count as u32).collect(),
        },
    };
    if let Some(index) = mesh.indices.iter().find(|&&index| index as usize >= vertices.count) {
        return Err(AssetError::Damaged(format!(
            "a mesh of {} vertices uses vertex {index}",
            vertices.count
        )));
    }
    let deform = deform::read(&mesh, primitive, buffers, model_from_bind.map(<[_]>::len))?;
    if let Some(deform) = &deform {
        deform::bake(&mut mesh, deform, morph_weights, model_from_bind);
    }

    let Valid(mode) = primitive.mode else { return Err(AssetError::damaged("a mesh has an unknown mode")) };
    let is_surface = triangulate(&mut mesh.indices, mode);
    let is_flat = is_surface && mesh.normals.is_empty();
    if is_flat {
        let targets = deform.as_ref().map_or(0, |deform| deform.targets.len());
        AssetError::check_limit(mesh.indices.len() * (1 + targets), limits::VERTICES, "vertices")?;
    }
    let kept = if is_flat { mesh.shade_flat() } else { mesh.drop_unused_vertices() };
    let deform =
        deform.filter(|_| is_surface && !kept.is_empty()).map(|deform| deform::keep(&deform, &kept, is_flat));
    let stand_in = (!is_surface).then(|| marks::solids(&mesh, mode));
    if !is_surface {
        mesh.indices = Vec::new();
    }
    Ok(([mesh].into_iter().chain(stand_in).filter(|mesh| !mesh.positions.is_empty()).collect(), deform))
}

pub(super) fn attribute(primitive: &Primitive, semantic: Semantic) -> Option<Index<Accessor>> {
    primitive.attributes.get(&Valid(semantic)).copied()
}

/// Refuses an attribute that does not have one value for each vertex.
pub(super) fn one_each<T>(values: Vec<T>, vertex_count: usize) -> Result<Vec<T>, AssetError> {
    if values.len() != vertex_count {
        return Err(AssetError::damaged("the attributes of a mesh differ in length"));
    }
    Ok(values)
}

struct Vertices<'a> {
    primitive: &'a Primitive,
    buffers: &'a Buffers<'a>,
    count: usize,
}

impl Vertices<'_> {
    /// Empty where the primitive lacks the attribute. Components past those stored are one.
    fn read<const N: usize, T: From<[f32; N]>>(
        &self,
        semantic: Semantic,
        least_width: usize,
    ) -> Result<Vec<T>, AssetError> {
        let Some(accessor) = attribute(self.primitive, semantic) else { return Ok(Vec::new()) };
        one_each(
            self.buffers.floats(accessor, least_width, 1.0)?.into_iter().map(T::from).collect(),
            self.count,
        )
    }
}

/// Turns `indices` into a triangle list. Returns false, and leaves them, for points and lines.
fn triangulate(indices: &mut Vec<u32>, mode: Mode) -> bool {
    match mode {
        Mode::Triangles => indices.truncate(indices.len() / 3 * 3),
        Mode::TriangleStrip => {
            let wound = |(n, run): (usize, &[u32])| [run[0], run[1 + n % 2], run[2 - n % 2]];
            *indices = indices.windows(3).enumerate().flat_map(wound).collect();
        }
        Mode::TriangleFan => {
            *indices = indices.windows(3).flat_map(|run| [run[1], run[2], indices[0]]).collect()
        }
        Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => return false,
    }
    true
}
