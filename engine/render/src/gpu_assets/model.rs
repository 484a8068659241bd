use std::sync::{Arc, OnceLock};

use bytemuck::{Pod, Zeroable};
use diorama_assets::ModelAsset;
use diorama_assets::rig::Rig;
use diorama_geometry::Mesh;
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;
use wgpu::{Buffer, BufferUsages, Device};

use super::edges::edges;
use super::look::{Loaded, Look};
use super::material::{GpuMaterial, Materials};
use super::rigging::{self, PartPosing};
use crate::buffer::filled_buffer;
use crate::mirror::rows;

/// `Vertex` in `mesh.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Vertex {
    position: Vec3,
    normal: Vec3,
    uvs: [Vec2; 2],
    color: [u16; 4],
}

pub(crate) const VERTEX_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<Vertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x4, 3 => Unorm16x4],
};

/// A part's matrix, padded to the widest alignment that a device may ask of a dynamic offset.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Placement {
    model_from_part_rows: [[f32; 4]; 3],
    posing: PartPosing,
    padding: [[f32; 4]; 12],
}

pub(super) const PLACEMENT_BYTES: u64 = size_of::<Placement>() as u64;

pub(crate) struct GpuModel {
    pub look: Look,
    pub(super) loaded: Loaded,
    /// `None` for one that is too large.
    pub(super) meshes: FxHashMap<usize, Option<GpuMesh>>,
    /// Those with triangles.
    pub parts: Vec<GpuPart>,
    /// Its place among the loaded models by source, which orders draws whatever order they loaded in.
    pub rank: u32,
    /// A mesh was left out for being larger than a buffer can be.
    pub is_over_limit: bool,
    /// How its parts are posed. `None` with no rig, or with one that is too large for a buffer.
    pub(super) posing: Option<(Vec<PartPosing>, Buffer)>,
    pub(super) users: usize,
    pub(super) mesh_bytes: usize,
}

pub(crate) struct GpuPart {
    pub mesh: GpuMesh,
    pub material: GpuMaterial,
    /// The dynamic offset for the material's bind group.
    pub placement_offset: u32,
    pub can_be_posed: bool,
    pub mirrored: bool,
    /// In model space.
    pub center: Vec3,
}

#[derive(Clone)]
pub(crate) struct GpuMesh {
    pub vertices: Buffer,
    /// The indices at each level of detail that it has.
    levels: Arc<[Buffer]>,
    source: Arc<Mesh>,
    edges: Arc<OnceLock<Option<Buffer>>>,
}

impl GpuModel {
    /// `twin` is the same model in another look, whose meshes are on the GPU already.
    pub(super) fn new(
        device: &Device,
        materials: &mut Materials,
        look: Look,
        loaded: Loaded,
        twin: Option<&GpuModel>,
    ) -> Self {
        let asset = &loaded.model;
        let upload = |rig: &Arc<Rig>| {
            let (parts, mut rows) = rigging::pack(rig);
            rows.push([0.0; 4]);
            let fits = size_of_val(&rows[..]) as u64 <= device.limits().max_storage_buffer_binding_size;
            fits.then(|| (parts, filled_buffer(device, &rows, BufferUsages::STORAGE)))
        };
        let posing = twin.map_or_else(|| asset.rig.as_ref().and_then(upload), |twin| twin.posing.clone());
        let deforming = posing.as_ref().map_or(&materials.no_deforming, |(_, buffer)| buffer).clone();
        let placements = asset.parts.iter().enumerate().map(|(index, part)| Placement {
            model_from_part_rows: rows(&part.model_from_part),
            posing: posing.as_ref().map_or(PartPosing::zeroed(), |(parts, _)| parts[index]),
            ..Placement::zeroed()
        });
        let placements = filled_buffer(device, &placements.collect::<Vec<_>>(), BufferUsages::UNIFORM);
        let materials: Vec<_> = loaded
            .materials()
            .enumerate()
            .map(|(index, material)| {
                materials.upload(
                    material,
                    loaded.shaders.get(index).and_then(Option::as_ref),
                    [&placements, &deforming],
                )
            })
            .collect();

        let mut meshes = twin.map(|twin| twin.meshes.clone()).unwrap_or_default();
        let drawn = (0..).zip(&asset.parts).filter(|(_, part)| part.mesh.triangle_count() > 0);
        let parts = drawn.filter_map(|(index, part)| {
            let mesh = meshes
                .entry(Arc::as_ptr(&part.mesh).addr())
                .or_insert_with(|| GpuMesh::new(device, &part.mesh, asset.detail.levels_of(&part.mesh)));
            Some(GpuPart {
                mesh: mesh.clone()?,
                material: materials[part.region].clone(),
                placement_offset: index * PLACEMENT_BYTES as u32,
                can_be_posed: posing.is_some(),
                mirrored: part.model_from_part.matrix3.determinant() < 0.0,
                center: part.model_from_part.transform_point3(part.mesh_bounds.center()),
            })
        });
        Self {
            look,
            parts: parts.collect(),
            rank: 0,
            is_over_limit: meshes.values().any(Option::is_none) || asset.rig.is_some() != posing.is_some(),
            posing,
            users: 0,
            mesh_bytes: meshes
                .values()
                .flatten()
                .filter(|_| twin.is_none())
                .map(|mesh| (mesh.vertices.size() + mesh.indices(0).size()) as usize)
                .sum(),
            meshes,
            loaded,
        }
    }

    pub fn asset(&self) -> &Arc<ModelAsset> {
        &self.loaded.model
    }
}

impl GpuMesh {
    fn new(device: &Device, mesh: &Arc<Mesh>, coarser: &[Option<Vec<u32>>]) -> Option<Self> {
        let larger_buffer = (mesh.positions.len() * size_of::<Vertex>()).max(size_of_val(&mesh.indices[..]));
        if larger_buffer as u64 > device.limits().max_buffer_size {
            return None;
        }
        let vertices = mesh.positions.iter().enumerate().map(|(index, &position)| {
            let uv = mesh.uvs.get(index).copied().unwrap_or_default();
            let color = mesh.colors.get(index).map_or([1.0; 4], |color| color.to_array());
            Vertex {
                position,
                normal: mesh.normals.get(index).copied().unwrap_or(Vec3::Y),
                uvs: [uv, mesh.second_uvs.get(index).copied().unwrap_or(uv)],
                color: color.map(|channel| (channel * f32::from(u16::MAX)).round() as u16),
            }
        });
        let mut levels = vec![filled_buffer(device, &mesh.indices, BufferUsages::INDEX)];
        for indices in coarser {
            let own = indices.as_ref().map(|indices| filled_buffer(device, indices, BufferUsages::INDEX));
            levels.push(own.unwrap_or_else(|| levels[levels.len() - 1].clone()));
        }
        Some(Self {
            vertices: filled_buffer(device, &vertices.collect::<Vec<_>>(), BufferUsages::VERTEX),
            levels: levels.into(),
            source: mesh.clone(),
            edges: Arc::default(),
        })
    }

    pub fn indices(&self, level: u8) -> &Buffer {
        &self.levels[usize::from(level).min(self.levels.len() - 1)]
    }

    /// The indices of its wireframe, made when first asked for. `None` if no buffer can hold them.
    pub fn edges(&self, device: &Device) -> Option<&Buffer> {
        let upload = || {
            let edges = edges(&self.source);
            let fits = (1..=device.limits().max_buffer_size).contains(&(size_of_val(&edges[..]) as u64));
            fits.then(|| filled_buffer(device, &edges, BufferUsages::INDEX))
        };
        self.edges.get_or_init(upload).as_ref()
    }
}
