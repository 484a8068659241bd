// Reads a material, with the object's overrides, and shades it. A project's shader comes between the two.

#import diorama::atmosphere::clearness_at
#import diorama::common::{LUMA, linear_from_srgb, normalize_or}
#import diorama::frame::direction_to_eye
#import diorama::lighting::reflected_light
#import diorama::material::{material, map_uv, base_color_map, base_color_sampler, normal_map, normal_sampler}
#import diorama::material::{metallic_roughness_map, metallic_roughness_sampler}
#import diorama::material::{occlusion_map, occlusion_sampler, emissive_map, emissive_sampler}
#import diorama::mesh::{IGNORES_SHADOWS, Placed, instance_color}
#import diorama::output::{pixel_of_color, pixel_of_light}
#import diorama::surface::Surface

struct Factors {
    base_color: vec4f,
    metallic: f32,
    roughness: f32,
    emissive: vec3f,
}

fn factors_with(overrides: vec4u) -> Factors {
    let is_set = (vec4u(overrides.w >> 24u) & vec4u(1u, 2u, 4u, 8u)) != vec4u(0u);
    let own_color = vec4f(material.base_color.rgb, select(1.0, material.base_color.a, material.blended != 0u));
    let metallic_roughness = unpack2x16unorm(overrides.z);
    var emissive = material.emissive;
    if is_set.w {
        emissive = linear_from_srgb(unpack4x8unorm(overrides.w).rgb);
    }
    return Factors(
        select(own_color, instance_color(overrides), is_set.x),
        select(material.metallic, metallic_roughness.x, is_set.y),
        select(material.roughness, metallic_roughness.y, is_set.z),
        emissive,
    );
}

// Takes the tangents from how position and UV change across the screen, so meshes need not store them.
fn mapped_normal(normal: vec3f, position: vec3f, uv: vec2f) -> vec3f {
    let stored = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
    let along_x = dpdx(position);
    let along_y = dpdy(position);
    let uv_x = dpdx(uv);
    let uv_y = dpdy(uv);
    let handedness = sign(uv_x.x * uv_y.y - uv_x.y * uv_y.x);
    let along_u = (along_x * uv_y.y - along_y * uv_x.y) * handedness;
    let along_v = (along_y * uv_x.x - along_x * uv_y.x) * handedness;
    let right = normalize_or(along_u - normal * dot(normal, along_u), vec3f(0.0));
    // V runs down the image, and a map's green points up it.
    let up = cross(normal, right) * -sign(dot(cross(normal, right), along_v));
    return normalize_or((right * stored.x + up * stored.y) * material.normal_scale + normal * stored.z, normal);
}

const TINT_LIGHT: vec3f = vec3f(-0.327, 0.768, 0.551);

// Lit from the eye and from above, so that it reads in a dark level too. The stronger the tint's hue, the
// less is left of the model's own.
fn tinted(own: vec3f, tint: vec4f, normal: vec3f, position: vec3f) -> vec4f {
    let hue_strength = saturate(2.0 * (max(tint.r, max(tint.g, tint.b)) - min(tint.r, min(tint.g, tint.b))));
    let color = tint.rgb * mix(own, vec3f(0.4 + 0.6 * sqrt(dot(own, LUMA))), hue_strength);
    let light = 0.2 + 0.3 * abs(dot(normal, direction_to_eye(position))) + 0.9 * saturate(dot(normal, TINT_LIGHT));
    return vec4f(color * light, tint.a);
}

// Glass and water turn into mirrors at a glancing angle. What has all but faded out does not.
fn with_glare(alpha: f32, surface: Surface) -> f32 {
    let glancing = 1.0 - abs(dot(surface.normal, direction_to_eye(surface.position)));
    return mix(alpha, 1.0, glancing * glancing * glancing * saturate(1.0 - 4.0 * surface.roughness) * saturate(alpha * 8.0));
}

fn read_surface(placed: Placed, is_front: bool) -> Surface {
    let factors = factors_with(placed.overrides);
    var painted = saturate(placed.color);
#ifdef BASE_COLOR_MAP
    painted *= textureSample(base_color_map, base_color_sampler, map_uv(0u, placed));
#endif
    var surface: Surface;
    surface.position = placed.position;
    surface.normal = normalize_or(placed.normal, vec3f(0.0, 1.0, 0.0));
    surface.uv = map_uv(0u, placed);
#ifdef TINTED
    surface.color = painted.rgb * material.base_color.rgb;
#else
    surface.color = painted.rgb * factors.base_color.rgb;
#endif
#ifdef MASKED
    surface.alpha = painted.a * material.base_color.a;
#else
    surface.alpha = factors.base_color.a * select(1.0, painted.a, material.blended != 0u);
#endif
    surface.metallic = factors.metallic;
    surface.roughness = factors.roughness;
    surface.occlusion = 1.0;
    surface.emissive = factors.emissive * placed.offset_and_glow.z;
#ifdef DETAIL_MAPS
    let both = textureSample(metallic_roughness_map, metallic_roughness_sampler, map_uv(1u, placed));
    surface.metallic *= both.b;
    surface.roughness *= both.g;
    surface.normal = mapped_normal(surface.normal, placed.position, map_uv(2u, placed));
    let occlusion = textureSample(occlusion_map, occlusion_sampler, map_uv(3u, placed)).r;
    surface.occlusion = mix(1.0, occlusion, material.occlusion_strength);
    surface.emissive *= textureSample(emissive_map, emissive_sampler, map_uv(4u, placed)).rgb;
#endif
    surface.normal = select(-surface.normal, surface.normal, is_front);
    return surface;
}

fn finish(surface: Surface, placed: Placed, is_front: bool) -> vec4f {
    let normal = normalize_or(placed.normal, vec3f(0.0, 1.0, 0.0));
#ifdef MASKED
    if surface.alpha < material.alpha_cutoff {
        discard;
    }
    let alpha = instance_color(placed.overrides).a;
#else
    let alpha = saturate(surface.alpha);
#endif
#ifdef TINTED
    return tinted(surface.color, instance_color(placed.overrides), normal, placed.position);
#else
#ifdef UNLIT
    let pixel = pixel_of_color(surface.color, clearness_at(placed.position));
#else
    let receives_shadows = (placed.overrides.w & IGNORES_SHADOWS) == 0u;
    let light = reflected_light(surface, select(-normal, normal, is_front), receives_shadows) + surface.emissive;
    let pixel = pixel_of_light(light, clearness_at(placed.position));
#endif
#ifdef BLENDED
#ifdef UNLIT
    return vec4f(pixel.rgb, alpha);
#else
    return vec4f(pixel.rgb, with_glare(alpha, surface));
#endif
#else
    return pixel;
#endif
#endif
}
