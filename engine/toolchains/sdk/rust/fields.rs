//! What the inspector can show.

use crate::{Component, FromValue, Object, ToValue, Value, Vec3, table};

/// Red, green, blue and alpha, in sRGB from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Color(pub [f32; 4]);

/// The path of one of the project's files, which follows it when it is moved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Asset(pub String);

/// A type that a `#[field]` can have. `#[derive(Group)]` and `#[derive(Choice)]` make more.
pub trait Field: ToValue + FromValue {
    /// Its value where no default is given.
    fn initial() -> Self;

    /// A table of its kind, and of what that kind needs.
    fn declare(&self) -> Value;
}

/// The members of a struct, by name. The derives write this.
pub trait Members {
    fn initial() -> Self;

    fn declare(&self) -> Value;

    fn read(&self) -> Value;

    /// Passes over unknown names, and values of the wrong type.
    fn write(&mut self, values: &Value);
}

macro_rules! fields {
    ($($kind:literal: $($type:ty),*;)*) => {$($(
        impl Field for $type {
            fn initial() -> Self {
                Self::default()
            }

            fn declare(&self) -> Value {
                table! { "kind" => $kind, "value" => self }
            }
        }
    )*)*};
}
fields! {
    "number": f32, f64;
    "integer": i8, i16, i32, i64, isize, u8, u16, u32, u64, usize;
    "boolean": bool;
    "text": String;
    "vector": Vec3;
    "color": Color;
    "object": Option<Object>;
    "component": Option<Component>;
    "asset": Option<Asset>;
}

impl<T: Field> Field for Vec<T> {
    fn initial() -> Self {
        Vec::new()
    }

    fn declare(&self) -> Value {
        table! { "kind" => "list", "value" => T::initial().declare() }
    }
}

impl Default for Color {
    fn default() -> Color {
        Color([1.0; 4])
    }
}

impl ToValue for Color {
    fn to_value(&self) -> Value {
        self.0.to_value()
    }
}

impl FromValue for Color {
    fn from_value(value: &Value) -> Option<Color> {
        FromValue::from_value(value).map(Color)
    }
}

impl ToValue for Asset {
    fn to_value(&self) -> Value {
        self.0.to_value()
    }
}

impl FromValue for Asset {
    fn from_value(value: &Value) -> Option<Asset> {
        String::from_value(value).map(Asset)
    }
}
