//! The editor on a field's own row, for each kind of field.

use diorama_scene::{Field, FieldKind, Reference, rotation_from_degrees};
use egui::Ui;
use glam::DVec3;
use serde_json::{Value, json};

use super::{Cursor, FieldChange, Form, color, edit, references};
use crate::{
    design::*,
    language::{tr, translate, translate_as},
};

const MIXED_MARK: &str = "—";

/// What a field starts as when it is set or added.
pub(super) fn first_value(field: &Field) -> Value {
    field.example.clone().or(Some(field.default.clone()).filter(|it| !it.is_null())).unwrap_or_else(|| {
        match &field.kind {
            FieldKind::Bool => false.into(),
            FieldKind::Integer => (field.min.unwrap_or(0.0) as i64).into(),
            FieldKind::Number => field.min.unwrap_or(0.0).into(),
            FieldKind::Choice(choices) => choices.first().map(|choice| choice.name.as_str()).into(),
            FieldKind::Vector(lanes) => vec![field.min.unwrap_or(0.0); *lanes].into(),
            FieldKind::Rotation => json!([0, 0, 0]),
            FieldKind::Color => json!([1, 1, 1, 1]),
            FieldKind::List(_) => json!([]),
            FieldKind::Map(_) | FieldKind::Struct(_) => json!({}),
            FieldKind::Text | FieldKind::Reference(_) | FieldKind::Any => "".into(),
        }
    })
}

impl Form<'_, '_> {
    pub(super) fn editor(&mut self, ui: &mut Ui, name: &str, field: &Field, cursor: Cursor<'_>) {
        let (value, is_mixed) = (cursor.value, cursor.is_mixed());
        let is_whole = matches!(field.kind, FieldKind::Integer);
        let number =
            Number { name, unit: &field.unit, min: field.min, max: field.max, is_whole, stripe: None };
        let text = if is_mixed { "" } else { value.as_str().unwrap_or_default() };
        let new = match &field.kind {
            FieldKind::Reference(Reference::Asset) => {
                references::asset(ui, self.cx, name, field, cursor, self.takes_file)
            }
            FieldKind::Reference(Reference::Object) => references::object(ui, self.cx, name, cursor),
            _ if value.is_null() => {
                let title = if is_mixed { MIXED_MARK.to_owned() } else { tr!("Not set") };
                quiet_field(ui, name, &title).clicked().then(|| first_value(field))
            }
            FieldKind::Bool => checkbox(ui, name, value.as_bool().filter(|_| !is_mixed)).map(Value::from),
            FieldKind::Integer | FieldKind::Number => {
                let edit =
                    number.show(ui, ui.available_width(), value.as_f64().unwrap_or_default(), is_mixed);
                let Some(NumberEdit { value, is_live }) = edit else { return };
                return self.set(
                    FieldChange::Set(if is_whole { (value as i64).into() } else { value.into() }),
                    is_live,
                );
            }
            FieldKind::Vector(count) => {
                let lane = |index: usize| {
                    (value[index].as_f64().unwrap_or_default(), cursor.member(&index.to_string()).is_mixed())
                };
                let Some((lane, edit)) = number.show_lanes(ui, &(0..*count).map(lane).collect::<Vec<_>>())
                else {
                    return;
                };
                return self.set(FieldChange::Lane(lane, edit.value), edit.is_live);
            }
            FieldKind::Rotation => return self.rotation(ui, Number { unit: "°", ..number }, cursor),
            FieldKind::Color => {
                let Some((color, is_live)) = color::show(ui, name, value, is_mixed) else { return };
                return self.set(FieldChange::Set(color), is_live);
            }
            FieldKind::Text if let Some(names) = self.names_for_this_field() => {
                references::name(ui, name, if is_mixed { MIXED_MARK } else { text }, names)
            }
            FieldKind::Text => {
                text_value(ui, name, text, if is_mixed { MIXED_MARK } else { "" }).1.map(Value::from)
            }
            FieldKind::Choice(choices) => {
                let title =
                    |choice: &str| translate_as(&field.name, choice).unwrap_or_else(|| sentence(choice));
                let mut chosen = None;
                dropdown(ui, name, ("", &if is_mixed { MIXED_MARK.to_owned() } else { title(text) }), |ui| {
                    for choice in choices {
                        let title = title(&choice.name);
                        let item =
                            MenuItem { title: &title, is_checked: choice.name == text, ..Default::default() };
                        if item.show_with_tip(ui, &translate(&choice.doc)) {
                            chosen = Some(choice.name.as_str().into());
                        }
                    }
                });
                chosen
            }
            FieldKind::List(item) => return self.list_header(ui, name, item, cursor),
            FieldKind::Map(item) => return self.map_header(ui, name, item, cursor),
            FieldKind::Struct(_) => None,
            FieldKind::Any => {
                let typed =
                    text_value(ui, name, &if is_mixed { String::new() } else { value.to_string() }, "").1;
                typed.map(|text| serde_json::from_str(&text).unwrap_or(text.into()))
            }
        };
        match new {
            Some(Value::Null) => self.set(FieldChange::Reset, false),
            Some(value) => self.set(FieldChange::Set(value), false),
            None => {}
        }
    }

    fn names_for_this_field(&self) -> Option<&[String]> {
        let key = self.path.iter().rfind(|key| key.parse::<usize>().is_err())?;
        self.names
            .iter()
            .find(|(field, names)| field == key && !names.is_empty())
            .map(|(_, names)| &names[..])
    }

    /// Many triples of angles give one rotation. The one that was typed is shown for as long as it holds.
    fn rotation(&mut self, ui: &mut Ui, number: Number<'_>, cursor: Cursor<'_>) {
        let (id, actual) = (ui.id().with("typed angles"), edit::degrees(cursor.value));
        let rotation = |angles: [f64; 3]| rotation_from_degrees(DVec3::from(angles).as_vec3());
        let typed = ui.data(|data| data.get_temp::<[f64; 3]>(id));
        let is_equivalent = |typed: &[f64; 3]| {
            [1.0, -1.0].iter().any(|&sign| rotation(*typed).abs_diff_eq(rotation(actual) * sign, 2e-5))
        };
        let mut angles = typed.filter(is_equivalent).unwrap_or(actual);
        let lanes = [0, 1, 2].map(|lane| (angles[lane], cursor.member(&lane.to_string()).is_mixed()));
        let Some((lane, edit)) = number.show_lanes(ui, &lanes) else { return };
        angles[lane] = edit.value;
        ui.data_mut(|data| data.insert_temp(id, angles));
        let change = if cursor.is_mixed() {
            FieldChange::Degrees(lane, edit.value)
        } else {
            FieldChange::Set(json!(angles))
        };
        self.set(change, edit.is_live);
    }
}
