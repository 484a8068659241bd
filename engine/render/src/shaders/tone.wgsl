// From light to what the screen can show.

#import diorama::atmosphere::atmosphere

fn tone_map(exposed: vec3f) -> vec3f {
    switch atmosphere.tone_mapping {
        case 1u: { return neutral(exposed); }
        case 2u: { return filmic(exposed); }
        default: { return saturate(exposed); }
    }
}

// Narkowicz's fit to the ACES curve.
fn filmic(light: vec3f) -> vec3f {
    let x = light * 0.6;
    return saturate(x * (2.51 * x + 0.03) / (x * (2.43 * x + 0.59) + 0.14));
}

// After Khronos PBR Neutral: colours stay as painted, and only highlights roll off towards white.
fn neutral(light: vec3f) -> vec3f {
    const SHOULDER = 0.76;
    const ROOM = 1.0 - SHOULDER;
    // Takes back the white that every surface reflects. The standard 4% is too much for matte ones.
    let least = min(light.r, min(light.g, light.b));
    let color = light - select(0.02, least - 12.5 * least * least, least < 0.04);
    let peak = max(color.r, max(color.g, color.b));
    if peak <= SHOULDER {
        return color;
    }
    let new_peak = 1.0 - ROOM * ROOM / (peak + ROOM - SHOULDER);
    let whiteness = 1.0 - 1.0 / (0.15 * (peak - new_peak) + 1.0);
    return mix(color * (new_peak / peak), vec3f(new_peak), whiteness);
}
