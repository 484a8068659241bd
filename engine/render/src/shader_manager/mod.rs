//! The one owner of shaders, layouts and pipelines. Each is made when it is first needed, and then shared.

mod custom;
mod library;
mod recipe;

use std::borrow::Cow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use custom::{BUILTIN_EFFECTS, CheckedShader, ShaderRole};
use diorama_assets::Assets;
use library::Linker;
pub(crate) use library::Switch;
pub(crate) use recipe::{Program, Recipe};
use rustc_hash::FxHashMap;
use wgpu::{BindGroupLayout, BindingType, Device, RenderPipeline, ShaderModule, ShaderStages};

use crate::target::DEPTH_FORMAT;

/// A handle: its clones share everything.
#[derive(Clone)]
pub(crate) struct Shaders {
    pub device: Device,
    state: Arc<Mutex<State>>,
}

struct State {
    linker: Linker,
    modules: FxHashMap<(Program, Vec<Switch>), ShaderModule>,
    layouts: FxHashMap<Vec<(ShaderStages, BindingType)>, BindGroupLayout>,
    pipelines: FxHashMap<Recipe, RenderPipeline>,
    last_good: FxHashMap<(ShaderRole, String), Arc<CheckedShader>>,
    pipelines_built: usize,
}

impl Shaders {
    pub fn new(device: &Device) -> Self {
        let (modules, layouts, pipelines, last_good, pipelines_built) = Default::default();
        let state = State { linker: Linker::new(), modules, layouts, pipelines, last_good, pipelines_built };
        Self { device: device.clone(), state: Arc::new(Mutex::new(state)) }
    }

    /// Bindings are numbered in order.
    pub fn layout(&self, entries: impl IntoIterator<Item = (ShaderStages, BindingType)>) -> BindGroupLayout {
        let entry =
            |(binding, (visibility, ty))| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
        let create = |entries: &Vec<_>| {
            let entries: Vec<_> = (0..).zip(entries.iter().copied()).map(entry).collect();
            self.device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        self.state().layouts.entry(entries.into_iter().collect()).or_insert_with_key(create).clone()
    }

    pub fn pipeline(&self, recipe: &Recipe) -> RenderPipeline {
        let mut state = self.state();
        if let Some(pipeline) = state.pipelines.get(recipe) {
            return pipeline.clone();
        }
        let pipeline = state.build(&self.device, recipe);
        state.pipelines.insert(recipe.clone(), pipeline.clone());
        state.pipelines_built += 1;
        pipeline
    }

    /// The latest version of a project's shader that compiled. `assets` gives a notice of one that does not.
    pub fn custom(&self, assets: &Assets, role: ShaderRole, path: &str) -> Option<Arc<CheckedShader>> {
        let (checked, key) = (role.check(assets, path), (role, path.to_owned()));
        let mut state = self.state();
        let is_new =
            |new: &Arc<CheckedShader>| state.last_good.get(&key).is_none_or(|old| old.file != new.file);
        if let Some(old) =
            checked.ok().filter(is_new).and_then(|new| state.last_good.insert(key.clone(), new))
        {
            let old = Program::Custom(old);
            state.modules.retain(|(program, _), _| *program != old);
            state.pipelines.retain(|recipe, _| recipe.fragment.as_ref() != Some(&old));
        }
        state.last_good.get(&key).cloned()
    }

    pub fn pipelines_built(&self) -> usize {
        self.state().pipelines_built
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn module(&mut self, device: &Device, program: &Program, switches: &[Switch]) -> ShaderModule {
        let link = |(program, switches): &(Program, Vec<Switch>)| {
            let (label, module) = match program {
                Program::Builtin(name) => {
                    let text = library::file(name).expect("every program is in the library");
                    (*name, self.linker.link(name, text, switches))
                }
                Program::Custom(shader) => (shader.file.path(), shader.link(switches)),
            };
            // A project's shader has compiled before, and switches change only the engine's code around it.
            let module = module.unwrap_or_else(|error| panic!("{error}"));
            let source = wgpu::ShaderSource::Naga(Cow::Owned(module));
            device.create_shader_module(wgpu::ShaderModuleDescriptor { label: Some(label), source })
        };
        self.modules.entry((program.clone(), switches.to_vec())).or_insert_with_key(link).clone()
    }

    fn build(&mut self, device: &Device, recipe: &Recipe) -> RenderPipeline {
        let vertex = self.module(
            device,
            &recipe.vertex.into(),
            &library::switches_read_by(recipe.vertex, &recipe.switches),
        );
        let fragment = recipe.fragment.as_ref().map(|program| match program {
            Program::Builtin(name) => {
                self.module(device, program, &library::switches_read_by(name, &recipe.switches))
            }
            Program::Custom(_) => self.module(device, program, &recipe.switches),
        });
        let groups: Vec<_> = recipe.groups.iter().map(Some).collect();
        let layout = wgpu::PipelineLayoutDescriptor { bind_group_layouts: &groups, ..Default::default() };
        let targets: Vec<_> = recipe.color.iter().cloned().map(Some).collect();
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(recipe.fragment.as_ref().and_then(|it| it.identity().ok()).unwrap_or(recipe.vertex)),
            layout: Some(&device.create_pipeline_layout(&layout)),
            vertex: wgpu::VertexState {
                module: &vertex,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: recipe.buffers,
            },
            fragment: fragment.as_ref().map(|module| wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &targets,
            }),
            primitive: recipe.primitive,
            depth_stencil: recipe.depth.map(|(compare, write)| wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(write),
                depth_compare: Some(compare),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: recipe.samples, ..Default::default() },
            multiview_mask: None,
            cache: None,
        })
    }
}
