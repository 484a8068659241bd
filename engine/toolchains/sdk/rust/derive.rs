//! The derives of Diorama's SDK. They read tokens themselves, so that rustc alone builds them.

use proc_macro::{Delimiter, Spacing, TokenStream, TokenTree};

/// A member of a struct, or a variant of an enum.
#[derive(Default)]
struct Member {
    name: String,
    doc: String,
    is_field: bool,
    default: Option<String>,
    /// `"unit" => "m", …`
    options: String,
}

/// Makes a struct the file's script. It must also implement `Callbacks`.
///
/// Members marked `#[field]` show in the inspector, with their doc comments. The attribute takes `default`, `unit`,
/// `min`, `max` and `component`. Other members start as `Default` gives them, and are kept across a reload if they
/// are plain data.
#[proc_macro_derive(Script, attributes(field))]
pub fn script(input: TokenStream) -> TokenStream {
    derive(input, "struct", |name, members| {
        members_of(name, members)
            + &format!(
                "const _: () = {{
                    #[unsafe(no_mangle)]
                    unsafe extern \"C\" fn diorama_guest(
                        host: *const ::diorama::abi::HostTable,
                    ) -> *const ::diorama::abi::GuestTable {{
                        unsafe {{ ::diorama::guest::connect::<{name}>(host) }}
                    }}
                }};"
            )
    })
}

/// Makes a struct a group of fields. All its members are fields.
#[proc_macro_derive(Group, attributes(field))]
pub fn group(input: TokenStream) -> TokenStream {
    derive(input, "struct", |name, members| {
        members.iter_mut().for_each(|member| member.is_field = true);
        members_of(name, members)
            + &field_of(
                name,
                "::diorama::Members::read(self)",
                "let mut group = <Self as ::diorama::Members>::initial();
                 ::diorama::Members::write(&mut group, value);
                 matches!(value, ::diorama::Value::Table(_)).then_some(group)",
                "::diorama::Members::initial()",
                r#""kind" => "group", "value" => ::diorama::Members::declare(self)"#,
            )
    })
}

/// Makes an enum of bare names a field. Scenes store the names in snake case.
#[proc_macro_derive(Choice)]
pub fn choice(input: TokenStream) -> TokenStream {
    derive(input, "enum", |name, variants| {
        let each = |write: fn(&str, String) -> String| -> String {
            variants.iter().map(|it| write(&it.name, format!("{:?}", snake_case(&it.name)))).collect()
        };
        field_of(
            name,
            &format!(
                "::diorama::Value::Text(match self {{ {} }}.into())",
                each(|variant, text| format!("Self::{variant} => {text},"))
            ),
            &format!(
                "let ::diorama::Value::Text(text) = value else {{ return None }};
                 match text.as_str() {{ {} _ => None }}",
                each(|variant, text| format!("{text} => Some(Self::{variant}),"))
            ),
            &variants.first().map_or("compile_error!(\"a choice needs a variant\")".into(), |it| {
                format!("Self::{}", it.name)
            }),
            &format!(r#""kind" => "choice", "value" => self, "choices" => [{}]"#, each(|_, text| text + ",")),
        )
    })
}

fn field_of(name: &str, to_value: &str, from_value: &str, initial: &str, declaration: &str) -> String {
    format!(
        "impl ::diorama::ToValue for {name} {{
            fn to_value(&self) -> ::diorama::Value {{ {to_value} }}
        }}
        impl ::diorama::FromValue for {name} {{
            fn from_value(value: &::diorama::Value) -> Option<Self> {{ {from_value} }}
        }}
        impl ::diorama::Field for {name} {{
            fn initial() -> Self {{ {initial} }}
            fn declare(&self) -> ::diorama::Value {{ ::diorama::table! {{ {declaration} }} }}
        }}"
    )
}

