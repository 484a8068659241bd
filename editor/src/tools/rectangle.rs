//! Moving, resizing and turning a flat object by its rectangle.

use diorama_geometry::Ray;
use diorama_tiles::Rect;
use glam::{Affine3A, Vec2, Vec3};

use super::{Lens, Snapping};

/// How near the pointer must be to a handle, in points.
const REACH: f32 = 7.0;
/// How far above the rectangle the handle that turns it is, in points.
const STALK: f32 = 26.0;
const SMALLEST: f32 = 0.001;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hold {
    Move,
    /// An edge or a corner, as the way to it from the middle.
    Side(Vec2),
    Turn,
}

#[derive(Clone, Copy)]
pub struct Rectangle {
    pub world: Affine3A,
    /// In the object's own space.
    pub rect: Rect,
    pub is_resizable: bool,
}

/// What a drag has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Reshaping {
    /// Of the object's origin, in the world.
    pub shift: Vec3,
    /// Anticlockwise about its own Z.
    pub degrees: f32,
    pub size: Option<Vec2>,
}

impl Rectangle {
    fn place(&self, side: Vec2) -> Vec3 {
        self.world.transform_point3((self.rect.center() + side * self.rect.size() / 2.0).extend(0.0))
    }

    fn normal(&self) -> Vec3 {
        self.world.z_axis.normalize_or_zero().into()
    }

    fn meet(&self, ray: &Ray) -> Option<Vec3> {
        ray.hit_plane(self.world.translation.into(), self.normal()).map(|distance| ray.at(distance))
    }

    /// Each handle with its place in the picture, corners first.
    pub fn handles(&self, lens: &Lens) -> Vec<(Hold, Vec2)> {
        let sides = [[-1, -1], [1, -1], [1, 1], [-1, 1], [0, -1], [1, 0], [0, 1], [-1, 0]];
        let sides =
            sides.map(|[x, y]| Vec2::new(x as f32, y as f32)).into_iter().filter(|_| self.is_resizable);
        let top = self.place(Vec2::Y);
        let above =
            top + Vec3::from(self.world.y_axis.normalize_or_zero()) * STALK * lens.metres_per_point(top);
        let all = sides.map(|side| (Hold::Side(side), self.place(side))).chain([(Hold::Turn, above)]);
        all.filter_map(|(hold, place)| Some((hold, lens.project(place)?))).collect()
    }

    pub fn hold_at(&self, lens: &Lens, pointer: Vec2) -> Option<Hold> {
        let local = self.meet(&lens.ray(pointer)).map(|point| self.world.inverse().transform_point3(point));
        let is_inside = local.is_some_and(|point| self.rect.contains(point.truncate()));
        // The handles of something small leave its inside free, to move it by.
        let across = self.place(Vec2::ONE).distance(self.place(-Vec2::ONE))
            / lens.metres_per_point(self.place(Vec2::ZERO));
        let reach = if is_inside { REACH.min(across / 8.0) } else { REACH };
        let handle = self.handles(lens).into_iter().find(|(_, at)| at.distance(pointer) < reach);
        handle.map(|(hold, _)| hold).or(is_inside.then_some(Hold::Move))
    }
}

pub struct RectangleDrag {
    rectangle: Rectangle,
    pub hold: Hold,
    from: Vec3,
}

impl RectangleDrag {
    pub fn start(rectangle: Rectangle, hold: Hold, ray: &Ray) -> Option<RectangleDrag> {
        Some(RectangleDrag { rectangle, hold, from: rectangle.meet(ray)? })
    }

