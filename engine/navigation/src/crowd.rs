//! The agents of one scene, step by step.

use std::collections::BTreeMap;

use diorama_components::{NavAgent, NavMesh};
use diorama_scene::{Handle, ObjectId, Scene, bulk::Layer};
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use crate::{
    Mesh, Path,
    avoidance::{self, Disc},
    stored,
};

/// An agent plans again after this many steps, or sooner if its goal has moved this far.
const REPLAN_STEPS: u32 = 45;
const GOAL_DRIFT: f32 = 0.5;
/// How far an agent looks for others, in metres, and how many it minds.
const SIGHT: f32 = 5.0;
const NEIGHBOURS: usize = 8;
/// An agent this far from the mesh, in metres, is brought back onto it.
const TETHER: f32 = 1.0;

/// What one agent does in a step.
pub struct Stride {
    pub object: Handle,
    /// Where it would end up, on the mesh.
    pub position: Vec3,
    /// Level, and zero once it has arrived.
    pub heading: Vec3,
}

#[derive(Default)]
struct Walker {
    velocity: Vec2,
    goal: Option<Vec3>,
    /// The corners still ahead, last first.
    ahead: Vec<Vec3>,
    steps_since_plan: u32,
}

#[derive(Default)]
pub struct Navigation {
    /// What `mesh` was made from.
    source: Layer,
    mesh: Mesh,
    walkers: BTreeMap<ObjectId, Walker>,
}

fn goal_of(scene: &Scene, agent: &NavAgent) -> Option<Vec3> {
    let target = agent.target.and_then(|target| scene.find(target.0));
    target.map(|target| scene.world(target).translation.into()).or(agent.destination)
}

impl Navigation {
    /// The first enabled object in the tree that has a `NavMesh`.
    pub fn mesh_object(scene: &Scene) -> Option<Handle> {
        let enabled = scene.iter::<NavMesh>().map(|(object, _)| object).filter(|&it| scene.is_enabled(it));
        enabled.min_by(|&a, &b| scene.cmp_tree_order(a, b))
    }

    /// That object's mesh, which is empty if there is none or it has not been baked.
    pub fn mesh(&mut self, scene: &Scene) -> &Mesh {
        let bulk =
            Navigation::mesh_object(scene).map(|object| scene.bulk(object).clone()).unwrap_or_default();
        if *stored::corners(&bulk) != self.source {
            (self.source, self.mesh) = (stored::corners(&bulk).clone(), Mesh::new(stored::triangles(&bulk)));
            self.walkers.clear();
        }
        &self.mesh
    }

    /// The whole way between two points, if there is one.
    pub fn path(&mut self, scene: &Scene, from: Vec3, to: Vec3) -> Option<Path> {
        self.mesh(scene).path(from, to).filter(|path| path.is_complete)
    }

    /// Whether the agent has nowhere to go, or is within its stop distance of where it is going.
    pub fn has_arrived(&mut self, scene: &Scene, object: Handle) -> Option<bool> {
        let (agent, position) = (scene.get::<NavAgent>(object)?, Vec3::from(scene.world(object).translation));
        let Some(goal) = goal_of(scene, agent) else { return Some(true) };
        let goal = self.mesh(scene).nearest(goal, 2.0).map_or(goal, |spot| spot.point);
        Some(
            goal.xz().distance(position.xz()) <= agent.stop_distance + 0.01
                && (goal.y - position.y).abs() < TETHER,
        )
    }

