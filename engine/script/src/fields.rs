//! The fields that a script declares, and their values on one object.

use diorama_scene::{Choice, Field, FieldKind, Reference, json};
use mlua::{Lua, Result, Table};
use serde_json::{Value, json};

use crate::{Arguments, Data};

/// Marks the tables that `field.number` and the like return.
pub(crate) const KIND: &str = "$field";
const KINDS: [&str; 11] = [
    "number",
    "integer",
    "boolean",
    "text",
    "vector",
    "color",
    "choice",
    "object",
    "component",
    "asset",
    "list",
];
/// What the game calls on a script, or puts in it.
const RESERVED: [&str; 10] = [
    "object",
    "start",
    "update",
    "stop",
    "reload",
    "message",
    "contact_enter",
    "contact_leave",
    "trigger_enter",
    "trigger_leave",
];

/// A script's fields, described as a component's are.
#[derive(Clone, Debug)]
pub struct Declared {
    /// A struct, with its fields in the order of their names.
    pub shape: Field,
    pub defaults: Value,
}

/// The `field` library. Its functions only take note of their arguments, which [`Declared::read`] checks.
pub(crate) fn library(lua: &Lua) -> Result<Table> {
    let library = lua.create_table()?;
    for kind in KINDS {
        let note = move |_: &Lua, (first, second): (Data, Data)| {
            Ok(Data::table([(KIND, Data::Text(kind.into())), ("first", first), ("second", second)]))
        };
        library.raw_set(kind, lua.create_function(note)?)?;
    }
    Ok(library)
}

/// A reference has no unit, so that is where one to a component keeps the component's name.
pub(crate) fn component_of(field: &Field) -> Option<&str> {
    Some(field.unit.as_str()).filter(|name| !name.is_empty())
}

impl Declared {
    pub(crate) fn read(fields: &Data) -> std::result::Result<Declared, String> {
        let none = Data::Table(Vec::new());
        let (shape, defaults) = describe("fields", if *fields == Data::Nil { &none } else { fields })?;
        if !matches!(shape.kind, FieldKind::Struct(_)) {
            return Err("fields must be a table of named values".into());
        }
        match RESERVED.iter().find(|name| shape.member(name).is_some()) {
            Some(name) => Err(format!("a field cannot be called \"{name}\", which every script uses")),
            None => Ok(Declared { shape, defaults }),
        }
    }

    /// Every field's value, with references as bare text. One that is not stored, or no longer fits, has its default.
    pub fn values(&self, stored: &json::Object) -> Value {
        let mut values = Value::Object(stored.clone());
        untag(&mut values);
        self.shape.drop_points(&mut values);
        resolve(&self.shape, &self.defaults, &values)
    }

    /// [`Declared::values`], with each number first rounded and brought into its range, as between two keyframes.
    pub fn nearest_values(&self, stored: &json::Object) -> Value {
        let mut values = Value::Object(stored.clone());
        bring_near(&self.shape, &mut values);
        self.values(values.as_object().unwrap_or(stored))
    }

    /// Some or all of [`Declared::values`] as a scene stores them.
    pub fn to_stored(&self, mut values: Value) -> Value {
        tag(&self.shape, &mut values);
        values
    }
}

fn resolve(field: &Field, default: &Value, value: &Value) -> Value {
    match &field.kind {
        FieldKind::Struct(members) => members
            .iter()
            .map(|it| (it.name.clone(), resolve(it, &default[&it.name], &value[&it.name])))
            .collect(),
        _ if value.is_null() || field.check("", value).is_err() => default.clone(),
        FieldKind::List(item) => {
            let default = item.example.clone().unwrap_or_default();
            value.as_array().into_iter().flatten().map(|value| resolve(item, &default, value)).collect()
        }
        _ => value.clone(),
    }
}

fn bring_near(field: &Field, value: &mut Value) {
    match (&field.kind, value) {
        (FieldKind::List(item), Value::Array(items)) => items.iter_mut().for_each(|it| bring_near(item, it)),
        (_, Value::Array(items)) => items.iter_mut().for_each(|it| bring_near(field, it)),
        (_, Value::Object(members)) => {
            for (key, value) in members {
                field.member(key).into_iter().for_each(|member| bring_near(member, value));
            }
        }
        (kind, value) => {
            let Some(number) = value.as_f64() else { return };
            let near = number.clamp(field.min.unwrap_or(f64::MIN), field.max.unwrap_or(f64::MAX));
            if matches!(kind, FieldKind::Integer) {
                *value = json!(near.round() as i64);
            } else if near != number {
                *value = json!(near);
            }
        }
    }
}

fn untag(value: &mut Value) {
    let target =
        [Reference::Object, Reference::Asset].into_iter().find_map(|kind| value.get(kind.tag()).cloned());
    match (target, value) {
        (Some(target), value) => *value = target,
        (None, Value::Array(items)) => items.iter_mut().for_each(untag),
        (None, Value::Object(members)) => members.values_mut().for_each(untag),
        _ => {}
    }
}

