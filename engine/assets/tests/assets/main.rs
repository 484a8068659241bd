mod bad_files;
mod corpus;
mod fixture;
mod gltf;
mod sharing;
