//! Quads that are turned and sorted anew for each point of view, such as particles.

use glam::{Mat3A, Vec2, Vec3};

use crate::{Eye, Image, Quad, QuadList, upright};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Card {
    pub center: Vec3,
    pub size: Vec2,
    /// Radians anticlockwise.
    pub angle: f32,
    /// Where its top points, under [`Orientation::Along`].
    pub direction: Vec3,
    /// Left, top, right and bottom in the image, from 0 to 1.
    pub uv: [f32; 4],
    /// Linear, with straight alpha.
    pub color: [f32; 4],
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Orientation {
    #[default]
    Camera,
    Upright,
    /// About each card's own direction, as far towards the camera as that allows.
    Along,
    /// In the XY plane of this rotation.
    Fixed(Mat3A),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cards {
    pub image: Option<Image>,
    pub is_additive: bool,
    pub orientation: Orientation,
    pub cards: Vec<Card>,
}

impl QuadList {
    /// Adds each group whole, the farthest first. The cards in a group go from far to near too, unless they only add.
    pub fn push_cards(&mut self, groups: &[Cards], eye: &Eye) {
        let far_first = |mut all: Vec<(f32, usize)>| {
            all.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
            all.into_iter().map(|(_, index)| index)
        };
        let middle = |group: &Cards| {
            group.cards.iter().map(|it| it.center).sum::<Vec3>() / group.cards.len().max(1) as f32
        };
        for index in far_first(groups.iter().map(|group| eye.depth(middle(group))).zip(0..).collect()) {
            let group = &groups[index];
            let depth = |card: &Card| if group.is_additive { 0.0 } else { eye.depth(card.center) };
            for index in far_first(group.cards.iter().map(depth).zip(0..).collect()) {
                self.push(group.image.as_ref(), group.quad(&group.cards[index], eye));
            }
        }
    }
}

impl Cards {
    fn quad(&self, card: &Card, eye: &Eye) -> Quad {
        let view = eye.world_from_view.matrix3;
        let axes = match self.orientation {
            Orientation::Camera => view,
            Orientation::Upright => upright(&view),
            Orientation::Fixed(axes) => axes,
            Orientation::Along => {
                let up = card.direction.to_vec3a().normalize_or(view.y_axis);
                Mat3A::from_cols(up.cross(view.z_axis).normalize_or(view.x_axis), up, view.z_axis)
            }
        };
        let (turn, half) = (Vec2::from_angle(card.angle), card.size / 2.0);
        let (right, up) = (axes * (turn * half.x).extend(0.0), axes * (turn.perp() * half.y).extend(0.0));
        let size = self.image.as_ref().map_or(Vec2::ONE, Image::size);
        let [left, top, far_right, bottom] = card.uv;
        let source = [left * size.x, top * size.y, far_right * size.x, bottom * size.y];
        let corners = [up - right, up + right, -up - right, right - up].map(|offset| card.center + offset);
        Quad {
            flags: if self.is_additive { Quad::ADDITIVE } else { 0 },
            ..Quad::new(corners, source, card.color)
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Affine3A, Mat4};

    use super::*;

    #[test]
    fn cards_face_the_eye_and_go_from_far_to_near_in_one_batch() {
        let world_from_view = Affine3A::from_rotation_y(std::f32::consts::FRAC_PI_2);
        let eye = Eye { world_from_view, clip_from_world: Mat4::IDENTITY, is_orthographic: false };
        let card = |x| Card {
            center: Vec3::X * x,
            size: Vec2::splat(2.0),
            angle: 0.0,
            direction: Vec3::Y,
            uv: [0.0; 4],
            color: [1.0; 4],
        };
        let mut list = QuadList::default();
        list.push_cards(&[Cards { cards: [-2.0, -9.0, -5.0].map(card).into(), ..Cards::default() }], &eye);
        let top_lefts: Vec<_> = list.quads().iter().map(|quad| quad.corners[0].round()).collect();
        assert_eq!(top_lefts, [-9.0, -5.0, -2.0].map(|x| Vec3::new(x, 1.0, 1.0)));
        assert_eq!(list.batches().len(), 1);
    }
}
