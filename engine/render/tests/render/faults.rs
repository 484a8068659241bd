use diorama_render::{Faults, Gpu, Overlays, Renderer, Target};

use crate::level::{GPU, Level, SIDE, cube_at};

#[test]
fn a_lost_device_is_noticed_without_a_panic_and_a_new_one_draws_the_same() {
    let mut level = Level::new();
    level.add(cube_at([0.0; 3]));
    let draw_on = |gpu: &Gpu| {
        let (mut renderer, target) =
            (Renderer::new(&gpu.device, &gpu.queue), Target::new(&gpu.device, SIDE, SIDE, 4));
        renderer.sync(&level.scene, &level.assets);
        renderer.render(&target, &level.view, &Overlays::default());
        target.read_pixels(&gpu.device, &gpu.queue).ok()
    };
    let (gpu, faults) = (Gpu::headless().unwrap(), Faults::default());
    faults.watch(&gpu.device);
    let before = faults.unless_lost(|| draw_on(&gpu)).flatten();
    let during = faults.unless_lost(|| {
        gpu.device.destroy();
        gpu.device.poll(wgpu::PollType::wait_indefinitely()).ok();
        draw_on(&gpu)
    });
    assert!(before.is_some() && during.is_none() && faults.is_lost());
    assert!(draw_on(&GPU) == before);
}

#[test]
fn a_target_of_no_size_still_draws() {
    let mut level = Level::new();
    level.target = Target::new(&GPU.device, 0, 0, 4);
    let list =
        serde_json::json!({"a": {"source": "builtin:bloom"}, "b": {"source": "builtin:ambient-occlusion"}});
    level.add(serde_json::json!({"Camera": {"aspect": 9}, "Effects": {"list": list}}));
    assert_eq!(level.game_picture().dimensions(), (1, 1));
}

#[test]
fn passes_are_timed_only_on_request_and_where_the_adapter_offers_it() {
    let mut level = Level::new();
    level.add(cube_at([0.0; 3]));
    level.frame();
    assert!(level.renderer.pass_times().is_empty());
    level.renderer.measure_passes(true);
    level.frame();
    let names: Vec<_> = level.renderer.pass_times().into_iter().map(|(name, _)| name).collect();
    let is_offered = GPU.device.features().contains(wgpu::Features::TIMESTAMP_QUERY_INSIDE_ENCODERS);
    assert_eq!(names, if is_offered { &["Shadows", "Scene", "Finish"][..] } else { &[] });
}