fn tag(field: &Field, value: &mut Value) {
    match (&field.kind, value) {
        (FieldKind::Reference(kind), value) if value.as_str().is_some_and(|it| !it.is_empty()) => {
            *value = json!({ kind.tag(): value })
        }
        (FieldKind::List(item), Value::Array(items)) => items.iter_mut().for_each(|value| tag(item, value)),
        (_, Value::Object(members)) => {
            for (key, value) in members {
                field.member(key).into_iter().for_each(|member| tag(member, value));
            }
        }
        _ => {}
    }
}

/// The description and the default of one declaration.
fn describe(name: &str, declaration: &Data) -> std::result::Result<(Field, Value), String> {
    let (kind, first, second) = match (declaration.get(KIND), declaration) {
        (Data::Text(kind), _) => (kind.as_str(), declaration.get("first"), declaration.get("second")),
        (_, Data::Number(_)) => ("number", declaration, &Data::Nil),
        (_, Data::Bool(_)) => ("boolean", declaration, &Data::Nil),
        (_, Data::Text(_)) => ("text", declaration, &Data::Nil),
        (_, Data::Vector(_)) => ("vector", declaration, &Data::Nil),
        (_, Data::Table(_)) => ("group", declaration, &Data::Nil),
        (_, Data::List(items)) if items.is_empty() => ("group", declaration, &Data::Nil),
        _ => return Err(format!("the field {name} is of no known kind: declare a list as field.list(item)")),
    };
    let in_field = |error: String| format!("the field {name}: {error}");
    let (first, options) =
        if matches!(kind, "object" | "asset") { (&Data::Nil, first) } else { (first, second) };
    let given = Arguments(vec![first.clone(), options.clone()]);
    let options = given.options(1, &["doc", "unit", "min", "max"]).map_err(in_field)?;
    let text = |index| {
        options.optional(index, Arguments::text).map(|it| it.unwrap_or_default().to_owned()).map_err(in_field)
    };
    let bound =
        |index| options.optional(index, Arguments::number).map(|it| it.map(f64::from)).map_err(in_field);
    let mut field = Field {
        name: name.into(),
        doc: text(0)?,
        unit: text(1)?,
        nullable: false,
        required: false,
        min: bound(2)?,
        max: bound(3)?,
        default: Value::Null,
        example: None,
        when: Default::default(),
        suffixes: Vec::new(),
        outside: false,
        kind: FieldKind::Any,
    };
    if field.min.zip(field.max).is_some_and(|(min, max)| min > max) {
        return Err(in_field("its min is above its max".into()));
    }
    let mut default = first.to_field(&field);
    field.kind = match kind {
        "number" => FieldKind::Number,
        "integer" => FieldKind::Integer,
        "boolean" => FieldKind::Bool,
        "text" => FieldKind::Text,
        "vector" => FieldKind::Vector(3),
        "color" => {
            (field.min, field.max) = (Some(0.0), Some(1.0));
            default.as_array_mut().filter(|it| it.len() == 3).into_iter().for_each(|it| it.push(1.into()));
            FieldKind::Color
        }
        "choice" => {
            let names: Vec<String> = serde_json::from_value(default).unwrap_or_default();
            default = json!(names.first().ok_or_else(|| in_field("it needs a list of names".into()))?);
            FieldKind::Choice(names.into_iter().map(|name| Choice { name, doc: String::new() }).collect())
        }
        "list" => {
            let (item, example) = describe(name, first)?;
            default = json!([]);
            FieldKind::List(Box::new(Field { example: Some(example).filter(|it| !it.is_null()), ..item }))
        }
        "group" => {
            let mut members = Vec::new();
            for (key, value) in if let Data::Table(members) = first { &members[..] } else { &[] } {
                let Data::Text(key) = key else { return Err(in_field("its members need names".into())) };
                members.push(describe(key, value)?);
            }
            members.sort_by(|a, b| a.0.name.cmp(&b.0.name));
            default = members.iter().map(|(field, default)| (field.name.clone(), default.clone())).collect();
            FieldKind::Struct(members.into_iter().map(|(field, _)| field).collect())
        }
        _ => {
            field.unit =
                if kind == "component" { given.text(0).map_err(in_field)?.into() } else { String::new() };
            if kind == "component" && diorama_components::registry().named(&field.unit).is_none() {
                return Err(in_field(format!("there is no component \"{}\"", field.unit)));
            }
            (field.nullable, default) = (true, Value::Null);
            FieldKind::Reference(if kind == "asset" { Reference::Asset } else { Reference::Object })
        }
    };
    Field { required: true, ..field.clone() }.check(&format!("the default of {name}"), &default)?;
    Ok((field, default))
}
