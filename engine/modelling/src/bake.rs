//! Bakes a navigation mesh from a scene's colliders with Recast, and tells when one is out of date.

use std::{hash::Hash, sync::Arc};

use diorama_assets::{Assets, Progress};
use diorama_components::{
    Brush, CharacterController, Collider, NavAgent, NavMesh, RigidBody, Scatter, SplineRepeat, SplineSweep,
    Terrain,
};
use diorama_geometry::Aabb;
use diorama_navigation::stored;
use diorama_physics::Physics;
use diorama_scene::{Handle, Scene, bulk::Bulk, json};
use diorama_shapes::{scatter, terrain};
use glam::{UVec3, Vec3};
use rerecast::{Aabb3d, AreaType, BuildContoursFlags, DetailNavmesh, HeightfieldBuilder, TriMesh};
use xxhash_rust::xxh3::Xxh3;

use crate::Result;

/// The most voxels, seen from above, and along one side. A voxel is half an agent's radius wide.
const MAX_VOXELS: f32 = 3.6e7;
const MAX_SIDE: f32 = 32_000.0;
const STAGES: usize = 5;

/// Whether an object's colliders move in play, and so are no part of the ground.
fn moves(scene: &Scene, object: Handle) -> bool {
    scene.lineage(object).any(|it| {
        scene.get::<RigidBody>(it).is_some_and(|body| body.kind != diorama_components::BodyKind::Fixed)
            || scene.get::<CharacterController>(it).is_some()
            || scene.get::<NavAgent>(it).is_some()
            || scene.get::<diorama_components::SplineFollower>(it).is_some()
    })
}

/// The bulk data for the object's `NavMesh`.
pub fn bake(scene: &Scene, object: Handle, assets: &Arc<Assets>, progress: &Progress) -> Result<Bulk> {
    let settings = scene.get::<NavMesh>(object).ok_or("it has no NavMesh")?;
    progress.expect(STAGES);
    let area = settings.size.map(|size| Aabb::from_center_size(scene.world(object).translation.into(), size));
    let physics = Physics::new(scene, assets.clone());
    let is_ground = |id| scene.find(id).is_some_and(|it| !moves(scene, it));
    let solid = physics.solid_bounds(is_ground);
    let area = area.map_or(solid, |area| Aabb { min: area.min.max(solid.min), max: area.max.min(solid.max) });
    if area.is_empty() {
        return Err("there is nothing solid to walk on: add brushes, a terrain or colliders".into());
    }
    let voxels = area.size() / voxel_size(settings).0;
    if voxels.x * voxels.z > MAX_VOXELS || voxels.max_element() > MAX_SIDE {
        let side = (MAX_VOXELS.sqrt() * voxel_size(settings).0).floor();
        return Err(format!(
            "for agents this small it can cover {side} × {side} m: give it a size, or a larger agent radius"
        ));
    }
    let triangles = walkable(physics.solid_triangles(is_ground, area), area, settings, progress)?;
    Ok(stored::write(&triangles, fingerprint(scene, object, assets)))
}

/// Across, and up.
fn voxel_size(settings: &NavMesh) -> (f32, f32) {
    let radius = settings.agent_radius.clamp(0.05, 20.0);
    (radius / 2.0, radius / 7.0)
}

fn walkable(
    solid: Vec<[Vec3; 3]>,
    area: Aabb,
    settings: &NavMesh,
    progress: &Progress,
) -> Result<Vec<[Vec3; 3]>> {
    let failed = |error: &dyn std::fmt::Display| format!("Recast gave up: {error}. Try a smaller size");
    let stage = || {
        progress.advance();
        if progress.is_cancelled() { Err("the bake was cancelled".to_owned()) } else { Ok(()) }
    };
    let (cell_size, cell_height) = voxel_size(settings);
    let cell_height = cell_height.max(area.size().y / 8000.0);
    let height = (settings.agent_height / cell_height).ceil().clamp(3.0, 1000.0) as u16;
    // A slope rises in steps of one voxel's width, which must be climbable too.
    let slope = settings.max_slope_degrees.clamp(0.0, 85.0).to_radians();
    let climb = (settings.step_height / cell_height + 0.01)
        .floor()
        .max((cell_size * slope.tan() / cell_height).ceil());
    let climb = climb.clamp(1.0, 1000.0) as u16;

    let mut mesh = TriMesh {
        vertices: solid.iter().flatten().map(|&corner| corner.into()).collect(),
        indices: (0..solid.len() as u32).map(|index| UVec3::new(0, 1, 2) + 3 * index).collect(),
        area_types: vec![AreaType::NOT_WALKABLE; solid.len()],
    };
    mesh.mark_walkable_triangles(slope + 1e-3);
    let aabb =
        Aabb3d { min: area.min - Vec3::Y * cell_height / 2.0, max: area.max + Vec3::Y * cell_height * 2.0 };
    let mut voxels = HeightfieldBuilder { aabb, cell_size, cell_height }.build().map_err(|it| failed(&it))?;
    stage()?;
    voxels.populate_from_trimesh(mesh, height, climb).map_err(|it| failed(&it))?;
    stage()?;
    let mut floors = voxels.into_compact(height, climb).map_err(|it| failed(&it))?;
    floors.erode_walkable_area(2);
    floors.build_distance_field();
    stage()?;
    floors.build_regions(0, 64, 400).map_err(|it| failed(&it))?;
    stage()?;
    let polygons = outlines(&floors).into_polygon_mesh(6).map_err(|it| failed(&it))?;
    let detail = DetailNavmesh::new(&polygons, &floors, 8.0 * cell_size, 3.0 * cell_height)
        .map_err(|it| failed(&it))?;
    stage()?;

    let triangles = detail.meshes.iter().flat_map(|part| {
        let own = &detail.triangles[part.base_triangle_index as usize..][..part.triangle_count as usize];
        let vertices = &detail.vertices[part.base_vertex_index as usize..];
        // Recast rounds heights up, and then lifts its mesh by a voxel.
        own.iter()
            .map(move |corners| corners.map(|it| vertices[usize::from(it)] - Vec3::Y * cell_height * 1.5))
    });
    Ok(triangles.collect())
}

