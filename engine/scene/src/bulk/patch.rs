//! New values for some cells and items of a layer.

use std::collections::BTreeSet;

use glam::IVec2;

use super::{CHUNK, Item, Layer, MAX_COORDINATE};

/// It sets values outright, so applying it twice is the same as once. Of two values for one place, the later wins.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    /// Cells along rows, each run from its first cell.
    pub(super) runs: Vec<(IVec2, Vec<i32>)>,
    /// A chunk, an id, and no values for an item that goes.
    pub(super) items: Vec<(IVec2, u64, Option<[f32; 8]>)>,
}

impl Patch {
    pub fn is_empty(&self) -> bool {
        self.runs.is_empty() && self.items.is_empty()
    }

    /// 0 empties the cell. Cells set from left to right are stored most compactly.
    pub fn set_cell(&mut self, at: IVec2, value: i32) {
        match self.runs.last_mut() {
            Some((first, run))
                if first.y == at.y && i64::from(first.x) + run.len() as i64 == i64::from(at.x) =>
            {
                run.push(value)
            }
            _ => self.runs.push((at, vec![value])),
        }
    }

    /// Adds an item to a chunk, or replaces the one there with its id.
    pub fn put_item(&mut self, chunk: IVec2, item: Item) {
        self.items.push((chunk, item.id, Some(item.values)));
    }

    pub fn remove_item(&mut self, chunk: IVec2, id: u64) {
        self.items.push((chunk, id, None));
    }

    /// The patch that turns `old` into `new`.
    pub fn between(old: &Layer, new: &Layer) -> Patch {
        let mut patch = Patch::default();
        for at in old.changed_chunks(new) {
            let [old, new] = [old, new].map(|layer| layer.chunk(at).cloned().unwrap_or_default());
            for y in 0..CHUNK {
                let differs = |&x: &usize| old.row(y)[x] != new.row(y)[x];
                let columns = 0..CHUNK as usize;
                if let (Some(first), Some(last)) =
                    (columns.clone().find(differs), columns.rev().find(differs))
                {
                    patch
                        .runs
                        .push((at * CHUNK + IVec2::new(first as i32, y), new.row(y)[first..=last].into()));
                }
            }
            let ids: BTreeSet<u64> = old.items().iter().chain(new.items()).map(|item| item.id).collect();
            let changed = ids.into_iter().filter(|&id| old.item(id) != new.item(id));
            patch.items.extend(changed.map(|id| (at, id, new.item(id).map(|item| item.values))));
        }
        patch
    }

    /// Refuses what no file could hold.
    pub(crate) fn check(&self) -> Result<(), String> {
        let is_near = |x: i64, y: i64| x.abs().max(y.abs()) <= MAX_COORDINATE.into();
        let runs_fit = self.runs.iter().all(|(at, run)| {
            is_near(at.x.into(), at.y.into()) && is_near(i64::from(at.x) + run.len() as i64 - 1, 0)
        });
        let in_cells = |chunk: i32| i64::from(chunk) * i64::from(CHUNK);
        if !runs_fit || !self.items.iter().all(|(at, ..)| is_near(in_cells(at.x), in_cells(at.y))) {
            return Err(format!("cells must lie within {MAX_COORDINATE} of the origin"));
        }
        if !self.items.iter().flat_map(|(.., values)| values.iter().flatten()).all(|it| it.is_finite()) {
            return Err("an item's numbers must be finite".into());
        }
        Ok(())
    }

    /// What `layer` now holds at the places that this patch sets.
    pub(crate) fn inverse(&self, layer: &Layer) -> Patch {
        let run = |(at, run): &(IVec2, Vec<i32>)| (*at, layer.read(*at, IVec2::new(run.len() as i32, 1)));
        let item = |&(at, id, _): &(IVec2, u64, _)| {
            (at, id, layer.chunk(at).and_then(|chunk| chunk.item(id)).map(|item| item.values))
        };
        Patch { runs: self.runs.iter().map(run).collect(), items: self.items.iter().map(item).collect() }
    }

    /// Changes a layer that is no scene's, such as a copy to work on. A scene's changes by an edit.
    pub fn apply_to(&self, layer: &mut Layer) {
        self.runs.iter().for_each(|(first, values)| layer.write(*first, values));
        for items in self.items.chunk_by(|a, b| a.0 == b.0) {
            layer.write_items(items[0].0, items.iter().map(|&(_, id, values)| (id, values)));
        }
    }
}
