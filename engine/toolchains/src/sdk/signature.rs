//! As much of a function's Luau type as the SDKs can express.

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Type {
    Nothing,
    Flag,
    Number,
    Text,
    Vector,
    Object,
    List(Box<Type>),
    /// Tables, unions and all else.
    Any,
}

#[derive(Debug, PartialEq)]
pub(super) struct Parameter<'a> {
    pub name: &'a str,
    pub kind: Type,
    pub is_optional: bool,
}

pub(super) struct Function<'a> {
    /// `library.name`
    pub full_name: &'a str,
    pub library: &'a str,
    pub name: &'a str,
    pub signature: &'a str,
    pub parameters: Vec<Parameter<'a>>,
    pub result: Type,
    pub may_give_nil: bool,
}

impl<'a> Function<'a> {
    /// `None` for one with a type that this cannot read. Scripts still reach it by name.
    pub fn parse(full_name: &'a str, signature: &'a str) -> Option<Function<'a>> {
        let (library, name) = full_name.split_once('.').filter(|(a, b)| is_name(a) && is_name(b))?;
        let (mut parameters, mut start, mut depth) = (Vec::new(), 1, 0);
        for (at, letter) in Some(signature).filter(|it| it.starts_with('('))?.char_indices() {
            depth += i32::from("({".contains(letter)) - i32::from(")}".contains(letter));
            if (depth == 0 || depth == 1 && letter == ',') && at > start {
                let (name, kind) = signature[start..at].trim().split_once(':').filter(|it| is_name(it.0))?;
                let (kind, is_optional) = parse_type(kind);
                parameters.push(Parameter { name, kind, is_optional });
                start = at + 1;
            }
            if depth == 0 {
                let (result, may_give_nil) = parse_type(signature[at + 1..].trim().strip_prefix("->")?);
                return Some(Function {
                    full_name,
                    library,
                    name,
                    signature,
                    parameters,
                    result,
                    may_give_nil,
                });
            }
        }
        None
    }

    pub fn is_method(&self) -> bool {
        self.library == "Object"
    }

    /// How many parameters come before the optional ones at the end.
    pub fn required(&self) -> usize {
        self.parameters.iter().rposition(|parameter| !parameter.is_optional).map_or(0, |last| last + 1)
    }
}

fn is_name(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
}

/// Also whether it may be nil.
fn parse_type(text: &str) -> (Type, bool) {
    let (text, is_optional) = text.trim().strip_suffix('?').map_or((text.trim(), false), |bare| (bare, true));
    let kind = match text {
        "()" => Type::Nothing,
        "boolean" => Type::Flag,
        "number" => Type::Number,
        "string" => Type::Text,
        "vector" => Type::Vector,
        "Object" => Type::Object,
        _ => match text.strip_prefix('{').and_then(|inner| inner.strip_suffix('}')).map(parse_type) {
            Some((item @ (Type::Number | Type::Text | Type::Vector | Type::Object), false)) => {
                Type::List(item.into())
            }
            _ => Type::Any,
        },
    };
    (kind, is_optional)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tables_keep_their_commas_and_unknown_types_are_any_value() {
        let signature = "(path: string, options: { a: number?, b: (x: number) -> () }?) -> { Object }?";
        let function = Function::parse("a.b", signature).unwrap();
        let options = Parameter { name: "options", kind: Type::Any, is_optional: true };
        assert_eq!((function.required(), &function.parameters[1..]), (1, &[options][..]));
        assert_eq!((function.result, function.may_give_nil), (Type::List(Type::Object.into()), true));
        assert!(Function::parse("a.b", "() -> ()").unwrap().parameters.is_empty());
        assert!(Function::parse("a.b", "(...any) -> ()").is_none());
    }
}
