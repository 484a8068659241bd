//! Shadow maps: which lights get them, and redrawing only those that something has changed in.

mod atlas;
mod casters;
mod views;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use rustc_hash::FxHashMap;
use wgpu::{BindingResource, BufferUsages, CommandEncoder, Device, Queue};

use atlas::{Atlas, Request, Tile};
use casters::Casters;

use crate::buffer::ListBuffer;
use crate::draw_list::{DrawList, Sight};
use crate::mirror::{Frustum, Lamp, Mirror};
use crate::quality::Budget;
use crate::shader_manager::Shaders;
use crate::{Stats, View};

/// How far a caster's level of detail may be from its true surface. More would show through the bias.
const DETAIL_ERROR_TEXELS: f32 = 0.4;
/// The share of its shadow distance over which a point or spot light's shadows fade out.
const FADE: f32 = 0.2;

/// `ShadowMap` in `shadows.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GpuMap {
    clip_from_world: [f32; 16],
    ball: [f32; 4],
    corner: Vec2,
    side: f32,
    texel_size: f32,
    softness: f32,
    bias: f32,
    padding: [f32; 2],
}

/// What a tile of the atlas holds.
struct Map {
    view: View,
    clip_from_world: ListBuffer,
    casters: DrawList,
}

pub(crate) struct Shadows {
    device: Device,
    queue: Queue,
    atlas: Atlas,
    sampler: wgpu::Sampler,
    casters: Casters,
    drawn: FxHashMap<Tile, Map>,
    table: ListBuffer,
}

