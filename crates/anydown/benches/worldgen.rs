//! Times the generators: `cargo bench -p anydown --bench worldgen`.

mod measure;

use anydown::worldgen::{Chain, Islands, Rules};
use anydown::{Invalid, Level, Shape};

use self::measure::{peak_memory, timed};

fn main() -> Result<(), Invalid> {
    let (chain, seconds) = timed(|| Chain::new(0, 1000, Chain::RADIUS, Rules::default()));
    let chain = chain?;
    println!("layout of 1,000 spheres, and reading the rules: {seconds:.4} s");
    for index in 0..4 {
        let (made, seconds) = timed(|| {
            chain
                .sphere(index)
                .and_then(|sphere| Ok((sphere.theme, Level::new(sphere.scene)?)))
        });
        let (theme, level) = made?;
        let near = level
            .scene
            .solids
            .iter()
            .filter(|solid| solid.look.draw_from == 0.0);
        let triangles: usize = near
            .map(|solid| {
                if let Shape::Mesh(mesh) = &solid.shape {
                    mesh.triangles().len()
                } else {
                    0
                }
            })
            .sum();
        println!(
            "a {theme} sphere with its collision: {seconds:.3} s, {} solids, {triangles} triangles at most",
            level.scene.solids.len()
        );
    }
    println!("peak memory: {}", peak_memory());
    let (islands, seconds) = timed(|| {
        Level::new(Islands::new(0, Islands::COUNT, Islands::RADIUS, &Rules::default())?.scene)
    });
    println!(
        "islands with their collision: {seconds:.3} s, {} solids",
        islands?.scene.solids.len()
    );
    Ok(())
}
