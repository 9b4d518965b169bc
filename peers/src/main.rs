//! Benchmarks anydown against other libraries, with the same inputs and the same number of threads.
//! The two sides of each comparison take turns within one run.
//!
//! `cargo run --release --manifest-path peers/Cargo.toml [shapes] [sources] [mesh]`

mod harness;
mod mesh;
mod shapes;

use std::error::Error;

use anydown::field::Instructions;

fn main() -> Result<(), Box<dyn Error>> {
    let selected: Vec<String> = std::env::args().skip(1).collect();
    let is_selected = |name: &str| selected.is_empty() || selected.iter().any(|word| word == name);
    println!("instructions: {}", Instructions::available()[0].name());
    if is_selected("shapes") {
        shapes::compare_with_fidget(16)?;
        shapes::compare_with_fidget(256)?;
    }
    if is_selected("sources") {
        shapes::compare_source_counts()?;
    }
    if is_selected("mesh") {
        mesh::run()?;
    }
    Ok(())
}
