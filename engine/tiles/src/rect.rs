use glam::Vec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub const EMPTY: Rect = Rect { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

    pub fn at(min: Vec2, size: Vec2) -> Rect {
        Rect { min, max: min + size }
    }

    /// From its left, top, width and height.
    pub fn of_region([left, top, width, height]: [f32; 4]) -> Rect {
        Rect::at(Vec2::new(left, top), Vec2::new(width, height))
    }

    /// With its point `pivot`, from 0 to 1 along each side, at the origin.
    pub fn about(pivot: Vec2, size: Vec2) -> Rect {
        Rect::at(-pivot * size, size)
    }

    pub fn around(points: impl IntoIterator<Item = Vec2>) -> Rect {
        points.into_iter().fold(Rect::EMPTY, |all, point| all.union(Rect { min: point, max: point }))
    }

    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    pub fn center(&self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    pub fn has_area(&self) -> bool {
        self.max.cmpgt(self.min).all()
    }

    pub fn contains(&self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmple(self.max).all()
    }

    pub fn union(self, other: Rect) -> Rect {
        Rect { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn intersection(self, other: Rect) -> Rect {
        Rect { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    pub fn moved(self, by: Vec2) -> Rect {
        Rect { min: self.min + by, max: self.max + by }
    }

    /// In order round it.
    pub fn corners(&self) -> [Vec2; 4] {
        [self.min, Vec2::new(self.max.x, self.min.y), self.max, Vec2::new(self.min.x, self.max.y)]
    }

    pub fn to_array(self) -> [f32; 4] {
        [self.min.x, self.min.y, self.max.x, self.max.y]
    }
}
