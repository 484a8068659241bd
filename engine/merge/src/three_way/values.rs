//! Merges JSON maps by key.

use diorama_scene::{Override, Registry, json};
use serde_json::Value;

use crate::fields::{self, Path};

/// A field that both sides changed, each in its own way. `None` is a key that is not there.
pub(super) struct Clash {
    pub path: Path,
    pub base: Option<Value>,
    pub theirs: Option<Value>,
}

/// The side that changed, or either if they agree.
pub(super) fn pick<T: PartialEq>([base, ours, theirs]: [T; 3]) -> Option<T> {
    if ours == theirs || theirs == base { Some(ours) } else { (ours == base).then_some(theirs) }
}

/// Merges base, ours and theirs. Our value stays wherever there is a clash.
pub(super) fn merge_maps(
    registry: &Registry,
    maps: [&json::Object; 3],
    in_overrides: bool,
) -> (json::Object, Vec<Clash>) {
    let mut merger = Merger { registry, path: Path::new(), clashes: Vec::new() };
    (merger.maps(maps, in_overrides), merger.clashes)
}

struct Merger<'a> {
    registry: &'a Registry,
    path: Path,
    clashes: Vec<Clash>,
}

impl Merger<'_> {
    fn maps(&mut self, maps: [&json::Object; 3], in_overrides: bool) -> json::Object {
        let [_, ours, theirs] = maps;
        let mut merged = json::Object::new();
        for key in ours.keys().chain(theirs.keys().filter(|key| !ours.contains_key(*key))) {
            self.path.push(key.clone());
            let value = self.values(maps.map(|map| map.get(key)), fields::holds_overrides(in_overrides, key));
            merged.extend(self.path.pop().zip(value));
        }
        merged
    }

    fn values(&mut self, values: [Option<&Value>; 3], are_overrides: bool) -> Option<Value> {
        if let Some(value) = pick(values) {
            return value.cloned();
        }
        let empty = json::Object::new();
        let maps = values.map(|value| value.map_or(are_overrides.then_some(&empty), Value::as_object));
        // Where both sides added the map, each one's changes are what differs from a new one.
        let component = self.registry.named(&self.path[0]).filter(|_| self.path.len() == 1);
        let fresh = component.and_then(|component| component.defaults.as_object()).unwrap_or(&empty);
        let base = maps[0].or(values[0].is_none().then_some(fresh));
        if let [Some(base), Some(ours), Some(theirs)] = [base, maps[1], maps[2]] {
            // Merging by field would hide one side's edits inside a part that the other removed.
            let is_removal = are_overrides && ours.get(Override::REMOVED) != theirs.get(Override::REMOVED);
            if !is_removal {
                let merged = self.maps([base, ours, theirs], are_overrides);
                return (!(are_overrides && merged.is_empty())).then(|| merged.into());
            }
        }
        self.clashes.push(Clash {
            path: self.path.clone(),
            base: values[0].cloned(),
            theirs: values[2].cloned(),
        });
        values[1].cloned()
    }
}
