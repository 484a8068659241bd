mod files;
mod folder;
mod settings;
