// The pipeline's write mask chooses the channel.
@fragment
fn mark() -> @location(0) vec4f {
    return vec4f(1.0);
}
