// The endless grid on y = 0, found for each pixel by its ray.

const LINE_COLOR = vec3f(0.62, 0.66, 0.74);
const X_AXIS_COLOR = vec3f(0.82, 0.09, 0.10);
const Z_AXIS_COLOR = vec3f(0.08, 0.27, 0.95);

struct GridPixel {
    @location(0) color: vec4f,
    @builtin(frag_depth) depth: f32,
}

// How much of the pixel the lines every `spacing` metres cover. Each set fades before it crowds into moiré.
fn lines(point: vec2f, metres_per_px: vec2f, spacing: f32) -> f32 {
    let cell_px = spacing / metres_per_px;
    let distance_px = abs(fract(point / spacing + 0.5) - 0.5) * cell_px;
    let coverage = saturate(1.0 - distance_px) * smoothstep(vec2f(2.0), vec2f(18.0), cell_px);
    return max(coverage.x, coverage.y) * smoothstep(0.5, 6.0, min(cell_px.x, cell_px.y));
}

@fragment
fn grid(screen: Screen) -> GridPixel {
    let ray = ray_through(screen.ndc);
    let rise = select(ray.direction.y, 1e-7, abs(ray.direction.y) < 1e-7);
    let distance = -ray.origin.y / rise;
    let point = ray.origin.xz + ray.direction.xz * distance;
    let along_x = dpdx(point);
    let along_y = dpdy(point);
    let metres_per_px = max(sqrt(along_x * along_x + along_y * along_y), vec2f(1e-9));

    let fine = max(lines(point, metres_per_px, 1.0) * 0.085, lines(point, metres_per_px, 10.0) * 0.22);
    let coarse = max(lines(point, metres_per_px, 100.0), lines(point, metres_per_px, 1000.0)) * 0.22;
    var color = vec4f(LINE_COLOR, max(fine, coarse));
    let axes = saturate(1.3 - abs(point) / metres_per_px);
    color = mix(color, vec4f(Z_AXIS_COLOR, 0.85), saturate(axes.x * 8.0) * vec4f(1.0, 1.0, 1.0, axes.x));
    color = mix(color, vec4f(X_AXIS_COLOR, 0.85), saturate(axes.y * 8.0) * vec4f(1.0, 1.0, 1.0, axes.y));

    let steepness = abs(rise) / length(ray.direction);
    color.a *= smoothstep(0.005, 0.16, steepness) * (1.0 - smoothstep(0.6, 1.0, distance / frame.far));

    // Sinking the grid by a pixel's worth of depth lets a floor at y = 0 hide it cleanly, on every sample.
    let clip = frame.clip_from_world * vec4f(point.x, 0.0, point.y, 1.0);
    let depth = clip.z / clip.w;
    let sunk = depth - fwidth(depth) - depth * select(1e-4, 5e-7, frame.is_orthographic != 0u);
    if distance < frame.near || color.a <= 0.0 {
        discard;
    }
    return GridPixel(color, saturate(sunk));
}
