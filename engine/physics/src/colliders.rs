//! Keeps a simulated collider for each enabled `Collider`, on the nearest body at or above its object.

use diorama_components::{BodyKind, Collider};
use diorama_scene::{Handle, ObjectId, Scene};
use rapier3d::prelude::{
    ActiveCollisionTypes, ActiveEvents, ActiveHooks, CoefficientCombineRule, ColliderBuilder, ColliderHandle,
    InteractionGroups, PairFilterContext, PhysicsHooks, Pose, SharedShape, SolverFlags,
};

use crate::{Physics, frame, one_way, problems::Problem, shapes::Recipe};

pub(crate) struct Solid {
    pub id: ObjectId,
    pub simulated: ColliderHandle,
    recipe: Recipe,
}

impl Physics {
    pub(crate) fn update_solid(&mut self, scene: &Scene, object: Handle, models_changed: bool) {
        // Generated geometry is its own shape, and takes only the other settings of a collider.
        let is_wanted = || scene.is_enabled(object) && !diorama_shapes::has_shape(scene, object);
        let Some(settings) = scene.get::<Collider>(object).filter(|_| is_wanted()) else {
            return self.remove_solid(object);
        };
        let owner = scene.lineage(object).find_map(|owner| Some((owner, self.bodies.get(&owner)?)));
        let parent = owner.map(|(_, body)| body.simulated);
        let is_dynamic = owner.is_some_and(|(_, body)| body.settings.kind == BodyKind::Dynamic);
        let is_carried = owner.is_some_and(|(_, body)| body.is_carried);

        let (recipe, mut pose) = match self.shapes.fit(scene, object, settings, is_dynamic) {
            Ok(fitted) => fitted,
            Err(problem) => {
                self.problems.report(scene, object, problem);
                return self.remove_solid(object);
            }
        };
        let tolerance = 1e-6 * (1.0 + pose.translation.abs().max_element());
        if let Some((owner, _)) = owner {
            pose = frame::pose_of(scene, owner).inverse() * pose;
        }

        // Contacts remember their friction, so a new surface takes a new collider.
        let (friction, bounce) = finish_of(settings);
        let groups = self.groups(scene, object, &settings.layer, &settings.ignores);
        let reusable = self.solids.get(&object).filter(|solid| {
            let current = self.world.colliders.get(solid.simulated).map(|it| {
                (it.parent(), it.friction(), it.restitution(), it.is_sensor(), it.collision_groups())
            });
            !models_changed
                && solid.recipe == recipe
                && current == Some((parent, friction, bounce, settings.trigger, groups))
        });
        let handle = match reusable {
            Some(solid) => solid.simulated,
            None => {
                self.remove_solid(object);
                let (shape, problem) = self.shapes.build(&recipe);
                problem.inspect(|&problem| self.problems.report(scene, object, problem));
                let builder = surface(shape, scene.id(object), settings, groups).position(pose);
                let simulated = self.world.insert_collider(builder, parent);
                self.solids.insert(object, Solid { id: scene.id(object), simulated, recipe });
                simulated
            }
        };

        self.move_collider(handle, pose, tolerance);
        let carried = if is_carried { ActiveHooks::FILTER_CONTACT_PAIRS } else { ActiveHooks::empty() };
        self.world.colliders[handle].set_active_hooks(carried | one_way::hooks(settings.one_way));
    }

    /// The pose is relative to the collider's body, if it has one.
    pub(crate) fn move_collider(&mut self, handle: ColliderHandle, pose: Pose, tolerance: f32) {
        self.unindexed.push(handle);
        let simulated = &mut self.world.colliders[handle];
        match simulated.position_wrt_parent() {
            // Moving a whole body changes this pose only by rounding, which should not disturb its contacts.
            Some(old) if !is_near(old, &pose, tolerance) => simulated.set_position_wrt_parent(pose),
            None if *simulated.position() != pose => simulated.set_position(pose),
            _ => {}
        }
    }

    pub(crate) fn groups(
        &mut self,
        scene: &Scene,
        object: Handle,
        layer: &str,
        ignored: &[String],
    ) -> InteractionGroups {
        self.layers.groups(layer, ignored).unwrap_or_else(|| {
            self.problems.report(scene, object, Problem::TooManyLayers);
            InteractionGroups::all()
        })
    }

    fn remove_solid(&mut self, object: Handle) {
        if let Some(solid) = self.solids.remove(&object) {
            self.world.remove_collider(solid.simulated);
        }
    }
}

/// The friction and the bounce. Files are not checked against the fields' ranges, so they are clamped here.
fn finish_of(settings: &Collider) -> (f32, f32) {
    (settings.friction.clamp(0.0, 1e3), settings.bounce.clamp(0.0, 1.0))
}

pub(crate) fn surface(
    shape: SharedShape,
    owner: ObjectId,
    settings: &Collider,
    groups: InteractionGroups,
) -> ColliderBuilder {
    let (friction, bounce) = finish_of(settings);
    ColliderBuilder::new(shape)
        .density(0.0)
        .user_data(owner.bits().into())
        .sensor(settings.trigger)
        .active_hooks(one_way::hooks(settings.one_way))
        .collision_groups(groups)
        .active_events(ActiveEvents::COLLISION_EVENTS)
        .active_collision_types(match settings.trigger {
            // A trigger also notices characters and other kinematic bodies.
            true => ActiveCollisionTypes::all() - ActiveCollisionTypes::FIXED_FIXED,
            false => ActiveCollisionTypes::default(),
        })
        .friction(friction)
        .restitution(bounce)
        // Ice is slippery, and a ball bounces, whatever they meet.
        .friction_combine_rule(CoefficientCombineRule::GeometricMean)
        .restitution_combine_rule(CoefficientCombineRule::Max)
}

/// The object that a simulated collider belongs to.
pub(crate) fn owner_id(collider: &rapier3d::prelude::Collider) -> ObjectId {
    ObjectId::from_bits(collider.user_data as u64)
}

fn is_near(a: &Pose, b: &Pose, tolerance: f32) -> bool {
    a.translation.abs_diff_eq(b.translation, tolerance) && a.rotation.abs_diff_eq(b.rotation, 1e-6)
}

/// Keeps a carried body from touching what carries it: each would move the other on for ever.
pub(crate) struct CarrierFilter<'a>(pub &'a Scene);

impl PhysicsHooks for CarrierFilter<'_> {
    fn modify_solver_contacts(&self, context: &mut rapier3d::prelude::ContactModificationContext) {
        one_way::keep_contacts_from_above(context);
    }

    fn filter_contact_pair(&self, pair: &PairFilterContext) -> Option<SolverFlags> {
        let [first, second] = [pair.rigid_body1, pair.rigid_body2].map(|handle| {
            let body = &pair.bodies[handle?];
            Some((self.0.handle_at(body.user_data as usize)?, body.is_dynamic()))
        });
        let is_carrying = match (first, second) {
            (Some((carrier, true)), Some((carried, false)))
            | (Some((carried, false)), Some((carrier, true))) => {
                self.0.ancestors(carried).any(|ancestor| ancestor == carrier)
            }
            _ => false,
        };
        (!is_carrying).then(SolverFlags::default)
    }
}
