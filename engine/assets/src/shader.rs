//! A project's `.wgsl` files: their text, what they import, and the parameters that they declare.

use diorama_scene::{Color, Field, FieldKind, json};
use serde_json::Value;

use crate::{Asset, Reader};

pub const SHADER_SUFFIX: &str = ".wgsl";
pub const MAX_PARAMETERS: usize = 16;
const MAX_FILES: usize = 64;
const MAX_FILE_BYTES: usize = 256 * 1024;
const PARAMETER_FORM: &str = "write it as `#parameter speed: f32 = 1 from 0 to 10`";

/// A shader with all that it imports. It has not been compiled.
#[derive(Clone, Debug, PartialEq)]
pub struct ShaderFile {
    /// Each after those that it imports, so the shader itself is the last.
    pub modules: Vec<ShaderModule>,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ShaderModule {
    pub path: String,
    /// With blank lines in place of its parameters.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    pub name: String,
    pub doc: String,
    /// One to four numbers. A colour has four, in sRGB.
    pub default: Vec<f32>,
    pub is_color: bool,
    pub range: Option<[f32; 2]>,
}

impl Asset for ShaderFile {
    fn load(path: &str, reader: &mut Reader) -> Result<Self, String> {
        let mut shader = Self { modules: Vec::new(), parameters: Vec::new() };
        shader.add(&mut vec![path.to_owned()], &format!("Cannot load the shader {path}"), reader)?;
        Ok(shader)
    }
}

impl ShaderFile {
    /// Of a text that imports no file.
    pub fn of_text(path: &str, text: &str) -> Result<Self, String> {
        let (module, parameters) = split(path, text)?;
        Ok(Self { modules: vec![module], parameters })
    }

    pub fn path(&self) -> &str {
        self.modules.last().map_or("", |module| &module.path)
    }

    /// The parameters as the fields of a struct, for forms and checks.
    pub fn shape(&self) -> Field {
        Field::new("parameters", FieldKind::Struct(self.parameters.iter().map(Parameter::field).collect()))
    }

    /// Every parameter's value: the one in `given` if that fits, else its default.
    pub fn values(&self, given: &json::Object) -> Value {
        let value = |parameter: &Parameter| match parameter.numbers(given)[..] {
            [only] => json::to_value(&only),
            ref several => json::to_value(&several),
        };
        self.parameters.iter().map(|parameter| (parameter.name.clone(), value(parameter))).collect()
    }

    /// The same as the shader reads them: four numbers each, with colours in linear light.
    pub fn packed(&self, given: &json::Object) -> [[f32; 4]; MAX_PARAMETERS] {
        let mut packed = [[0.0; 4]; MAX_PARAMETERS];
        for (slot, parameter) in packed.iter_mut().zip(&self.parameters) {
            let numbers = parameter.numbers(given);
            slot[..numbers.len()].copy_from_slice(&numbers);
            if parameter.is_color {
                *slot = Color(*slot).to_linear();
            }
        }
        packed
    }

