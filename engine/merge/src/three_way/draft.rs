//! The merged objects while they are being worked out, and the conflicts that they will record.

use std::{borrow::Cow, collections::BTreeMap};

use diorama_scene::{ObjectId, ObjectPath, Registry, json, text};
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::Value;

use super::{
    object::merge_object,
    values::{Clash, pick},
};
use crate::{
    Side,
    conflict::{ConflictRecord, Kind},
    fields,
    table::Table,
};

/// Objects are addressed by their row in the table.
pub(super) struct Draft<'a> {
    registry: &'a Registry,
    pub table: &'a Table<'a, 3>,
    pub merged: Vec<Option<Cow<'a, str>>>,
    /// The rows on which ours and theirs differ.
    pub open: Vec<usize>,
    /// Rows whose two versions could not be combined.
    pub irreconcilable: Vec<usize>,
    field_clashes: BTreeMap<usize, Vec<Clash>>,
    /// Rows that keep our place, each with the others that must move for it to take theirs.
    place_clashes: BTreeMap<usize, Vec<usize>>,
    /// Sets of rows that stay as we have them, by the row that each set is named after.
    kept_whole: BTreeMap<usize, Vec<usize>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Head {
    name: String,
    pub parent: Option<ObjectPath>,
    pub prefab: Option<String>,
}

impl Head {
    pub fn of(text: &str) -> Head {
        serde_json::from_str(text).unwrap_or_default()
    }
}

impl<'a> Draft<'a> {
    /// Our version of every object.
    pub fn new(registry: &'a Registry, table: &'a Table<'a, 3>) -> Draft<'a> {
        let is_open = |&row: &usize| matches!(table.rows[row].texts(), [_, ours, theirs] if ours != theirs);
        Draft {
            registry,
            table,
            merged: table
                .rows
                .iter()
                .map(|row| row.texts()[Side::Ours as usize].map(Cow::Borrowed))
                .collect(),
            open: (0..table.rows.len()).into_par_iter().filter(is_open).collect(),
            irreconcilable: Vec::new(),
            field_clashes: BTreeMap::new(),
            place_clashes: BTreeMap::new(),
            kept_whole: BTreeMap::new(),
        }
    }

    /// Takes in their changes to each object, without regard to the tree.
    pub fn merge_each_object(&mut self) {
        let table = self.table;
        let mut changed_by_both = Vec::new();
        for &row in &self.open {
            match (pick(table.rows[row].texts()), table.rows[row].texts()) {
                (Some(text), _) => self.merged[row] = text.map(Cow::Borrowed),
                (None, [Some(base), Some(ours), Some(theirs)]) => {
                    changed_by_both.push((row, [base, ours, theirs]))
                }
                // Unknown components keep their key order, so equal objects can still differ as text.
                (None, texts) => match pick(texts.map(|text| text.map(fields::parse))) {
                    Some(None) => self.merged[row] = None,
                    Some(Some(_)) => {}
                    None => self.irreconcilable.push(row),
                },
            }
        }
        let combined: Vec<_> = (changed_by_both.into_par_iter())
            .map(|(row, texts)| (row, merge_object(self.registry, table.rows[row].id, texts)))
            .collect();
        for (row, object) in combined {
            let Some(object) = object else {
                self.irreconcilable.push(row);
                continue;
            };
            self.merged[row] = Some(object.text.into());
            self.field_clashes.insert(row, object.clashes);
            self.place_clashes.extend(object.place_clashes.then(|| (row, Vec::new())));
        }
    }

    pub fn text(&self, side: Side, row: usize) -> Option<&'a str> {
        self.table.rows[row].texts()[side as usize]
    }

    /// The row that a written parent stands for among those that `exist`, by the rule that loading follows.
    pub fn resolve(&self, parent: &ObjectPath, exists: impl Fn(usize) -> bool) -> Option<usize> {
        [parent.id(), parent.first()]
            .into_iter()
            .find_map(|id| self.table.index_of(id).filter(|&row| exists(row)))
    }

