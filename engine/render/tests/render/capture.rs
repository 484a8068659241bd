use diorama_render::{Presenter, RenderError, Target, View, render_image, render_png};
use diorama_scene::text::{read_scene, write_scene};
use glam::Vec3;
use serde_json::{Value, json};

use crate::level::{GPU, Level, SIDE, cube_at, difference};

/// On a coarse grid, so that many coincide exactly and only the order of drawing tells them apart.
fn random_object(random: &mut fastrand::Rng) -> Value {
    let transform = json!({"position": [random.i8(-1..2), 0, random.i8(-1..2)], "scale": [random.choice([1, 1, -1]), 1, 1]});
    if random.u8(..6) == 0 {
        return json!({"Transform": transform, "Light": {"intensity": random.f32(), "kind": "directional"}});
    }
    let color = json!([random.f32(), random.f32(), random.f32(), random.choice([1.0, 1.0, 0.5])]);
    let source = random.choice(["builtin:cube", "builtin:cylinder", "missing.glb"]);
    json!({"Transform": transform, "Model": {"source": source}, "Material": {"base_color": color}})
}

#[test]
fn the_picture_follows_from_the_state_whatever_edits_led_to_it() {
    let (mut level, mut random) = (Level::new(), fastrand::Rng::with_seed(11));
    level.view = View::look_at(Vec3::new(2.0, 3.0, 4.0), Vec3::ZERO);
    let (mut counts, mut pictures) = ([0; 5], Vec::new());
    for step in 1..=200 {
        let handle = random.choice(level.scene.walk().collect::<Vec<_>>());
        let kind = if handle.is_some() { random.usize(..7).saturating_sub(2) } else { 0 };
        counts[kind] += 1;
        match (kind, handle) {
            (1, Some(handle)) => level.set(handle, random_object(&mut random)),
            (2, Some(handle)) => level.set_active(handle, !level.scene.is_active(handle)),
            (3, Some(handle)) => _ = level.delete(level.scene.id(handle)),
            (4, Some(handle)) => {
                let restore = level.delete(level.scene.id(handle));
                level.add(random_object(&mut random));
                level.scene.apply(&restore).unwrap();
            }
            _ => _ = level.add_all(handle.filter(|_| random.u8(..4) == 0), [random_object(&mut random)]),
        }
        if random.bool() {
            level.sync();
        }
        if step % 50 == 0 {
            let reopened = read_scene(level.scene.registry(), &write_scene(&level.scene)).unwrap();
            let fresh = render_image(&GPU, &reopened, &level.assets, &level.view, SIDE, SIDE).unwrap();
            assert!(level.picture() == fresh, "after {step} edits");
            assert!(!pictures.contains(&fresh));
            pictures.push(fresh);
        }
    }
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}

#[test]
fn a_png_has_the_size_asked_for_and_impossible_sizes_are_errors() {
    let level = Level::new();
    let render = |width, height| render_png(&GPU, &level.scene, &level.assets, &level.view, width, height);
    let image = image::load_from_memory(&render(33, 7).unwrap()).unwrap().into_rgba8();
    assert_eq!(image.dimensions(), (33, 7));
    assert!(image.pixels().all(|pixel| pixel[2] > 100 && pixel[3] == 255), "an opaque sky");
    for (width, height) in [(0, 10), (1_000_000, 1), (16_000, 16_000), (u32::MAX, u32::MAX)] {
        assert!(matches!(render(width, height), Err(RenderError::Size { .. })));
    }
}

#[test]
fn presenting_keeps_the_colours_on_plain_and_srgb_surfaces() {
    let mut level = Level::new();
    level.add(cube_at([0.0; 3]));
    let picture = level.picture();
    for format in [wgpu::TextureFormat::Rgba8Unorm, wgpu::TextureFormat::Rgba8UnormSrgb] {
        let readable = Target::new(&GPU.device, SIDE, SIDE, 1);
        let destination = readable.color_view().texture();
        let surface = GPU.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: destination.size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let view = surface.create_view(&Default::default());
        Presenter::new(&GPU.device, format).present(&GPU.device, &GPU.queue, &level.target, &view);
        let mut encoder = GPU.device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_texture(
            surface.as_image_copy(),
            destination.as_image_copy(),
            destination.size(),
        );
        GPU.queue.submit([encoder.finish()]);
        assert!(
            difference(&readable.read_pixels(&GPU.device, &GPU.queue).unwrap(), &picture) <= 1,
            "{format:?}"
        );
    }
}
