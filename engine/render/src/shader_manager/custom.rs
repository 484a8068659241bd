//! Shaders that fill in one function: a project's own, and the built-in effects. Checking them needs no GPU.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use diorama_assets::shader::{Parameter, ShaderFile, ShaderModule};
use diorama_assets::{Asset, Assets, Reader};
use wgpu::naga;

use super::library::{self, Linker, Switch};

pub const BUILTIN_EFFECTS: [&str; 6] = [
    "builtin:ambient-occlusion",
    "builtin:bloom",
    "builtin:color-grading",
    "builtin:vignette",
    "builtin:pixelation",
    "builtin:dither",
];

/// What a shader is used as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ShaderRole {
    Surface,
    Effect,
}

/// A shader that is known to compile.
pub struct CheckedShader {
    pub file: ShaderFile,
    pub(super) id: u64,
    /// With its parameters and its entry point after it, where they move no line.
    text: String,
    linker: Mutex<Linker>,
}

struct AsSurface(Arc<CheckedShader>);
struct AsEffect(Arc<CheckedShader>);

impl Asset for AsSurface {
    fn load(path: &str, reader: &mut Reader) -> Result<Self, String> {
        CheckedShader::compile(ShaderFile::load(path, reader)?, ShaderRole::Surface).map(Self)
    }
}

impl Asset for AsEffect {
    fn load(path: &str, reader: &mut Reader) -> Result<Self, String> {
        let Some(name) = path.strip_prefix("builtin:") else {
            return CheckedShader::compile(ShaderFile::load(path, reader)?, ShaderRole::Effect).map(Self);
        };
        let text = library::file(&format!("effects/{}", name.replace('-', "_")));
        let file = ShaderFile::of_text(path, text.ok_or_else(|| format!("There is no effect {path}."))?)?;
        Ok(Self(Arc::new(CheckedShader::new(file, ShaderRole::Effect))))
    }
}

impl ShaderRole {
    /// The shader at a project path, or one of [`BUILTIN_EFFECTS`]. The error has the file and the line.
    pub fn check(self, assets: &Assets, path: &str) -> Result<Arc<CheckedShader>, String> {
        match self {
            Self::Surface => {
                assets.get::<AsSurface>(path).value.as_ref().map(|it| it.0.clone()).map_err(String::clone)
            }
            Self::Effect => {
                assets.get::<AsEffect>(path).value.as_ref().map(|it| it.0.clone()).map_err(String::clone)
            }
        }
    }

    fn module(self) -> &'static str {
        match self {
            Self::Surface => "diorama::surface",
            Self::Effect => "diorama::effect",
        }
    }

    fn function(self) -> &'static str {
        match self {
            Self::Surface => "fn shade(surface: Surface) -> Surface",
            Self::Effect => "fn apply(uv: vec2f) -> vec3f",
        }
    }

    fn ending(self) -> &'static str {
        match self {
            Self::Surface => {
                "@group(1) @binding(12) var<uniform> parameters: DioramaParameters;
                @fragment
                fn diorama_main(placed: diorama::mesh::Placed, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
                    return diorama::shading::finish(shade(diorama::shading::read_surface(placed, is_front)), placed, is_front);
                }"
            }
            Self::Effect => {
                "@group(1) @binding(4) var<uniform> parameters: DioramaParameters;
                @fragment
                fn diorama_main(screen: diorama::screen::Screen) -> @location(0) vec4f {
                    let uv = diorama::screen::uv_from_ndc(screen.ndc);
                    return diorama::effect_inputs::in_place_of_source(apply(uv), uv);
                }"
            }
        }
    }
}

impl CheckedShader {
    fn new(file: ShaderFile, role: ShaderRole) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        let member = |it: &Parameter| format!("@align(16) {}: {}, ", it.name, it.wgsl_type());
        let members: String = file.parameters.iter().map(member).collect();
        let members = if members.is_empty() { "diorama_unused: f32" } else { &members };
        let own = file.modules.last().map_or("", |module| &module.text);
        let text = format!("{own}struct DioramaParameters {{ {members} }}\n{}", role.ending());
        Self { file, id: NEXT_ID.fetch_add(1, Ordering::Relaxed), text, linker: Mutex::new(Linker::new()) }
    }

    fn compile(file: ShaderFile, role: ShaderRole) -> Result<Arc<Self>, String> {
        file.modules.iter().try_for_each(|module| check_limits(module, role))?;
        let (shader, path) = (Self::new(file.clone(), role), file.path());
        let Some((own, imported)) = file.modules.split_last() else { return Ok(Arc::new(shader)) };
        let attempt = std::panic::AssertUnwindSafe(|| {
            for ShaderModule { path, text } in imported {
                shader.linker().add(format!("\"{path}\""), path, text)?;
            }
            shader.link(&[])
        });
        let gave_up = || Err(format!("{path}: the shader compiler gave up on it"));
        std::panic::catch_unwind(attempt).unwrap_or_else(|_| gave_up()).map_err(|error| {
            let line =
                error.strip_prefix(path).and_then(|rest| rest.split(':').nth(1)?.parse::<usize>().ok());
            match line.and_then(|line| line.checked_sub(own.text.lines().count())) {
                Some(1) => format!("{path}: a brace is left open, or a parameter's name is reserved in WGSL"),
                Some(2..) => format!("{path}: it needs `{}`", role.function()),
                _ => error,
            }
        })?;
        Ok(Arc::new(shader))
    }

    /// Whether any of its files calls that function. It may say yes wrongly, and never no.
    pub(crate) fn mentions(&self, function: &str) -> bool {
        self.file.modules.iter().any(|module| module.text.contains(function))
    }

    pub(super) fn link(&self, switches: &[Switch]) -> Result<naga::Module, String> {
        self.linker().link(self.file.path(), &self.text, switches)
    }

    fn linker(&self) -> std::sync::MutexGuard<'_, Linker> {
        self.linker.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Refuses what would not fit the engine's pipelines, or would tie a project to the engine's inner modules.
fn check_limits(ShaderModule { path, text }: &ShaderModule, role: ShaderRole) -> Result<(), String> {
    for (number, line) in (1..).zip(text.lines()) {
        let code = line.split("//").next().unwrap_or_default().trim();
        let reserved = [
            "@group",
            "@binding",
            "@vertex",
            "@fragment",
            "@compute",
            "override ",
            "enable ",
            "#if",
            "#define",
        ];
        if let Some(word) =
            reserved.into_iter().find(|word| code.starts_with(word) || code.contains(&format!(" {word}")))
        {
            return Err(format!(
                "{path}:{number}: {} is not available here; take values through #parameter",
                word.trim()
            ));
        }
        let is_foreign = |rest: &str| rest.strip_prefix(role.module()).is_none_or(|it| it.starts_with('_'));
        if code
            .strip_prefix("#import")
            .map(str::trim)
            .is_some_and(|rest| !rest.starts_with('"') && is_foreign(rest))
            || code.match_indices("diorama::").any(|(start, _)| is_foreign(&code[start..]))
        {
            let module = role.module();
            return Err(format!(
                "{path}:{number}: this can import {module}, and the project's files by a path in quotes"
            ));
        }
    }
    Ok(())
}
