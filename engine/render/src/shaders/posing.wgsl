// Where a vertex is in its model: at rest, or moved by morph targets and bones.

struct Placement {
    model_from_part_rows: mat3x4f,
    joint_row: u32,
    first_weight: u32,
    first_vertex_row: u32,
    // Zero for a part that only moves as a whole.
    rows_per_vertex: u32,
}

// For each posed object, three rows for each joint and then the morph weights.
@group(0) @binding(2) var<storage, read> poses: array<vec4f>;
@group(1) @binding(0) var<uniform> placement: Placement;
// For each vertex: its joints, their weights, its position and normal, and what each morph target adds to those two.
@group(1) @binding(13) var<storage, read> deforming: array<vec4f>;

struct Posed {
    position: vec3f,
    normal: vec3f,
    model_from_mesh_rows: mat3x4f,
}

fn joint_rows(pose: u32, joint: f32) -> mat3x4f {
    let row = pose + placement.joint_row + u32(joint) * 3u;
    return mat3x4f(poses[row], poses[row + 1u], poses[row + 2u]);
}

// `pose` is its first row, or zero at rest.
fn posed(index: u32, position: vec3f, normal: vec3f, pose: u32) -> Posed {
    var vertex = Posed(position, normal, placement.model_from_part_rows);
#ifdef POSED
    if pose != 0u && placement.rows_per_vertex == 0u {
        vertex.model_from_mesh_rows = joint_rows(pose, 0.0);
    } else if pose != 0u {
        let first = placement.first_vertex_row + index * placement.rows_per_vertex;
        let joints = deforming[first];
        let shares = deforming[first + 1u];
        vertex = Posed(
            deforming[first + 2u].xyz,
            deforming[first + 3u].xyz,
            joint_rows(pose, joints.x) * shares.x + joint_rows(pose, joints.y) * shares.y
                + joint_rows(pose, joints.z) * shares.z + joint_rows(pose, joints.w) * shares.w,
        );
        for (var row = 4u; row < placement.rows_per_vertex; row += 2u) {
            let number = placement.first_weight + row / 2u - 2u;
            let weight = poses[pose + number / 4u][number % 4u];
            if weight != 0.0 {
                vertex.position += deforming[first + row].xyz * weight;
                vertex.normal += deforming[first + row + 1u].xyz * weight;
            }
        }
    }
#endif
    return vertex;
}
