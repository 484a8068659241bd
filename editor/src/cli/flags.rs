//! Turns the command table into `GROUP VERB` subcommands, and what was typed into a request's parameters.

use std::collections::BTreeMap;

use clap::{Arg, ArgAction, ArgMatches, Command};
use diorama_commands::Result;
use diorama_scene::{Field, FieldKind, Reference, json};
use serde_json::Value;

use super::{catalog, examples, usage};

const BARE: &str = "VALUE";

pub(super) fn groups() -> impl Iterator<Item = Command> {
    let mut groups = BTreeMap::<&str, (Vec<Command>, String)>::new();
    for listed in catalog::commands() {
        if let Some((group, verb)) = listed.name.split_once('.') {
            let (example, (verbs, all)) =
                (examples::of(listed.name, listed.parameters), groups.entry(group).or_default());
            verbs.push(verb_command(verb, listed.parameters).after_help(format!("Example:\n  {example}")));
            *all += &format!("\n  {example}");
        }
    }
    groups.into_iter().map(|(group, (verbs, examples))| {
        let names: Vec<&str> = verbs.iter().map(Command::get_name).collect();
        Command::new(group)
            .about(names.join(", "))
            .after_help(format!("Examples:{examples}"))
            .subcommand_required(true)
            .arg_required_else_help(true)
            .subcommands(verbs)
    })
}

/// A method under a shorter name of its own.
pub(super) fn alias(name: &str, method: &str) -> Command {
    verb_command(name, shape_of(method).expect("a built-in command"))
}

fn shape_of(method: &str) -> Result<&'static Field> {
    let listed = catalog::commands().into_iter().find(|command| command.name == method);
    listed.map(|command| command.parameters).ok_or_else(|| usage(format!("there is no command {method}")))
}

fn verb_command(verb: &str, parameters: &Field) -> Command {
    let mut command = Command::new(verb.replace('_', "-"))
        .about(&parameters.doc)
        .args(parameters.fields().iter().map(flag));
    if verb.contains('_') {
        command = command.alias(verb.to_owned());
    }
    // A list takes every value that a required parameter does not need.
    let has_list = parameters.fields().iter().any(|it| it.required && matches!(it.kind, FieldKind::List(_)));
    let reachable = bare_order(parameters).filter(|field| field.required || !has_list);
    let order: Vec<&str> = reachable.map(|field| field.name.as_str()).collect();
    if order.is_empty() {
        return command;
    }
    command.arg(
        Arg::new(BARE)
            .num_args(1..)
            .allow_negative_numbers(true)
            .help(format!("Values without their flags, in this order: {}", order.join(", "))),
    )
}

/// The parameters that values without a flag fill, those that are required first.
fn bare_order(parameters: &Field) -> impl Iterator<Item = &Field> {
    let fields = |required| parameters.fields().iter().filter(move |field| field.required == required);
    fields(true).chain(fields(false)).filter(|field| !matches!(field.kind, FieldKind::Bool))
}

fn flag(field: &Field) -> Arg {
    let required = if field.required { " [required]" } else { "" };
    let mut flag = Arg::new(field.name.clone())
        .long(field.name.replace('_', "-"))
        .help(format!("{}{required}", field.doc));
    if field.name.contains('_') {
        flag = flag.alias(field.name.clone());
    }
    match &field.kind {
        FieldKind::Bool => flag.num_args(0..=1).default_missing_value("true").value_name("BOOL"),
        FieldKind::List(item) if matches!(item.kind, FieldKind::Vector(_)) => {
            flag.allow_hyphen_values(true).action(ArgAction::Append).value_name("X,Y,Z/X,Y,Z")
        }
        FieldKind::List(_) => flag.num_args(1..).action(ArgAction::Append).value_name("OBJECT"),
        FieldKind::Map(_) => flag.num_args(1..).action(ArgAction::Append).value_name("KEY=VALUE or JSON"),
        FieldKind::Vector(_) | FieldKind::Rotation => flag.allow_hyphen_values(true).value_name("X,Y,Z"),
        FieldKind::Choice(choices) => {
            flag.value_name(choices.iter().map(|it| &*it.name).collect::<Vec<_>>().join("|"))
        }
        _ => flag.allow_negative_numbers(true).value_name(field.name.to_uppercase()),
    }
}

