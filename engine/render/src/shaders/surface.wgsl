// Reads a material, with the object's overrides, and shades it.

override BASE_COLOR_MAP: bool;
override DETAIL_MAPS: bool;
override MASKED: bool;
override UNLIT: bool;
override TINTED: bool;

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

const TINT_LIGHT = vec3f(-0.327, 0.768, 0.551);

// Lit from the eye and from above, so that it reads in a dark level too. The stronger the tint's hue, the
// less is left of the model's own.
fn tinted(own: vec3f, tint: vec4f, normal: vec3f, position: vec3f) -> vec4f {
    let hue_strength = saturate(2.0 * (max(tint.r, max(tint.g, tint.b)) - min(tint.r, min(tint.g, tint.b))));
    let color = tint.rgb * mix(own, vec3f(0.4 + 0.6 * sqrt(dot(own, LUMA))), hue_strength);
    let light = 0.2 + 0.3 * abs(dot(normal, direction_to_eye(position))) + 0.9 * saturate(dot(normal, TINT_LIGHT));
    return vec4f(color * light, tint.a);
}

@fragment
fn shade_surface(placed: Placed, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let factors = factors_with(placed.overrides);
    var painted = saturate(placed.color);
    if BASE_COLOR_MAP {
        painted *= textureSample(base_color_map, base_color_sampler, map_uv(0u, placed.uvs));
    }
    let normal = normalize_or(placed.normal, vec3f(0.0, 1.0, 0.0));
    let color = painted.rgb * factors.base_color.rgb;
    var surface = Surface(placed.position, normal, color, factors.metallic, factors.roughness, 1.0);
    var emissive = factors.emissive;
    if DETAIL_MAPS {
        let packed = textureSample(metallic_roughness_map, metallic_roughness_sampler, map_uv(1u, placed.uvs));
        surface.metallic *= packed.b;
        surface.roughness *= packed.g;
        surface.normal = mapped_normal(normal, placed.position, map_uv(2u, placed.uvs));
        let occlusion = textureSample(occlusion_map, occlusion_sampler, map_uv(3u, placed.uvs)).r;
        surface.occlusion = mix(1.0, occlusion, material.occlusion_strength);
        emissive *= textureSample(emissive_map, emissive_sampler, map_uv(4u, placed.uvs)).rgb;
    }
    if MASKED {
        if painted.a * material.base_color.a < material.alpha_cutoff {
            discard;
        }
    }
    if TINTED {
        return tinted(painted.rgb * material.base_color.rgb, factors.base_color, normal, placed.position);
    }
    let alpha = factors.base_color.a * select(1.0, painted.a, material.blended != 0u);
    if UNLIT {
        return vec4f(seen_through_fog(color, placed.position), alpha);
    }
    surface.normal = select(-surface.normal, surface.normal, is_front);
    let receives_shadows = (placed.overrides.w & IGNORES_SHADOWS) == 0u;
    let light = shade(surface, select(-normal, normal, is_front), receives_shadows);
    return vec4f(seen_through_fog(tone_map(light + emissive), placed.position), alpha);
}
