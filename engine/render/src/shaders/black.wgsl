@fragment
fn black() -> @location(0) vec4f {
    return vec4f(0.0, 0.0, 0.0, 1.0);
}
