use std::sync::{Arc, Mutex, mpsc};

use diorama_assets::{AssetError, Assets, Source};
use serde_json::json;

use crate::fixture::{Project, base_image, square_buffer, square_glb};

/// Gives a model each time that it is told to.
struct Gate(Mutex<mpsc::Receiver<()>>);

impl Source for Gate {
    fn read(&self, path: &str) -> Result<Vec<u8>, AssetError> {
        if path != "slow.glb" {
            return Err(AssetError::Missing);
        }
        self.0.lock().unwrap().recv().map(|()| square_glb()).map_err(|_| AssetError::Missing)
    }
}

#[test]
fn a_model_loads_in_the_background_with_progress_and_can_be_given_up() {
    let ((open, gate), (arrived, arrivals)) = (mpsc::channel(), mpsc::channel());
    let assets = Assets::with_source(Gate(Mutex::new(gate)));
    assets.on_arrival(move || _ = arrived.send(()));
    assert!(assets.try_model("slow.glb").is_none());
    assert_eq!(assets.loading(), Some((0, 1)));
    open.send(()).unwrap();
    arrivals.recv().unwrap();
    assert_eq!((assets.try_model("slow.glb").unwrap().triangle_count, assets.loading()), (2, None));

    assets.forget("slow.glb");
    assert!(assets.try_model("slow.glb").is_none());
    assets.cancel_loading();
    assert!(assets.try_model("slow.glb").unwrap().problem.as_ref().unwrap().contains("cancelled"));
    assert_eq!(assets.loading(), None);
}

#[test]
fn what_nothing_holds_is_freed_with_its_images() {
    let project = Project::new();
    let held = project.assets.model("builtin:cube");
    let image = Arc::downgrade(base_image(&project.assets.model("art/square.gltf")));
    assert_eq!([project.assets.free_unused(), project.assets.free_unused()], [0, 1]);
    assert!(image.upgrade().is_none());
    assert!(Arc::ptr_eq(&held, &project.assets.model("builtin:cube")));
}

#[test]
fn meshopt_buffers_are_decoded_and_damaged_ones_refused() {
    let project = Project::new();
    let corners: Vec<[u8; 12]> = square_buffer()[..48].as_chunks().0.to_vec();
    let vertices = meshopt::encode_vertex_buffer(&corners).unwrap();
    let indices = meshopt::encode_index_buffer(&[0, 1, 2, 0, 2, 3], 4).unwrap();
    let load = |cut: usize| {
        project.write("art/packed.bin", [&vertices[..], &indices].concat());
        project.load_changed(|model| {
            let view = |mode, offset, length, stride, count| {
                let packed = json!({
                    "buffer": 0, "byteOffset": offset, "byteLength": length, "byteStride": stride, "count": count, "mode": mode,
                });
                json!({"buffer": 1, "byteLength": stride * count, "extensions": {"EXT_meshopt_compression": packed}})
            };
            model["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
            model["buffers"] = json!([{"uri": "packed.bin", "byteLength": 1}, {"byteLength": 60}]);
            model["bufferViews"] =
                json!([view("ATTRIBUTES", 0, vertices.len() - cut, 12, 4), view("TRIANGLES", vertices.len(), indices.len(), 2, 6)]);
            model["accessors"][1]["componentType"] = json!(5123);
        })
    };
    let (whole, plain) = (load(0), project.assets.model("art/square.gltf"));
    assert_eq!((&whole.problem, whole.triangle_count, whole.bounds), (&None, 2, plain.bounds));
    assert!(load(9).problem.as_ref().unwrap().contains("cannot be decoded"));
}

#[test]
fn a_tree_of_any_depth_loads() {
    const DEPTH: usize = 50_000;
    let model = Project::new().load_changed(|model| {
        model["nodes"] =
            (1..DEPTH).map(|child| json!({"children": [child]})).chain([json!({"mesh": 0})]).collect();
    });
    assert_eq!((model.nodes.len(), model.triangle_count), (DEPTH, 2));
}
