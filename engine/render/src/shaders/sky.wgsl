// How far away the sky is, for fog.
const SKY_DISTANCE = 1e5;

@fragment
fn sky(screen: Screen) -> @location(0) vec4f {
    let ray = ray_through(screen.ndc);
    let direction = normalize(ray.direction);
    var color = fogged(sky_color(direction.y) * atmosphere.exposure, ray.origin, direction, SKY_DISTANCE);
    if frame.has_background != 0u {
        let gradient = mix(frame.background_bottom.rgb, frame.background_top.rgb, screen.ndc.y * 0.5 + 0.5);
        color = linear_from_srgb(saturate(gradient));
    }
    // Half a step of 8-bit sRGB in noise hides the bands of so slow a gradient.
    let noise = fract(52.9829189 * fract(dot(screen.pixel.xy, vec2f(0.06711056, 0.00583715)))) - 0.5;
    return vec4f(color + sqrt(color) * noise * (2.0 / 255.0), 1.0);
}
