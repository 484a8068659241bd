//! Makes a tree of the merged objects, by going back to our version wherever theirs does not fit.
//! Ours is a tree, so that always ends in one.

use rustc_hash::{FxHashMap, FxHashSet};

use super::draft::{Draft, Head};
use crate::Side;

/// Sets of objects that stand or fall together: a deleted subtree with what the other side added inside it,
/// or an object that is an instance on one side with the contents that it has on the other.
#[derive(Default)]
struct Units {
    root_of: FxHashMap<usize, Option<usize>>,
    members: FxHashMap<usize, Vec<usize>>,
}

impl Units {
    fn find(draft: &Draft<'_>) -> Units {
        let mut units = Units::default();
        for &row in &draft.open {
            if let Some(root) = units.root(draft, row) {
                units.members.entry(root).or_default().push(row);
            }
        }
        units
    }

    fn root(&mut self, draft: &Draft<'_>, row: usize) -> Option<usize> {
        let (side, other) = match [Side::Ours, Side::Theirs].map(|side| draft.text(side, row)) {
            [Some(_), Some(_)] => return Some(row),
            [Some(_), None] => (Side::Ours, Side::Theirs),
            [None, _] => (Side::Theirs, Side::Ours),
        };
        let is_instance =
            |side, row| draft.text(side, row).is_some_and(|text| Head::of(text).prefab.is_some());
        let (mut climbed, mut next) = (Vec::new(), Some(row));
        let mut root = loop {
            let Some(row) = next else { break None };
            if let Some(&known) = self.root_of.get(&row) {
                break known;
            }
            if draft.text(other, row).is_some() {
                break (is_instance(other, row) && !is_instance(side, row)).then_some(row);
            }
            self.root_of.insert(row, None);
            climbed.push(row);
            next = draft.parent_in(side, row);
        };
        for &row in climbed.iter().rev() {
            root = root.or(draft.text(Side::Base, row).map(|_| row));
            self.root_of.insert(row, root);
        }
        root
    }

    /// False if the row is in no unit, or its unit is ours already.
    fn keep_ours(&mut self, draft: &mut Draft<'_>, row: usize) -> bool {
        self.root(draft, row)
            .is_some_and(|root| draft.keep_whole(root, self.members.get(&root).unwrap_or(&vec![root])))
    }
}

/// Returns false on meeting a fault that one of the inputs has by itself.
pub(super) fn repair(draft: &mut Draft<'_>) -> bool {
    let mut units = Units::find(draft);
    loop {
        for row in std::mem::take(&mut draft.irreconcilable) {
            units.keep_ours(draft, row);
        }
        let (orphans, cycles) = (find_orphans(draft), find_cycles(draft));
        if orphans.is_empty() && cycles.is_empty() {
            return true;
        }
        // Restoring a parent may settle other faults, so places are given up only when no parent is left to restore.
        let mut progress = false;
        for &(_, parent) in &orphans {
            let Some(parent) = parent else { return false };
            progress |= units.keep_ours(draft, parent);
        }
        if progress {
            continue;
        }
        for (orphan, _) in orphans {
            progress |= draft.keep_place(orphan, Vec::new());
        }
        for cycle in cycles {
            let not_theirs = |&row: &usize| merged_parent(draft, row) != draft.parent_in(Side::Theirs, row);
            let our_moves: Vec<usize> = cycle.iter().copied().filter(not_theirs).collect();
            if our_moves.is_empty() {
                return false;
            }
            let others = |row| our_moves.iter().copied().filter(|&other| other != row).collect();
            progress |= cycle.iter().any(|&row| draft.keep_place(row, others(row)));
        }
        if !progress {
            return false;
        }
    }
}

fn merged_parent(draft: &Draft<'_>, row: usize) -> Option<usize> {
    draft.resolve(&Head::of(draft.merged[row].as_ref()?).parent?, |row| draft.merged[row].is_some())
}

/// Objects whose parent is gone, each with that parent if either side has it.
fn find_orphans(draft: &Draft<'_>) -> Vec<(usize, Option<usize>)> {
    let on_a_side = |row| draft.text(Side::Ours, row).or(draft.text(Side::Theirs, row)).is_some();
    let orphan = |&row: &usize| {
        let parent = Head::of(draft.merged[row].as_ref()?).parent?;
        let is_gone = draft.resolve(&parent, |row| draft.merged[row].is_some()).is_none();
        is_gone.then(|| (row, draft.resolve(&parent, on_a_side)))
    };
    draft.open.iter().filter_map(orphan).collect()
}

fn find_cycles(draft: &Draft<'_>) -> Vec<Vec<usize>> {
    let (mut visited, mut cycles) = (FxHashSet::default(), Vec::new());
    for &start in &draft.open {
        let (mut trail, mut next) = (Vec::new(), Some(start));
        while let Some(row) = next.filter(|&row| visited.insert(row)) {
            trail.push(row);
            next = merged_parent(draft, row);
        }
        if let Some(entry) = trail.iter().position(|&row| Some(row) == next) {
            cycles.push(trail.split_off(entry));
        }
    }
    cycles
}
