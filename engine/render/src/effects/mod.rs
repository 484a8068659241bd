//! Post effects: which a picture gets, and running them in order on the GPU and the CPU.

mod chain;
mod declaration;
mod dither;
mod scripted;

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
    Script { effect: Arc<ScriptedEffect>, values: serde_json::Value },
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
    pub functions: FxHashMap<String, PixelFunction>,
}

impl EffectLists {
    pub fn new() -> Self {
        let dither: PixelFunction = Arc::new(dither::dither);
        Self {
            by_camera: FxHashMap::default(),
            functions: FxHashMap::from_iter([("builtin:dither".into(), dither)]),
        }
    }

    pub fn sync(&mut self, scene: &Scene, assets: &Assets, shaders: &Shaders, quality: Quality) {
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

    fn running(&self, source: &str) -> Option<Arc<ScriptedEffect>> {
        self.by_camera.values().flat_map(|steps| steps.iter()).find_map(|step| match step {
            Step::Script { effect, .. } if effect.effect().path == source => Some(effect.clone()),
            _ => None,
        })
    }

    fn step(&self, effect: &Effect, assets: &Assets, shaders: &Shaders, quality: Quality) -> Option<Step> {
        let source = effect.source.as_str();
        if declaration::is_script(source) {
            let script = ScriptedEffect::latest(assets, source, self.running(source))?;
            return Some(Step::Script {
                values: script.effect().declared.values(&effect.parameters),
                effect: script,
            });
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
