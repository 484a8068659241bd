//! Plain values, and their encoding, which `diorama.h` gives.

use std::{collections::BTreeMap, ops::Index};

use crate::{Component, Object, Vec3, vec3};

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    #[default]
    Nil,
    Bool(bool),
    Number(f64),
    Text(String),
    Vector(Vec3),
    Object(Object),
    Component(Component),
    List(Vec<Value>),
    Table(Vec<(Value, Value)>),
}

pub trait ToValue {
    fn to_value(&self) -> Value;
}

pub trait FromValue: Sized {
    /// `None` for a value of another type.
    fn from_value(value: &Value) -> Option<Self>;
}

impl Value {
    pub fn is_nil(&self) -> bool {
        *self == Value::Nil
    }

    /// Panics for a value of another type. Ask for an `Option` where it may be nil.
    #[track_caller]
    pub fn to<T: FromValue>(&self) -> T {
        match T::from_value(self) {
            Some(value) => value,
            None => panic!("{self:?} is not of the type {}", std::any::type_name::<T>()),
        }
    }

    pub(crate) fn write(&self, out: &mut Vec<u8>) {
        match self {
            Value::Nil => out.push(0),
            Value::Bool(flag) => out.push(1 + u8::from(*flag)),
            Value::Number(number) => put(out, 3, &number.to_le_bytes()),
            Value::Text(text) => {
                write_size(out, 4, text.len());
                out.extend(text.as_bytes());
            }
            Value::Vector(it) => put(out, 5, [it.x, it.y, it.z].map(f32::to_le_bytes).as_flattened()),
            Value::Object(object) => put(out, 6, &object.0.to_le_bytes()),
            Value::Component(Component { object, name }) => {
                put(out, 7, &object.0.to_le_bytes());
                out.extend((name.len() as u32).to_le_bytes());
                out.extend(name.as_bytes());
            }
            Value::List(items) => {
                write_size(out, 8, items.len());
                items.iter().for_each(|item| item.write(out));
            }
            Value::Table(members) => {
                write_size(out, 9, members.len());
                members.iter().flat_map(|(key, value)| [key, value]).for_each(|part| part.write(out));
            }
        }
    }

    /// No bytes are nil.
    pub(crate) fn decode(mut bytes: &[u8]) -> Value {
        read(&mut bytes).unwrap_or_default()
    }
}

fn put(out: &mut Vec<u8>, tag: u8, bytes: &[u8]) {
    out.push(tag);
    out.extend_from_slice(bytes);
}

pub(crate) fn write_size(out: &mut Vec<u8>, tag: u8, size: usize) {
    put(out, tag, &(size as u32).to_le_bytes());
}

fn take<const N: usize>(rest: &mut &[u8]) -> Option<[u8; N]> {
    let (bytes, after) = rest.split_first_chunk()?;
    *rest = after;
    Some(*bytes)
}

fn read(rest: &mut &[u8]) -> Option<Value> {
    let size = |rest: &mut &[u8]| take(rest).map(|bytes| u32::from_le_bytes(bytes) as usize);
    let float = |rest: &mut &[u8]| take(rest).map(f32::from_le_bytes);
    let object = |rest: &mut &[u8]| take(rest).map(|bytes| Object(u64::from_le_bytes(bytes)));
    let text = |rest: &mut &[u8]| {
        let size = size(rest)?;
        let (text, after) = rest.split_at_checked(size)?;
        *rest = after;
        Some(String::from_utf8_lossy(text).into_owned())
    };
    Some(match take(rest)? {
        [tag @ (1 | 2)] => Value::Bool(tag == 2),
        [3] => Value::Number(f64::from_le_bytes(take(rest)?)),
        [4] => Value::Text(text(rest)?),
        [5] => Value::Vector(vec3(float(rest)?, float(rest)?, float(rest)?)),
        [6] => Value::Object(object(rest)?),
        [7] => Value::Component(Component { object: object(rest)?, name: text(rest)? }),
        [8] => Value::List((0..size(rest)?).map(|_| read(rest)).collect::<Option<_>>()?),
        [9] => Value::Table((0..size(rest)?).map(|_| read(rest).zip(read(rest))).collect::<Option<_>>()?),
        _ => Value::Nil,
    })
}

