#import diorama::frame::frame
#import diorama::mesh::{Placed, Vertex, place}

@vertex
fn project(vertex: Vertex) -> Placed {
    return place(vertex, frame.clip_from_world);
}
