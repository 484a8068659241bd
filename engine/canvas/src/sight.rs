//! What a camera can see.

use diorama_geometry::Aabb;
use diorama_tiles::Rect;
use glam::{Affine3A, DVec2, DVec3, DVec4, Mat4, Vec3};

pub(crate) struct Sight {
    /// Each is positive on its inner side.
    planes: [DVec4; 6],
    /// Around all of it.
    pub bounds: Aabb,
}

impl Sight {
    pub fn new(clip_from_world: Mat4) -> Sight {
        let clip = clip_from_world.as_dmat4();
        let ([x, y, z, w], world_from_clip) = ([0, 1, 2, 3].map(|index| clip.row(index)), clip.inverse());
        let corners = Aabb { min: Vec3::new(-1.0, -1.0, 0.0), max: Vec3::ONE }.corners();
        let corners = corners.map(|corner| world_from_clip.project_point3(corner.as_dvec3()).as_vec3());
        let everything = Aabb { min: Vec3::MIN, max: Vec3::MAX };
        let bounds =
            if corners.iter().all(|it| it.is_finite()) { Aabb::from_points(corners) } else { everything };
        Sight { planes: [w + x, w - x, w + y, w - y, z, w - z], bounds }
    }

    pub fn touches(&self, bounds: &Aabb) -> bool {
        let (min, max) = (bounds.min.as_dvec3(), bounds.max.as_dvec3());
        let innermost =
            |plane: &DVec4| DVec3::select(plane.truncate().cmpgt(DVec3::ZERO), max, min).extend(1.0);
        self.planes.iter().all(|plane| plane.dot(innermost(plane)) >= 0.0)
    }

    /// Around the part that it sees of a rectangle in some plane, in that plane's own terms.
    pub fn part_of(&self, area: Rect, world_from_plane: &Affine3A) -> Rect {
        let placed = world_from_plane.as_daffine3();
        let mut corners: Vec<DVec2> = area.corners().map(|corner| corner.as_dvec2()).into();
        for plane in self.planes {
            let depth = |point: DVec2| plane.dot(placed.transform_point3(point.extend(0.0)).extend(1.0));
            let mut kept = Vec::with_capacity(corners.len() + 1);
            for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
                let (a, b) = (depth(from), depth(to));
                kept.extend((a >= 0.0).then_some(from));
                kept.extend(((a >= 0.0) != (b >= 0.0)).then(|| from.lerp(to, a / (a - b))));
            }
            corners = kept;
        }
        Rect::around(corners.into_iter().map(|corner| corner.as_vec2()))
    }
}