/// A table's member; nil for anything else.
impl Index<&str> for Value {
    type Output = Value;

    fn index(&self, wanted: &str) -> &Value {
        let Value::Table(members) = self else { return &Value::Nil };
        let found = members.iter().find(|(key, _)| matches!(key, Value::Text(key) if key == wanted));
        found.map_or(&Value::Nil, |(_, value)| value)
    }
}

/// A list's item, from 0; nil for anything else.
impl Index<usize> for Value {
    type Output = Value;

    fn index(&self, index: usize) -> &Value {
        if let Value::List(items) = self { items.get(index).unwrap_or(&Value::Nil) } else { &Value::Nil }
    }
}

macro_rules! variants {
    ($($variant:ident: $type:ty),*) => {$(
        impl ToValue for $type {
            fn to_value(&self) -> Value {
                Value::$variant(self.clone())
            }
        }

        impl FromValue for $type {
            fn from_value(value: &Value) -> Option<Self> {
                if let Value::$variant(inner) = value { Some(inner.clone()) } else { None }
            }
        }
    )*};
}
variants!(Bool: bool, Number: f64, Text: String, Vector: Vec3, Object: Object, Component: Component);

macro_rules! numbers {
    ($($type:ty),*) => {$(
        impl ToValue for $type {
            fn to_value(&self) -> Value {
                Value::Number(*self as f64)
            }
        }

        impl FromValue for $type {
            fn from_value(value: &Value) -> Option<Self> {
                f64::from_value(value).map(|number| number as $type)
            }
        }
    )*};
}
numbers!(f32, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

impl ToValue for Value {
    fn to_value(&self) -> Value {
        self.clone()
    }
}

impl FromValue for Value {
    fn from_value(value: &Value) -> Option<Value> {
        Some(value.clone())
    }
}

/// Nil, for an argument that is left out.
impl ToValue for () {
    fn to_value(&self) -> Value {
        Value::Nil
    }
}

impl ToValue for str {
    fn to_value(&self) -> Value {
        Value::Text(self.into())
    }
}

impl<T: ToValue + ?Sized> ToValue for &T {
    fn to_value(&self) -> Value {
        T::to_value(self)
    }
}

impl<T: ToValue> ToValue for Option<T> {
    fn to_value(&self) -> Value {
        self.as_ref().map_or(Value::Nil, T::to_value)
    }
}

impl<T: FromValue> FromValue for Option<T> {
    fn from_value(value: &Value) -> Option<Self> {
        if value.is_nil() { Some(None) } else { T::from_value(value).map(Some) }
    }
}

impl<T: ToValue> ToValue for [T] {
    fn to_value(&self) -> Value {
        Value::List(self.iter().map(T::to_value).collect())
    }
}

impl<T: ToValue, const N: usize> ToValue for [T; N] {
    fn to_value(&self) -> Value {
        self[..].to_value()
    }
}

impl<T: FromValue, const N: usize> FromValue for [T; N] {
    fn from_value(value: &Value) -> Option<Self> {
        Vec::from_value(value)?.try_into().ok()
    }
}

impl<T: ToValue> ToValue for Vec<T> {
    fn to_value(&self) -> Value {
        self[..].to_value()
    }
}

impl<T: FromValue> FromValue for Vec<T> {
    fn from_value(value: &Value) -> Option<Self> {
        if let Value::List(items) = value { items.iter().map(T::from_value).collect() } else { None }
    }
}

impl<K: ToValue, V: ToValue> ToValue for BTreeMap<K, V> {
    fn to_value(&self) -> Value {
        Value::Table(self.iter().map(|(key, value)| (key.to_value(), value.to_value())).collect())
    }
}

impl<K: FromValue + Ord, V: FromValue> FromValue for BTreeMap<K, V> {
    fn from_value(value: &Value) -> Option<Self> {
        match value {
            Value::Table(members) => {
                members.iter().map(|(key, value)| K::from_value(key).zip(V::from_value(value))).collect()
            }
            // Luau has one empty table.
            Value::List(items) if items.is_empty() => Some(BTreeMap::new()),
            _ => None,
        }
    }
}
