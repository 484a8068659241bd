mod bad_files;
mod corpus;
mod fixture;
mod gltf;
mod images;
mod loading;
mod settings;
mod sharing;
