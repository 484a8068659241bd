use glam::{Affine3A, BVec3, Vec3, Vec3A};

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

impl Default for Aabb {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Aabb {
    /// Holds no point, so its union with any box is that box.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    pub fn from_center_size(center: Vec3, size: Vec3) -> Self {
        Self { min: center - size * 0.5, max: center + size * 0.5 }
    }

    pub fn from_points(points: impl IntoIterator<Item = Vec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, Self::including)
    }

    /// A flat box, or one around a single point, is not empty.
    pub fn is_empty(&self) -> bool {
        self.min.cmpgt(self.max).any()
    }

    /// False for an empty box, and for one that has overflowed.
    pub fn is_finite(&self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }

    #[must_use]
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    #[must_use]
    pub fn including(self, point: Vec3) -> Self {
        Self { min: self.min.min(point), max: self.max.max(point) }
    }

    /// Whether they share a point.
    pub fn intersects(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn contains(&self, other: &Self) -> bool {
        self.min.cmple(other.min).all() && self.max.cmpge(other.max).all()
    }

    /// The origin, for an empty box.
    pub fn center(&self) -> Vec3 {
        if self.is_empty() { Vec3::ZERO } else { self.min * 0.5 + self.max * 0.5 }
    }

    /// Zero, for an empty box.
    pub fn size(&self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    pub fn corners(&self) -> [Vec3; 8] {
        std::array::from_fn(|bits| {
            Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), self.max, self.min)
        })
    }

    /// The smallest box around this one's transformed corners.
    #[must_use]
    #[inline]
    pub fn transformed(&self, transform: &Affine3A) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        let (min, max) = (Vec3A::from(self.min), Vec3A::from(self.max));
        let (center, half) =
            (transform.transform_point3a((min + max) * 0.5), transform.matrix3.abs() * (max - min) * 0.5);
        Self { min: (center - half).into(), max: (center + half).into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_empty_box_adds_nothing_and_never_gives_nan() {
        let unit = Aabb::from_center_size(Vec3::X, Vec3::ONE);
        assert_eq!(Aabb::EMPTY.union(unit), unit);
        assert_eq!((Aabb::EMPTY.center(), Aabb::EMPTY.size()), (Vec3::ZERO, Vec3::ZERO));
        assert!(Aabb::EMPTY.transformed(&Affine3A::from_rotation_y(1.0)).is_empty());
        assert!(!Aabb::EMPTY.including(Vec3::ONE).is_empty());
    }

    #[test]
    fn a_turned_and_mirrored_box_holds_its_corners() {
        let transform = Affine3A::from_translation(Vec3::Y)
            * Affine3A::from_rotation_y(45_f32.to_radians())
            * Affine3A::from_scale(Vec3::new(-1.0, 2.0, 1.0));
        let bounds = Aabb::from_center_size(Vec3::ZERO, Vec3::ONE).transformed(&transform);
        assert!(bounds.size().abs_diff_eq(Vec3::new(2_f32.sqrt(), 2.0, 2_f32.sqrt()), 1e-6));
        assert!(bounds.center().abs_diff_eq(Vec3::Y, 1e-6));
    }
}