    /// `is_constrained` keeps a move to one axis and a corner's proportions.
    pub fn follow(&self, ray: &Ray, snapping: &Snapping, is_constrained: bool) -> Option<Reshaping> {
        let (Rectangle { world, rect, .. }, normal) = (self.rectangle, self.rectangle.normal());
        let to = self.rectangle.meet(ray)?;
        // How far the point of the rectangle at `side` goes, to land on the grid.
        let travel = |side: Vec2| {
            let start = self.rectangle.place(side);
            let end =
                (start + to - self.from).map(|value| snapping.round(value.into(), snapping.metres) as f32);
            (end - start).reject_from_normalized(normal)
        };
        Some(match self.hold {
            Hold::Move => {
                let axis = Vec3::AXES[(to - self.from).abs().max_position()];
                Reshaping {
                    shift: travel(-Vec2::ONE) * if is_constrained { axis } else { Vec3::ONE },
                    ..Default::default()
                }
            }
            Hold::Turn => {
                let [first, second] = [self.from, to].map(|point| point - Vec3::from(world.translation));
                let degrees = first.cross(second).dot(normal).atan2(first.dot(second)).to_degrees();
                Reshaping {
                    degrees: snapping.round(degrees.into(), snapping.degrees) as f32,
                    ..Default::default()
                }
            }
            Hold::Side(side) => {
                let old = rect.size().max(Vec2::splat(SMALLEST));
                let mut size = (old + world.inverse().transform_vector3(travel(side)).truncate() * side)
                    .max(Vec2::splat(SMALLEST));
                if is_constrained {
                    size = old * (size / old * side.abs()).max_element();
                }
                // The opposite side stays, and the origin keeps its share of the rectangle.
                let kept = rect.center() - side * old / 2.0;
                let shift = world.transform_vector3((kept - kept * size / old).extend(0.0));
                Reshaping { shift, degrees: 0.0, size: Some(size) }
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::{OrbitCamera, Side};

    fn drag(world: Affine3A, from: [f32; 2], to: [f32; 2], is_constrained: bool) -> (Hold, Reshaping) {
        let lens = Lens::new(OrbitCamera::default().facing(Side::Front).view(), Vec2::splat(1000.0));
        let rectangle =
            Rectangle { world, rect: Rect::about(Vec2::splat(0.5), Vec2::new(4.0, 2.0)), is_resizable: true };
        let [from, to] = [from, to].map(|point| lens.project(Vec2::from(point).extend(0.0)).unwrap());
        let drag = RectangleDrag::start(rectangle, rectangle.hold_at(&lens, from).unwrap(), &lens.ray(from))
            .unwrap();
        (drag.hold, drag.follow(&lens.ray(to), &Snapping::default(), is_constrained).unwrap())
    }

    #[test]
    fn a_corner_resizes_against_the_opposite_one_and_the_inside_moves_onto_the_grid() {
        let (_, resized) = drag(Affine3A::IDENTITY, [2.0, 1.0], [4.2, 1.9], false);
        assert_eq!((resized.size, resized.shift), (Some(Vec2::new(6.0, 3.0)), Vec3::new(1.0, 0.5, 0.0)));
        assert_eq!(drag(Affine3A::IDENTITY, [2.0, 1.0], [6.0, 1.0], true).1.size, Some(Vec2::new(8.0, 4.0)));
        let (hold, moved) = drag(Affine3A::from_translation(Vec3::X * 0.25), [0.0, 0.0], [3.0, -1.1], false);
        assert_eq!((hold, moved.shift), (Hold::Move, Vec3::new(2.75, -1.0, 0.0)));
    }

    #[test]
    fn a_turned_rectangle_grows_along_its_own_sides_and_turns_in_steps() {
        let (_, resized) = drag(Affine3A::from_rotation_z(90f32.to_radians()), [0.0, 2.0], [0.7, 4.0], false);
        assert!(
            resized.size.unwrap().abs_diff_eq(Vec2::new(6.0, 2.0), 1e-4)
                && resized.shift.abs_diff_eq(Vec3::Y, 1e-4)
        );
        let (hold, turned) = drag(Affine3A::IDENTITY, [0.0, 1.44], [-3.0, 3.2], false);
        assert_eq!((hold, turned.degrees), (Hold::Turn, 45.0));
    }
}
