//! Turns the declarations of the SDKs into those that Luau's `field` library makes.

use diorama_native::Module;

use crate::{Data, Declared, fields::KIND};

/// The fields of a compiled script. This runs its constructor.
pub fn compiled_fields(module: &Module) -> Result<Declared, String> {
    Declared::read(&members(&Data::decode(&module.describe()?)?))
}

fn members(declarations: &Data) -> Data {
    let Data::Table(members) = declarations else { return Data::Nil };
    Data::Table(members.iter().map(|(name, it)| (name.clone(), declaration(it, it))).collect())
}

/// The choices or the component of a list are named on the list, which is `outer`.
fn declaration(own: &Data, outer: &Data) -> Data {
    let option = |name| [own, outer].map(|it| it.get(name)).into_iter().find(|it| **it != Data::Nil);
    let options = Data::table(["doc", "unit", "min", "max"].map(|name| (name, tidy(own.get(name)))));
    let (Data::Text(kind), value) = (own.get("kind"), own.get("value")) else { return Data::Nil };
    let (kind, first) = match (kind.as_str(), option("choices")) {
        ("list", _) => ("list", declaration(value, outer)),
        ("group", _) => ("group", members(value)),
        (kind @ ("object" | "asset"), _) => (kind, options.clone()),
        ("component", _) => ("component", option("component").cloned().unwrap_or(Data::Text(String::new()))),
        (_, Some(Data::List(names))) => {
            // The first is the default.
            let mut names = names.clone();
            names.sort_by_key(|name| name != value);
            ("choice", Data::List(names))
        }
        (kind, _) => (kind, tidy(value)),
    };
    Data::table([(KIND, Data::Text(kind.into())), ("first", first), ("second", options)])
}

/// A float of 0.1 arrives as 0.10000000149, which is not what its author wrote.
fn tidy(value: &Data) -> Data {
    match value {
        &Data::Number(number) if f64::from(number as f32) == number && number.fract() != 0.0 => {
            Data::Number((number as f32).to_string().parse().unwrap_or(number))
        }
        Data::List(items) => Data::List(items.iter().map(tidy).collect()),
        other => other.clone(),
    }
}
