use diorama_commands::{Access, Command, CommandTable, ErrorKind, Result, refuse};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

/// Adds to the count.
#[derive(Deserialize, JsonSchema)]
struct Add {
    /// How much.
    #[schemars(range(min = 1))]
    amount: u8,
    #[serde(default)]
    twice: bool,
}

impl Command<u8> for Add {
    const NAME: &'static str = "count.add";
    const ACCESS: Access = Access::Edit;
    type Output = u8;

    fn run(self, count: &mut u8) -> Result<u8> {
        let added = self.amount.checked_mul(1 + u8::from(self.twice)).and_then(|it| count.checked_add(it));
        *count = added.ok_or_else(|| refuse("the count is full"))?;
        Ok(*count)
    }
}

fn table() -> CommandTable<u8> {
    let mut table = CommandTable::default();
    table.add::<Add>();
    table
}

fn run(name: &str, parameters: Value) -> Result<Value> {
    table().call(name, parameters)?.run(&mut 10)
}

#[test]
fn a_request_runs_with_its_parameters_and_null_means_the_default() {
    assert_eq!(run("count.add", json!({"amount": 2, "twice": true})).unwrap(), 14);
    assert_eq!(run("count.add", json!({"amount": 2, "twice": null})).unwrap(), 12);
}

#[test]
fn a_command_is_described_by_its_docs() {
    let table = table();
    let shape = table.get("count.add").unwrap().parameters();
    let fields: Vec<_> = shape.fields().iter().map(|it| (&*it.name, &*it.doc, it.required)).collect();
    assert_eq!(
        (&*shape.doc, fields),
        ("Adds to the count.", vec![("amount", "How much.", true), ("twice", "", false)])
    );
}

#[test]
fn each_kind_of_failure_says_what_to_change() {
    use ErrorKind::{BadParameters, Refused, UnknownCommand};
    for (name, parameters, kind, expected) in [
        ("count.ad", json!({}), UnknownCommand, "did you mean \"count.add\"?"),
        ("count.add", Value::Null, BadParameters, "needs \"amount\""),
        ("count.add", json!([1]), BadParameters, "must be a JSON object"),
        ("count.add", json!({"amount": null}), BadParameters, "amount must be a whole number"),
        ("count.add", json!({"amount": 0}), BadParameters, "from 1 to 255, not 0"),
        ("count.add", json!({"amount": 1, "twise": true}), BadParameters, "did you mean \"twice\"?"),
        ("count.add", json!({"amount": 250}), Refused, "the count is full"),
    ] {
        let error = run(name, parameters).unwrap_err();
        assert!(error.kind == kind && error.message.contains(expected), "{error:?}");
    }
}
