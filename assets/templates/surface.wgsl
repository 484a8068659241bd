// A surface shader: it changes what a material gives, before light falls on it.

#import diorama::surface::{Surface, time, to_eye}

// The colour of the glow around the edges.
#parameter rim: color = 0.3, 0.7, 1
// How bright the glow is.
#parameter strength: f32 = 2 from 0 to 20
// How many times a second it pulses.
#parameter pulse: f32 = 0.5 from 0 to 10

fn shade(surface: Surface) -> Surface {
    let edge = 1.0 - abs(dot(surface.normal, to_eye(surface.position)));
    let beat = 0.75 + 0.25 * cos(time() * parameters.pulse * 6.2832);
    var changed = surface;
    changed.emissive += parameters.rim.rgb * parameters.strength * edge * edge * edge * beat;
    return changed;
}
