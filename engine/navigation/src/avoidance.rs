//! Chooses an agent's velocity by trying a fixed fan of them against how soon each would hit a neighbour.

use glam::Vec2;

/// Collisions further off than this, in seconds, do not matter yet.
const HORIZON: f32 = 2.5;
/// A sixteenth of a turn, written out because the trigonometry of two systems may round differently.
const TURN: Vec2 = Vec2::new(0.923_879_5, 0.382_683_43);
/// Makes passing on the right a little cheaper, so that two who meet head-on do not mirror each other.
const KEEP_RIGHT: f32 = 0.08;

/// An agent, seen from above.
#[derive(Clone, Copy)]
pub(crate) struct Disc {
    pub position: Vec2,
    pub velocity: Vec2,
    pub radius: f32,
}

/// When a point that starts at the origin comes within `radius` of `offset`.
fn time_to_hit(offset: Vec2, velocity: Vec2, radius: f32) -> Option<f32> {
    let (closing, clearance) = (offset.dot(velocity), offset.length_squared() - radius * radius);
    let discriminant = closing * closing - velocity.length_squared() * clearance;
    (closing > 0.0 && discriminant > 0.0)
        .then(|| ((closing - discriminant.sqrt()) / velocity.length_squared()).max(0.0))
}

pub(crate) fn steer(own: Disc, wanted: Vec2, others: &[Disc]) -> Vec2 {
    let speed = wanted.length();
    if others.is_empty() || speed == 0.0 {
        return wanted;
    }
    let penalty = |velocity: Vec2| {
        let hit = |other: &Disc| {
            // One that walks takes half of the effort, and one that stands takes none.
            let relative = match other.velocity == Vec2::ZERO {
                true => velocity,
                false => 2.0 * velocity - own.velocity - other.velocity,
            };
            time_to_hit(other.position - own.position, relative, (own.radius + other.radius) * 1.1)
        };
        let soonest = others.iter().filter_map(hit).fold(HORIZON, f32::min);
        let detour = velocity.distance(wanted) + 0.3 * velocity.distance(own.velocity);
        (detour - KEEP_RIGHT * wanted.perp_dot(velocity) / speed) / speed + 0.25 / (0.1 + soonest / HORIZON)
    };
    let fan = std::iter::successors(Some(wanted), |it| Some(TURN.rotate(*it))).take(16);
    let candidates =
        fan.flat_map(|direction| [1.0, 0.6, 0.3].map(|share| direction * share)).map(|it| (penalty(it), it));
    candidates.min_by(|a, b| a.0.total_cmp(&b.0)).map_or(wanted, |(_, velocity)| velocity)
}

/// How far to move to undo its share of any overlap. `is_first` breaks the tie with one at the very same place.
pub(crate) fn separation(own: Disc, other: &Disc, is_first: bool) -> Vec2 {
    let offset = own.position - other.position;
    let away = offset.normalize_or(if is_first { Vec2::X } else { Vec2::NEG_X });
    away * (own.radius + other.radius - offset.length()).max(0.0) / 2.0
}
