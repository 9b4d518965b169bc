//! The gravity field against worked values, geometry, and a plain model of its rules.

mod baked;
mod batch;
mod cuts;
mod editing;
mod expected;
mod faint;
mod meshes;
mod model;
mod properties;
mod rules;
mod shapes;
mod spin;
#[path = "../support/mod.rs"]
mod support;
mod surfaces;
