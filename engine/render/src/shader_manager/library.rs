//! The engine's own WGSL files, and turning a program with its imports into one module.

use naga_oil::compose::{
    ComposableModuleDescriptor, Composer, ComposerError, NagaModuleDescriptor, ShaderDefValue,
    get_preprocessor_data,
};
use wgpu::naga;

macro_rules! files {
    ($($name:literal),+ $(,)?) => { &[$(($name, include_str!(concat!("../shaders/", $name, ".wgsl")))),+] };
}

/// Each can be a program, or be imported as `diorama::NAME`.
const FILES: &[(&str, &str)] = files![
    "atmosphere",
    "black",
    "blit",
    "bloom_blur",
    "caster",
    "common",
    "cube",
    "cube_blur",
    "cube_from_panorama",
    "effect",
    "effect_inputs",
    "effects/ambient_occlusion",
    "effects/bloom",
    "effects/color_grading",
    "effects/dither",
    "effects/pixelation",
    "effects/vignette",
    "frame",
    "fullscreen",
    "grid",
    "lighting",
    "lights",
    "linear_depth",
    "lines",
    "mask",
    "material",
    "mesh",
    "mesh_vertex",
    "occlusion",
    "outline",
    "output",
    "patches",
    "plain_surface",
    "posing",
    "quads",
    "screen",
    "shading",
    "shadows",
    "sky",
    "surface",
    "surroundings",
    "tone",
    "tone_pass",
    "wire",
];

/// A variant of a program. One that is on satisfies `#ifdef NAME`.
pub(crate) type Switch = (&'static str, bool);

pub(super) fn file(name: &str) -> Option<&'static str> {
    FILES.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
}

pub(super) fn imports_of(text: &str) -> impl Iterator<Item = String> + use<> {
    get_preprocessor_data(text).1.into_iter().map(|definition| definition.import)
}

pub(super) struct Linker(Composer);

impl Linker {
    pub fn new() -> Self {
        Self(Composer::default().with_capabilities(naga::valid::Capabilities::default()))
    }

    /// Makes `text` available to what imports `name`.
    pub fn add(&mut self, name: String, path: &str, text: &str) -> Result<(), String> {
        self.add_engine_imports(text)?;
        let module = ComposableModuleDescriptor {
            source: text,
            file_path: path,
            as_name: Some(name),
            ..Default::default()
        };
        self.0.add_composable_module(module).map(drop).map_err(|error| self.explain(&error))
    }

    /// The error is `path:line: cause`.
    pub fn link(&mut self, path: &str, text: &str, switches: &[Switch]) -> Result<naga::Module, String> {
        self.add_engine_imports(text)?;
        let on = switches.iter().filter(|(_, is_on)| *is_on);
        let program = NagaModuleDescriptor {
            source: text,
            file_path: path,
            shader_defs: on.map(|&(name, _)| (name.into(), ShaderDefValue::Bool(true))).collect(),
            ..Default::default()
        };
        self.0.make_naga_module(program).map_err(|error| self.explain(&error))
    }

    fn add_engine_imports(&mut self, text: &str) -> Result<(), String> {
        for import in imports_of(text) {
            let known = import.strip_prefix("diorama::").and_then(file);
            if let Some(text) = known.filter(|_| !self.0.contains_module(&import)) {
                self.add(import.clone(), &import, text)?;
            }
        }
        Ok(())
    }

    /// The composer gives the true names and the place of an error only in a report that is drawn for a terminal.
    fn explain(&self, error: &ComposerError) -> String {
        let report = error.emit_to_string(&self.0);
        let lines = || report.lines().map(str::trim);
        let place = lines().find_map(|line| Some(line.strip_prefix("┌─ ")?.rsplit_once(':')?.0));
        let notes: Vec<_> = lines().filter_map(|line| line.strip_prefix("= ")).collect();
        let heading = lines().next().unwrap_or_default().trim_start_matches("error: ");
        let cause = notes.last().copied().unwrap_or(heading);
        format!("{}: {cause}", place.unwrap_or(error.source.path(&self.0)))
    }
}

/// Those of `switches` that an engine file or its imports name, so that variants which differ in others share it.
pub(super) fn switches_read_by(name: &str, switches: &[Switch]) -> Vec<Switch> {
    let (mut names, mut read, mut next) = (vec![name], Vec::new(), 0);
    while let Some(text) = names.get(next).and_then(|name| file(name)) {
        read.extend(switches.iter().filter(|(switch, _)| text.contains(&format!("def {switch}"))));
        for import in
            text.lines().filter_map(|line| line.strip_prefix("#import diorama::")?.split("::").next())
        {
            names.extend((!names.contains(&import)).then_some(import));
        }
        next += 1;
    }
    switches.iter().copied().filter(|switch| read.contains(&switch)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_compiles_with_each_of_its_switches() {
        let switches =
            FILES.iter().flat_map(|(_, text)| text.lines().filter_map(|line| line.strip_prefix("#ifdef ")));
        let switches: Vec<Switch> = switches.map(|name| (name, true)).collect();
        let (mut linker, mut errors) = (Linker::new(), std::collections::BTreeSet::new());
        for (name, text) in FILES.iter().filter(|(name, _)| !name.starts_with("effects/")) {
            let own: std::collections::BTreeSet<_> = switches_read_by(name, &switches).into_iter().collect();
            for variant in own.into_iter().map(|switch| vec![switch]).chain([Vec::new()]) {
                errors.extend(linker.link(name, text, &variant).err());
            }
        }
        assert!(errors.is_empty(), "{errors:?}");
    }
}
