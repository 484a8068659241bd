//! Editors generated from the description of a field. Components, settings and import settings all use them.

mod collections;
mod color;
mod edit;
mod held;
mod references;
mod values;

use diorama_animation::keys::Address;
use diorama_scene::{ComponentType, Field, FieldKind, Reference};
pub use edit::{FieldChange, FieldEdit, Shown};
use egui::{Response, Ui};
pub use held::HeldEdit;
pub use references::bone_names;
use serde_json::Value;

use crate::{design::*, session::Context};

/// The rows of one struct's fields.
pub struct Form<'a, 'b> {
    pub cx: &'a Context<'b>,
    /// The fields that differ from a prefab's.
    pub overridden: &'a [&'a str],
    /// Which files its fields take, where that is neither models nor looks.
    pub takes_file: Option<fn(&str) -> bool>,
    /// The text fields that are chosen from a list, by their keys.
    pub names: &'a [(&'a str, Vec<String>)],
    /// How many groups the whole form is inside.
    pub indent: usize,
    /// What the user changed.
    pub edit: Option<FieldEdit>,
    /// The label of each outermost field, to hang a menu on.
    pub labels: Vec<(String, Response)>,
    path: Vec<String>,
}

/// One field's place in the three trees that a form walks.
#[derive(Clone, Copy)]
struct Cursor<'a> {
    value: &'a Value,
    common: &'a Value,
    default: &'a Value,
}

impl<'a> Cursor<'a> {
    fn member(self, key: &str) -> Cursor<'a> {
        let inside = |value: &'a Value| edit::member(value, key);
        let common = if edit::is_mixed(self.common) { self.common } else { inside(self.common) };
        Cursor { value: inside(self.value), common, default: inside(self.default) }
    }

    fn is_mixed(self) -> bool {
        edit::holds_mixed(self.common)
    }
}

impl<'a, 'b> Form<'a, 'b> {
    pub fn new(cx: &'a Context<'b>) -> Self {
        Form {
            cx,
            overridden: &[],
            takes_file: None,
            names: &[],
            indent: 0,
            edit: None,
            labels: Vec::new(),
            path: Vec::new(),
        }
    }

    pub fn show<'f>(
        &mut self,
        ui: &mut Ui,
        fields: impl IntoIterator<Item = &'f Field>,
        shown: &Shown,
        defaults: &Value,
    ) {
        let cursor = Cursor { value: &shown.first, common: &shown.common, default: defaults };
        for field in fields {
            self.field(ui, &field.name, &sentence(&field.name), field, cursor);
        }
    }

    fn set(&mut self, change: FieldChange, is_live: bool) {
        self.edit = Some(FieldEdit { path: self.path.clone(), change, is_live });
    }

    /// For the value of a link that sets a field: that field, and the value if it suits it.
    fn linked_field(&self, key: &str, link: &Value) -> Option<(Field, Value)> {
        let name = link["name"].as_str().filter(|_| key == "value" && link["action"] == "set_field")?;
        let address = Address::find(self.cx.scene.registry(), name).ok()?;
        let value =
            Some(address.untagged(link[key].clone())).filter(|it| address.field.check(name, it).is_ok());
        let has_rows =
            matches!(address.field.kind, FieldKind::List(_) | FieldKind::Map(_) | FieldKind::Struct(_));
        (!has_rows)
            .then(|| (Field { when: Default::default(), ..address.field.clone() }, value.unwrap_or_default()))
    }

    /// The member `key` of `parent`.
    fn field(&mut self, ui: &mut Ui, key: &str, label: &str, field: &Field, parent: Cursor<'_>) {
        let mut cursor = parent.member(key);
        let linked = self.linked_field(key, parent.value);
        let (field, plain) = linked.as_ref().map_or((field, &Value::Null), |(field, value)| (field, value));
        if linked.is_some() && !cursor.is_mixed() {
            (cursor.value, cursor.common) = (plain, plain);
        }
        // One that has been changed stays, so that it can be found and reset.
        if !field.applies_in(parent.value) && edit::is_same(cursor.value, cursor.default) {
            return;
        }
        self.path.push(key.to_owned());
        let row = PropertyRow {
            label,
            doc: &field.doc,
            depth: self.indent + self.path.len() - 1,
            is_changed: cursor.is_mixed() || !edit::is_same(cursor.value, cursor.default),
            is_overridden: self.path.len() == 1 && self.overridden.contains(&key),
        };
        let own_files = self.takes_file;
        if let Some((component, _)) =
            linked.as_ref().and_then(|_| parent.value["name"].as_str()?.split_once('.'))
        {
            self.takes_file = self.cx.scene.registry().named(component).and_then(files_for);
        }
        let row = row.show(ui, |ui| self.editor(ui, label, field, cursor));
        self.takes_file = own_files;
        if row.is_reset {
            self.set(FieldChange::Reset, false);
        }
        if let (Some(_), FieldKind::Reference(kind)) = (&linked, &field.kind)
            && let Some(FieldEdit { path, change: FieldChange::Set(value), .. }) = &mut self.edit
            && *path == self.path
        {
            let target = std::mem::replace(
                value,
                Value::from_iter([Reference::Asset, Reference::Object].map(|it| (it.tag(), ()))),
            );
            value[kind.tag()] = target;
        }
        if self.path.len() == 1 {
            self.labels.push((key.to_owned(), row.label));
        }
        ui.push_id(key, |ui| match &field.kind {
            _ if cursor.value.is_null() => {}
            FieldKind::Struct(fields) => {
                // An entry of a list or a map has no default, but its fields have.
                let own: Value = fields.iter().map(|it| (it.name.as_str(), it.default.clone())).collect();
                let cursor =
                    if cursor.default.is_null() { Cursor { default: &own, ..cursor } } else { cursor };
                fields
                    .iter()
                    .for_each(|inner| self.field(ui, &inner.name, &sentence(&inner.name), inner, cursor));
            }
            FieldKind::List(item) | FieldKind::Map(item) => self.entries(ui, item, cursor),
            _ => {}
        });
        self.path.pop();
    }
}

/// Which files a component's fields take, where that is neither what they start as nor looks.
pub fn files_for(kind: &ComponentType) -> Option<fn(&str) -> bool> {
    match (kind.info.category, kind.info.name) {
        ("Sound", _) => Some(diorama_assets::formats::is_sound),
        (_, "Environment") => Some(diorama_assets::formats::is_image),
        (_, "Scatter" | "SplineRepeat") => Some(crate::kinds::is_a_model),
        _ => None,
    }
}

/// A field that names a file, outside any form. Gives the new choice, which may be none.
pub fn pick_file(
    ui: &mut Ui,
    cx: &Context<'_>,
    name: &str,
    current: Option<&str>,
    takes: fn(&str) -> bool,
) -> Option<Option<String>> {
    let (field, value) = (Field::of::<Option<diorama_scene::AssetRef>>(name), Value::from(current));
    let cursor = Cursor { value: &value, common: &value, default: &Value::Null };
    references::asset(ui, cx, name, &field, cursor, Some(takes))
        .map(|chosen| chosen.as_str().map(str::to_owned))
}
