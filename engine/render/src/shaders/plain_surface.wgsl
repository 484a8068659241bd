#import diorama::mesh::Placed
#import diorama::shading::{finish, read_surface}

@fragment
fn shade_surface(placed: Placed, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return finish(read_surface(placed, is_front), placed, is_front);
}
