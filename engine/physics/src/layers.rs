//! Gives each named collision layer one of rapier's 32 bits.

use rapier3d::prelude::{Group, InteractionGroups};

#[derive(Default)]
pub(crate) struct Layers(Vec<String>);

impl Layers {
    /// `None` once the bits have run out.
    pub fn groups(&mut self, layer: &str, ignored: &[String]) -> Option<InteractionGroups> {
        let own = self.claim(layer)?;
        let ignored = ignored.iter().try_fold(Group::NONE, |all, name| Some(all | self.claim(name)?))?;
        Some(InteractionGroups::all().with_memberships(own).with_filter(!ignored))
    }

    /// Those of `names` that anything is on.
    pub fn known(&self, names: &[String]) -> Group {
        names.iter().filter_map(|name| self.bit(name)).collect()
    }

    fn bit(&self, name: &str) -> Option<Group> {
        self.0.iter().position(|known| known == name).map(|index| Group::from_bits_retain(1 << index))
    }

    fn claim(&mut self, name: &str) -> Option<Group> {
        if self.bit(name).is_none() && self.0.len() < 32 {
            self.0.push(name.to_owned());
        }
        self.bit(name)
    }
}
