use super::{
    Files, NOTICE, embedded,
    signature::{Function, Type},
    unreserved,
};

/// With the methods that every Java object has.
const KEYWORDS: &str = "abstract assert boolean break byte case catch char class const continue default do double \
    else enum equals extends false final finalize finally float for goto if implements import instanceof int \
    interface long native new notify null package private protected public return short static strictfp super switch \
    synchronized this throw throws transient true try void volatile wait while yield";

pub(super) fn files(libraries: &[&[Function<'_>]]) -> Files {
    let written = embedded!("java/" => "diorama/":
        "Asset.java", "Bridge.java", "Color.java", "Component.java", "Diorama.java", "DioramaException.java",
        "Field.java", "GameObject.java", "Group.java", "Loader.java", "Members.java", "Script.java", "Value.java",
        "Vec3.java", "Wire.java");
    let made = libraries.iter().map(|library| {
        let (name, opening) = match library[0].is_method() {
            true => (
                "ObjectMethods".into(),
                "public abstract class ObjectMethods {\n    ObjectMethods() {}\n".into(),
            ),
            false => {
                let name = camel_case(&format!("_{}", library[0].library));
                (name.clone(), format!("public final class {name} {{\n    private {name}() {{}}\n"))
            }
        };
        let overloads = library
            .iter()
            .flat_map(|it| (it.required()..=it.parameters.len()).map(|count| method(it, count)));
        (
            format!("diorama/{name}.java"),
            format!("{NOTICE}package diorama;\n\n{opening}{}}}\n", String::from_iter(overloads)),
        )
    });
    made.chain(written).collect()
}

/// With the first `count` of its parameters.
fn method(function: &Function<'_>, count: usize) -> String {
    let name = |name| unreserved(&camel_case(name), KEYWORDS);
    let given = &function.parameters[..count];
    let parameters = given.iter().enumerate().map(|(index, parameter)| {
        let kind = match &parameter.kind {
            Type::Any | Type::Nothing | Type::List(_) => "Object".into(),
            // The last one is left out rather than null, and a primitive takes any kind of number.
            kind => type_of(kind, parameter.is_optional && index + 1 < count),
        };
        format!("{kind} {}", name(parameter.name))
    });
    let arguments: Vec<String> = function
        .is_method()
        .then(|| "this".into())
        .into_iter()
        .chain(given.iter().map(|it| name(it.name)))
        .collect();
    let call = format!("Diorama.call({:?}, new Object[] {{{}}})", function.full_name, arguments.join(", "));
    let result = type_of(&function.result, function.may_give_nil);
    let statement = match &function.result {
        Type::Nothing => call,
        Type::Any => format!("return {call}"),
        Type::List(item) => format!("return {call}.list({}.class)", type_of(item, true)),
        _ => format!("return {call}.to({result}.class)"),
    };
    format!(
        "\n    /** {{@code {}}} */\n    public {} {result} {}({}) {{\n        {statement};\n    }}\n",
        function.signature,
        if function.is_method() { "final" } else { "static" },
        name(function.name),
        parameters.collect::<Vec<_>>().join(", "),
    )
}

fn type_of(kind: &Type, is_boxed: bool) -> String {
    match kind {
        Type::Nothing => "void",
        Type::Flag if is_boxed => "Boolean",
        Type::Flag => "boolean",
        Type::Number if is_boxed => "Double",
        Type::Number => "double",
        Type::Text => "String",
        Type::Vector => "Vec3",
        Type::Object => "GameObject",
        Type::List(item) => return format!("java.util.List<{}>", type_of(item, true)),
        Type::Any => "Value",
    }
    .into()
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words
        .filter(|word| !word.is_empty())
        .fold(first, |text, word| text + &word[..1].to_uppercase() + &word[1..])
}
