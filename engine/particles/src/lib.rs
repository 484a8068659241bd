//! Emits and moves particles, the same way in every run. Knows no GPU: it hands over lists of cards.

mod curves;
mod looks;
mod pool;
mod source;

use std::collections::BTreeMap;

pub use curves::{color_at, scale_at};
use diorama_assets::Assets;
use diorama_assets::data::{Data, ParticleProfile};
use diorama_components::Emitter;
use diorama_draw::Cards;
use diorama_scene::{AssetRef, Handle, ObjectId, Scene};
pub use pool::Particle;
use pool::Pool;
use source::Source;

/// How many particles a scene has at most. Past it, the oldest go.
pub const BUDGET: usize = 200_000;

/// A profile and a texture: what one draw call takes.
type Kind = (AssetRef, Option<AssetRef>);

/// The particles of one scene.
#[derive(Default)]
pub struct Particles {
    seed: u64,
    pools: BTreeMap<Kind, Pool>,
    sources: BTreeMap<ObjectId, Source>,
    /// Profiles that stand in for their files while they are being edited.
    drafts: BTreeMap<AssetRef, ParticleProfile>,
    generation: u64,
}

impl Particles {
    pub fn new(seed: u64) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Moves every particle on, and runs the emitters that `is_wanted` takes.
    pub fn step(&mut self, scene: &Scene, assets: &Assets, seconds: f32, is_wanted: &dyn Fn(Handle) -> bool) {
        if std::mem::replace(&mut self.generation, assets.generation()) != self.generation {
            self.reload(assets);
        }
        self.pools.values_mut().for_each(|pool| pool.step(scene, seconds));
        self.pools.retain(|_, pool| !pool.particles.is_empty());

        let enabled =
            scene.iter::<Emitter>().filter(|&(object, _)| scene.is_enabled(object) && is_wanted(object));
        let mut emitters: Vec<_> =
            enabled.map(|(object, emitter)| (scene.id(object), object, emitter)).collect();
        emitters.sort_unstable_by_key(|&(id, ..)| id);
        self.sources.retain(|id, _| emitters.binary_search_by_key(id, |it| it.0).is_ok());
        // The budget also bounds the work of a step, however many emitters ask for all of it.
        let mut allowance = BUDGET;
        for (id, object, emitter) in emitters {
            let source = self.sources.entry(id).or_insert_with(|| Source::new(self.seed ^ id.bits()));
            if source.follow_switch(emitter.emitting)
                && let Some(pool) = pool_for(&mut self.pools, &self.drafts, assets, emitter)
            {
                source.emit(pool, (id, scene.world(object), emitter), seconds, &mut allowance);
            }
        }
        self.keep_to_budget();
    }

    /// Runs the object's profile once from its start, whether or not it is emitting. What is due at the very start
    /// comes at once, and so shows even if the object goes in this step.
    pub fn fire(&mut self, scene: &Scene, assets: &Assets, object: Handle) {
        let (id, Some(emitter)) = (scene.id(object), scene.get::<Emitter>(object)) else { return };
        let Some(pool) = pool_for(&mut self.pools, &self.drafts, assets, emitter) else { return };
        let source = self.sources.entry(id).or_insert_with(|| Source::new(self.seed ^ id.bits()));
        source.restart(emitter.emitting);
        source.emit(pool, (id, scene.world(object), emitter), f32::MIN_POSITIVE, &mut BUDGET.clone());
        self.keep_to_budget();
    }

    /// Uses `profile` in place of the file at `path`; with `None`, the files again.
    pub fn draft(&mut self, draft: Option<(&str, &ParticleProfile)>) {
        let drafts = draft.map(|(path, profile)| (path.into(), profile.clone())).into_iter().collect();
        if self.drafts != drafts {
            (self.drafts, self.generation) = (drafts, 0);
        }
    }

    /// One group for each profile and texture, as they were `lag` seconds ago.
    pub fn cards(&self, lag: f32) -> Vec<Cards> {
        self.pools.values().filter(|pool| !pool.particles.is_empty()).map(|pool| pool.cards(lag)).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Particle> {
        self.pools.values().flat_map(|pool| &pool.particles)
    }

    pub fn count(&self) -> usize {
        self.pools.values().map(|pool| pool.particles.len()).sum()
    }

    /// Whether there are particles, or will be.
    pub fn is_active(&self) -> bool {
        self.count() > 0 || self.sources.values().any(Source::is_running)
    }

    fn reload(&mut self, assets: &Assets) {
        for (kind, pool) in &mut self.pools {
            if let Some(profile) = profile_of(&self.drafts, assets, &kind.0) {
                pool.restyle(profile, kind.1.as_ref(), assets);
            }
        }
    }

    fn keep_to_budget(&mut self) {
        let Some(mut excess) = self.count().checked_sub(BUDGET).filter(|&excess| excess > 0) else { return };
        // Each pool has its oldest first, so halving finds the age that parts those to go from the rest.
        let older_than =
            |pool: &Pool, age: f32| pool.particles.partition_point(|particle| particle.age > age);
        let oldest = self
            .pools
            .values()
            .filter_map(|pool| pool.particles.first())
            .fold(0.0, |age, it| it.age.max(age));
        let mut ages = [-1.0, oldest];
        for _ in 0..24 {
            let middle = f32::midpoint(ages[0], ages[1]);
            let count: usize = self.pools.values().map(|pool| older_than(pool, middle)).sum();
            ages[usize::from(count < excess)] = middle;
        }
        for age in [ages[1], ages[0]] {
            for pool in self.pools.values_mut() {
                excess -= pool.particles.drain(..older_than(pool, age).min(excess)).len();
            }
        }
    }
}

fn profile_of(
    drafts: &BTreeMap<AssetRef, ParticleProfile>,
    assets: &Assets,
    path: &AssetRef,
) -> Option<ParticleProfile> {
    let saved =
        || assets.get::<Data<ParticleProfile>>(path.as_str()).value.as_ref().ok().map(|data| data.0.clone());
    drafts.get(path).cloned().or_else(saved)
}

/// `None` if its profile cannot be loaded, of which `assets` gives a notice.
fn pool_for<'a>(
    pools: &'a mut BTreeMap<Kind, Pool>,
    drafts: &BTreeMap<AssetRef, ParticleProfile>,
    assets: &Assets,
    emitter: &Emitter,
) -> Option<&'a mut Pool> {
    use std::collections::btree_map::Entry;
    Some(match pools.entry((emitter.profile.clone(), emitter.texture.clone())) {
        Entry::Occupied(known) => known.into_mut(),
        Entry::Vacant(new) => new.insert(Pool::new(
            profile_of(drafts, assets, &emitter.profile)?,
            emitter.texture.as_ref(),
            assets,
        )),
    })
}
