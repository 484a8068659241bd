//! Finds objects a slice of the scene at a time, so that typing never waits for a large one.

use diorama_scene::{ComponentId, Handle, Scene};

/// About a millisecond's worth.
pub const OBJECTS_A_FRAME: usize = 16_384;

pub struct Search {
    words: Vec<Word>,
    last_seen: Option<Handle>,
}

/// `tag:enemy` and `has:light` ask for one thing; a plain word is looked for in all three.
struct Word {
    in_name: Option<String>,
    in_tag: Option<String>,
    components: Vec<ComponentId>,
}

fn holds(text: &str, word: &str) -> bool {
    match text.is_ascii() && !word.is_empty() {
        true => text.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes())),
        false => text.to_lowercase().contains(word),
    }
}

impl Word {
    fn new(scene: &Scene, word: &str) -> Word {
        let named = |fits: &dyn Fn(&str) -> bool| {
            scene.registry().types().iter().filter(|kind| fits(kind.info.name)).map(|kind| kind.id).collect()
        };
        let (in_name, in_tag, components) = match word.split_once(':') {
            Some(("tag", word)) => (None, Some(word), Vec::new()),
            Some(("has", word)) => (None, None, named(&|name| holds(name, word))),
            _ => (Some(word), Some(word), named(&|name| name.eq_ignore_ascii_case(word))),
        };
        Word { in_name: in_name.map(str::to_owned), in_tag: in_tag.map(str::to_owned), components }
    }

    fn fits(&self, scene: &Scene, object: Handle) -> bool {
        let tag = scene.tag(object);
        self.in_name.as_ref().is_some_and(|word| holds(scene.name(object), word))
            || self.in_tag.as_ref().is_some_and(|word| !tag.is_empty() && holds(tag, word))
            || self.components.iter().any(|&id| scene.has(object, id))
    }
}

/// What follows an object in tree order; everything, for `None`.
fn walk_after(scene: &Scene, last: Option<Handle>) -> impl Iterator<Item = Handle> {
    let lineage = std::iter::successors(last, |&object| scene.parent(object));
    let later =
        lineage.flat_map(|object| scene.children(scene.parent(object)).skip(scene.sibling_index(object) + 1));
    scene.children(last).chain(later).flat_map(|root| scene.subtree(root))
}

impl Search {
    pub fn new(scene: &Scene, text: &str) -> Search {
        Search {
            words: text.to_lowercase().split_whitespace().map(|it| Word::new(scene, it)).collect(),
            last_seen: None,
        }
    }

    /// The tree must be as it was in the last call. Says whether there is more to look at.
    pub fn go_on(&mut self, scene: &Scene, mut found: impl FnMut(Handle)) -> bool {
        let mut seen = 0;
        for object in walk_after(scene, self.last_seen).take(OBJECTS_A_FRAME) {
            (self.last_seen, seen) = (Some(object), seen + 1);
            if self.words.iter().all(|word| word.fits(scene, object)) {
                found(object);
            }
        }
        seen == OBJECTS_A_FRAME
    }
}

#[cfg(test)]
mod tests {
    use diorama_scene::{Body, ObjectId, Record};

    use super::*;

    #[test]
    fn a_large_scene_is_searched_in_slices_that_miss_nothing() {
        let mut scene = Scene::new(diorama_components::registry());
        let record = |number: u64| Record {
            id: ObjectId::from_bits(number),
            parent: (number > 9).then(|| ObjectId::from_bits(number / 10).into()),
            order: Default::default(),
            body: Body::named(if number.is_multiple_of(7) { "Big Crate" } else { "Barrel" }),
        };
        scene.spawn((1..=40_000).map(record).collect()).unwrap();
        let (mut search, mut found, mut frames) = (Search::new(&scene, "CRATE big"), Vec::new(), 1);
        while search.go_on(&scene, |object| found.push(object)) {
            frames += 1;
        }
        assert_eq!(found, scene.walk().filter(|&it| scene.name(it) == "Big Crate").collect::<Vec<_>>());
        assert_eq!((found.len(), frames), (40_000 / 7, 40_000_usize.div_ceil(OBJECTS_A_FRAME)));
    }
}
