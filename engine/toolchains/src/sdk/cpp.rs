use super::{
    Files, NOTICE, embedded,
    signature::{Function, Parameter, Type},
    unreserved,
};

/// With the macros of Windows' headers that a name might meet.
const KEYWORDS: &str = "and auto bool break case catch char class concept const continue default delete do double \
    else enum explicit export extern false far float for friend goto if inline int interface long mutable namespace \
    near new nil not operator or private protected public register requires return short signed sizeof static struct \
    switch template this throw true try typedef typename union unsigned using virtual void volatile while xor";

pub(super) fn files(libraries: &[&[Function<'_>]]) -> Files {
    let mut api = format!("{NOTICE}#pragma once\n\n#include \"value.hpp\"\n\nnamespace diorama {{\n");
    let mut methods = NOTICE.to_owned();
    for library in libraries {
        if library[0].is_method() {
            for method in *library {
                methods += &format!("/// {}\n{} const;\n", method.signature, head(method, "", true));
                api += &format!("\ninline {} const {}", head(method, "Object::", false), body(method));
            }
            continue;
        }
        api += &format!("\nnamespace {} {{\n", unreserved(library[0].library, KEYWORDS));
        for function in *library {
            api += &format!(
                "\n/// {}\ninline {} {}",
                function.signature,
                head(function, "", true),
                body(function)
            );
        }
        api += "\n}\n";
    }
    api += "\n}  // namespace diorama\n";
    let made = [
        ("diorama/api.hpp", api),
        ("diorama/object_methods.inc", methods),
        ("diorama.h", diorama_native::C_HEADER.into()),
    ];
    let written = embedded!("cpp/" => "":
        "diorama.hpp", "diorama/fields.hpp", "diorama/objects.hpp", "diorama/script.hpp", "diorama/value.hpp");
    made.map(|(path, text)| (path.into(), text)).into_iter().chain(written).collect()
}

fn head(function: &Function<'_>, scope: &str, has_defaults: bool) -> String {
    let parameters = function.parameters.iter().enumerate().map(|(index, parameter)| {
        let default = match parameter.kind {
            _ if !has_defaults || index < function.required() => "",
            Type::Any | Type::List(_) => " = nil()",
            _ => " = {}",
        };
        format!("{} {}{default}", parameter_type(parameter), unreserved(parameter.name, KEYWORDS))
    });
    let (result, name) =
        (type_of(&function.result, function.may_give_nil), unreserved(function.name, KEYWORDS));
    format!("{result} {scope}{name}({})", parameters.collect::<Vec<_>>().join(", "))
}

fn body(function: &Function<'_>) -> String {
    let given = function.parameters.iter().map(|parameter| unreserved(parameter.name, KEYWORDS));
    let arguments: Vec<String> =
        function.is_method().then(|| "*this".into()).into_iter().chain(given).collect();
    let call = format!("diorama::call({:?}, {{{}}})", function.full_name, arguments.join(", "));
    match &function.result {
        Type::Nothing => format!("{{\n    {call};\n}}\n"),
        kind => format!("{{\n    return {call}.to<{}>();\n}}\n", type_of(kind, function.may_give_nil)),
    }
}

fn parameter_type(parameter: &Parameter<'_>) -> String {
    match &parameter.kind {
        Type::Any | Type::Nothing | Type::List(_) => "const Value&".into(),
        kind => type_of(kind, parameter.is_optional).replace("string", "string_view"),
    }
}

fn type_of(kind: &Type, is_optional: bool) -> String {
    let bare = match kind {
        // These have a nil of their own.
        Type::Nothing => return "void".into(),
        Type::Any => return "Value".into(),
        Type::Object => return "Object".into(),
        Type::Flag => "bool".into(),
        Type::Number => "double".into(),
        Type::Text => "std::string".into(),
        Type::Vector => "Vec3".into(),
        Type::List(item) => format!("std::vector<{}>", type_of(item, false)),
    };
    if is_optional { format!("std::optional<{bare}>") } else { bare }
}