/// The method and parameters that `diorama GROUP VERB …` stands for.
pub(super) fn request(group: &str, verb: &str, given: &ArgMatches) -> Result<(String, Value)> {
    let method = format!("{group}.{}", verb.replace('-', "_"));
    let shape = shape_of(&method)?;
    let words = |id: &str| -> Vec<&str> {
        given.try_get_many::<String>(id).ok().flatten().into_iter().flatten().map(String::as_str).collect()
    };
    let mut typed: BTreeMap<&str, Vec<&str>> =
        shape.fields().iter().map(|field| (&*field.name, words(&field.name))).collect();

    let placed = |id: &str| given.indices_of(id).into_iter().flatten().zip(words(id));
    let mut bare: Vec<(usize, &str)> = bare_order(shape).take(1).flat_map(|_| placed(BARE)).collect();
    // A switch may be followed by true or false. Any other word after it is a value of its own.
    for switch in shape.fields().iter().filter(|it| matches!(it.kind, FieldKind::Bool) && !it.nullable) {
        for stray in placed(&switch.name).filter(|(_, word)| word.parse::<bool>().is_err()) {
            bare.push(stray);
            typed.insert(&switch.name, vec!["true"]);
        }
    }
    bare.sort_unstable();
    let mut bare: Vec<&str> = bare.into_iter().map(|(_, word)| word).collect();
    let unfilled: Vec<&Field> = bare_order(shape).filter(|field| typed[&*field.name].is_empty()).collect();
    if let Some(map) = unfilled.iter().find(|field| matches!(field.kind, FieldKind::Map(_))) {
        let entries =
            bare.extract_if(.., |word| word.starts_with('{') || word.contains('=') && !word.starts_with('/'));
        typed.insert(&map.name, entries.collect());
    }
    let others: Vec<&Field> =
        unfilled.into_iter().filter(|field| !matches!(field.kind, FieldKind::Map(_))).collect();
    for (index, field) in others.iter().enumerate() {
        let still_required = others[index + 1..].iter().filter(|later| later.required).count();
        let count = if matches!(field.kind, FieldKind::List(_)) {
            bare.len().saturating_sub(still_required)
        } else {
            1
        };
        typed.insert(&field.name, bare.drain(..count.min(bare.len())).collect());
    }
    if let Some(extra) = bare.first() {
        return Err(usage(format!("unexpected value \"{extra}\": see `diorama {group} {verb} --help`")));
    }

    let mut parameters = json::Object::new();
    for field in shape.fields().iter().filter(|field| !typed[&*field.name].is_empty()) {
        parameters.insert(field.name.clone(), with_whole_numbers(value_of(field, &typed[&*field.name])?));
    }
    Ok((method, parameters.into()))
}

/// A whole number fits a field of either kind, and `5.0` does not.
fn with_whole_numbers(value: Value) -> Value {
    match (value.as_f64(), value) {
        (_, Value::Array(items)) => items.into_iter().map(with_whole_numbers).collect(),
        (Some(number), _) if f64::from(number as i32) == number => (number as i32).into(),
        (_, other) => other,
    }
}

fn value_of(field: &Field, words: &[&str]) -> Result<Value> {
    let as_json = |word: &str| {
        serde_json::from_str::<Value>(word).map_err(|error| usage(format!("--{}: {error}", field.name)))
    };
    Ok(match (&field.kind, words) {
        (FieldKind::Reference(Reference::Object), ["null" | "/"]) if field.nullable => Value::Null,
        (FieldKind::Text | FieldKind::Reference(_) | FieldKind::Choice(_), [word]) => (*word).into(),
        (FieldKind::List(_), [word]) if word.starts_with('[') => as_json(word)?,
        (FieldKind::List(item), words) if matches!(item.kind, FieldKind::Vector(_)) => {
            words.iter().flat_map(|word| word.split('/')).map(natural).collect()
        }
        (FieldKind::List(item), words)
            if !matches!(item.kind, FieldKind::Text | FieldKind::Reference(_) | FieldKind::Choice(_)) =>
        {
            words.iter().flat_map(|word| word.split(',')).map(natural).collect()
        }
        (FieldKind::List(_), words) => {
            // A name may hold a comma; an id may not.
            words
                .iter()
                .flat_map(|word| word.splitn(if word.starts_with('/') { 1 } else { usize::MAX }, ','))
                .collect()
        }
        (FieldKind::Map(_), words) => {
            let mut members = json::Object::new().into();
            for word in words {
                let member = match word.split_once('=').filter(|_| !word.starts_with('{')) {
                    Some((key, value)) => {
                        key.rsplit('.').fold(natural(value), |inner, key| serde_json::json!({ key: inner }))
                    }
                    None => as_json(word)?,
                };
                json::overlay(&mut members, &member);
            }
            members
        }
        (_, words) => natural(words[0]),
    })
}

/// JSON where it is JSON, numbers between commas as a vector, and otherwise text.
fn natural(word: &str) -> Value {
    let number =
        |part: &str| part.trim().parse().ok().and_then(serde_json::Number::from_f64).map(Value::Number);
    serde_json::from_str(word)
        .ok()
        .or_else(|| match word.split(',').map(number).collect::<Option<Vec<Value>>>()? {
            mut single if single.len() == 1 => single.pop(),
            numbers => Some(numbers.into()),
        })
        .unwrap_or_else(|| word.into())
}
