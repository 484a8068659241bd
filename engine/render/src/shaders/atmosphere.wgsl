// The gradient sky, and the light that it gives. Colours are linear, and depend only on a direction's height.

const ZENITH = vec3f(0.105, 0.235, 0.54);
const HORIZON = vec3f(0.50, 0.60, 0.72);
const GROUND_HAZE = vec3f(0.125, 0.148, 0.19);
const GROUND = vec3f(0.05, 0.056, 0.072);

// What a white surface reflects when it faces up, sideways and down. These are paler than the sky and
// brighter than the ground, standing in for light that has bounced around the scene.
const AMBIENT_ABOVE = vec3f(0.5, 0.55, 0.65);
const AMBIENT_BESIDE = vec3f(0.42, 0.445, 0.52);
const AMBIENT_BELOW = vec3f(0.26, 0.25, 0.255);

fn sky_color(height: f32) -> vec3f {
    let depth = max(-height, 0.0);
    let sky = mix(ZENITH, HORIZON, exp2(-5.5 * max(height, 0.0)));
    let ground = mix(GROUND, GROUND_HAZE, exp2(-6.0 * depth));
    return mix(ground, sky, exp2(-70.0 * depth));
}

fn ambient_light(height: f32) -> vec3f {
    let slope = (AMBIENT_ABOVE - AMBIENT_BELOW) * 0.5;
    let curve = (AMBIENT_ABOVE + AMBIENT_BELOW) * 0.5 - AMBIENT_BESIDE;
    return AMBIENT_BESIDE + (slope + curve * height) * height;
}

// The sky in a mirror, blurring into the ambient light as the surface gets rougher.
fn reflected_sky(height: f32, roughness: f32) -> vec3f {
    let blur = 0.02 + roughness * roughness * 2.0;
    let sky = mix(HORIZON, ZENITH, saturate(height) * 0.6) * 1.4;
    let sharp = mix(GROUND_HAZE * 1.3, sky, smoothstep(-blur, blur, height));
    return mix(sharp, ambient_light(height), roughness);
}