fn members_of(owner: &str, members: &[Member]) -> String {
    let [mut initial, mut declare, mut read, mut write] = [const { String::new() }; 4];
    for Member { name, doc, is_field, default, options } in members {
        let key = format!("{:?}", name.trim_start_matches("r#"));
        let usual = if *is_field { "::diorama::Field::initial()" } else { "Default::default()" };
        initial += &format!("{name}: {},", default.as_deref().unwrap_or(usual));
        if *is_field {
            declare += &format!(
                "{key} => with_options(
                    ::diorama::Field::declare(&self.{name}),
                    ::diorama::table! {{ \"doc\" => concat!({doc}).trim(), {options} }},
                ),"
            );
        }
        let probe = format!("(&probe(&self.{name}))");
        read += &format!("all.extend({probe}.read(&self.{name}).map(|it| (Value::Text({key}.into()), it)));");
        write += &format!("{key} => {probe}.write(&mut self.{name}, value),");
    }
    format!(
        "#[allow(unused)]
        const _: () = {{
            use ::diorama::{{Value, guest::{{Opaque as _, Plain as _, probe, with_options}}}};
            impl ::diorama::Members for {owner} {{
                fn initial() -> Self {{ Self {{ {initial} }} }}
                fn declare(&self) -> Value {{ ::diorama::table! {{ {declare} }} }}
                fn read(&self) -> Value {{ let mut all = Vec::new(); {read} Value::Table(all) }}
                fn write(&mut self, values: &Value) {{
                    let Value::Table(values) = values else {{ return }};
                    for (key, value) in values {{
                        let Value::Text(key) = key else {{ continue }};
                        match key.as_str() {{ {write} _ => {{}} }}
                    }}
                }}
            }}
        }};"
    )
}

fn derive(input: TokenStream, keyword: &str, write: fn(&str, &mut [Member]) -> String) -> TokenStream {
    let mut tokens = input.into_iter().skip_while(|token| token.to_string() != keyword).skip(1);
    let (name, body) = (tokens.next().map(|name| name.to_string()), tokens.next());
    let members = match body {
        Some(TokenTree::Group(body)) if body.delimiter() == Delimiter::Brace => {
            split(body.stream()).into_iter().map(member).collect()
        }
        Some(TokenTree::Punct(end)) if end.as_char() == ';' => Ok(Vec::new()),
        _ => Err(format!("this derive is for a plain {keyword} with named members and no generics")),
    };
    let code = match members {
        Ok(mut members) => write(&name.unwrap_or_default(), &mut members),
        Err(message) => format!("compile_error!({message:?});"),
    };
    code.parse().expect("the derive writes whole tokens")
}

/// At the commas that are outside any `<…>`.
fn split(tokens: TokenStream) -> Vec<Vec<TokenTree>> {
    let (mut parts, mut depth, mut is_arrow) = (vec![Vec::new()], 0u32, false);
    for token in tokens {
        let mark =
            if let TokenTree::Punct(mark) = &token { Some((mark.as_char(), mark.spacing())) } else { None };
        match mark {
            Some(('<', _)) => depth += 1,
            Some(('>', _)) if !is_arrow => depth = depth.saturating_sub(1),
            _ => {}
        }
        is_arrow = mark == Some(('-', Spacing::Joint));
        match parts.last_mut() {
            Some(part) if depth > 0 || !matches!(mark, Some((',', _))) => part.push(token),
            _ => parts.push(Vec::new()),
        }
    }
    parts.retain(|part| !part.is_empty());
    parts
}

fn member(tokens: Vec<TokenTree>) -> Result<Member, String> {
    let mut member = Member::default();
    for token in tokens {
        match token {
            TokenTree::Group(attribute) if attribute.delimiter() == Delimiter::Bracket => {
                read_attribute(&attribute.stream().into_iter().collect::<Vec<_>>(), &mut member)?
            }
            TokenTree::Ident(name) if name.to_string() != "pub" => {
                member.name = name.to_string();
                break;
            }
            _ => {}
        }
    }
    Ok(member)
}

fn read_attribute(tokens: &[TokenTree], member: &mut Member) -> Result<(), String> {
    let Some((name, rest)) = tokens.split_first() else { return Ok(()) };
    match (name.to_string().as_str(), rest) {
        ("doc", [_, text]) => member.doc += &format!("{text},"),
        ("field", [TokenTree::Group(options)]) => {
            member.is_field = true;
            for option in split(options.stream()) {
                let value = option.iter().skip(2).cloned().collect::<TokenStream>().to_string();
                match option[0].to_string().as_str() {
                    key if value.is_empty() => return Err(format!("write {key} = VALUE")),
                    "default" if value.starts_with('"') => member.default = Some(format!("({value}).into()")),
                    "default" => member.default = Some(value),
                    key @ ("unit" | "min" | "max" | "component") => {
                        member.options += &format!("{key:?} => {value},")
                    }
                    key => {
                        return Err(format!(
                            "#[field] takes default, unit, min, max and component, not {key}"
                        ));
                    }
                }
            }
        }
        ("field", _) => member.is_field = true,
        _ => {}
    }
    Ok(())
}

fn snake_case(name: &str) -> String {
    let mut text = String::new();
    for letter in name.chars() {
        text.extend((letter.is_uppercase() && !text.is_empty()).then_some('_'));
        text.extend(letter.to_lowercase());
    }
    text
}
