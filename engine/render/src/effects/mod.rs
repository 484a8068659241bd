//! Post effects: which a picture gets, and running them in order on the GPU and the CPU.

mod chain;
mod declaration;
mod dither;
mod scripted;

use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) use chain::{Chain, Scratch};
pub use declaration::Declaration;
use diorama_assets::Assets;
use diorama_assets::shader::MAX_PARAMETERS;
use diorama_components::{Camera, Effect, Effects};
use diorama_scene::{Handle, Scene, json};
use image::RgbaImage;
use rustc_hash::FxHashMap;
use scripted::ScriptedEffect;

use crate::shader_manager::{CheckedShader, Shaders};
use crate::{Quality, ShaderRole};

/// An effect on the CPU. It is given the frame's sRGB pixels, and the effect's `parameters`.
pub type PixelFunction = Arc<dyn Fn(&mut RgbaImage, &json::Object) + Send + Sync>;

pub(crate) type Parameters = [[f32; 4]; MAX_PARAMETERS];

#[derive(Clone)]
pub(crate) enum Step {
    Gpu { shader: Arc<CheckedShader>, parameters: Box<Parameters>, prelude: Option<Prelude> },
    Cpu { function: PixelFunction, parameters: json::Object },
    Script { effect: Arc<ScriptedEffect>, parameters: json::Object },
}

/// The passes that a built-in effect needs before its last.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Prelude {
    Bloom,
    Occlusion,
}

/// The effects of a scene, ready to run.
#[derive(Clone)]
pub(crate) struct EffectLists {
    /// Under `None`, those of every view that has none of its own.
    by_camera: FxHashMap<Option<Handle>, Arc<[Step]>>,
    /// Those that are turned off too, which keeps their last good versions.
    scripts: FxHashMap<String, Arc<ScriptedEffect>>,
    pub functions: FxHashMap<String, PixelFunction>,
}

impl EffectLists {
    pub fn new() -> Self {
        let dither: PixelFunction = Arc::new(dither::dither);
        Self {
            by_camera: FxHashMap::default(),
            scripts: FxHashMap::default(),
            functions: FxHashMap::from_iter([("builtin:dither".into(), dither)]),
        }
    }

    pub fn sync(&mut self, scene: &Scene, assets: &Assets, shaders: &Shaders, quality: Quality) {
        self.sync_scripts(scene, assets);
        let mut owners: Vec<_> =
            scene.iter::<Effects>().filter(|&(handle, _)| scene.is_enabled(handle)).collect();
        // The first in the tree comes last, and so counts.
        owners.sort_by(|a, b| scene.cmp_tree_order(b.0, a.0));
        let lists = owners.into_iter().map(|(handle, effects)| {
            let enabled = effects.in_order().into_iter().filter(|(_, effect)| effect.enabled);
            let steps = enabled.filter_map(|(_, effect)| self.step(effect, assets, shaders, quality));
            (scene.get::<Camera>(handle).map(|_| handle), steps.collect())
        });
        self.by_camera = lists.collect();
    }

    pub fn of(&self, camera: Option<Handle>) -> Arc<[Step]> {
        self.by_camera.get(&camera).or(self.by_camera.get(&None)).cloned().unwrap_or_default()
    }

    pub fn reads_time(&self) -> bool {
        self.by_camera.values().flat_map(|steps| steps.iter()).any(|step| match step {
            Step::Script { effect, .. } => effect.reads_time,
            step => step.mentions("time"),
        })
    }

    fn sync_scripts(&mut self, scene: &Scene, assets: &Assets) {
        let sources =
            scene.iter::<Effects>().flat_map(|(_, it)| it.list.values()).map(|it| it.source.as_str());
        let sources: BTreeSet<&str> = sources.filter(|source| declaration::is_script(source)).collect();
        let latest = |source: &str| {
            Some((source.into(), ScriptedEffect::latest(assets, source, self.scripts.get(source).cloned())?))
        };
        self.scripts = sources.into_iter().filter_map(latest).collect();
    }

    fn step(&self, effect: &Effect, assets: &Assets, shaders: &Shaders, quality: Quality) -> Option<Step> {
        let source = effect.source.as_str();
        if declaration::is_script(source) {
            let script = self.scripts.get(source)?.clone();
            return Some(Step::Script { effect: script, parameters: effect.parameters.clone() });
        }
        let shader = || shaders.custom(assets, ShaderRole::Effect, source);
        if let Some(function) = self.functions.get(source).cloned() {
            let declared = crate::BUILTIN_EFFECTS.contains(&source).then(shader).flatten();
            let values =
                declared.and_then(|shader| shader.file.values(&effect.parameters).as_object().cloned());
            return Some(Step::Cpu {
                function,
                parameters: values.unwrap_or_else(|| effect.parameters.clone()),
            });
        }
        let prelude = match source {
            "builtin:bloom" => Some(Prelude::Bloom),
            "builtin:ambient-occlusion" if quality == Quality::Low => return None,
            "builtin:ambient-occlusion" => Some(Prelude::Occlusion),
            _ => None,
        };
        let shader = shader()?;
        Some(Step::Gpu { parameters: Box::new(shader.file.packed(&effect.parameters)), shader, prelude })
    }
}

impl Step {
    /// Whether it works on light before tone mapping, when nothing else has come before it.
    fn takes_light(&self) -> bool {
        matches!(self, Self::Gpu { prelude: Some(_), .. })
    }

    fn mentions(&self, function: &str) -> bool {
        matches!(self, Self::Gpu { shader, .. } if shader.mentions(function))
    }
}