impl Shadows {
    pub fn new(shaders: &Shaders, queue: &Queue, part_layout: &wgpu::BindGroupLayout) -> Self {
        let device = &shaders.device;
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::GreaterEqual),
            ..Default::default()
        });
        Self {
            device: device.clone(),
            queue: queue.clone(),
            atlas: Atlas::new(device, 1),
            sampler,
            casters: Casters::new(shaders, part_layout),
            drawn: FxHashMap::default(),
            table: ListBuffer::new(device, BufferUsages::STORAGE),
        }
    }

    /// The bindings of `shadows.wgsl`, in order.
    pub fn resources(&self) -> [BindingResource<'_>; 3] {
        [
            self.table.buffer.as_entire_binding(),
            BindingResource::TextureView(&self.atlas.view),
            BindingResource::Sampler(&self.sampler),
        ]
    }

    /// Brings the maps up to date for a picture, and tells each lamp's light which are its own.
    pub fn update(
        &mut self,
        encoder: &mut CommandEncoder,
        mirror: &mut Mirror,
        lamps: &mut [Lamp],
        (camera, aspect): (&View, f32),
        budget: &Budget,
        stats: &mut Stats,
    ) {
        let (wanted, table) = self.plan(mirror, lamps, camera, aspect, budget);
        stats.frame_bytes_uploaded += self.table.set(&self.device, &self.queue, &table);

        let disturbed = mirror.take_disturbed();
        let (mut before, mut stale) = (std::mem::take(&mut self.drawn), Vec::new());
        for (tile, view) in wanted {
            let frustum = Frustum::new(view.clip_from_world(1.0));
            let old = before.remove(&tile);
            let is_current = old.as_ref().is_some_and(|old| old.view == view) && !disturbed.touches(&frustum);
            let mut map = old.unwrap_or_else(|| Map {
                view,
                clip_from_world: ListBuffer::new(&self.device, BufferUsages::UNIFORM),
                casters: DrawList::new(&self.device),
            });
            if !is_current {
                let mut slots = Vec::new();
                mirror.cull(&frustum, &mut slots);
                slots.retain(|&slot| mirror.object(slot).is_some_and(|object| object.casts_shadows));
                mirror.upload_poses(&slots);
                map.view = view;
                let matrix = view.clip_from_world(1.0).to_cols_array();
                stats.frame_bytes_uploaded += map.clip_from_world.set(&self.device, &self.queue, &matrix)
                    + map.casters.rebuild(
                        &self.device,
                        &self.queue,
                        mirror,
                        &Sight::new(&view, tile.side, DETAIL_ERROR_TEXELS),
                        &slots,
                    );
                stale.push(tile);
            }
            self.drawn.insert(tile, map);
        }
        stats.shadow_maps_drawn += stale.len();
        stats.shadow_draw_calls += if stale.is_empty() { 0 } else { self.redraw(encoder, mirror, &stale) };
    }

    /// Shares out the atlas. The result depends on no earlier picture.
    fn plan(
        &mut self,
        mirror: &Mirror,
        lamps: &mut [Lamp],
        camera: &View,
        aspect: f32,
        budget: &Budget,
    ) -> (Vec<(Tile, View)>, Vec<GpuMap>) {
        let casting = choose(lamps, camera, budget.casting_lights);
        let request = |&index: &usize| {
            let (count, side) = (
                views::map_count(&lamps[index]),
                (lamps[index].shadow.resolution / budget.shadow_coarseness).max(256),
            );
            Request { side: if count == 6 { side / 2 } else { side }, count }
        };
        let requests: Vec<_> = casting.iter().map(request).collect();
        let (tiles, texels) = atlas::pack(&requests, atlas::budget(&self.device));
        if !self.atlas.holds(texels) {
            self.atlas = Atlas::new(&self.device, texels);
            self.drawn.clear();
        }

        let (mut wanted, mut table) = (Vec::new(), Vec::new());
        for (index, tiles) in casting.into_iter().zip(tiles) {
            let (lamp, side) = (&mut lamps[index], tiles[0].side);
            let views = if lamp.light.is_directional() {
                views::cascades(lamp, side, camera, aspect, mirror.whole_bounds())
            } else {
                views::around(lamp, side)
            };
            lamp.light.set_shadow(table.len(), views.len(), strength(lamp, camera));
            for (tile, views::MapView { view, ball }) in tiles.into_iter().zip(views) {
                wanted.push((tile, view));
                table.push(GpuMap {
                    clip_from_world: view.clip_from_world(1.0).to_cols_array(),
                    ball: ball.to_array(),
                    corner: tile.corner.as_vec2(),
                    side: side as f32,
                    texel_size: view.half_size(1.0).y * 2.0 / side as f32,
                    softness: lamp.shadow.softness,
                    bias: lamp.shadow.bias,
                    padding: [0.0; 2],
                });
            }
        }
        (wanted, table)
    }

    /// Returns the number of draw calls.
    fn redraw(&self, encoder: &mut CommandEncoder, mirror: &Mirror, tiles: &[Tile]) -> usize {
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &self.atlas.view,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        tiles.iter().map(|tile| self.casters.draw(&mut pass, mirror, *tile, &self.drawn[tile])).sum()
    }
}

/// The lamps that get maps. They keep their order, so that walking past them moves no tile.
fn choose(lamps: &[Lamp], camera: &View, most: usize) -> Vec<usize> {
    let mut casting: Vec<_> =
        (0..lamps.len()).filter(|&index| strength(&lamps[index], camera) > 0.0).collect();
    let distance = |index: usize| {
        let light = &lamps[index].light;
        if light.is_directional() { -1.0 } else { light.position.distance(camera.eye()) }
    };
    casting.sort_by(|&a, &b| distance(a).total_cmp(&distance(b)));
    casting.truncate(most);
    casting.sort_unstable();
    casting
}

fn strength(lamp: &Lamp, camera: &View) -> f32 {
    if lamp.light.is_directional() || camera.is_orthographic() {
        return lamp.shadow.strength;
    }
    let left = 1.0 - lamp.light.position.distance(camera.eye()) / lamp.shadow.distance;
    lamp.shadow.strength * (left / FADE).clamp(0.0, 1.0)
}
