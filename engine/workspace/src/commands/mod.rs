//! Every command, a file to a group. Each file registers its own.

pub mod arrange;
pub mod asset;
pub mod asset_settings;
pub mod brush;
pub mod brush_convert;
pub mod brush_faces;
mod brush_forms;
pub mod clipboard;
pub mod compare;
pub mod component;
pub mod config;
pub mod conflict;
pub mod edit_script;
pub mod export;
pub mod files;
pub mod git;
pub mod ground;
pub mod history;
mod importing;
mod keyed_objects;
pub mod looks;
pub mod map;
pub mod mod_files;
pub mod mods;
pub mod motion;
pub mod navigation;
pub mod object;
pub mod output;
pub mod overrides;
pub mod page;
pub mod placing;
pub mod play;
pub mod play_keep;
pub mod player;
pub mod prefab;
pub mod project;
pub mod recording;
pub mod references;
pub mod scatter;
pub mod scene;
pub mod script;
pub mod sheet;
pub mod spline;
pub mod terrain;
pub mod tile;
pub mod tiled;
pub mod timeline;
pub mod together;
pub mod toolchain;

use std::sync::LazyLock;

use diorama_commands::CommandTable;
use diorama_scene::ObjectId;
use serde::Serialize;

use crate::Workspace;

type Table = CommandTable<Workspace>;

pub fn table() -> &'static CommandTable<Workspace> {
    static TABLE: LazyLock<Table> = LazyLock::new(|| {
        let mut table = Table::default();
        for register in [
            arrange::register,
            asset::register,
            asset_settings::register,
            brush::register,
            brush_faces::register,
            clipboard::register,
            compare::register,
            component::register,
            config::register,
            conflict::register,
            edit_script::register,
            files::register,
            git::register,
            ground::register,
            history::register,
            looks::register,
            map::register,
            navigation::register,
            mod_files::register,
            mods::register,
            motion::register,
            object::register,
            output::register,
            export::register,
            overrides::register,
            page::register,
            placing::register,
            play::register,
            play_keep::register,
            player::register,
            prefab::register,
            project::register,
            recording::register,
            references::register,
            scatter::register,
            scene::register,
            script::register,
            spline::register,
            terrain::register,
            sheet::register,
            tile::register,
            tiled::register,
            timeline::register,
            together::register,
            toolchain::register,
        ] {
            register(&mut table);
        }
        table
    });
    &TABLE
}

/// The result of a command that makes one object.
#[derive(Serialize)]
pub struct Made {
    pub id: ObjectId,
}

/// The result of a command that makes several.
#[derive(Serialize)]
pub struct MadeMany {
    pub ids: Vec<ObjectId>,
}

/// The imports that every file of commands needs.
mod prelude {
    pub(super) use diorama_commands::{Access, Command, Done, Result, Started, refuse};
    pub(super) use schemars::JsonSchema;
    pub(super) use serde::{Deserialize, Serialize};

    pub(super) use super::Table;
    pub(super) use crate::{ObjectName, Workspace};
}
