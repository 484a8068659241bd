//! Which objects the outliner lists, in order. The list is made again only when it would differ.

use diorama_scene::{Handle, ObjectId, Scene};
use rustc_hash::FxHashSet;

use super::search::Search;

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
    /// While `rows` holds only what has been found so far.
    pub search: Option<Search>,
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
        if self.made_for.as_ref().is_none_or(|(known, words)| *known != revision || words != search) {
            self.made_for = Some((revision, search.to_owned()));
            self.rows.clear();
            self.search = (!search.is_empty()).then(|| Search::new(scene, search));
            if search.is_empty() {
                self.list_tree(scene);
            }
        }
        self.search.take_if(|it| !it.go_on(scene, |object| self.rows.push(Row { object, depth: 0 })));
    }

    fn list_tree(&mut self, scene: &Scene) {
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
