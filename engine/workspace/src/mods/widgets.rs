//! A mod's panel as plain data. The mod lists its widgets afresh each time, and is told then what the user did.

use diorama_scene::json;
use diorama_script::{Arguments, Data};
use serde::Serialize;
use serde_json::Value;

const MAX_WIDGETS: usize = 2000;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Widget {
    pub label: String,
    /// What input is addressed to: the label, and `#2` and so on where several have the same.
    pub key: String,
    #[serde(flatten)]
    pub kind: WidgetKind,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum WidgetKind {
    Heading,
    Label,
    Button,
    Checkbox { value: bool },
    Number { value: f64, min: Option<f64>, max: Option<f64>, unit: String, is_whole: bool },
    Text { value: String },
    Choice { value: String, choices: Vec<String> },
}

impl WidgetKind {
    /// From the arguments of `panel.number`.
    pub(super) fn number(given: &Arguments) -> Result<WidgetKind, String> {
        let exact = |given: &Arguments, index| match given.get(index) {
            &Data::Number(number) if number.is_finite() => Ok(number),
            other => Err(format!("argument {} must be a finite number, not {}", index + 1, other.kind())),
        };
        let options = given.options(2, &["min", "max", "unit", "whole"])?;
        let wrong = |_| "min and max are numbers, unit is text, and whole is true or false".to_owned();
        let (min, max) =
            (options.optional(0, exact).map_err(wrong)?, options.optional(1, exact).map_err(wrong)?);
        if min.zip(max).is_some_and(|(min, max)| min > max) {
            return Err("its min is above its max".into());
        }
        let unit = options.optional(2, Arguments::text).map_err(wrong)?.unwrap_or_default().to_owned();
        let is_whole = options.optional(3, Arguments::flag).map_err(wrong)?.unwrap_or(false);
        Ok(WidgetKind::Number { value: exact(given, 1)?, min, max, unit, is_whole })
    }

    /// From the arguments of `panel.choice`.
    pub(super) fn choice(given: &Arguments) -> Result<WidgetKind, String> {
        let text = |item: &Data| if let Data::Text(text) = item { Some(text.clone()) } else { None };
        let choices =
            if let Data::List(items) = given.get(2) { items.iter().map(text).collect() } else { None };
        Ok(WidgetKind::Choice {
            value: given.text(1)?.into(),
            choices: choices.ok_or("argument 3 must be a list of names")?,
        })
    }

    /// What the mod is told, after the user's `input` if there was any. `None` if that does not fit.
    fn answer(&self, input: Option<&Value>) -> Option<Data> {
        Some(match self {
            WidgetKind::Heading | WidgetKind::Label => input.is_none().then_some(Data::Nil)?,
            WidgetKind::Button => Data::Bool(input.map_or(Some(false), Value::as_bool)?),
            WidgetKind::Checkbox { value } => Data::Bool(input.map_or(Some(*value), Value::as_bool)?),
            WidgetKind::Number { value, min, max, is_whole, .. } => {
                let Some(input) = input else { return Some(Data::Number(*value)) };
                let number = if *is_whole { input.as_f64()?.round() } else { input.as_f64()? };
                Data::Number(number.max(min.unwrap_or(f64::MIN)).min(max.unwrap_or(f64::MAX)))
            }
            WidgetKind::Text { value } => {
                Data::Text(input.map_or(Some(value.as_str()), Value::as_str)?.into())
            }
            WidgetKind::Choice { value, choices } => {
                Data::Text(input.map_or(Some(value), |input| choices.iter().find(|it| input == *it))?.clone())
            }
        })
    }
}

/// One run of a panel's method.
#[derive(Default)]
pub(super) struct Pass {
    /// By key. Each is taken by its widget.
    pub input: json::Object,
    pub widgets: Vec<Widget>,
}

impl Pass {
    pub fn add(&mut self, label: &str, kind: WidgetKind) -> Result<Data, String> {
        if self.widgets.len() == MAX_WIDGETS {
            return Err(format!("a panel may have {MAX_WIDGETS} widgets"));
        }
        let takes_input = |kind: &WidgetKind| !matches!(kind, WidgetKind::Heading | WidgetKind::Label);
        let key = match self.widgets.iter().filter(|it| it.label == label && takes_input(&it.kind)).count() {
            _ if !takes_input(&kind) => String::new(),
            0 => label.to_owned(),
            earlier => format!("{label}#{}", earlier + 1),
        };
        let input = self.input.remove(&key);
        let answer = kind
            .answer(input.as_ref())
            .ok_or_else(|| format!("{key} cannot take {}", input.unwrap_or_default()));
        self.widgets.push(Widget { label: label.to_owned(), key, kind });
        answer
    }
}