    /// Decides every agent's step from where all of them are now, in order of id.
    pub fn step(&mut self, scene: &Scene, seconds: f32) -> Vec<Stride> {
        let mut agents: Vec<(Handle, &NavAgent)> =
            scene.iter().filter(|(it, _)| scene.is_enabled(*it)).collect();
        if agents.is_empty() {
            return Vec::new();
        }
        agents.sort_by_key(|(object, _)| scene.id(*object));
        self.mesh(scene);
        let mut before = std::mem::take(&mut self.walkers);
        let (mut discs, mut cells) = (Vec::new(), FxHashMap::<IVec2, Vec<usize>>::default());
        let cell_of = |position: Vec3| (position.xz() / SIGHT).floor().clamp_length_max(1e8).as_ivec2();
        for (index, &(object, agent)) in agents.iter().enumerate() {
            let position = Vec3::from(scene.world(object).translation);
            let velocity = before.get(&scene.id(object)).map_or(Vec2::ZERO, |walker| walker.velocity);
            discs.push((position, Disc { position: position.xz(), velocity, radius: agent.radius }));
            cells.entry(cell_of(position)).or_default().push(index);
        }

        let mut strides = Vec::new();
        for (index, &(object, agent)) in agents.iter().enumerate() {
            let (position, own) = discs[index];
            let Some(spot) = self.mesh.nearest(position, TETHER) else { continue };
            let mut walker = before.remove(&scene.id(object)).unwrap_or_default();
            let wanted = walker.wanted(&self.mesh, spot.point, goal_of(scene, agent), agent, seconds);

            let around =
                [-1, 0, 1].into_iter().flat_map(|x| [-1, 0, 1].map(|y| cell_of(position) + IVec2::new(x, y)));
            let mut near: Vec<usize> =
                around.filter_map(|cell| cells.get(&cell)).flatten().copied().collect();
            let gap = |other: &usize| discs[*other].0.distance(position);
            near.retain(|other| {
                *other != index && gap(other) < SIGHT && (discs[*other].0.y - position.y).abs() < 1.5
            });
            near.sort_by(|a, b| gap(a).total_cmp(&gap(b)).then(a.cmp(b)));
            near.truncate(NEIGHBOURS);
            let others: Vec<Disc> = near.iter().map(|&other| discs[other].1).collect();

            let velocity = avoidance::steer(own, wanted, &others);
            let push: Vec2 = near
                .iter()
                .zip(&others)
                .map(|(&it, disc)| avoidance::separation(own, disc, index < it))
                .sum();
            let step = velocity * seconds + push.clamp_length_max(own.radius / 4.0);
            let end = self.mesh.slide(spot, spot.point + Vec3::new(step.x, 0.0, step.y)).point;
            walker.velocity = velocity;
            self.walkers.insert(scene.id(object), walker);
            strides.push(Stride { object, position: end, heading: Vec3::new(velocity.x, 0.0, velocity.y) });
        }
        strides
    }
}

impl Walker {
    /// The velocity that it would take if it were alone.
    fn wanted(
        &mut self,
        mesh: &Mesh,
        position: Vec3,
        goal: Option<Vec3>,
        agent: &NavAgent,
        seconds: f32,
    ) -> Vec2 {
        self.steps_since_plan += 1;
        let drift = self.goal.zip(goal).map_or(f32::INFINITY, |(planned, goal)| planned.distance(goal));
        if drift > GOAL_DRIFT || self.steps_since_plan >= REPLAN_STEPS {
            let path = goal.and_then(|goal| mesh.path(position, goal));
            self.ahead = path.map(|path| path.points.into_iter().skip(1).rev().collect()).unwrap_or_default();
            (self.goal, self.steps_since_plan) = (goal, 0);
        }
        let gap = |corner: &Vec3| corner.xz().distance(position.xz());
        let stride = agent.speed.max(0.0) * seconds;
        while self.ahead.len() > 1
            && self.ahead.pop_if(|corner| gap(corner) <= stride.max(agent.radius / 2.0)).is_some()
        {}
        let Some(corner) = self.ahead.last() else { return Vec2::ZERO };
        let left =
            gap(corner) + self.ahead.windows(2).map(|leg| leg[0].xz().distance(leg[1].xz())).sum::<f32>();
        if left <= agent.stop_distance.max(1e-3) {
            return Vec2::ZERO;
        }
        (*corner - position).xz().normalize_or_zero() * stride.min(left) / seconds
    }
}
