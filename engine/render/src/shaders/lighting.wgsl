// glTF's metal-rough model. A light of colour 1 makes a white surface that faces it 1, so π cancels out.

#import diorama::common::normalize_or
#import diorama::frame::direction_to_eye
#import diorama::lights::{Light, lights, clusters, cell_at}
#import diorama::shadows::unshadowed
#import diorama::surface::Surface
#import diorama::surroundings::surroundings_at

// Below this, the highlight of a light with no size would vanish between pixels.
const LEAST_ROUGHNESS: f32 = 0.06;

// `mesh_normal` is the normal before any map has bent it.
fn reflected_light(surface: Surface, mesh_normal: vec3f, receives_shadows: bool) -> vec3f {
    let to_eye = direction_to_eye(surface.position);
    let facing_eye = clamp(dot(surface.normal, to_eye), 1e-4, 1.0);
    let diffuse = surface.color * (1.0 - surface.metallic);
    let head_on = mix(vec3f(0.04), surface.color, surface.metallic);
    let roughness = clamp(surface.roughness, LEAST_ROUGHNESS, 1.0);

    let reflectance = sky_reflectance(head_on, roughness, facing_eye);
    let mirrored = reflect(-to_eye, surface.normal);
    let around = surroundings_at(surface.position, surface.normal, mesh_normal, mirrored, saturate(surface.roughness));
    var sum = (diffuse * (1.0 - reflectance) * around.ambient + reflectance * around.reflected) * surface.occlusion;

#ifdef NO_LAMPS
    let first_word = 0u;
#else
    let first_word = cell_at(surface.position) * clusters.words_per_cell;
#endif
    var words_read = 0u;
    var bits = 0u;
    loop {
        for (; bits == 0u && words_read < clusters.words_per_cell; words_read++) {
            bits = clusters.words[first_word + words_read];
        }
        if bits == 0u {
            break;
        }
        let light = lights[(words_read - 1u) * 32u + firstTrailingBit(bits)];
        bits &= bits - 1u;
        var to_light = -light.direction;
        var strength = 1.0;
#ifndef NO_LAMPS
        if light.range > 0.0 {
            let offset = light.position - surface.position;
            to_light = normalize_or(offset, to_light);
            strength = falloff(light, dot(offset, offset), to_light);
        }
#endif
        let facing_light = dot(surface.normal, to_light);
        if facing_light * strength > 0.0 {
#ifndef NO_SHADOWS
            if receives_shadows && light.map_count > 0u {
                strength *= unshadowed(light, surface.position, mesh_normal, to_light);
            }
#endif
            let halfway = normalize_or(to_light + to_eye, surface.normal);
            let grazing = 1.0 - saturate(dot(to_eye, halfway));
            let fresnel = mix(head_on, vec3f(1.0), grazing * grazing * grazing * grazing * grazing);
            let lobe = specular_lobe(roughness, saturate(dot(surface.normal, halfway)), facing_eye, facing_light);
            sum += (diffuse * (1.0 - fresnel) + fresnel * lobe) * light.color * (facing_light * strength);
        }
    }
    return sum;
}

// The inverse square, eased to nothing at the light's range and at the edge of its cone.
fn falloff(light: Light, distance_squared: f32, to_light: vec3f) -> f32 {
    let reach = distance_squared / (light.range * light.range);
    let window = saturate(1.0 - reach * reach);
    let cone = saturate(dot(light.direction, -to_light) * light.cone_scale + light.cone_offset);
    return window * window * cone * cone / max(distance_squared, 0.01);
}

// The GGX distribution, times an approximation of Smith's height-correlated visibility.
fn specular_lobe(roughness: f32, facing_halfway: f32, facing_eye: f32, facing_light: f32) -> f32 {
    let alpha = roughness * roughness;
    let spread = alpha / (facing_halfway * facing_halfway * (alpha * alpha - 1.0) + 1.0);
    return spread * spread * 0.5 / mix(2.0 * facing_light * facing_eye, facing_light + facing_eye, alpha);
}

// The share of the sky that is reflected: Karis's fit to the split-sum integral.
fn sky_reflectance(head_on: vec3f, roughness: f32, facing_eye: f32) -> vec3f {
    let fit = roughness * vec4f(-1.0, -0.0275, -0.572, 0.022) + vec4f(1.0, 0.0425, 1.04, -0.04);
    let grazing = min(fit.x * fit.x, exp2(-9.28 * facing_eye)) * fit.x + fit.y;
    return saturate(head_on * (fit.z - 1.04 * grazing) + (fit.w + 1.04 * grazing));
}
