use diorama_scene::{Handle, ObjectId, Scene};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Problem {
    OutOfRange,
    Unstable,
    TooLarge,
    FlatParent,
    NoHull,
    NoTriangles,
    TooManyLayers,
    LooseJoint,
}

impl Problem {
    fn explanation(self) -> &'static str {
        match self {
            Self::OutOfRange => {
                "is more than 1,000 km from the origin, where physics ends. If it fell, give the ground a Collider"
            }
            Self::Unstable => "was stopped because its motion overflowed. Try a less extreme mass or size",
            Self::TooLarge => {
                "has a collider that reaches past 1,000 km, so it is not solid. Make it smaller"
            }
            Self::FlatParent => "cannot move while an ancestor has a scale of zero. Change that scale",
            Self::NoHull => "has a model that encloses no space, so a box stands in for its convex collider",
            Self::NoTriangles => "has a model without triangles, so a box stands in for its mesh collider",
            Self::TooManyLayers => {
                "names a 33rd collision layer, so it meets everything. Use at most 32 names"
            }
            Self::LooseJoint => {
                "has a joint that ties nothing. It needs a RigidBody, and another object that exists"
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Problems {
    waiting: Vec<String>,
    given: FxHashSet<(ObjectId, Problem)>,
}

impl Problems {
    pub fn report(&mut self, scene: &Scene, object: Handle, problem: Problem) {
        if self.given.insert((scene.id(object), problem)) {
            self.waiting.push(format!("{} {}.", scene.name_path(object), problem.explanation()));
        }
    }

    pub fn take(&mut self) -> Vec<String> {
        std::mem::take(&mut self.waiting)
    }
}
