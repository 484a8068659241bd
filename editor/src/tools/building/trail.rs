//! Turns the pointer's way over a surface into evenly spaced dabs, so that a stroke is the same at any speed.

use glam::Vec3;

/// Dabs are this share of their radius apart.
const SPACING: f32 = 0.25;
/// While the pointer rests, a dab falls this often, in seconds.
const DRIP: f32 = 0.08;
/// After a leap, as over a ridge to the far ground, the stroke starts afresh rather than fill the gap.
const MOST_AT_ONCE: usize = 48;

#[derive(Default)]
pub struct Trail {
    pub dabs: Vec<Vec3>,
    rested: f32,
}

impl Trail {
    /// Gives the new dabs. With `seconds` of zero, resting adds none.
    pub fn follow(&mut self, point: Vec3, radius: f32, seconds: f32) -> Vec<Vec3> {
        let (last, spacing) = (self.dabs.last().copied(), radius * SPACING);
        let count =
            last.map(|last| (last.distance(point) / spacing) as usize).filter(|&count| count <= MOST_AT_ONCE);
        self.rested += seconds;
        let new: Vec<Vec3> = match (last, count) {
            (_, Some(0)) if self.rested < DRIP => return Vec::new(),
            (Some(last), Some(count @ 1..)) => {
                (1..=count).map(|step| last.move_towards(point, spacing * step as f32)).collect()
            }
            _ => vec![point],
        };
        self.rested = 0.0;
        self.dabs.extend(&new);
        new
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stroke_leaves_the_same_dabs_in_one_frame_as_in_many_and_drips_while_it_rests() {
        let (mut quick, mut slow) = (Trail::default(), Trail::default());
        [0.0, 10.5].into_iter().for_each(|x| _ = quick.follow(Vec3::X * x, 4.0, 0.0));
        (0..=42).for_each(|step| _ = slow.follow(Vec3::X * step as f32 / 4.0, 4.0, 0.0));
        assert_eq!((quick.dabs.len(), &quick.dabs), (11, &slow.dabs));
        assert_eq!(slow.follow(Vec3::X * 10.5, 4.0, 2.0 * DRIP), [Vec3::X * 10.5]);
    }
}
