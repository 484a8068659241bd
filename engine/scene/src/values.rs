//! Field types that mark themselves in a component's schema, so that tools can find them.

use std::borrow::Cow;

use compact_str::CompactString;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize};
use smallvec::SmallVec;

use crate::ObjectId;

/// A path relative to the project, with `/`, or a `builtin:` name.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[schemars(inline, with = "String", description = "", extend("format" = "asset"))]
pub struct AssetRef(CompactString);

impl AssetRef {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<&str> for AssetRef {
    fn from(path: &str) -> Self {
        AssetRef(path.into())
    }
}

/// Another object of the same scene.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline, with = "String", description = "", extend("format" = "object"))]
pub struct ObjectRef(pub ObjectId);

/// sRGB red, green and blue, and alpha, each from 0 to 1. On input alpha may be left out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Color(pub [f32; 4]);

impl Color {
    pub const WHITE: Color = Color([1.0; 4]);

    /// The same colour in linear light, clamped to 0..=1.
    pub fn to_linear(self) -> [f32; 4] {
        let [red, green, blue, alpha] = self.0.map(|channel| channel.clamp(0.0, 1.0));
        let decode =
            |value: f32| if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) };
        [decode(red), decode(green), decode(blue), alpha]
    }
}

impl<'de> Deserialize<'de> for Color {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match *three_or_four_numbers(deserializer)? {
            [red, green, blue, alpha] => Ok(Color([red, green, blue, alpha])),
            ref rgb => Ok(Color([rgb[0], rgb[1], rgb[2], 1.0])),
        }
    }
}

impl JsonSchema for Color {
    fn schema_name() -> Cow<'static, str> {
        "Color".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "type": "array", "format": "color", "minItems": 3, "maxItems": 4,
            "items": { "type": "number", "minimum": 0, "maximum": 1 },
        })
    }
}

pub(crate) fn three_or_four_numbers<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<SmallVec<[f32; 4]>, D::Error> {
    struct Numbers;

    impl<'de> serde::de::Visitor<'de> for Numbers {
        type Value = SmallVec<[f32; 4]>;

        fn expecting(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            formatter.write_str("three or four numbers")
        }

        fn visit_seq<A: serde::de::SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
            let mut numbers = SmallVec::new();
            while let Some(number) = items.next_element()? {
                numbers.push(number);
            }
            match numbers.len() {
                3 | 4 => Ok(numbers),
                length => Err(serde::de::Error::invalid_length(length, &self)),
            }
        }
    }

    deserializer.deserialize_seq(Numbers)
}
