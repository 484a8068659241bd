// One triangle that covers the picture, at the far plane.

#import diorama::screen::Screen

@vertex
fn cover_screen(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> Screen {
    let ndc = vec2f(f32(corner & 1u), f32(corner >> 1u)) * 4.0 - 1.0;
    return Screen(vec4f(ndc, 0.0, 1.0), ndc, instance);
}
