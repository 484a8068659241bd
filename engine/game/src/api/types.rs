//! Type definitions, which give code editors completion for all that scripts can use.

use std::collections::BTreeMap;

use diorama_scene::{Field, FieldKind, Reference};
use diorama_script::{LIBRARY_TYPES, OBJECT_TYPES};

use super::FUNCTIONS;

const RECORDS: &str = "\
type Hit = { object: Object, point: vector, normal: vector, distance: number }
type Filter = { ignore: Object?, layers: { string }?, triggers: boolean? }
type ScreenOptions = { layer: Object?, y_down: boolean? }
type ActionDetails = { source: Object?, target: Object?, amount: number? }
type TurnStatus = { state: string, round: number, turn: number, side: string?, entity: Object?, winner: string? }
type TurnEntry = { round: number, kind: string, depth: number, text: string }
type SoundOptions = { volume: number?, pitch: number?, range: number?, bus: string?, position: vector? }
";

/// The text of a `.d.luau` file.
pub fn type_definitions() -> String {
    let (mut components, mut members) = (String::new(), String::from(OBJECT_TYPES));
    for kind in diorama_components::registry().types() {
        let name = kind.info.name;
        components += &format!("type {name} = {}\n", type_of(&kind.shape));
        members += &format!("\t{name}: {name}{}\n", if name == "Transform" { "" } else { "?" });
    }
    let mut libraries: BTreeMap<&str, String> = BTreeMap::new();
    for function in FUNCTIONS.iter() {
        match function.name.split_once('.').unwrap_or_default() {
            ("Object", name) => {
                let (parameters, result) = function.signature[1..].split_once(") -> ").unwrap_or_default();
                let comma = if parameters.is_empty() { "" } else { ", " };
                members += &format!("\tfunction {name}(self{comma}{parameters}): {result}\n");
            }
            (library, name) => {
                *libraries.entry(library).or_default() += &format!("\t{name}: {},\n", function.signature)
            }
        }
    }
    let libraries: String =
        libraries.iter().map(|(name, members)| format!("\ndeclare {name}: {{\n{members}}}\n")).collect();
    format!(
        "-- Written by Diorama. Changes are lost.\n\n{components}\ndeclare extern type Object with\n{members}end\n\n{RECORDS}{LIBRARY_TYPES}{libraries}"
    )
}

fn type_of(field: &Field) -> String {
    let own = match &field.kind {
        FieldKind::Bool => "boolean".into(),
        FieldKind::Integer | FieldKind::Number => "number".into(),
        FieldKind::Text | FieldKind::Reference(Reference::Asset) => "string".into(),
        FieldKind::Choice(choices) => format!(
            "({})",
            choices.iter().map(|it| format!("\"{}\"", it.name)).collect::<Vec<_>>().join(" | ")
        ),
        FieldKind::Vector(3) | FieldKind::Rotation => "vector".into(),
        FieldKind::Vector(_) | FieldKind::Color => "{ number }".into(),
        FieldKind::Reference(Reference::Object) => "Object".into(),
        FieldKind::List(item) => format!("{{ {} }}", type_of(item)),
        FieldKind::Map(item) => format!("{{ [string]: {} }}", type_of(item)),
        FieldKind::Struct(fields) => {
            format!(
                "{{ {} }}",
                fields
                    .iter()
                    .map(|it| format!("{}: {}", it.name, type_of(it)))
                    .collect::<Vec<_>>()
                    .join(", ")
            )
        }
        FieldKind::Any => "any".into(),
    };
    if field.nullable { own + "?" } else { own }
}
