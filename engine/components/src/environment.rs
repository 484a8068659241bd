use diorama_scene::{AssetRef, Color};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Sets the sky, fog and exposure of the whole scene. Of several, the first active one in the tree counts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Environment {
    /// Each step up doubles the brightness of the picture. Unlit materials keep their colour.
    #[schemars(range(min = -10, max = 10))]
    pub exposure: f32,
    /// What becomes of light that is too bright for the screen.
    pub tone_mapping: ToneMapping,
    /// What is behind everything, and lights the scene from all around.
    pub sky: SkyKind,
    /// The colour overhead, or of the whole of a plain sky.
    #[schemars(extend("when" = {"sky": ["plain", "gradient"]}))]
    pub sky_color: Color,
    /// A gradient's colour at the horizon.
    #[schemars(extend("when" = {"sky": ["gradient"]}))]
    pub horizon_color: Color,
    /// A gradient's colour below the horizon.
    #[schemars(extend("when" = {"sky": ["gradient"]}))]
    pub ground_color: Color,
    /// An equirectangular image, whose middle is towards −Z.
    #[schemars(extend("when" = {"sky": ["image"]}))]
    pub sky_image: Option<AssetRef>,
    /// The six square images of a cube, seen from inside.
    #[schemars(extend("when" = {"sky": ["faces"]}))]
    pub sky_faces: SkyFaces,
    /// Turns the sky's images about Y.
    #[schemars(range(min = -360, max = 360), extend("unit" = "°", "when" = {"sky": ["image", "faces"]}))]
    pub sky_rotation: f32,
    /// How strongly the sky lights surfaces and is reflected in them.
    #[schemars(range(min = 0, max = 100))]
    pub sky_light: f32,
    /// Whether distant things fade into `fog_color`.
    pub fog: bool,
    /// The colour of the fog.
    #[schemars(extend("when" = {"fog": [true]}))]
    pub fog_color: Color,
    /// The depth of fog that hides 95% of what is behind it.
    #[schemars(range(min = 0.1), extend("unit" = "m", "when" = {"fog": [true]}))]
    pub fog_distance: f32,
    /// The fog is at its thickest up to this height, and thins above it.
    #[schemars(extend("unit" = "m", "when" = {"fog": [true]}))]
    pub fog_height: f32,
    /// Above `fog_height`, each rise of this much halves the fog.
    #[schemars(range(min = 0.01), extend("unit" = "m", "when" = {"fog": [true]}))]
    pub fog_falloff: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ToneMapping {
    /// It is cut off at white.
    Off,
    /// Colours stay as painted, and highlights roll off towards white.
    Neutral,
    /// More contrast, like film.
    Filmic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum SkyKind {
    /// One colour in every direction.
    Plain,
    /// From the ground's colour through the horizon's to the sky's.
    Gradient,
    /// One image of every direction. HDR and EXR give the best light.
    Image,
    /// Six images on a cube.
    Faces,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct SkyFaces {
    /// Towards +X.
    pub right: Option<AssetRef>,
    /// Towards −X.
    pub left: Option<AssetRef>,
    /// Towards +Y.
    pub up: Option<AssetRef>,
    /// Towards −Y.
    pub down: Option<AssetRef>,
    /// Towards −Z, where an unturned camera looks.
    pub front: Option<AssetRef>,
    /// Towards +Z.
    pub back: Option<AssetRef>,
}

impl SkyFaces {
    /// In the order of the fields.
    pub fn paths(&self) -> [Option<&str>; 6] {
        let Self { right, left, up, down, front, back } = self;
        [right, left, up, down, front, back].map(|face| face.as_ref().map(AssetRef::as_str))
    }
}

impl Default for Environment {
    fn default() -> Self {
        let horizon_color = Color([0.74, 0.8, 0.87, 1.0]);
        Environment {
            exposure: 0.0,
            tone_mapping: ToneMapping::Neutral,
            sky: SkyKind::Gradient,
            sky_color: Color([0.36, 0.52, 0.76, 1.0]),
            horizon_color,
            ground_color: Color([0.58, 0.61, 0.68, 1.0]),
            sky_image: None,
            sky_faces: SkyFaces::default(),
            sky_rotation: 0.0,
            sky_light: 1.0,
            fog: false,
            fog_color: horizon_color,
            fog_distance: 150.0,
            fog_height: 0.0,
            fog_falloff: 10.0,
        }
    }
}
