//! What each of Assimp's formats becomes. The child process around it is tested end to end.

use std::sync::{Arc, Mutex};

use diorama_assets::{AssetError, Assets, Converter, Folder, ModelAsset, Progress};
use diorama_import::{Importer, assimp::convert_here};
use glam::Vec3;

use crate::Disk;

struct InProcess;

impl Converter for InProcess {
    fn convert(&self, format: &str, files: &[&[u8]], _: &Progress) -> Result<Vec<u8>, AssetError> {
        // Assimp keeps its last error in a global.
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock();
        convert_here(format, files).map_err(AssetError::Conversion)
    }
}

impl Disk {
    /// Imports a file, and loads the project's copy.
    fn bring(&self, source: &str) -> Arc<ModelAsset> {
        let converter = || Some(Arc::new(InProcess) as _);
        let importer = Importer {
            project_root: self.path("project"),
            converter: converter(),
            progress: Progress::default(),
        };
        let path = importer.file(&self.path(source), "assets").unwrap().path;
        Assets::converting(Folder(self.path("project")), converter()).model(&path)
    }
}

pub fn model_of(name: &str, bytes: impl AsRef<[u8]>) -> Arc<ModelAsset> {
    let disk = Disk::new();
    disk.write(name, bytes);
    disk.bring(name)
}

#[track_caller]
fn assert_spans(model: &ModelAsset, min: [f32; 3], max: [f32; 3]) {
    let bounds = model.bounds;
    assert!(
        bounds.min.abs_diff_eq(min.into(), 1e-4) && bounds.max.abs_diff_eq(max.into(), 1e-4),
        "{bounds:?}"
    );
}

fn red_of(model: &ModelAsset, region: usize) -> u8 {
    assert_eq!(model.warnings, [""; 0]);
    model.regions[region].material.base_color_map.as_ref().unwrap().image[(0, 0)][0]
}

#[test]
fn a_u_shaped_face_keeps_its_area_wherever_it_starts() {
    let corners = [[0, 0], [3, 0], [3, 3], [2, 3], [2, 1], [1, 1], [1, 3], [0, 3]];
    let vertices: String = corners.iter().map(|[x, y]| format!("v {x} {y} 0\n")).collect();
    for start in 0..8 {
        let face: String = (0..8).map(|corner| format!(" {}", (start + corner) % 8 + 1)).collect();
        let model = model_of("u.obj", format!("{vertices}f{face}\n"));
        let areas = model.parts[0].mesh.triangles().map(|[a, b, c]| (b - a).cross(c - a).z / 2.0);
        let areas: Vec<f32> = areas.collect();
        assert!(areas.iter().all(|&area| area >= 0.0), "{areas:?}");
        assert_eq!((areas.len(), areas.iter().sum::<f32>()), (6, 7.0));
    }
}

#[test]
fn each_material_of_an_obj_is_a_region_even_with_a_latin_1_name() {
    let disk = Disk::new();
    let faces =
        b"mtllib my road.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl Stra\xDFe\nf 1 2 3\nusemtl Kerb\nf 3 2 1\n";
    disk.write("kit/models/road.obj", faces);
    disk.write(
        "kit/models/my road.mtl",
        b"newmtl Stra\xDFe\nmap_Kd ..\\maps\\TAR.png\nnewmtl Kerb\nKd 0 1 0\n",
    );
    disk.write_image("kit/maps/tar.png", 40);
    let model = disk.bring("kit/models/road.obj");
    assert_eq!(model.regions.iter().map(|region| &*region.name).collect::<Vec<_>>(), ["Straße", "Kerb"]);
    assert_eq!((red_of(&model, 0), model.regions[1].material.base_color.truncate()), (40, Vec3::Y));
}

#[test]
fn an_obj_without_its_library_comes_in_with_a_warning() {
    let model = model_of("a.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n");
    assert!(model.triangle_count == 1 && model.warnings[0].contains("gone.mtl"), "{:?}", model.warnings);
}

/// A triangle from the origin to (1, 0, 0) and (0, 2, 0) on the node Body, whose child Tip has the same.
fn fbx(settings: &str, body_properties: &str, texture: &str) -> String {
    let geometry = |id: u32| {
        format!(
            r#"Geometry: {id}, "Geometry::", "Mesh" {{
                Vertices: *9 {{
                    a: 0,0,0,1,0,0,0,2,0
                }}
                PolygonVertexIndex: *3 {{
                    a: 0,1,-3
                }}
                LayerElementMaterial: 0 {{
                    MappingInformationType: "AllSame"
                    ReferenceInformationType: "IndexToDirect"
                    Materials: *1 {{
                        a: 0
                    }}
                }}
                Layer: 0 {{
                    LayerElement:  {{
                        Type: "LayerElementMaterial"
                        TypedIndex: 0
                    }}
                }}
            }}"#
        )
    };
    let (body, tip) = (geometry(10), geometry(11));
    format!(
        r#"; FBX 7.4.0 project file
        FBXHeaderExtension:  {{
            FBXVersion: 7400
        }}
        GlobalSettings:  {{
            Properties70:  {{
                {settings}
            }}
        }}
        Objects:  {{
            {body}
            {tip}
            Model: 20, "Model::Body", "Mesh" {{
                Version: 232
                Properties70:  {{
                    {body_properties}
                }}
            }}
            Model: 21, "Model::Tip", "Mesh" {{
                Version: 232
            }}
            Material: 30, "Material::Paint", "" {{
                ShadingModel: "phong"
            }}
            Texture: 40, "Texture::Skin", "" {{
                FileName: "{texture}"
                RelativeFilename: "{texture}"
            }}
        }}
        Connections:  {{
            C: "OO",20,0
            C: "OO",21,20
            C: "OO",10,20
            C: "OO",11,21
            C: "OO",30,20
            C: "OO",30,21
            C: "OP",40,30,"DiffuseColor"
        }}
        "#
    )
}

