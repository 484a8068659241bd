//! Which objects the outliner lists, in order. The list is made again only when it would differ.

use diorama_scene::{Handle, ObjectId, Scene};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy)]
pub struct Row {
    pub object: Handle,
    pub depth: u32,
}

#[derive(Default)]
pub struct Rows {
    pub rows: Vec<Row>,
    is_all_open: bool,
    /// The branches that are not as `is_all_open` says.
    exceptions: FxHashSet<ObjectId>,
    /// The revision and the search that `rows` is right for.
    made_for: Option<(u64, String)>,
}

/// `tag:enemy` and `has:light` ask for one thing; a plain word is looked for in all three.
fn matches(scene: &Scene, object: Handle, word: &str) -> bool {
    let holds = |text: &str, word: &str| text.to_lowercase().contains(word);
    let has =
        |word: &str| scene.component_ids(object).any(|id| holds(scene.registry().get(id).info.name, word));
    match word.split_once(':') {
        Some(("tag", word)) => !scene.tag(object).is_empty() && holds(scene.tag(object), word),
        Some(("has", word)) => has(word),
        _ => {
            let is_component = |id| scene.registry().get(id).info.name.eq_ignore_ascii_case(word);
            holds(scene.name(object), word)
                || holds(scene.tag(object), word)
                || scene.component_ids(object).any(is_component)
        }
    }
}

impl Rows {
    pub fn is_open(&self, id: ObjectId) -> bool {
        self.is_all_open != self.exceptions.contains(&id)
    }

    pub fn set_open(&mut self, id: ObjectId, is_open: bool) {
        let is_changed = if is_open == self.is_all_open {
            self.exceptions.remove(&id)
        } else {
            self.exceptions.insert(id)
        };
        self.made_for.take_if(|_| is_changed);
    }

    pub fn set_all_open(&mut self, is_all_open: bool) {
        *self = Rows { is_all_open, rows: std::mem::take(&mut self.rows), ..Rows::default() };
    }

    pub fn position(&self, object: Handle) -> Option<usize> {
        self.rows.iter().position(|row| row.object == object)
    }

    /// A search lists what it finds flat.
    pub fn update(&mut self, scene: &Scene, revision: u64, search: &str) {
        if self.made_for.as_ref().is_some_and(|(known, words)| *known == revision && words == search) {
            return;
        }
        self.made_for = Some((revision, search.to_owned()));
        self.rows.clear();
        if !search.is_empty() {
            let search = search.to_lowercase();
            let found = scene
                .walk()
                .filter(|&object| search.split_whitespace().all(|word| matches(scene, object, word)));
            return self.rows.extend(found.map(|object| Row { object, depth: 0 }));
        }
        let mut branches = vec![scene.children(None)];
        while let Some(branch) = branches.last_mut() {
            let Some(object) = branch.next() else {
                branches.pop();
                continue;
            };
            self.rows.push(Row { object, depth: branches.len() as u32 - 1 });
            if scene.child_count(Some(object)) > 0 && self.is_open(scene.id(object)) {
                branches.push(scene.children(Some(object)));
            }
        }
    }
}
