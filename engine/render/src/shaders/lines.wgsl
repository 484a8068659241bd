// Segments of a constant width on screen, each a strip of four vertices.

#import diorama::common::{linear_from_srgb, normalize_or}
#import diorama::frame::{frame, direction_to_eye}

#ifdef HALO
const HALO = true;
#else
const HALO = false;
#endif

#ifdef HIDDEN
const OPACITY = 0.2;
#else
const OPACITY = 1.0;
#endif
const HALO_COLOR = vec4f(0.004, 0.004, 0.006, 0.8);

struct Line {
    @location(0) start: vec3f,
    @location(1) end: vec3f,
    @location(2) color: vec4f,
    @location(3) width_px: f32,
    @location(4) halo_px: f32,
    @location(5) on_top: u32,
}

struct Stroke {
    @builtin(position) @invariant clip: vec4f,
    @location(0) @interpolate(flat) color: vec4f,
    @location(1) @interpolate(flat) reach_px: f32,
    // The distance from the centre line times w, and w: their ratio is linear on screen.
    @location(2) across: vec2f,
}

// Moves `point` towards `other` until it is past the near plane, where it can be projected.
fn clip_to_near(point: vec4f, other: vec4f) -> vec4f {
    let inside = vec2f(point.w - point.z, other.w - other.z);
    return select(point, mix(point, other, inside.x / (inside.x - inside.y)), inside.x < 0.0 && inside.y > 0.0);
}

// Lifts a point towards the eye by a few pixels' worth, so that a line on a surface shows in full.
fn project_lifted(point: vec3f, lift_px: f32) -> vec4f {
    let distance = select(abs(dot(point - frame.eye, frame.forward)), 1.0, frame.is_orthographic != 0u);
    let metres_per_px = 2.0 * length(frame.half_up) * distance / frame.size_px.y;
    return frame.clip_from_world * vec4f(point + direction_to_eye(point) * metres_per_px * lift_px, 1.0);
}

@vertex
fn widen(@builtin(vertex_index) corner: u32, line: Line) -> Stroke {
    // Half a pixel more on each side holds the soft edge.
    let reach_px = max(line.width_px, 0.0) * 0.5 + 0.5 + select(0.0, line.halo_px, HALO);
    let whole_start = project_lifted(line.start, reach_px * 3.0);
    let whole_end = project_lifted(line.end, reach_px * 3.0);
    let start = clip_to_near(whole_start, whole_end);
    let end = clip_to_near(whole_end, whole_start);
    let along = normalize_or(vec3f((end.xy / end.w - start.xy / start.w) * frame.size_px, 0.0), vec3f(1.0, 0.0, 0.0));

    let across_px = select(-reach_px, reach_px, (corner & 1u) == 1u);
    var point = select(start, end, corner >= 2u);
    point.z = select(point.z, point.w * 0.99999, line.on_top != 0u);
    let offset = vec2f(-along.y, along.x) * across_px * 2.0 / frame.size_px * point.w;
    var color = vec4f(linear_from_srgb(saturate(line.color.rgb)), saturate(line.color.a));
    if HALO {
        color = vec4f(HALO_COLOR.rgb, HALO_COLOR.a * color.a * sign(line.halo_px));
    }
    return Stroke(point + vec4f(offset, 0.0, 0.0), color, reach_px, vec2f(across_px, 1.0) * point.w);
}

@fragment
fn paint(stroke: Stroke) -> @location(0) vec4f {
    let coverage = saturate(stroke.reach_px - abs(stroke.across.x / stroke.across.y));
    return vec4f(stroke.color.rgb, stroke.color.a * coverage * OPACITY);
}
