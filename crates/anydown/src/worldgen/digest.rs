use std::collections::HashMap;
use std::sync::Arc;

use crate::scene::Scene;
use crate::shape::Shape;
use crate::space::Placement;

/// FNV-1a, a word at a time.
fn mix(hash: u64, words: impl IntoIterator<Item = u32>) -> u64 {
    words.into_iter().fold(hash, |hash, word| {
        (hash ^ u64::from(word)).wrapping_mul(0x100_0000_01b3)
    })
}

/// At two times, so that motion counts.
fn of_placement(placement: &Placement) -> impl Iterator<Item = u32> {
    let poses = [0.0, 1.0].map(|time| placement.at_time(time).pose);
    poses
        .into_iter()
        .flat_map(|pose| {
            pose.position
                .to_array()
                .into_iter()
                .chain(pose.rotation.to_array())
        })
        .map(f32::to_bits)
}

/// A hash of the bits of a generated scene's triangles, poses, gravity and markers, carried on from `hash`.
/// It is the same on any number of threads, and on any machine.
pub fn digest(mut hash: u64, scene: &Scene) -> u64 {
    let mut meshes = HashMap::new();
    for solid in &scene.solids {
        if let Shape::Mesh(mesh) = &solid.shape {
            let own = *meshes.entry(Arc::as_ptr(mesh)).or_insert_with(|| {
                let vertices = mesh
                    .vertices()
                    .iter()
                    .flat_map(|vertex| vertex.to_array().map(f32::to_bits));
                mix(
                    1,
                    vertices.chain(mesh.triangles().as_flattened().iter().copied()),
                )
            });
            hash = mix(hash, [own as u32, (own >> 32) as u32]);
        }
        hash = mix(hash, of_placement(&solid.placement));
    }
    for source in &scene.sources {
        hash = mix(
            hash,
            of_placement(&source.placement).chain([source.strength.to_bits()]),
        );
    }
    scene.markers.iter().fold(hash, |hash, marker| {
        mix(
            hash,
            of_placement(&marker.placement)
                .chain(marker.tag.chars().chain(marker.text.chars()).map(u32::from)),
        )
    })
}
