// The edges of a wireframe, in the object's tint or else in whichever grey stands out from the background.

#import diorama::common::LUMA
#import diorama::frame::frame
#import diorama::mesh::{Placed, instance_color}

@fragment
fn wire(placed: Placed) -> @location(0) vec4f {
#ifdef TINTED
    return vec4f(instance_color(placed.overrides).rgb, 0.8);
#else
    let behind = (frame.background_top.rgb + frame.background_bottom.rgb) * 0.5;
    return select(vec4f(0.36, 0.39, 0.44, 0.6), vec4f(0.015, 0.017, 0.022, 0.85), dot(behind, LUMA) > 0.55);
#endif
}
