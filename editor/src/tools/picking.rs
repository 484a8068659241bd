//! Which of the objects under the pointer a click means.

use diorama_scene::{Handle, Scene};

/// `hits` are nearest first. A click takes the first, a prefab instance as a whole. A click in the same place
/// again goes on to the instance's part, and then to what lies behind.
pub fn choose(scene: &Scene, hits: &[Handle], selected: &[Handle], is_same_place: bool) -> Option<Handle> {
    let mut candidates = Vec::new();
    for object in hits.iter().flat_map(|&hit| [whole(scene, hit), hit]) {
        if !candidates.contains(&object) {
            candidates.push(object);
        }
    }
    let first = *hits.first()?;
    match selected {
        [only] if is_same_place && candidates.contains(only) => {
            candidates.iter().cycle().skip_while(|candidate| *candidate != only).nth(1).copied()
        }
        // Having gone inside an instance, stay inside it.
        [.., last] if scene.origin(*last).is_some() && whole(scene, *last) == whole(scene, first) => {
            Some(first)
        }
        _ => Some(whole(scene, first)),
    }
}

/// The instance that the object is part of, or else itself.
pub fn whole(scene: &Scene, object: Handle) -> Handle {
    scene.instance_of(object).unwrap_or(object)
}
