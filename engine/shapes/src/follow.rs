//! Keeps the shapes of a scene's enabled objects up to date, at the cost of what has changed.

use std::{collections::BTreeSet, sync::Arc};

use diorama_assets::Assets;
use diorama_components::{Brush, Scatter, Spline, SplineRepeat, SplineSweep, Terrain};
use diorama_geometry::Aabb;
use diorama_scene::{AssetRef, ChangeCursor, ChangeKind, ComponentId, Handle, Registry, Scene};
use rustc_hash::FxHashMap;

use crate::{
    Shape,
    brush::{Brushes, world_bounds},
    scatter::Scattered,
    sweep::{Repeated, Swept},
    terrain::Ground,
};

/// A kind of shape that depends on nothing but its own object's components and bulk data.
struct Kind {
    component: fn(&Registry) -> Option<ComponentId>,
    make: fn(&Scene, Handle) -> Option<Arc<dyn Shape>>,
}

const KINDS: &[Kind] = &[
    Kind { component: Registry::id_of::<Terrain>, make: |scene, it| Some(Arc::new(Ground::of(scene, it)?)) },
    Kind {
        component: Registry::id_of::<Scatter>,
        make: |scene, it| Some(Arc::new(Scattered::of(scene, it)?)),
    },
    Kind {
        component: Registry::id_of::<SplineSweep>,
        make: |scene, it| Some(Arc::new(Swept::of(scene, it)?)),
    },
    Kind {
        component: Registry::id_of::<SplineRepeat>,
        make: |scene, it| Some(Arc::new(Repeated::of(scene, it)?)),
    },
];

/// Brushes cut one another, and so are followed apart from the other kinds.
const BRUSH: u8 = KINDS.len() as u8;

/// One of an object's shapes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ShapeId {
    pub object: Handle,
    pub kind: u8,
}

#[derive(Default)]
pub struct Shapes {
    shapes: FxHashMap<ShapeId, Arc<dyn Shape>>,
    brushes: Brushes,
    cursor: ChangeCursor,
}

fn components(registry: &Registry) -> impl Iterator<Item = ComponentId> + '_ {
    KINDS.iter().map(|kind| (kind.component)(registry)).chain([registry.id_of::<Brush>()]).flatten()
}

/// Whether any of the object's components generates geometry.
pub fn has_shape(scene: &Scene, object: Handle) -> bool {
    components(scene.registry()).any(|component| scene.has(object, component))
}

/// The box in the world around what the object generates, before anything cuts it. Empty if that is nothing.
pub fn bounds_of(scene: &Scene, object: Handle, assets: &Assets) -> Aabb {
    let world = scene.world(object);
    let own =
        KINDS.iter().filter_map(|kind| (kind.make)(scene, object)).map(|it| it.measure(&world, assets).1);
    own.chain(scene.get::<Brush>(object).and_then(|brush| world_bounds(brush, &world)))
        .fold(Aabb::EMPTY, Aabb::union)
}

/// The models, and then the images and materials, that the scene's shapes use.
pub fn assets_in_use(scene: &Scene) -> [BTreeSet<&str>; 2] {
    let models = scene.iter::<Scatter>().map(|(_, it)| &it.model);
    let models = models.chain(scene.iter::<SplineRepeat>().map(|(_, it)| &it.model));
    let of_brushes = (scene.iter::<Brush>())
        .flat_map(|(_, brush)| brush.faces.values().map(|face| &face.material).chain([&brush.material]));
    let of_terrain =
        scene.iter::<Terrain>().flat_map(|(_, it)| it.layers.values().map(|layer| &layer.material));
    let surfaces =
        of_brushes.chain(of_terrain).chain(scene.iter::<SplineSweep>().map(|(_, it)| &it.material));
    [models.flatten().map(AssetRef::as_str).collect(), surfaces.flatten().map(AssetRef::as_str).collect()]
}

impl Shapes {
    pub fn of(scene: &Scene) -> Shapes {
        let mut shapes = Shapes::default();
        shapes.follow(scene);
        shapes
    }

    pub fn get(&self, id: ShapeId) -> Option<&Arc<dyn Shape>> {
        self.shapes.get(&id)
    }

    /// In no particular order.
    pub fn iter(&self) -> impl Iterator<Item = (ShapeId, &Arc<dyn Shape>)> {
        self.shapes.iter().map(|(&id, shape)| (id, shape))
    }

    pub fn of_object(&self, object: Handle) -> impl Iterator<Item = (ShapeId, &Arc<dyn Shape>)> {
        (0..=BRUSH)
            .filter_map(move |kind| self.shapes.get_key_value(&ShapeId { object, kind }))
            .map(|it| (*it.0, it.1))
    }

    /// Catches up with the scene. Gives, in order, the objects whose shapes may have come, gone, changed or moved.
    pub fn follow(&mut self, scene: &Scene) -> Vec<Handle> {
        let registry = scene.registry();
        let read: Vec<ComponentId> = components(registry).chain(registry.id_of::<Spline>()).collect();
        // With each object, whether more than its pose has changed.
        let mut touched: Vec<(Handle, bool)> = Vec::new();
        match scene.changes_since(std::mem::replace(&mut self.cursor, scene.cursor())) {
            Some(changes) => {
                let is_in_use = !self.shapes.is_empty() || !self.brushes.is_empty();
                if !is_in_use && read.iter().all(|&kind| scene.owners(kind).next().is_none()) {
                    return Vec::new();
                }
                touched.extend(changes.iter().filter_map(|change| match change.kind {
                    ChangeKind::Placed => Some((change.handle, false)),
                    ChangeKind::Labelled | ChangeKind::Moved => None,
                    ChangeKind::ComponentAdded(id)
                    | ChangeKind::ComponentChanged(id)
                    | ChangeKind::ComponentRemoved(id) => read.contains(&id).then_some((change.handle, true)),
                    _ => Some((change.handle, true)),
                }));
                touched.retain(|&(object, _)| {
                    read.iter().any(|&kind| scene.has(object, kind))
                        || self.of_object(object).next().is_some()
                        || self.brushes.holds(object)
                });
            }
            None => {
                self.brushes = Brushes::default();
                let known = std::mem::take(&mut self.shapes).into_keys().map(|id| id.object);
                touched.extend(
                    known.chain(read.iter().flat_map(|&kind| scene.owners(kind))).map(|it| (it, true)),
                );
            }
        }
        touched.sort_unstable_by_key(|&(object, is_remade)| (object, !is_remade));
        touched.dedup_by_key(|(object, _)| *object);

        for &(object, _) in touched.iter().filter(|(_, is_remade)| *is_remade) {
            let is_shown = scene.is_alive(object) && scene.is_enabled(object);
            for (kind, Kind { make, .. }) in (0..).zip(KINDS) {
                self.set(ShapeId { object, kind }, is_shown.then(|| make(scene, object)).flatten());
            }
        }
        let mut changed: Vec<Handle> = touched.iter().map(|(object, _)| *object).collect();
        for (object, shape) in self.brushes.follow(scene, &touched) {
            self.set(ShapeId { object, kind: BRUSH }, shape);
            changed.push(object);
        }
        changed.sort_unstable();
        changed.dedup();
        changed
    }

    fn set(&mut self, id: ShapeId, shape: Option<Arc<dyn Shape>>) {
        match shape {
            Some(shape) => self.shapes.insert(id, shape),
            None => self.shapes.remove(&id),
        };
    }
}
