#import diorama::atmosphere::{atmosphere, clearness}
#import diorama::common::{linear_from_srgb, pixel_noise}
#import diorama::frame::{frame, ray_through}
#import diorama::output::{pixel_of_color, pixel_of_light}
#import diorama::screen::Screen
#import diorama::surroundings::sky_towards

// How far away the sky is, for fog.
const SKY_DISTANCE = 1e5;

@fragment
fn sky(screen: Screen) -> @location(0) vec4f {
    let ray = ray_through(screen.ndc);
    let direction = normalize(ray.direction);
    let seen = sky_towards(direction);
    let clear = clearness(ray.origin, direction, SKY_DISTANCE);
    var pixel = pixel_of_color(seen * atmosphere.exposure, clear);
#ifdef CUBE_MAPS
    if atmosphere.sky_kind == 2u {
        pixel = pixel_of_light(seen, clear);
    }
#endif
    if frame.has_background != 0u {
        let gradient = mix(frame.background_bottom.rgb, frame.background_top.rgb, screen.ndc.y * 0.5 + 0.5);
        pixel = pixel_of_color(linear_from_srgb(saturate(gradient)), 1.0);
    }
    // Half a step of 8-bit sRGB in noise hides the bands of so slow a gradient.
    return vec4f(pixel.rgb + sqrt(pixel.rgb) * (pixel_noise(screen.pixel.xy) - 0.5) * (2.0 / 255.0), pixel.a);
}
