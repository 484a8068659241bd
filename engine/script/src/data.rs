//! Plain values: what passes between scripts and the game, and what is saved.

use diorama_scene::{Field, FieldKind, ObjectId, Reference, degrees_from_rotation, json};
use glam::{Quat, Vec3};
use mlua::{Error, FromLua, IntoLua, Lua, Value as Luau};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{components::Proxy, machine::Shared, objects};

pub(crate) const MAX_DEPTH: usize = 24;
const MAX_VALUES: usize = 1_000_000;
/// Text counts as several values.
const BYTES_PER_VALUE: usize = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Value", into = "Value")]
pub enum Data {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    Text(String),
    Vector(Vec3),
    Object(ObjectId),
    Component(ObjectId, String),
    List(Vec<Data>),
    Table(Vec<(Data, Data)>),
}

impl Data {
    pub fn table<const N: usize>(members: [(&str, Data); N]) -> Data {
        Data::Table(members.into_iter().map(|(key, value)| (Data::Text(key.into()), value)).collect())
    }

    /// A table's member; nil for anything else.
    pub fn get(&self, wanted: &str) -> &Data {
        let Data::Table(members) = self else { return &Data::Nil };
        let found = members.iter().find(|(key, _)| matches!(key, Data::Text(key) if key == wanted));
        found.map_or(&Data::Nil, |(_, value)| value)
    }

    pub fn kind(&self) -> &'static str {
        match self {
            Data::Nil => "nil",
            Data::Bool(_) => "a boolean",
            Data::Number(number) if !number.is_finite() => "NaN or infinity",
            Data::Number(_) => "a number",
            Data::Text(_) => "text",
            Data::Vector(vector) if !vector.is_finite() => "a vector with NaN or infinity",
            Data::Vector(_) => "a vector",
            Data::Object(_) => "an object",
            Data::Component(..) => "a component",
            Data::List(_) | Data::Table(_) => "a table",
        }
    }

    /// How a script sees the value of a field. A rotation is in degrees, as the inspector shows it.
    pub(crate) fn of_field(field: &Field, value: &Value) -> Data {
        let parsed = match (&field.kind, value) {
            (FieldKind::Vector(3), _) => Vec3::deserialize(value).ok().map(Data::Vector),
            (FieldKind::Rotation, _) => {
                Quat::deserialize(value).ok().map(degrees_from_rotation).map(Data::Vector)
            }
            (FieldKind::Reference(Reference::Object), Value::String(id)) => {
                id.parse().ok().map(|id| match crate::fields::component_of(field) {
                    Some(component) => Data::Component(id, component.into()),
                    None => Data::Object(id),
                })
            }
            (FieldKind::Reference(_), Value::String(path)) if path.is_empty() => None,
            (FieldKind::List(item), Value::Array(items)) => {
                let items = items.iter().map(|value| Data::of_field(item, value));
                Some(Data::List(items.filter(|it| *it != Data::Nil).collect()))
            }
            (FieldKind::Struct(_) | FieldKind::Map(_), Value::Object(members)) => Some(Data::Table(
                (members.iter())
                    .filter_map(|(key, value)| {
                        Some((Data::Text(key.clone()), Data::of_field(field.member(key)?, value)))
                    })
                    .collect(),
            )),
            _ => Some(value.clone().into()),
        };
        parsed.unwrap_or_default()
    }

    /// The value as a field of that description holds it. It has yet to be checked.
    pub(crate) fn to_field(&self, field: &Field) -> Value {
        match (self, &field.kind) {
            (Data::Vector(vector), _) => json::to_value(vector),
            (Data::Object(id) | Data::Component(id, _), FieldKind::Reference(Reference::Object)) => json!(id),
            (Data::List(items), FieldKind::Struct(_) | FieldKind::Map(_)) if items.is_empty() => json!({}),
            (Data::List(items), FieldKind::List(item)) => items.iter().map(|it| it.to_field(item)).collect(),
            (Data::Table(members), FieldKind::Struct(_) | FieldKind::Map(_)) => {
                let member = |(key, value): &(Data, Data)| {
                    let key = if let Data::Text(key) = key {
                        key.clone()
                    } else {
                        Value::from(key.clone()).to_string()
                    };
                    let value =
                        field.member(&key).map_or_else(|| value.clone().into(), |it| value.to_field(it));
                    (key, value)
                };
                members.iter().map(member).collect()
            }
            _ => self.clone().into(),
        }
    }

    fn read(value: Luau, depth: usize, room: &mut usize) -> mlua::Result<Data> {
        let size = 1 + value.as_string().map_or(0, |text| text.as_bytes().len() / BYTES_PER_VALUE);
        *room = room.checked_sub(size).ok_or_else(|| Error::runtime("the value is too large to copy"))?;
        Ok(match value {
            Luau::Nil => Data::Nil,
            Luau::Boolean(flag) => Data::Bool(flag),
            Luau::Integer(number) => Data::Number(number as f64),
            Luau::Number(number) => Data::Number(number),
            Luau::String(text) => Data::Text(text.to_string_lossy()),
            Luau::Vector(vector) => Data::Vector(Vec3::new(vector.x(), vector.y(), vector.z())),
            Luau::LightUserData(object) => Data::Object(objects::id_of(object)),
            Luau::UserData(proxy) => proxy.borrow::<Proxy>()?.to_data(),
            Luau::Table(_) if depth >= MAX_DEPTH => {
                return Err(Error::runtime("the table is nested too deeply, or holds itself"));
            }
            Luau::Table(table) => {
                let mut members = Vec::new();
                for pair in table.pairs() {
                    let (key, value) = pair?;
                    members.push((Data::read(key, depth + 1, room)?, Data::read(value, depth + 1, room)?));
                }
                if members.iter().zip(1..).all(|((key, _), index)| *key == Data::Number(f64::from(index))) {
                    Data::List(members.into_iter().map(|(_, value)| value).collect())
                } else {
                    Data::Table(members)
                }
            }
            other => return Err(Error::runtime(format!("a {} is not plain data", other.type_name()))),
        })
    }
}