const IN_METRES: &str = r#"P: "UnitScaleFactor", "double", "Number", "",100"#;

#[test]
fn an_fbx_finds_a_texture_beside_it_that_it_names_by_a_windows_path() {
    for name in [r"C:\Users\Ana\Art\skin.png", r"..\..\Art\skin.png"] {
        let disk = Disk::new();
        disk.write("kit/a.fbx", fbx(IN_METRES, "", name));
        disk.write_image("kit/skin.png", 70);
        let model = disk.bring("kit/a.fbx");
        assert_eq!((&*model.regions[0].name, red_of(&model, 0)), ("Paint", 70));
    }
}

#[test]
fn a_geometric_translation_moves_a_nodes_mesh_and_not_its_child() {
    let model = model_of(
        "a.fbx",
        fbx(IN_METRES, r#"P: "GeometricTranslation", "Vector3D", "Vector", "",5,0,0"#, "a.png"),
    );
    let left_edge = |name: &str| {
        let part = &model.parts[model.nodes.iter().find(|node| node.name == name).unwrap().parts.start];
        part.mesh_bounds.transformed(&part.model_from_part).min.x
    };
    assert_eq!((model.nodes.len(), left_edge("Body"), left_edge("Tip")), (2, 5.0, 0.0));
}

#[test]
fn an_fbx_in_centimetres_with_z_up_comes_in_metres_with_y_up() {
    let axes = [("UpAxis", 2), ("UpAxisSign", 1), ("FrontAxis", 1), ("FrontAxisSign", -1), ("CoordAxis", 0)];
    let axes: String =
        axes.map(|(key, value)| format!("P: \"{key}\", \"int\", \"Integer\", \"\",{value}\n")).concat();
    assert_spans(&model_of("a.fbx", fbx(&axes, "", "a.png")), [0.0, 0.0, -0.02], [0.01, 0.0, 0.0]);
}

#[test]
fn collada_in_centimetres_with_z_up_comes_in_metres_with_y_up() {
    let text = r##"<?xml version="1.0"?>
        <COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
        <asset><unit name="centimeter" meter="0.01"/><up_axis>Z_UP</up_axis></asset>
        <library_geometries><geometry id="g"><mesh>
            <source id="p"><float_array id="a" count="9">0 0 0 100 0 0 0 0 300</float_array>
            <technique_common><accessor source="#a" count="3" stride="3">
            <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
            </accessor></technique_common></source>
            <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
            <triangles count="1"><input semantic="VERTEX" source="#v" offset="0"/><p>0 1 2</p></triangles>
        </mesh></geometry></library_geometries>
        <library_visual_scenes><visual_scene id="s"><node id="n" name="Sail"><instance_geometry url="#g"/></node>
        </visual_scene></library_visual_scenes><scene><instance_visual_scene url="#s"/></scene></COLLADA>"##;
    let model = model_of("a.dae", text);
    assert_spans(&model, [0.0; 3], [1.0, 3.0, 0.0]);
    assert_eq!(model.nodes[0].name, "Sail");
}

#[test]
fn a_3ds_file_is_stood_up_from_z() {
    let chunk =
        |id: u16, body: &[u8]| [&id.to_le_bytes()[..], &(body.len() as u32 + 6).to_le_bytes(), body].concat();
    let corners = [0.0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 3.0].map(f32::to_le_bytes).concat();
    let faces = [1_u16, 0, 1, 2, 0].map(u16::to_le_bytes).concat();
    let mesh = [chunk(0x4110, &[&[3, 0], &corners[..]].concat()), chunk(0x4120, &faces)].concat();
    let object = chunk(0x4000, &[&b"Sail\0"[..], &chunk(0x4100, &mesh)].concat());
    assert_spans(&model_of("a.3ds", chunk(0x4D4D, &chunk(0x3D3D, &object))), [0.0; 3], [1.0, 3.0, 0.0]);
}

#[test]
fn stl_gets_the_normals_that_it_leaves_at_zero_and_ply_keeps_its_colours() {
    let stl = "solid a\nfacet normal 0 0 0\nouter loop\nvertex 0 0 0\nvertex 1 0 0\nvertex 0 2 0\nendloop\nendfacet\nendsolid a\n";
    let model = model_of("a.STL", stl);
    assert_spans(&model, [0.0; 3], [1.0, 2.0, 0.0]);
    assert_eq!(model.parts[0].mesh.normals, [Vec3::Z; 3]);

    let properties = "property float x\nproperty float y\nproperty float z\n\
                      property uchar red\nproperty uchar green\nproperty uchar blue\n";
    let ply = format!(
        "ply\nformat ascii 1.0\nelement vertex 4\n{properties}element face 1\nproperty list uchar int vertex_indices\n\
         end_header\n0 0 0 255 0 0\n1 0 0 255 0 0\n1 1 0 255 0 0\n0 1 0 255 0 0\n4 0 1 2 3\n"
    );
    let model = model_of("a.ply", ply);
    assert!(
        model.triangle_count == 2
            && model.parts[0].mesh.colors[0].abs_diff_eq([1.0, 0.0, 0.0, 1.0].into(), 1e-5)
    );
}