    /// Adds the last file of `chain`, in which each imports the next.
    fn add(&mut self, chain: &mut Vec<String>, failure: &str, reader: &mut Reader) -> Result<(), String> {
        let path = chain.last().cloned().unwrap_or_default();
        if self.modules.len() + chain.len() > MAX_FILES {
            return Err(format!("{failure}: a shader is made of at most {MAX_FILES} files."));
        }
        let text =
            reader.read_text(&path).map_err(|cause| format!("{failure}: {cause}. {}", cause.advice()))?;
        if text.len() > MAX_FILE_BYTES {
            return Err(format!("{failure}: it is over the limit of {} KiB.", MAX_FILE_BYTES / 1024));
        }
        for (number, import) in
            (1..).zip(text.lines()).filter_map(|(n, line)| Some((n, imported_path(line)?)))
        {
            let failure = format!("{path}:{number}: cannot import {import}");
            if chain.iter().any(|link| link == import) {
                return Err(format!(
                    "{failure}: the imports go in a circle, {} → {import}.",
                    chain.join(" → ")
                ));
            }
            if self.modules.iter().all(|module| module.path != import) {
                chain.push(import.to_owned());
                self.add(chain, &failure, reader)?;
                chain.pop();
            }
        }
        let (module, parameters) = split(&path, &text)?;
        if chain.len() > 1 && !parameters.is_empty() {
            return Err(format!("{failure}: it declares parameters, which only the shader itself may."));
        }
        self.modules.push(module);
        self.parameters = parameters;
        Ok(())
    }
}

/// The project file that a line of a shader imports.
pub fn imported_path(line: &str) -> Option<&str> {
    Some(line.trim_start().strip_prefix("#import")?.trim_start().strip_prefix('"')?.split_once('"')?.0)
}

fn split(path: &str, text: &str) -> Result<(ShaderModule, Vec<Parameter>), String> {
    let (mut kept, mut parameters, mut doc) = (String::new(), Vec::<Parameter>::new(), Vec::new());
    for (number, line) in (1..).zip(text.lines()) {
        if let Some(declaration) = line.trim_start().strip_prefix("#parameter") {
            let fault = |cause: &str| format!("{path}:{number}: {cause}");
            let parameter = Parameter::parse(declaration, doc.join(" ")).map_err(|cause| fault(&cause))?;
            if parameters.iter().any(|other| other.name == parameter.name) {
                return Err(fault(&format!("the parameter {} is declared twice", parameter.name)));
            }
            if parameters.len() == MAX_PARAMETERS {
                return Err(fault(&format!("a shader has at most {MAX_PARAMETERS} parameters")));
            }
            parameters.push(parameter);
        } else {
            kept.push_str(line);
        }
        kept.push('\n');
        match line.trim_start().strip_prefix("//") {
            Some(comment) => doc.push(comment.trim()),
            None => doc.clear(),
        }
    }
    Ok((ShaderModule { path: path.into(), text: kept }, parameters))
}

impl Parameter {
    fn parse(declaration: &str, doc: String) -> Result<Self, String> {
        let malformed = || format!("this parameter cannot be read: {PARAMETER_FORM}");
        let declaration = declaration.split("//").next().unwrap_or_default().trim().trim_end_matches(';');
        let (name, rest) = declaration.split_once(':').ok_or_else(malformed)?;
        let (kind, rest) = rest.split_once('=').ok_or_else(malformed)?;
        let (name, kind) = (name.trim(), kind.trim());
        if !name.starts_with(char::is_alphabetic) || !name.chars().all(|it| it.is_alphanumeric() || it == '_')
        {
            return Err(malformed());
        }
        let number =
            |text: &str| text.trim().parse().ok().filter(|it: &f32| it.is_finite()).ok_or_else(malformed);
        let (values, range) = rest.split_once("from").map_or((rest, None), |(values, it)| (values, Some(it)));
        let range = match range.map(|range| range.split_once("to").ok_or_else(malformed)).transpose()? {
            Some((min, max)) => Some([number(min)?, number(max)?]),
            None => None,
        };
        let mut default = values.split(',').map(number).collect::<Result<Vec<f32>, _>>()?;
        let count = match kind {
            "f32" => 1,
            "vec2f" => 2,
            "vec3f" => 3,
            "vec4f" | "color" => 4,
            _ => return Err(format!("a parameter's type is f32, vec2f, vec3f, vec4f or color, not {kind}")),
        };
        if kind == "color" && default.len() == 3 {
            default.push(1.0);
        }
        if default.len() != count {
            return Err(format!("a {kind} takes {count} numbers, and {name} has {}", default.len()));
        }
        if range.is_some_and(|[min, max]| default.iter().any(|it| !(min..=max).contains(it))) {
            return Err(format!("the value of {name} is outside its range"));
        }
        Ok(Self { name: name.into(), doc, default, is_color: kind == "color", range })
    }

    pub fn wgsl_type(&self) -> &'static str {
        ["f32", "vec2f", "vec3f", "vec4f"][self.default.len() - 1]
    }

    fn field(&self) -> Field {
        let kind = match self.default.len() {
            1 => FieldKind::Number,
            _ if self.is_color => FieldKind::Color,
            length => FieldKind::Vector(length),
        };
        let range = if self.is_color { Some([0.0, 1.0]) } else { self.range };
        let [min, max] = [0, 1].map(|end| range.map(|range| f64::from(range[end])));
        Field { doc: self.doc.clone(), min, max, ..Field::new(&self.name, kind) }
    }

    fn numbers(&self, given: &json::Object) -> Vec<f32> {
        let [min, max] = self.range.unwrap_or([f32::MIN, f32::MAX]);
        let read = |value: &Value| {
            let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let number = |item: &Value| Some((item.as_f64()? as f32).clamp(min, max));
            let mut numbers: Vec<f32> = items.iter().map(number).collect::<Option<_>>()?;
            if self.is_color && numbers.len() == 3 {
                numbers.push(1.0);
            }
            (numbers.len() == self.default.len()).then_some(numbers)
        };
        given.get(&self.name).and_then(read).unwrap_or_else(|| self.default.clone())
    }
}