impl FromLua for Data {
    fn from_lua(value: Luau, lua: &Lua) -> mlua::Result<Data> {
        let mut room = MAX_VALUES;
        let data = Data::read(value, 0, &mut room)?;
        // A copy is outside the limit on memory, so it counts as work.
        if MAX_VALUES - room > 1
            && let Ok(shared) = Shared::of(lua)
        {
            shared.charge((MAX_VALUES - room) as u64);
        }
        Ok(data)
    }
}

impl IntoLua for Data {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Luau> {
        Ok(match self {
            Data::Nil => Luau::Nil,
            Data::Bool(flag) => Luau::Boolean(flag),
            Data::Number(number) => Luau::Number(number),
            Data::Text(text) => Luau::String(lua.create_string(text)?),
            Data::Vector(vector) => Luau::Vector(mlua::Vector::new(vector.x, vector.y, vector.z)),
            Data::Object(id) => objects::object(id),
            Data::Component(object, component) => Proxy { object, component }.into_lua(lua)?,
            Data::List(items) => Luau::Table(lua.create_sequence_from(items)?),
            Data::Table(members) => Luau::Table(lua.create_table_from(members)?),
        })
    }
}

/// What JSON lacks is an object with one key that starts with `$`.
impl From<Data> for Value {
    fn from(data: Data) -> Value {
        let is_plain = |key: &Data| matches!(key, Data::Text(key) if !key.starts_with('$'));
        match data {
            Data::Nil => Value::Null,
            Data::Bool(flag) => flag.into(),
            Data::Number(number) if !number.is_finite() => json!({ "$number": number.to_string() }),
            Data::Number(number) if number.fract() == 0.0 && number.abs() < 1e15 => (number as i64).into(),
            Data::Number(number) => number.into(),
            Data::Text(text) => text.into(),
            Data::Vector(vector) => json!({ "$vector": json::to_value(&vector) }),
            Data::Object(id) => json!({ Reference::Object.tag(): id }),
            Data::Component(id, component) => json!({ "$component": [id, component] }),
            Data::List(items) => items.into_iter().map(Value::from).collect(),
            Data::Table(members) if members.iter().all(|(key, _)| is_plain(key)) => {
                let named = members.into_iter().filter_map(|member| match member {
                    (Data::Text(key), value) => Some((key, Value::from(value))),
                    _ => None,
                });
                let mut members: json::Object = named.collect();
                members.sort_keys();
                members.into()
            }
            Data::Table(members) => json!({ "$pairs": members }),
        }
    }
}

impl From<Value> for Data {
    fn from(value: Value) -> Data {
        match value {
            Value::Null => Data::Nil,
            Value::Bool(flag) => Data::Bool(flag),
            Value::Number(number) => number.as_f64().map_or(Data::Nil, Data::Number),
            Value::String(text) => Data::Text(text),
            Value::Array(items) => Data::List(items.into_iter().map(Data::from).collect()),
            Value::Object(members) => tagged(&members).unwrap_or_else(|| {
                Data::Table(members.into_iter().map(|(key, value)| (Data::Text(key), value.into())).collect())
            }),
        }
    }
}

fn tagged(members: &json::Object) -> Option<Data> {
    let (tag, value) = members.iter().next().filter(|_| members.len() == 1)?;
    match tag.as_str() {
        "$number" => value.as_str()?.parse().ok().map(Data::Number),
        "$vector" => Vec3::deserialize(value).ok().map(Data::Vector),
        "$object" => ObjectId::deserialize(value).ok().map(Data::Object),
        "$asset" => Some(Data::Text(value.as_str()?.into())),
        "$component" => Deserialize::deserialize(value).ok().map(|(id, name)| Data::Component(id, name)),
        "$pairs" => Deserialize::deserialize(value).ok().map(Data::Table),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_value_comes_back_from_json() {
        let id = ObjectId::from_bits(77);
        let keyed = Data::Table(vec![(Data::Object(id), Data::Number(f64::INFINITY))]);
        let parts = vec![Data::Vector(Vec3::splat(0.1)), Data::Component(id, "Light".into()), keyed];
        let data = Data::table([("$object", Data::Text("a".into())), ("parts", Data::List(parts))]);
        assert_eq!(serde_json::from_str::<Data>(&serde_json::to_string(&data).unwrap()).unwrap(), data);
    }
}
