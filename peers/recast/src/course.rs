//! A level and the pairs of points to join in it.

use std::error::Error;
use std::path::Path;

use anydown::glam::{Quat, Vec3};
use anydown::{Placement, Pose, Scene, Shape};

/// The ends of a route.
#[derive(Clone, Copy)]
pub(crate) struct Pair {
    pub(crate) from: Vec3,
    pub(crate) to: Vec3,
}

/// All of a level's triangles, in the world.
#[derive(Default)]
pub(crate) struct Triangles {
    pub(crate) vertices: Vec<Vec3>,
    pub(crate) indices: Vec<[u32; 3]>,
}

/// A level of triangle meshes under uniform gravity, and the pairs to join.
#[derive(Clone)]
pub(crate) struct Course {
    pub(crate) scene: Scene,
    pub(crate) pairs: Vec<Pair>,
}

impl Course {
    /// Loads `NAME.toml` and `NAME.pairs.csv`, whose rows begin with the coordinates of both ends.
    /// Each row gives two pairs, one in each direction.
    pub(crate) fn load(folder: &Path, name: &str) -> Result<Self, Box<dyn Error>> {
        let scene = anydown::formats::load(folder.join(format!("{name}.toml")))?.scene;
        let table = std::fs::read_to_string(folder.join(format!("{name}.pairs.csv")))?;
        let mut pairs = Vec::new();
        for row in table.lines().skip(1) {
            let numbers: Vec<f32> = row.split(',').map(str::parse).collect::<Result<_, _>>()?;
            let ends = numbers
                .get(..6)
                .ok_or("a pair has fewer than six numbers")?;
            let from = Vec3::from_slice(ends);
            let to = Vec3::from_slice(&ends[3..]);
            pairs.extend([Pair { from, to }, Pair { from: to, to: from }]);
        }
        Ok(Self { scene, pairs })
    }

    /// Returns the course rotated about the origin, with its gravity.
    pub(crate) fn turned(&self, rotation: Quat) -> Self {
        let frame = Placement::from(Pose {
            position: Vec3::ZERO,
            rotation,
        });
        let mut turned = self.clone();
        turned.scene.ambient = rotation * self.scene.ambient;
        for solid in &mut turned.scene.solids {
            solid.placement = solid.placement.within(&frame);
        }
        for spawn in &mut turned.scene.spawns {
            spawn.position = rotation * spawn.position;
        }
        for pair in &mut turned.pairs {
            pair.from = rotation * pair.from;
            pair.to = rotation * pair.to;
        }
        turned
    }

    /// Returns the triangles that are collided with.
    pub(crate) fn triangles(&self) -> Result<Triangles, Box<dyn Error>> {
        let mut triangles = Triangles::default();
        for solid in self.scene.solids.iter().filter(|solid| solid.collides) {
            let Shape::Mesh(mesh) = &solid.shape else {
                return Err("Recast takes only meshes".into());
            };
            let pose = solid.placement.at_time(0.0).pose;
            let first = triangles.vertices.len() as u32;
            let vertices = mesh.vertices().iter().map(|&vertex| pose.to_world(vertex));
            triangles.vertices.extend(vertices);
            let indices = mesh.triangles().iter();
            triangles
                .indices
                .extend(indices.map(|triangle| triangle.map(|index| first + index)));
        }
        Ok(triangles)
    }
}
