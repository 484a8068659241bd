//! Steps what moves by itself in a flat scene: clips, spins, flashes and animated tiles.

use std::collections::BTreeSet;

use diorama_assets::Assets;
use diorama_components::{Sprite, SpriteAnimation, Tilemap};
use diorama_scene::{ChangeCursor, ChangeKind, Component, ComponentId, Handle, Scene};
use diorama_tiles::Atlases;

use crate::STEP_SECONDS;

/// A tilemap's clock starts again after this many seconds, before it grows too coarse for a step.
const LONGEST_TIME: f32 = 3600.0;

#[derive(Default)]
pub(crate) struct Sprites {
    pub atlases: Atlases,
    /// Those that the last step changed. Any other is looked at again only once something else changes it.
    busy: BTreeSet<Handle>,
    cursor: ChangeCursor,
}

pub(crate) fn set<T: Component>(scene: &mut Scene, object: Handle, component: T) {
    let value = scene.registry().value(component);
    scene.set_component(object, value).ok();
}

impl Sprites {
    pub fn step(&mut self, scene: &mut Scene, assets: &Assets) {
        let mut objects = std::mem::take(&mut self.busy);
        let is_flat = scene.iter::<Sprite>().next().is_some() || scene.iter::<Tilemap>().next().is_some();
        match scene.changes_since(self.cursor).filter(|_| !self.atlases.drop_if_stale(assets)) {
            _ if !is_flat => {}
            Some(changes) => {
                let is_move = |kind| {
                    matches!(kind, ChangeKind::Placed | ChangeKind::ComponentChanged(ComponentId::TRANSFORM))
                };
                objects.extend(
                    changes.iter().filter(|change| !is_move(change.kind)).map(|change| change.handle),
                );
            }
            None => objects
                .extend(scene.iter::<Sprite>().map(|it| it.0).chain(scene.iter::<Tilemap>().map(|it| it.0))),
        }
        for object in objects {
            let before = scene.cursor();
            if scene.is_alive(object) && scene.is_enabled(object) {
                self.step_sprite(scene, object, assets);
                self.step_tiles(scene, object, assets);
            }
            self.busy.extend((scene.cursor() != before).then_some(object));
        }
        self.cursor = scene.cursor();
    }

    fn step_sprite(&mut self, scene: &mut Scene, object: Handle, assets: &Assets) -> Option<()> {
        let sprite = scene.get::<Sprite>(object).filter(|sprite| !sprite.frozen)?;
        let source = sprite.source.clone();
        if sprite.spin != 0.0 || sprite.flash > 0.0 {
            let angle = Some((sprite.angle + sprite.spin * STEP_SECONDS) % 360.0).filter(|it| it.is_finite());
            let flash = Some(sprite.flash - STEP_SECONDS).filter(|&left| left > STEP_SECONDS / 100.0);
            set(
                scene,
                object,
                Sprite { angle: angle.unwrap_or(0.0), flash: flash.unwrap_or(0.0), ..sprite.clone() },
            );
        }
        let animation = scene.get::<SpriteAnimation>(object)?;
        let clip = self.atlases.load(&source?, assets)?.sheet.clips.get(&animation.clip)?;
        let mut time = animation.time;
        if animation.playing && !clip.has_ended(time) && !clip.frames.is_empty() {
            time += STEP_SECONDS * animation.speed.clamp(0.0, 100.0);
            time = if clip.loops == 0 { time % clip.duration() } else { time };
        }
        set(scene, object, SpriteAnimation { time, ended: clip.has_ended(time), ..animation.clone() });
        Some(())
    }

    fn step_tiles(&mut self, scene: &mut Scene, object: Handle, assets: &Assets) {
        let Some(map) = scene.get::<Tilemap>(object) else { return };
        let mut sheets =
            self.atlases.load_all(&map.tilesets, assets).into_iter().flatten().map(|atlas| &atlas.sheet);
        if sheets
            .any(|sheet| !sheet.clips.is_empty() && sheet.tiles.values().any(|tile| !tile.clip.is_empty()))
        {
            set(scene, object, Tilemap { time: (map.time + STEP_SECONDS) % LONGEST_TIME, ..map.clone() });
        }
    }
}
