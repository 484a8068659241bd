#import diorama::frame::frame
#import diorama::screen::Screen

#ifdef MULTISAMPLED
@group(1) @binding(0) var stored: texture_depth_multisampled_2d;
#else
@group(1) @binding(0) var stored: texture_depth_2d;
#endif

@fragment
fn metres(screen: Screen) -> @location(0) f32 {
    let nearness = textureLoad(stored, vec2u(screen.pixel.xy), 0);
    if frame.is_orthographic != 0u {
        return mix(frame.far, frame.near, nearness);
    }
    return frame.near / (nearness * (1.0 - frame.near / frame.far) + frame.near / frame.far);
}
