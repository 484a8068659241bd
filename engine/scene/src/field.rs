//! Descriptions of fields, read from a type's JSON Schema. Inspectors, validation, command-line flags and
//! the search for references all work from these.

use schemars::{JsonSchema, generate::SchemaSettings};
use serde_json::{Map, Value};

#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub doc: String,
    pub unit: String,
    /// Whether null is one of its values.
    pub nullable: bool,
    /// Whether it has to be given.
    pub required: bool,
    /// Bounds of a number, or of each number of a vector.
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// What it is when it is left out; null if that is not said.
    pub default: Value,
    /// For a nullable field, a value to start from when it is turned on.
    pub example: Option<Value>,
    /// A form shows it only while each of these fields beside it has one of the listed values.
    pub when: Map<String, Value>,
    /// For a reference to an asset, how the names of the files that suit it end. Empty if that is not said.
    pub suffixes: Vec<String>,
    /// Whether it names files anywhere on the computer, relative to the working directory.
    pub outside: bool,
    pub kind: FieldKind,
}

#[derive(Clone, Debug)]
pub enum FieldKind {
    Bool,
    Integer,
    Number,
    Text,
    Choice(Vec<Choice>),
    Vector(usize),
    Rotation,
    Color,
    Reference(Reference),
    List(Box<Field>),
    Map(Box<Field>),
    Struct(Vec<Field>),
    Any,
}

#[derive(Clone, Debug)]
pub struct Choice {
    pub name: String,
    pub doc: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reference {
    Asset,
    Object,
}

impl Reference {
    /// In a value that has no description, such as a script's field, a reference is an object with this one key.
    pub fn tag(self) -> &'static str {
        match self {
            Reference::Asset => "$asset",
            Reference::Object => "$object",
        }
    }
}

impl Field {
    /// With no description and no bounds.
    pub fn new(name: &str, kind: FieldKind) -> Field {
        Field { kind, ..Field::from_schema(name, &Value::Null) }
    }

    /// Whether it has any effect, given the struct that it is in.
    pub fn applies_in(&self, parent: &Value) -> bool {
        self.when.iter().all(|(key, values)| values.as_array().is_some_and(|it| it.contains(&parent[key])))
    }

    pub fn of<T: JsonSchema>(name: &str) -> Field {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        Field::from_schema(name, settings.into_generator().into_root_schema_for::<T>().as_value())
    }

    fn from_schema(name: &str, schema: &Value) -> Field {
        // A nullable enum is "any of" the enum and null; other nullable types list null among their types.
        let optional = match schema["anyOf"].as_array().map(Vec::as_slice) {
            Some([inner, null]) if null["type"] == "null" => Some(inner),
            _ => None,
        };
        let inner = optional.unwrap_or(schema);
        let types: Vec<&str> = match &inner["type"] {
            Value::Array(types) => types.iter().filter_map(Value::as_str).collect(),
            single => single.as_str().into_iter().collect(),
        };
        let suffixes: Vec<_> = schema["suffixes"].as_array().into_iter().flatten().map(prose).collect();
        let mut kind = FieldKind::from_schema(inner, types.first().copied());
        if let FieldKind::List(entry) | FieldKind::Map(entry) = &mut kind {
            entry.suffixes.extend(suffixes.iter().cloned());
        }
        let bounded = if inner["items"].is_object() { &inner["items"] } else { inner };
        Field {
            name: name.to_owned(),
            doc: prose(&schema["description"]),
            unit: prose(&schema["unit"]),
            nullable: optional.is_some() || types.contains(&"null"),
            required: false,
            min: bounded["minimum"].as_f64(),
            max: bounded["maximum"].as_f64(),
            default: schema["default"].clone(),
            example: schema["examples"].get(0).cloned(),
            when: schema["when"].as_object().cloned().unwrap_or_default(),
            suffixes,
            outside: schema["outside"] == true,
            kind,
        }
    }

    /// The fields of a struct; none for any other kind.
    pub fn fields(&self) -> &[Field] {
        if let FieldKind::Struct(fields) = &self.kind { fields } else { &[] }
    }

    /// The description of the struct's field or the map's entry called `key`.
    pub fn member(&self, key: &str) -> Option<&Field> {
        match &self.kind {
            FieldKind::Map(entry) => Some(entry),
            _ => self.fields().iter().find(|field| field.name == key),
        }
    }

