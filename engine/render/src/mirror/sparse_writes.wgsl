// Copies instances to their slots.

alias Instance = array<vec4u, 5>;

@group(0) @binding(0) var<storage, read> slots: array<u32>;
@group(0) @binding(1) var<storage, read> values: array<Instance>;
@group(0) @binding(2) var<storage, read_write> instances: array<Instance>;

@compute @workgroup_size(64)
fn copy(@builtin(global_invocation_id) id: vec3u) {
    if id.x < arrayLength(&slots) {
        instances[slots[id.x]] = values[id.x];
    }
}
