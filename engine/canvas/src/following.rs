//! Reads the scene's change list, and brings the objects that it names up to date.

use diorama_assets::Assets;
use diorama_components::{DrawOrder, Parallax, RenderLayer, Sprite, SpriteAnimation, Text, Tilemap};
use diorama_geometry::Aabb;
use diorama_scene::{Change, ChangeKind, Handle, ObjectId, OrderKey, Scene};
use diorama_tiles::CELLS;
use glam::{Affine3A, Vec2};
use smallvec::SmallVec;

use crate::{Canvas, Counts, drawing::Drawing, sprite, text, tilemap::Tiles};

/// An enabled object that has a sprite, a text or tiles.
pub(crate) struct Item {
    pub object: Handle,
    pub world: Affine3A,
    pub bounds: Aabb,
    pub sprite: Option<Drawing>,
    /// With what it was laid out from.
    pub text: Option<Box<(Text, Drawing)>>,
    pub tiles: Option<Box<Tiles>>,
    pub order: DrawOrder,
    /// Where it and each of its ancestors is among its siblings, from the top. These sort in tree order.
    pub lineage: SmallVec<[(OrderKey, ObjectId); 2]>,
    pub drift: Option<Drift>,
    pub render_layer: Option<String>,
    /// Where it came in the last picture that showed it.
    pub rank: u32,
}

/// What the parallaxes above an object come to, in the world.
#[derive(Clone, Copy)]
pub(crate) struct Drift {
    factor: Vec2,
    origin: Vec2,
    pub repeat: Vec2,
}

/// How much of an item is out of date. Each includes those before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stale {
    Place,
    Look,
    Standing,
}

impl Item {
    pub fn drawings(&self) -> impl DoubleEndedIterator<Item = &Drawing> {
        self.sprite.iter().chain(self.text.iter().map(|text| &text.1))
    }
}

impl Drift {
    fn of(scene: &Scene, object: Handle) -> Option<Drift> {
        let mut all = scene
            .lineage(object)
            .filter_map(|owner| Some((scene.world(owner), scene.get::<Parallax>(owner)?)));
        let (world, nearest) = all.next()?;
        Some(Drift {
            factor: all.fold(nearest.factor, |factor, (_, outer)| factor * outer.factor),
            origin: world.transform_point3(nearest.origin.extend(0.0)).truncate(),
            repeat: nearest.period * Vec2::new(world.x_axis.length(), world.y_axis.length()),
        })
    }

    pub fn shift(&self, camera: Vec2) -> Vec2 {
        (camera - self.origin) * (1.0 - self.factor)
    }
}

/// How far from its place an object shows to an orthographic camera at `camera`.
pub fn parallax_shift(scene: &Scene, object: Handle, camera: Vec2) -> Vec2 {
    Drift::of(scene, object).map_or(Vec2::ZERO, |drift| drift.shift(camera))
}