    /// Checks the names, types and ranges in `value`. Members may be left out or null. The error starts with
    /// `path` and the way from there to the fault.
    pub fn check(&self, path: &str, value: &Value) -> Result<(), String> {
        let numbers = |lengths: &[usize]| value.as_array().filter(|items| lengths.contains(&items.len()));
        let fits = match (&self.kind, value) {
            (FieldKind::Any, _) => true,
            (_, Value::Null) => !self.required || self.nullable,
            (FieldKind::Bool, value) => value.is_boolean(),
            (FieldKind::Integer, value) => (value.is_i64() || value.is_u64()) && self.in_range(value),
            (FieldKind::Number, value) => self.in_range(value),
            (FieldKind::Text | FieldKind::Reference(_), value) => value.is_string(),
            (FieldKind::Choice(choices), value) => choices.iter().any(|choice| *value == choice.name),
            (FieldKind::Vector(length), _) => self.all_in_range(numbers(&[*length])),
            (FieldKind::Rotation | FieldKind::Color, _) => self.all_in_range(numbers(&[3, 4])),
            (FieldKind::List(item), Value::Array(items)) => {
                return items.iter().try_for_each(|value| item.check(path, value));
            }
            (FieldKind::Map(_) | FieldKind::Struct(_), Value::Object(members)) => {
                return self.check_members(path, members);
            }
            _ => false,
        };
        if fits {
            Ok(())
        } else {
            Err(format!("{path} must be {}, not {}", self.expectation(), brief(value)))
        }
    }

    /// Turns `2.0` into `2` wherever a whole number is wanted, since many programs write every number with a
    /// point. Says whether it changed anything.
    pub fn drop_points(&self, value: &mut Value) -> bool {
        let mut has_changed = false;
        match (&self.kind, &mut *value) {
            (FieldKind::Integer, Value::Number(number)) if number.is_f64() => {
                if let Some(whole) = number.as_f64().filter(|it| it.fract() == 0.0 && it.abs() < 1e15) {
                    (*number, has_changed) = ((whole as i64).into(), true);
                }
            }
            (FieldKind::List(item), Value::Array(items)) => {
                items.iter_mut().for_each(|value| has_changed |= item.drop_points(value));
            }
            (_, Value::Object(members)) => {
                for (key, value) in members {
                    has_changed |= self.member(key).is_some_and(|member| member.drop_points(value));
                }
            }
            _ => {}
        }
        has_changed
    }

    fn check_members(&self, path: &str, members: &Map<String, Value>) -> Result<(), String> {
        for (key, value) in members {
            let Some(member) = self.member(key) else {
                let hint = suggest(key, self.fields().iter().map(|field| field.name.as_str()));
                return Err(format!("{path} has no field \"{key}\"{hint}"));
            };
            member.check(&format!("{path}.{key}"), value)?;
        }
        match self.fields().iter().find(|field| field.required && !members.contains_key(&field.name)) {
            Some(missing) => Err(format!("{path} needs \"{}\"", missing.name)),
            None => Ok(()),
        }
    }

    fn in_range(&self, value: &Value) -> bool {
        // Compared in single precision, which is how both the bounds and the values are declared.
        value.as_f64().map(|number| number as f32).is_some_and(|number| {
            number.is_finite()
                && self.min.is_none_or(|min| number >= min as f32)
                && self.max.is_none_or(|max| number <= max as f32)
        })
    }

    fn all_in_range(&self, items: Option<&Vec<Value>>) -> bool {
        items.is_some_and(|items| items.iter().all(|item| self.in_range(item)))
    }

    /// What values it takes, as words: "a number from 0 to 1".
    pub fn expectation(&self) -> String {
        let range = match (self.min.map(|min| min as f32), self.max.map(|max| max as f32)) {
            (Some(min), Some(max)) => format!(" from {min} to {max}"),
            (Some(min), None) => format!(" of at least {min}"),
            (None, Some(max)) => format!(" of at most {max}"),
            (None, None) => String::new(),
        };
        match &self.kind {
            FieldKind::Bool => "true or false".into(),
            FieldKind::Integer => format!("a whole number{range}"),
            FieldKind::Number => format!("a finite number{range}"),
            FieldKind::Text => "text".into(),
            FieldKind::Choice(choices) => {
                format!(
                    "one of {}",
                    choices.iter().map(|choice| &*choice.name).collect::<Vec<_>>().join(", ")
                )
            }
            FieldKind::Vector(length) => format!("{length} finite numbers{range}"),
            FieldKind::Rotation => "a quaternion or 3 angles in degrees".into(),
            FieldKind::Color => format!("red, green, blue and optionally alpha,{range}"),
            FieldKind::Reference(Reference::Asset) => "an asset's path".into(),
            FieldKind::Reference(Reference::Object) => "an object".into(),
            FieldKind::List(item) => format!("a list, each {}", item.expectation()),
            FieldKind::Map(_) | FieldKind::Struct(_) | FieldKind::Any => "a JSON object".into(),
        }
    }

    /// Whether a value of this field can hold a reference of that kind.
    pub fn holds(&self, reference: Reference) -> bool {
        match &self.kind {
            FieldKind::Reference(kind) => *kind == reference,
            FieldKind::Any => true,
            FieldKind::List(inner) | FieldKind::Map(inner) => inner.holds(reference),
            _ => self.fields().iter().any(|field| field.holds(reference)),
        }
    }

