use diorama_scene::{AssetRef, Color};
use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One unbounded layer of tiles in the object's XY plane. Columns run to the right and rows run down.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tilemap {
    /// The sheets that its tiles come from. Cells name them by their place in this list.
    #[schemars(schema_with = "sheet_paths")]
    pub tilesets: Vec<AssetRef>,
    /// The width and height of a cell.
    #[schemars(with = "[f32; 2]", inner(range(min = 1, max = 4096)), extend("unit" = "px"))]
    pub cell_size: Vec2,
    /// The shape of the cells.
    pub layout: TileLayout,
    /// Which lines of cells are shifted by half a cell.
    #[schemars(extend("when" = {"layout": ["staggered", "hexagonal"]}))]
    pub stagger: Stagger,
    /// The length of the two sides that a hexagon shares within its line.
    #[schemars(range(min = 0, max = 4096), extend("unit" = "px", "when" = {"layout": ["hexagonal"]}))]
    pub hex_side: f32,
    /// The order that cells are drawn in, which shows where tiles overlap.
    #[schemars(extend("when" = {"layout": ["orthogonal"]}))]
    pub order: TileOrder,
    /// Whether it is drawn. It collides either way.
    pub visible: bool,
    /// 0 is clear and 1 is opaque.
    #[schemars(range(min = 0, max = 1))]
    pub opacity: f32,
    /// Multiplies its colours.
    pub tint: Color,
    /// Whether its solid tiles stop things.
    pub collides: bool,
    /// 0 slides like ice; 1 grips like rubber.
    #[schemars(range(min = 0), extend("when" = {"collides": [true]}))]
    pub friction: f32,
    /// How thick its solid tiles are along Z.
    #[schemars(range(min = 0.01, max = 10_000), extend("unit" = "m", "when" = {"collides": [true]}))]
    pub depth: f32,
    /// The collision layer that it is on.
    #[schemars(extend("when" = {"collides": [true]}))]
    pub layer: String,
    /// The clock of its animated tiles, which runs during play.
    #[schemars(range(min = 0), extend("unit" = "s"))]
    pub time: f32,
}

fn sheet_paths(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    schemars::json_schema!({"type": "array", "items": {"type": "string", "format": "asset", "suffixes": [".sheet.json"]}})
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TileLayout {
    /// Rectangles.
    #[default]
    Orthogonal,
    /// Diamonds, whose columns and rows run diagonally.
    Isometric,
    /// Diamonds in zigzag lines.
    Staggered,
    /// Hexagons.
    Hexagonal,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stagger {
    /// Odd rows go right.
    OddRows,
    /// Even rows go right.
    EvenRows,
    /// Odd columns go down.
    OddColumns,
    /// Even columns go down.
    EvenColumns,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum TileOrder {
    /// From the top left.
    RightDown,
    /// From the bottom left.
    RightUp,
    /// From the top right.
    LeftDown,
    /// From the bottom right.
    LeftUp,
}

impl Default for Tilemap {
    fn default() -> Self {
        Tilemap {
            tilesets: Vec::new(),
            cell_size: Vec2::splat(16.0),
            layout: TileLayout::Orthogonal,
            stagger: Stagger::OddRows,
            hex_side: 8.0,
            order: TileOrder::RightDown,
            visible: true,
            opacity: 1.0,
            tint: Color::WHITE,
            collides: true,
            friction: 0.5,
            depth: 4.0,
            layer: "default".into(),
            time: 0.0,
        }
    }
}