    pub fn parent_in(&self, side: Side, row: usize) -> Option<usize> {
        self.resolve(&Head::of(self.text(side, row)?).parent?, |row| self.text(side, row).is_some())
    }

    /// Goes back to our version of `rows`, as one conflict. False if that was done before.
    pub fn keep_whole(&mut self, named_after: usize, rows: &[usize]) -> bool {
        if self.kept_whole.contains_key(&named_after) {
            return false;
        }
        for &row in rows {
            self.merged[row] = self.text(Side::Ours, row).map(Cow::Borrowed);
            self.field_clashes.remove(&row);
            self.place_clashes.remove(&row);
        }
        self.kept_whole.insert(named_after, rows.to_vec());
        true
    }

    /// Goes back to our place for `row`, as a conflict. False if it has that place, or we have no such object.
    pub fn keep_place(&mut self, row: usize, others: Vec<usize>) -> bool {
        let (Some(merged), Some(ours)) = (&self.merged[row], self.text(Side::Ours, row)) else {
            return false;
        };
        let (mut merged, ours) = (fields::parse(merged), fields::parse(ours));
        if merged.get("parent") == ours.get("parent") {
            return false;
        }
        if fields::is_instance(&merged) != fields::is_instance(&ours) {
            // A transform and an override of one are not the same thing.
            self.irreconcilable.push(row);
            return true;
        }
        fields::set_place(&mut merged, &ours);
        let Ok(record) = fields::to_record(self.registry, self.table.rows[row].id, &merged) else {
            return false;
        };
        self.merged[row] = Some(text::object_text(self.registry, &record).into());
        self.place_clashes.insert(row, others);
        true
    }

    pub fn objects(&self) -> Vec<(ObjectId, &str)> {
        self.table
            .rows
            .iter()
            .zip(&self.merged)
            .filter_map(|(row, text)| Some((row.id, text.as_deref()?)))
            .collect()
    }

    pub fn conflicts(&self) -> Vec<ConflictRecord> {
        let record = |kind, row: usize, field, [base, theirs]: [Option<Value>; 2]| ConflictRecord {
            kind,
            object: Some(self.table.rows[row].id),
            name: self.name_path(row),
            field,
            base,
            theirs,
        };
        let by_id = |rows: &[usize], value: &dyn Fn(Option<&str>) -> Option<Value>| {
            [Side::Base, Side::Theirs].map(|side| {
                let entry =
                    |&row: &usize| Some((self.table.rows[row].id.to_string(), value(self.text(side, row))?));
                Some(rows.iter().filter_map(entry).collect::<json::Object>().into())
            })
        };

        let mut records = Vec::new();
        for (&row, rows) in &self.kept_whole {
            let whole = |text: Option<&str>| Some(text.map(fields::parse).into());
            records.push(record(Kind::Objects, row, Vec::new(), by_id(rows, &whole)));
        }
        for (&row, others) in &self.place_clashes {
            let place =
                |text: Option<&str>| Some(fields::place(&fields::of_text(self.registry, text?)).into());
            records.push(record(
                Kind::Place,
                row,
                Vec::new(),
                by_id(&[&[row], &others[..]].concat(), &place),
            ));
        }
        for (&row, clashes) in &self.field_clashes {
            let field = |clash: &Clash| {
                record(Kind::Field, row, clash.path.clone(), [clash.base.clone(), clash.theirs.clone()])
            };
            records.extend(clashes.iter().map(field));
        }
        records
    }

    fn name_path(&self, row: usize) -> String {
        let side = if self.text(Side::Ours, row).is_some() { Side::Ours } else { Side::Theirs };
        // The inputs have not been loaded, so one may have circular parents.
        let lineage =
            std::iter::successors(Some(row), |&row| self.parent_in(side, row)).take(self.merged.len());
        let names: Vec<String> =
            lineage.filter_map(|row| Some(Head::of(self.text(side, row)?).name)).collect();
        names.iter().rev().flat_map(|name| ["/", name]).collect()
    }
}
