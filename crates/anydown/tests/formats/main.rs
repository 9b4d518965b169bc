//! Every format that is read: what loads, and what is said about what does not.

mod bundles;
mod folder;
mod fuzz;
mod gltf;
mod gltf_builder;
mod gltf_geometry;
mod gltf_physics;
mod mistakes;
mod models;
mod nav_keys;
mod scene_files;
mod scripts;
#[path = "../support/mod.rs"]
mod support;
mod surfaces;
mod text;
mod vector_fields;
