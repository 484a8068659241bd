//! Lists and maps: a row that adds to them, and a row for each entry, whose reset mark removes it.

use diorama_scene::{Field, FieldKind, Reference};
use egui::Ui;
use serde_json::Value;

use super::{Cursor, FieldChange, Form, edit, references, values::first_value};
use crate::{design::*, language::tr};

impl Form<'_, '_> {
    pub(super) fn list_header(&mut self, ui: &mut Ui, name: &str, item: &Field, cursor: Cursor<'_>) {
        let items = cursor.value.as_array().map_or(&[][..], Vec::as_slice);
        if edit::is_mixed(cursor.common) {
            caption(ui, &tr!("Differs between objects"));
        } else if let FieldKind::Reference(kind) = item.kind {
            // A reference cannot be empty, so it is chosen as it is added.
            let (name, none) = (tr!("Add to {name}", name = name), cursor.member(PENDING));
            let chosen = match kind {
                Reference::Asset => references::asset(ui, self.cx, &name, item, none, self.takes_file),
                Reference::Object => references::object(ui, self.cx, &name, none),
            };
            if let Some(chosen) = chosen.filter(|it| !it.is_null()) {
                self.set(FieldChange::Set([items, &[chosen]].concat().into()), false);
            }
        } else if icon_button(ui, icons::PLUS, &tr!("Add to {name}", name = name), false).clicked() {
            self.set(FieldChange::Set([items, &[first_value(item)]].concat().into()), false);
        }
    }

    pub(super) fn map_header(&mut self, ui: &mut Ui, name: &str, item: &Field, cursor: Cursor<'_>) {
        let (_, typed) = text_value(ui, &tr!("Add to {name}", name = name), "", &tr!("Name of a new entry"));
        let Some(key) = typed.map(|key| key.trim().to_owned()).filter(|key| !key.is_empty()) else { return };
        if matches!(item.kind, FieldKind::Reference(_)) {
            // A reference cannot be empty, so its row waits here until something is chosen.
            let pending: Pending = (key, self.cx.view.selection.active());
            ui.data_mut(|data| data.insert_temp(egui::Id::new((PENDING, &self.path)), pending));
        } else if cursor.value.get(&key).is_none() {
            self.path.push(key);
            self.set(FieldChange::Set(first_value(item)), false);
            self.path.pop();
        }
    }

    pub(super) fn entries(&mut self, ui: &mut Ui, item: &Field, cursor: Cursor<'_>) {
        let cursor = Cursor { default: &Value::Null, ..cursor };
        match cursor.value {
            _ if edit::is_mixed(cursor.common) => {}
            Value::Array(items) => {
                (0..items.len()).for_each(|index| {
                    self.field(ui, &index.to_string(), &(index + 1).to_string(), item, cursor)
                });
            }
            Value::Object(members) => {
                members.keys().for_each(|key| self.field(ui, key, key, item, cursor));
                let id = egui::Id::new((PENDING, &self.path));
                match ui.data(|data| data.get_temp::<Pending>(id)) {
                    Some((key, owner))
                        if members.contains_key(&key) || owner != self.cx.view.selection.active() =>
                    {
                        ui.data_mut(|data| data.remove::<Pending>(id))
                    }
                    Some((key, _)) => self.field(ui, &key, &key, item, cursor),
                    None => {}
                }
            }
            _ => {}
        }
    }
}

const PENDING: &str = "entry with no value yet";
/// Its key, and what was selected. It goes with that selection.
type Pending = (String, Option<diorama_scene::Handle>);
