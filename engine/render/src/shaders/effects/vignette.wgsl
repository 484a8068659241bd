#import diorama::effect::picture

// How much of the corners it covers.
#parameter strength: f32 = 0.6 from 0 to 1
// Where it starts, from the middle at 0 to the corners at 1.
#parameter start: f32 = 0.4 from 0 to 0.99
// What the edges fade to.
#parameter color: color = 0, 0, 0

fn apply(uv: vec2f) -> vec3f {
    let outward = length(uv - 0.5) * sqrt(2.0);
    return mix(picture(uv), parameters.color.rgb, smoothstep(parameters.start, 1.0, outward) * parameters.strength);
}