    /// Calls `visit` on each reference of that kind in `value`, which it may rewrite.
    pub fn visit_references(
        &self,
        value: &mut Value,
        reference: Reference,
        visit: &mut dyn FnMut(&mut String),
    ) {
        match (&self.kind, value) {
            (FieldKind::Reference(kind), Value::String(target)) if *kind == reference => visit(target),
            (FieldKind::Any, Value::Array(items)) => {
                items.iter_mut().for_each(|value| self.visit_references(value, reference, visit));
            }
            (FieldKind::Any, Value::Object(members)) => {
                for (key, value) in members {
                    match value {
                        Value::String(target) if key == reference.tag() => visit(target),
                        value => self.visit_references(value, reference, visit),
                    }
                }
            }
            (FieldKind::List(item), Value::Array(items)) => {
                items.iter_mut().for_each(|value| item.visit_references(value, reference, visit));
            }
            (_, Value::Object(members)) => {
                for (key, value) in members {
                    if let Some(member) = self.member(key) {
                        member.visit_references(value, reference, visit);
                    }
                }
            }
            _ => {}
        }
    }

    /// Takes out of `value` the members that this description lacks, and returns them in the same shape.
    pub fn take_unknown(&self, value: &mut Value) -> Map<String, Value> {
        let mut unknown = Map::new();
        if let (FieldKind::Struct(_) | FieldKind::Map(_), Value::Object(members)) = (&self.kind, value) {
            members.retain(|key, value| {
                let Some(member) = self.member(key) else {
                    unknown.insert(key.clone(), value.take());
                    return false;
                };
                let inner = member.take_unknown(value);
                if !inner.is_empty() {
                    unknown.insert(key.clone(), inner.into());
                }
                true
            });
        }
        unknown
    }
}

impl FieldKind {
    fn from_schema(schema: &Value, json_type: Option<&str>) -> FieldKind {
        let nested = |schema: &Value| Box::new(Field::from_schema("", schema));
        if let Some(variants) = schema["oneOf"].as_array().or(schema["enum"].as_array()) {
            let choice = |variant: &Value| {
                let name = variant.as_str().or(variant["const"].as_str())?;
                Some(Choice { name: name.to_owned(), doc: prose(&variant["description"]) })
            };
            // Variants without docs are gathered in a list of their own.
            let variants = variants
                .iter()
                .flat_map(|it| it["enum"].as_array().map_or(std::slice::from_ref(it), Vec::as_slice));
            let choices: Option<_> = variants.filter(|variant| !variant.is_null()).map(choice).collect();
            return choices.map_or(FieldKind::Any, FieldKind::Choice);
        }
        match (schema["format"].as_str(), json_type) {
            (Some("asset"), _) => FieldKind::Reference(Reference::Asset),
            (Some("object"), _) => FieldKind::Reference(Reference::Object),
            (Some("color"), _) => FieldKind::Color,
            (Some("rotation"), _) => FieldKind::Rotation,
            (_, Some("boolean")) => FieldKind::Bool,
            (_, Some("integer")) => FieldKind::Integer,
            (_, Some("number")) => FieldKind::Number,
            (_, Some("string")) => FieldKind::Text,
            (_, Some("array")) => match schema["maxItems"].as_u64() {
                Some(length) if schema["items"]["type"] == "number" => FieldKind::Vector(length as usize),
                _ => FieldKind::List(nested(&schema["items"])),
            },
            (_, Some("object"))
                if schema["properties"].is_null() && schema["additionalProperties"] != false =>
            {
                FieldKind::Map(nested(&schema["additionalProperties"]))
            }
            (_, Some("object")) => {
                let is_required = |name: &str| {
                    schema["required"].as_array().is_some_and(|names| names.iter().any(|it| it == name))
                };
                let properties = schema["properties"].as_object().into_iter().flatten();
                FieldKind::Struct(
                    properties
                        .map(|(name, schema)| Field {
                            required: is_required(name),
                            ..Field::from_schema(name, schema)
                        })
                        .collect(),
                )
            }
            _ => FieldKind::Any,
        }
    }
}

fn prose(text: &Value) -> String {
    text.as_str().unwrap_or_default().replace('\n', " ")
}

fn brief(value: &Value) -> String {
    let text = value.to_string();
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// The end of a message about a misspelt name: the nearest of `known`, else all of them if they are few.
pub fn suggest<'a>(wrong: &str, known: impl Iterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.collect();
    let wrong: String = wrong.to_lowercase().chars().take(64).collect();
    let likeness = |name: &str| strsim::jaro(&wrong, &name.to_lowercase());
    match known.iter().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) > 0.8 => format!("; did you mean \"{nearest}\"?"),
        Some(_) if known.len() <= 12 => format!("; there are {}", known.join(", ")),
        _ => String::new(),
    }
}
