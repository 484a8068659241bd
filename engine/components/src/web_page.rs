use diorama_scene::AssetRef;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Fills its widget with a page of HTML, CSS and JavaScript.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct WebPage {
    /// The HTML file.
    #[schemars(extend("suffixes" = [".html"]))]
    pub source: Option<AssetRef>,
    /// Above 0 it lies in front of the widgets beside it, and below 0 behind them. Equals keep the order of the tree.
    pub z_order: i32,
    /// Whether it runs and is shown. It keeps its state while it is off.
    pub active: bool,
}

impl Default for WebPage {
    fn default() -> Self {
        WebPage { source: None, z_order: 0, active: true }
    }
}
