use super::{
    Files, NOTICE, embedded,
    signature::{Function, Parameter, Type},
    unreserved,
};

const KEYWORDS: &str = "abstract as async await become box break const continue crate do dyn else enum extern false \
    final fn for gen if impl in let loop macro match mod move mut override priv pub ref return self static struct \
    super trait true try type typeof unsafe unsized use virtual where while yield";

/// For code editors and for Cargo. Diorama itself calls rustc.
const MANIFEST: &str = "[package]\nname = \"diorama\"\nedition = \"2024\"\n\n\
    [dependencies]\ndiorama_derive = { path = \"derive\" }\n";
const DERIVE_MANIFEST: &str = "[package]\nname = \"diorama_derive\"\nedition = \"2024\"\n\n[lib]\npath = \"lib.rs\"\nproc-macro = true\n";

pub(super) fn files(libraries: &[&[Function<'_>]]) -> Files {
    let mut api =
        format!("{NOTICE}#![allow(unused_imports)]\n\nuse crate::{{Object, ToValue, Value, Vec3}};\n");
    for library in libraries {
        api += &match library[0].is_method() {
            true => "\nimpl Object {".into(),
            false => {
                format!("\npub mod {} {{\n    use super::*;\n", unreserved(library[0].library, KEYWORDS))
            }
        };
        api.extend(library.iter().map(function));
        api += "}\n";
    }
    let made = [
        ("src/api.rs", api.as_str()),
        ("src/abi.rs", diorama_native::RUST_TABLES),
        ("derive/lib.rs", include_str!("../../sdk/rust/derive.rs")),
        ("derive/Cargo.toml", DERIVE_MANIFEST),
        ("Cargo.toml", MANIFEST),
    ];
    let written = embedded!("rust/" => "src/":
        "fields.rs", "guest.rs", "host.rs", "lib.rs", "objects.rs", "value.rs", "vector.rs");
    made.map(|(path, text)| (path.into(), text.into())).into_iter().chain(written).collect()
}

fn function(function: &Function<'_>) -> String {
    let own = function.is_method().then(|| ("self".to_owned(), "&self".to_owned()));
    let given = function.parameters.iter().map(|parameter| {
        let name = unreserved(parameter.name, KEYWORDS);
        (format!("{name}: {}", parameter_type(parameter)), format!("&{name}"))
    });
    let (parameters, arguments): (Vec<_>, Vec<_>) = own.into_iter().chain(given).unzip();
    let (result, ending) = match &function.result {
        Type::Nothing => (String::new(), ";"),
        Type::Any => (" -> Value".into(), ""),
        kind if function.may_give_nil => (format!(" -> Option<{}>", owned_type(kind)), ".to()"),
        kind => (format!(" -> {}", owned_type(kind)), ".to()"),
    };
    format!(
        "\n    /// `{}`\n    #[track_caller]\n    pub fn {}({}){result} {{\n        crate::call({:?}, &[{}]){ending}\n    }}\n",
        function.signature,
        unreserved(function.name, KEYWORDS),
        parameters.join(", "),
        function.full_name,
        arguments.join(", "),
    )
}

fn parameter_type(parameter: &Parameter<'_>) -> String {
    let bare = match &parameter.kind {
        // `()` stands for nil there.
        Type::Any | Type::Nothing | Type::List(_) => return "impl ToValue".into(),
        Type::Number if !parameter.is_optional => "impl Into<f64> + ToValue".into(),
        Type::Text => "&str".into(),
        kind => owned_type(kind),
    };
    if parameter.is_optional { format!("Option<{bare}>") } else { bare }
}

fn owned_type(kind: &Type) -> String {
    match kind {
        Type::Flag => "bool".into(),
        Type::Number => "f64".into(),
        Type::Text => "String".into(),
        Type::Vector => "Vec3".into(),
        Type::Object => "Object".into(),
        Type::List(item) => format!("Vec<{}>", owned_type(item)),
        Type::Any | Type::Nothing => "Value".into(),
    }
}