impl Canvas {
    /// Catches up with `scene`, at the cost of what has changed in it. Loads images and fonts as it meets them.
    pub fn sync(&mut self, scene: &Scene, assets: &Assets) {
        let are_assets_new = self.atlases.drop_if_stale(assets);
        let changes = scene.changes_since(std::mem::replace(&mut self.cursor, scene.cursor()));
        let mut stale = match changes.filter(|_| !are_assets_new) {
            Some(changes) => self.list_stale(scene, changes),
            None => {
                let Canvas { atlases, fonts, cursor, revision, .. } = std::mem::take(self);
                let (fonts, pixels_per_unit) =
                    (if are_assets_new { Default::default() } else { fonts }, assets.pixels_per_unit());
                *self = Canvas {
                    atlases,
                    fonts,
                    cursor,
                    pixels_per_unit,
                    revision: revision + 1,
                    ..Canvas::default()
                };
                let (sprites, texts) =
                    (scene.iter::<Sprite>().map(|it| it.0), scene.iter::<Text>().map(|it| it.0));
                let all = sprites.chain(texts).chain(scene.iter::<Tilemap>().map(|it| it.0));
                all.map(|object| (object, Stale::Standing)).collect()
            }
        };
        stale.sort();
        self.counts = Counts { objects_drawn: self.counts.objects_drawn, ..Counts::default() };
        for &(object, how) in stale.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last) {
            self.update(scene, assets, object, how);
        }
        self.revision += u64::from(self.counts.objects_synced > 0);
    }

    fn list_stale(&self, scene: &Scene, changes: &[Change]) -> Vec<(Handle, Stale)> {
        let registry = scene.registry();
        let looks = [
            registry.id_of::<Sprite>(),
            registry.id_of::<SpriteAnimation>(),
            registry.id_of::<Text>(),
            registry.id_of::<Tilemap>(),
        ];
        let standings =
            [registry.id_of::<DrawOrder>(), registry.id_of::<Parallax>(), registry.id_of::<RenderLayer>()];
        let mut stale = Vec::new();
        for &Change { handle, kind } in changes {
            let component = match kind {
                ChangeKind::ComponentAdded(id)
                | ChangeKind::ComponentChanged(id)
                | ChangeKind::ComponentRemoved(id) => Some(id),
                _ => None,
            };
            let is_among = |ids: &[Option<_>]| component.is_some() && ids.contains(&component);
            match kind {
                ChangeKind::Placed => stale.extend(self.item(handle).map(|_| (handle, Stale::Place))),
                ChangeKind::Created | ChangeKind::Deleted | ChangeKind::Toggled => {
                    stale.push((handle, Stale::Standing))
                }
                _ if kind == ChangeKind::Bulk || is_among(&looks) => stale.push((handle, Stale::Look)),
                _ if (kind == ChangeKind::Moved || is_among(&standings))
                    && scene.is_alive(handle)
                    && !self.items.is_empty() =>
                {
                    stale.extend(scene.subtree(handle).map(|object| (object, Stale::Standing)));
                }
                _ => {}
            }
        }
        stale
    }

    fn update(&mut self, scene: &Scene, assets: &Assets, object: Handle, mut how: Stale) {
        let (slot, is_known) = (object.index(), self.item(object).is_some());
        let has_look = || {
            scene.get::<Sprite>(object).is_some()
                || scene.get::<Text>(object).is_some()
                || scene.get::<Tilemap>(object).is_some()
        };
        if !scene.is_alive(object) || how > Stale::Place && !(scene.is_enabled(object) && has_look()) {
            if is_known {
                self.items[slot] = None;
                self.index.set(slot as u32, Aabb::EMPTY);
                self.drifting.remove(&(slot as u32));
                self.counts.objects_synced += 1;
            }
            return;
        }
        self.counts.objects_synced += 1;
        self.items.resize_with(self.items.len().max(slot + 1), || None);
        let mut item = self.items[slot].take().filter(|_| is_known).unwrap_or_else(|| {
            let (world, sprite, text, tiles, order, lineage, drift, render_layer) = Default::default();
            how = Stale::Standing;
            Box::new(Item {
                object,
                world,
                bounds: Aabb::EMPTY,
                sprite,
                text,
                tiles,
                order,
                lineage,
                drift,
                render_layer,
                rank: u32::MAX,
            })
        });
        if how >= Stale::Look {
            self.update_look(&mut item, scene, assets);
        }
        if how == Stale::Standing {
            item.order = scene
                .lineage(object)
                .find_map(|owner| scene.get::<DrawOrder>(owner))
                .cloned()
                .unwrap_or_default();
            item.lineage =
                scene.lineage(object).map(|owner| (scene.order(owner).clone(), scene.id(owner))).collect();
            item.lineage.reverse();
            item.render_layer = scene.get::<RenderLayer>(object).map(|layer| layer.name.clone());
        }
        if how == Stale::Standing || item.drift.is_some() {
            item.drift = Drift::of(scene, object);
            _ = if item.drift.is_some() {
                self.drifting.insert(slot as u32)
            } else {
                self.drifting.remove(&(slot as u32))
            };
        }

        item.world = scene.world(object);
        let area = item
            .tiles
            .as_ref()
            .map(|tiles| tiles.local_area(self.pixels_per_unit))
            .filter(|it| it.has_area());
        let tiles = area.map_or(Aabb::EMPTY, |it| {
            Aabb { min: it.min.extend(0.0), max: it.max.extend(0.0) }.transformed(&item.world)
        });
        item.bounds = item.drawings().map(|drawing| drawing.bounds(&item.world)).fold(tiles, Aabb::union);
        self.index.set(slot as u32, if item.drift.is_some() { Aabb::EMPTY } else { item.bounds });
        self.items[slot] = Some(item);
    }

    fn update_look(&mut self, item: &mut Item, scene: &Scene, assets: &Assets) {
        let (object, animation) = (item.object, scene.get::<SpriteAnimation>(item.object));
        item.sprite =
            scene.get::<Sprite>(object).map(|it| sprite::lay_out(it, animation, &mut self.atlases, assets));
        item.text = scene.get::<Text>(object).map(|text| {
            item.text.take().filter(|old| old.0 == *text).unwrap_or_else(|| {
                self.counts.texts_laid_out += 1;
                Box::new((text.clone(), text::lay_out(text, &mut self.fonts, assets)))
            })
        });
        item.tiles = scene.get::<Tilemap>(object).map(|map| {
            let mut tiles = item.tiles.take().unwrap_or_else(|| Box::new(Tiles::new()));
            tiles.configure(map, &self.atlases.load_all(&map.tilesets, assets));
            self.counts.chunks_read += tiles.follow(scene.bulk(object).layer(CELLS));
            tiles
        });
    }
}
