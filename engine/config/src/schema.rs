use diorama_scene::{Field, FieldKind, json};
use schemars::JsonSchema;
use serde::{Serialize, de::DeserializeOwned};

pub(crate) const SCHEMA_KEY: &str = "$schema";
pub(crate) const VERSION_KEY: &str = "version";

/// A struct of settings. If it has a field called `version`, that field's default is the newest format read.
pub trait Config: Default + Serialize + DeserializeOwned + JsonSchema {}

impl<T: Default + Serialize + DeserializeOwned + JsonSchema> Config for T {}

/// The description of every setting, from which a form can be made.
pub fn shape<T: JsonSchema>() -> Field {
    Field::of::<T>("")
}

/// The JSON Schema that a file's `$schema` points text editors to.
pub fn schema_text<T: JsonSchema>() -> String {
    let mut schema = schemars::schema_for!(T);
    // Editors built on the VS Code JSON service underline both unless told otherwise.
    schema.insert("allowComments".into(), true.into());
    schema.insert("allowTrailingCommas".into(), true.into());
    json::to_text(&schema)
}

/// Whether its members are settings of their own, each of which can be right or wrong.
pub(crate) fn is_group(field: &Field) -> bool {
    match &field.kind {
        FieldKind::Map(_) => true,
        FieldKind::Struct(fields) => fields.iter().all(|field| !field.required),
        _ => false,
    }
}
