// The endless grid, found for each pixel by its ray.
//
// It is drawn twice. Lifted a little towards the eye, it darkens the surfaces that lie in its plane. Sunk a
// little, it is hidden by those, and takes its own colour everywhere else.

#import diorama::common::linear_from_srgb
#import diorama::frame::{frame, ray_through}
#import diorama::screen::Screen

#ifdef ON_SURFACES
const LIFTED = true;
#else
const LIFTED = false;
#endif

const AXIS_COLORS = array(vec3f(0.82, 0.09, 0.10), vec3f(0.22, 0.62, 0.07), vec3f(0.08, 0.27, 0.95));
// Of the finest lines in sight, against the tens.
const MINOR_STRENGTH = 0.36;
// Lines fade in as their cells grow between these sizes, which keeps them from crowding into moiré.
const SMALLEST_CELL_PX = 4.0;
const CLEAR_CELL_PX = 16.0;

struct GridPixel {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

fn on_plane(vector: vec3f) -> vec2f {
    return vec2f(vector[frame.grid_axes.x], vector[frame.grid_axes.y]);
}

// How much of the pixel is covered by the three finest levels of lines that it can show.
fn lines(point: vec2f, metres_per_px: vec2f) -> f32 {
    let level = max(ceil(log2(SMALLEST_CELL_PX * metres_per_px / frame.grid_step) / log2(10.0)), vec2f(0.0));
    var spacing = frame.grid_step * pow(vec2f(10.0), level);
    var strongest = 0.0;
    var finer_presence = vec2f(0.0);
    for (var index = 0; index < 3; index++) {
        let cell_px = spacing / metres_per_px;
        let distance_px = abs(fract(point / spacing + 0.5) - 0.5) * cell_px;
        // Lines go when those that cross them do, or they would be left as streaks towards the horizon.
        let crossing = smoothstep(vec2f(0.3), vec2f(SMALLEST_CELL_PX), spacing / metres_per_px.yx);
        let presence = smoothstep(vec2f(SMALLEST_CELL_PX), vec2f(CLEAR_CELL_PX), cell_px) * crossing;
        let strength = presence * mix(vec2f(MINOR_STRENGTH), vec2f(1.0), finer_presence);
        let coverage = saturate(1.0 - distance_px) * strength;
        strongest = max(strongest, max(coverage.x, coverage.y));
        finer_presence = presence;
        spacing *= 10.0;
    }
    return strongest;
}

fn with_axis(under: vec4f, axis: u32, distance_px: f32) -> vec4f {
    let coverage = saturate(1.3 - distance_px);
    let color = vec4f(AXIS_COLORS[axis], select(0.85, 0.5, LIFTED));
    return mix(under, color, vec4f(vec3f(saturate(coverage * 8.0)), coverage));
}

@fragment
fn grid(screen: Screen) -> GridPixel {
    let ray = ray_through(screen.ndc);
    let normal = 3u - frame.grid_axes.x - frame.grid_axes.y;
    let rise = select(ray.direction[normal], 1e-7, abs(ray.direction[normal]) < 1e-7);
    let distance = -ray.origin[normal] / rise;
    var position = ray.origin + ray.direction * distance;
    position[normal] = 0.0;
    let point = on_plane(position);
    let along_x = dpdx(point);
    let along_y = dpdy(point);
    let metres_per_px = max(sqrt(along_x * along_x + along_y * along_y), vec2f(1e-9));

    var color = vec4f(linear_from_srgb(saturate(frame.grid_color.rgb)), saturate(frame.grid_color.a));
    if LIFTED {
        color = vec4f(color.rgb * 0.04, saturate(color.a * 2.4));
    }
    color.a *= lines(point, metres_per_px);
    color = with_axis(color, frame.grid_axes.y, abs(point.x) / metres_per_px.x);
    color = with_axis(color, frame.grid_axes.x, abs(point.y) / metres_per_px.y);

    let steepness = abs(rise) / length(ray.direction);
    color.a *= smoothstep(0.005, 0.12, steepness);
    let is_orthographic = frame.is_orthographic != 0u;
    if !is_orthographic {
        let radius = max(frame.grid_fade_radius, abs(frame.eye[normal]) * 6.0);
        color.a *= 1.0 - smoothstep(0.25, 1.0, length(point - on_plane(frame.eye)) / radius);
        color.a *= 1.0 - smoothstep(0.6, 1.0, distance / frame.far);
    }

    // A pixel's worth of depth settles every sample of a surface that lies in the plane.
    let clip = frame.clip_from_world * vec4f(position, 1.0);
    let depth = clip.z / clip.w;
    let margin = fwidth(depth) + depth * select(1e-4, 5e-7, is_orthographic);
    // Seen flat on, the plane would cut through the level, so the grid goes behind and over all of it.
    let is_flat_on = is_orthographic && steepness > 0.9999;
    if (distance < frame.near && !is_flat_on) || color.a <= 0.0 {
        discard;
    }
    return GridPixel(color, saturate(select(depth + select(-margin, margin, LIFTED), f32(LIFTED), is_flat_on)));
}