/// Simplifying can make a region's outline cross itself, which would fail the whole bake. Such an outline is traced
/// more closely, or else left out.
fn outlines(floors: &rerecast::CompactHeightfield) -> rerecast::ContourSet {
    let trace = |error| floors.build_contours(error, 64, BuildContoursFlags::default());
    let (mut set, closer) = (trace(1.3), std::cell::LazyCell::new(|| [0.7, 0.1].map(trace)));
    let traced = std::mem::take(&mut set.contours);
    let is_sound = |contour: &&rerecast::Contour| {
        rerecast::ContourSet { contours: vec![(*contour).clone()], ..set.clone() }
            .into_polygon_mesh(6)
            .is_ok()
    };
    let sound = |contour| {
        Some(contour).filter(is_sound).or_else(|| {
            let others = closer.iter().flat_map(|set| &set.contours);
            others.filter(|other| other.region == contour.region && other.vertices.len() > 2).find(is_sound)
        })
    };
    let contours = traced.iter().filter_map(sound).cloned().collect();
    rerecast::ContourSet { contours, ..set }
}

/// Whether the object's mesh was baked from the scene as it now is.
pub fn is_current(scene: &Scene, object: Handle, assets: &Assets) -> bool {
    stored::fingerprint(scene.bulk(object)) == Some(fingerprint(scene, object, assets))
}

/// Changes whenever a bake might. It reads every solid object.
fn fingerprint(scene: &Scene, object: Handle, assets: &Assets) -> u64 {
    let registry = scene.registry();
    let kinds = [
        registry.id_of::<Collider>(),
        registry.id_of::<Brush>(),
        registry.id_of::<Terrain>(),
        registry.id_of::<Scatter>(),
        registry.id_of::<SplineSweep>(),
        registry.id_of::<SplineRepeat>(),
    ];
    let solid = kinds.into_iter().flatten().flat_map(|kind| scene.owners(kind));
    let mut solid: Vec<Handle> = solid.filter(|&it| scene.is_enabled(it) && !moves(scene, it)).collect();
    solid.sort_by_key(|&it| scene.id(it));
    solid.dedup();

    let (mut hasher, settings) = (Xxh3::new(), scene.get::<NavMesh>(object));
    let center = settings.and_then(|it| it.size).map(|_| scene.world(object).translation);
    hasher.update(json::to_line(&(settings, center)).as_bytes());
    for object in solid {
        hash_solid(scene, object, assets, &mut hasher);
    }
    hasher.digest()
}

/// Leaves out what only changes looks, such as materials and paint.
fn hash_solid(scene: &Scene, object: Handle, assets: &Assets, hasher: &mut Xxh3) {
    let scatter =
        scene.get::<Scatter>(object).filter(|it| it.collider != diorama_components::CopyCollider::None);
    let (collider, repeat) = (scene.get::<Collider>(object), scene.get::<SplineRepeat>(object));
    let model =
        scene.get::<diorama_components::Model>(object).filter(|_| collider.is_some()).map(|it| &it.source);
    let models = [model, scatter.and_then(|it| it.model.as_ref()), repeat.and_then(|it| it.model.as_ref())];
    let measured = |path: &diorama_scene::AssetRef| {
        let model = assets.model(path.as_str());
        (model.triangle_count, model.bounds.min.to_array(), model.bounds.max.to_array())
    };
    let planes = |brush: &Brush| brush.faces.values().map(|face| face.plane).collect::<Vec<_>>();
    let form = (
        collider.map(|it| (it.shape, it.size, it.offset, it.trigger)),
        scene.get::<Brush>(object).map(|it| (it.role, it.can_be_cut, planes(it))),
        scene.get::<Terrain>(object).map(|it| (it.columns, it.rows, it.cell_size)),
        scatter.map(|it| it.collider),
        scene.get::<SplineSweep>(object).map(|it| (&it.profile, it.solid)),
        repeat.map(|it| (it.spacing, it.turn_degrees, it.collider)),
        scene.get::<diorama_components::Spline>(object),
    );
    if matches!(form, (None, None, None, None, None, None, _)) {
        return;
    }
    let pose = scene.world(object).to_cols_array();
    hasher.update(json::to_line(&(pose, form, models.map(|it| it.map(measured)))).as_bytes());
    let layers = [terrain::HEIGHTS, terrain::HOLES].into_iter().chain(scatter.map(|_| scatter::COPIES));
    for (at, chunk) in layers.flat_map(|name| scene.bulk(object).layer(name).chunks()) {
        at.to_array().hash(hasher);
        (0..diorama_scene::bulk::CHUNK).for_each(|y| i32::hash_slice(chunk.row(y), hasher));
        chunk
            .items()
            .iter()
            .for_each(|item| u32::hash_slice(&item.values.map(|it| (it + 0.0).to_bits()), hasher));
    }
}
